'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { project } = require('../module/project');
const { differsFromNode } = require('../support/node');

const OLD_V8 = '_ZN2v87Isolate10GetCurrentEv';
const binaries = new Map();

/** An addon that imports `symbols`, and ends the process if it is opened. */
function addon(t, symbols, more = '') {
  const source = `#include <stdlib.h>
    ${symbols.map((it) => `void ${it}(void);`).join('')} ${more}
    void use(void) { ${symbols.map((it) => `${it}();`).join('')} }
    __attribute__((constructor)) static void opened(void) { abort(); }`;
  if (!binaries.has(source)) {
    const file = project(t).at('addon.node');
    execFileSync('cc', ['-shared', '-fPIC', '-o', file, '-xc', '-'], { input: source });
    binaries.set(source, fs.readFileSync(file));
  }
  return Buffer.from(binaries.get(source));
}

function link(app, name, target) {
  fs.mkdirSync(path.dirname(app.at(name)), { recursive: true });
  fs.symlinkSync(app.at(target), app.at(name));
}

function examine(app, { folder = '.', env } = {}) {
  const { status, stdout, stderr } = app.run(['--doctor', folder, '--json'], { env });
  assert.equal(stderr, '');
  const report = JSON.parse(stdout);
  assert.equal(status, report.ready ? 0 : 1);
  const found = report.findings.map((it) => `${it.level} ${it.kind} ${it.package}`).sort();
  return { ...report, found };
}

describe('--doctor', differsFromNode('Node has no such option'), () => {
  test('a ready project, none of whose code runs', (t) => {
    const app = project(t, {
      'package.json': `\ufeff${JSON.stringify({
        scripts: { start: 'node -r ./trap.js --max-old-space-size=64 --expose-gc trap.js --bench' },
        engines: { node: '>=20' },
      })}`,
      'trap.js': 'process.exit(3)',
      'node_modules/a/a.node': addon(
        t,
        ['napi_create_object', 'uv_async_send', 'uv_tcp_init'],
        'void uv_tcp_init(void) __attribute__((weak));',
      ),
    });
    assert.deepEqual(app.run(['--doctor'], { env: { NODE_OPTIONS: '-r ./trap.js' } }), {
      status: 0,
      stdout:
        `Checked 2 packages, 1 addon and 1 script in ${app.root}.\n` +
        'Ready for gyre: 0 blockers, 0 warnings.\n',
      stderr: '',
    });
  });

  test('addons that need what gyre lacks', (t) => {
    const app = project(t, {
      'package.json': { optionalDependencies: { extra: '1', binary: '1' } },
      'node_modules/@s/cpp/package.json': { name: '@s/cpp', version: '1.2.3' },
      'node_modules/@s/cpp/a.node': addon(t, [OLD_V8]),
      'node_modules/a/node_modules/loop/a.node': addon(t, ['uv_tcp_init']),
      'node_modules/ssl/a.node': addon(t, ['SSL_new']),
      'node_modules/extra/a.node': addon(t, [OLD_V8]),
      'node_modules/binary/package.json': { os: ['linux'] },
      'node_modules/binary/a.node': addon(t, [OLD_V8]),
    });
    const { found, findings } = examine(app);
    assert.deepEqual(found, [
      'blocker addon @s/cpp@1.2.3',
      'blocker addon binary',
      'blocker addon loop',
      'blocker addon ssl',
      'warning addon extra',
    ]);
    const about = (name) => findings.find((it) => it.package === name);
    assert.equal(about('@s/cpp@1.2.3').file, 'node_modules/@s/cpp/a.node');
    assert.match(about('@s/cpp@1.2.3').fix, /npm rebuild/);
    assert.match(about('loop').problem, /needs uv_tcp_init,.*ERR_DLOPEN_FAILED/);
    assert.match(about('ssl').problem, /needs SSL_new,.*ends the process/);
    assert.throws(() => app.require('./node_modules/a/node_modules/loop/a.node'), {
      code: 'ERR_DLOPEN_FAILED',
    });
  });

  test('only the addons that would load here count', (t) => {
    const [good, bad] = [addon(t, ['napi_create_object']), addon(t, [OLD_V8])];
    const app = project(t, {
      'node_modules/a/prebuilds/node.napi.node': good,
      'node_modules/a/prebuilds/arm.node': addon(t, [OLD_V8]).fill(183, 18, 19),
      'node_modules/a/prebuilds/node.musl.node': bad,
      'node_modules/a/prebuilds/electron.node': bad,
      'node_modules/a/prebuilds/node.abi115.node': bad,
      'node_modules/a/prebuilds/linux-x64-137.node': bad,
      'node_modules/a/prebuilds/windows.node': 'MZ'.padEnd(64),
      'node_modules/rebuilt/build/Release/a.node': good,
      'node_modules/rebuilt/prebuilds/node.abi147.node': bad,
      'node_modules/current/node.napi.node': good,
      'node_modules/current/node.abi147.node': bad,
      'node_modules/stale/node-v115-linux-x64/a.node': bad,
    });
    assert.deepEqual(examine(app).found, ['blocker addon current', 'blocker addon stale']);
  });

  test("pnpm's layout and workspaces, from the root and from a workspace", (t) => {
    const store = 'node_modules/.pnpm';
    const app = project(t, {
      'pnpm-workspace.yaml': "packages:\n  - 'apps/*' # all\n  - '!apps/old'\nother:\n  - docs\n",
      'apps/web/package.json': { scripts: { a: 'node --bench' }, dependencies: { a: '1' } },
      'apps/old/package.json': { scripts: { a: 'node --bench' } },
      'docs/package.json': { scripts: { a: 'node --bench' } },
      [`${store}/a@1/node_modules/a/package.json`]: { dependencies: { b: '1' } },
      [`${store}/b@1/node_modules/b/package.json`]: { dependencies: { a: '1' } },
      [`${store}/b@1/node_modules/b/lib/b.node`]: addon(t, [OLD_V8]),
    });
    link(app, 'apps/web/node_modules/a', `${store}/a@1/node_modules/a`);
    link(app, `${store}/a@1/node_modules/b`, `${store}/b@1/node_modules/b`);
    link(app, `${store}/b@1/node_modules/a`, `${store}/a@1/node_modules/a`);
    for (const folder of ['.', 'apps/web'])
      assert.deepEqual(examine(app, { folder }).found, ['blocker addon b', 'blocker option web']);
  });

  test("npm's workspaces, with hoisted and absent dependencies", (t) => {
    const app = project(t, {
      'package.json': { workspaces: ['./packages/**'] },
      'packages/x/api/package.json': { dependencies: { a: '1', gone: '1' } },
      'node_modules/a/package.json': { scripts: { a: 'node --bench' } },
      'node_modules/a/a.node': addon(t, [OLD_V8]),
    });
    link(app, 'packages/x/round', 'packages');
    for (const folder of ['.', 'packages/x/api']) {
      const { found } = examine(app, { folder });
      assert.deepEqual(found, ['blocker addon a', 'warning not-installed api']);
    }
  });

  test('refused options, wherever they are given', (t) => {
    const refused = {
      plain: 'node --bench a.js',
      v8: 'node --no-such-flag a.js',
      later: 'tsc&&A="b c" /usr/bin/node -r x 2>&1 "--bench" | cat',
      wrapped: 'dotenv -e .env -- node --bench',
      variable: 'cross-env NODE_OPTIONS="$NODE_OPTIONS --bench" jest',
      exported: "export NODE_OPTIONS='--eval 1'; jest",
      file: 'node --env-file=.env a.js',
    };
    const accepted = {
      argument: 'node a.js --bench',
      text: 'echo node --bench "; node --bench" # ; node --bench',
      unknown: 'NODE_OPTIONS="--dns-result-order=$A" node --input-type=$B --env-file=absent',
      number: 1,
    };
    const app = project(t, {
      'package.json': { name: 'app', scripts: { ...refused, ...accepted } },
      '.env': 'NODE_OPTIONS=--bench',
      '.npmrc': 'node-options = "--bench"\n',
    });
    const { findings } = examine(app, { env: { NODE_OPTIONS: '--bench' } });
    assert.deepEqual(
      findings.map((it) => /script "(\w+)"/.exec(it.problem)?.[1] ?? it.file),
      [null, '.npmrc', ...Object.keys(refused)],
    );
    assert.match(findings[0].problem, /code 9: --bench is not built/);
    assert.match(findings[3].problem, /bad option: --no-such-flag/);
  });

  test('engines', (t) => {
    const [major, minor] = process.versions.node.split('.').map(Number);
    const allowing = ['', '*', '>= 0.10.0', `^18 || ^${major}.0.0`, `${major}.x`, `<=${major}`];
    allowing.push(`18 - ${major}`, `~${major}.${minor}`, `>=v${major}.0.0-0 <${major + 1}`);
    const excluding = ['^18.1 || 20.x', `>${major}`, `>=18 <${major}`, '18 - 22', '~0.10', 'lts'];
    excluding.push(`^${major}.${minor + 1}`, `~${major}.${minor + 1}.0`);
    const app = project(t);
    for (const [index, node] of [...allowing, ...excluding].entries())
      app.write(`node_modules/p${index}/package.json`, { name: node, engines: { node } });
    const expected = (level) => excluding.map((it) => `${level} engines ${it}`).sort();
    assert.deepEqual(examine(app).found, expected('warning'));
    for (const line of [
      'engine-strict=true',
      'engine-strict = true ; why\r\n',
      'engine-strict\r\n',
    ]) {
      app.write('.npmrc', line);
      assert.deepEqual(examine(app).found, expected('blocker'));
    }
  });

  test('what cannot be read is reported and passed over', (t) => {
    const whole = addon(t, [OLD_V8]);
    const app = project(t, {
      'node_modules/json/package.json': '{',
      'node_modules/json/a.node': whole,
      'node_modules/null/package.json': 'null',
      'node_modules/cut/a.node': whole.subarray(0, 1000),
      'node_modules/empty/a.node': '',
      'node_modules/pipe/index.js': '',
    });
    execFileSync('mkfifo', ['a.node', 'package.json'], { cwd: app.at('node_modules/pipe') });
    link(app, 'node_modules/self', 'node_modules/self');
    link(app, 'node_modules/cut/node_modules', 'node_modules');
    link(app, 'node_modules/cut/round', 'node_modules/cut');
    link(app, 'node_modules/@s/@s', 'node_modules/@s');
    const files = examine(app).findings.map((it) => `${it.kind} ${it.file}`);
    assert.deepEqual(files.sort(), [
      'addon node_modules/json/a.node',
      ...[
        'cut/a.node',
        'empty/a.node',
        'json/package.json',
        'pipe/a.node',
        'pipe/package.json',
        'self',
      ].map((it) => `unreadable node_modules/${it}`),
    ]);
  });

  test('no damage to an addon stops the check', (t) => {
    const app = project(t);
    let seed = 1;
    const below = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
    for (let i = 0; i < 200; i++) {
      const bytes = addon(t, [OLD_V8]);
      // The tables are at the two ends.
      for (let j = 0; j < 20; j++)
        bytes[j % 2 ? 20 + below(1500) : bytes.length - 1 - below(1800)] = below(256);
      app.write(`node_modules/p${i}/a.node`, bytes);
    }
    const { checked, findings } = examine(app);
    const unreadable = findings.filter((it) => it.kind === 'unreadable');
    assert.ok(unreadable.length > 0 && unreadable.every((it) => /damaged/.test(it.problem)));
    assert.ok(checked.addons > 0);
  });

  test('an enormous script does not hide the next', (t) => {
    const scripts = { long: 'a'.repeat(2e7), next: 'node --bench' };
    const { found } = examine(project(t, { 'package.json': { name: 'app', scripts } }));
    assert.ok(found.includes('blocker option app'));
  });

  test('finds node after npx --yes, and options on a continued line', (t) => {
    const scripts = {
      a: 'npx --yes node --bench',
      b: 'node \\\n  --bench',
      c: 'apt -y nodejs --bench',
    };
    const { findings } = examine(project(t, { 'package.json': { scripts } }));
    assert.deepEqual(
      findings.map((it) => /script "(.)"/.exec(it.problem)[1]),
      ['a', 'b'],
    );
  });

  test('a folder with no project in it', (t) => {
    assert.deepEqual(examine(project(t)).found, ['warning no-project null']);
  });

  test('names stay text', (t) => {
    const name = 'a\x1b[2J\x9b\n\u202eb';
    const app = project(t, { 'package.json': { name, engines: { node: '4' } } });
    const shown = 'a\\u001b[2J\\u009b\\u000a\\u202eb';
    assert.ok(app.run(['--doctor']).stdout.startsWith(`warning: ${shown}, package.json\n`));
    assert.match(app.run(['--doctor', '--json']).stdout, /^[ -~é]+\n$/);
    assert.equal(examine(app).findings[0].package, name);
    assert.ok(app.run(['--doctor', name]).stderr.includes(shown));
  });

  test('a wrong command line', (t) => {
    const app = project(t, { file: '' });
    for (const words of [['absent'], ['file'], ['.', '.'], ['--jsno']]) {
      const { status, stdout, stderr } = app.run(['--doctor', ...words]);
      assert.deepEqual([status, stdout], [9, '']);
      assert.match(stderr, /--doctor: /);
    }
  });
});
