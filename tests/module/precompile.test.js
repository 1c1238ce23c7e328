'use strict';

// `--precompile`: which modules it finds, and that a run takes them only while they are current.

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');
const { CACHE, PADDING, needsPrecompile, precompiled } = require('./precompiled');
const { printed, project } = require('./project');

test('finds what is asked for with a literal, and runs nothing', needsPrecompile, (t) => {
  const mark = 'process.getBuiltinModule("fs").writeFileSync("ran", "");';
  const app = precompiled(
    t,
    {
      'main.js': `${PADDING}${mark}
        // require('./comment')
        require('dual');
        require(\`./data.json\`);
        const later = () => require('./later');
        import('./a.mjs').then((all) => console.log(Object.keys(all).join(), later()));`,
      'preload.js': PADDING + mark,
      'comment.js': '',
      'data.json': {},
      'later.js': '#!/usr/bin/env node\nmodule.exports = "één"; return;',
      'a.mjs': '\ufeffexport * from "./b.mts"; export { c } from "./c.cts"; import "dual";',
      'b.mts': 'import type { T } from "./types.ts"; export const b: T = "→";',
      'c.cts': `${PADDING.repeat(2)}exports.c = require('./detected.js').d as number;`,
      'detected.js': 'export const d = 1;',
      'node_modules/dual/package.json': { exports: { import: './i.mjs', require: './r.js' } },
      'node_modules/dual/i.mjs': '',
      'node_modules/dual/r.js': '',
    },
    ['--require', './preload.js', 'main.js'],
  );
  assert.match(app.summary, /^Wrote gyre-bytecode\.pack: 9 modules, 0\.0 MB\n$/);
  assert.equal(fs.existsSync(app.at('ran')), false);

  const { stdout, used, refused } = app.trace(['--require', './preload.js', 'main.js']);
  assert.equal(stdout, 'b,c één\n');
  assert.deepEqual(used.toSorted(), [
    'CommonJS c.cts',
    'CommonJS later.js',
    'CommonJS main.js',
    'CommonJS preload.js',
    'CommonJS r.js',
    'ESM a.mjs',
    'ESM b.mts',
    'ESM detected.js',
    'ESM i.mjs',
    'ExportNames c.cts',
    'StrippedTypeScript b.mts',
    'StrippedTypeScript c.cts',
  ]);
  assert.deepEqual(refused, ['CommonJS detected.js: it was not precompiled']);
  assert.equal(fs.existsSync(app.at('cache')), false);
});

test('takes further files and folders, and says what it passed over', needsPrecompile, (t) => {
  const files = {
    'main.js': `${PADDING}for (const name of ['plugins/deep/one', 'extra']) require('./' + name);
      function never() { require('absent'); require('./broken'); require('./pipe.js'); }`,
    'broken.js': 'let let',
    'extra.js': '',
    'plugins/deep/one.js': '',
    'plugins/notes.txt': 'not a script',
    'plugins/types.d.ts': 'declare const a: 1',
    'plugins/node_modules/unused/index.js': '',
  };
  const app = precompiled(t, files);
  assert.equal(app.trace(['main.js']).refused.length, 2);
  execFileSync('mkfifo', [app.at('pipe.js')]);
  assert.deepEqual(
    app.run(['--precompile', 'main', 'plugins', 'extra.js']),
    printed(
      'Wrote gyre-bytecode.pack: 3 modules, 0.0 MB\n' +
        'Passed over (not found): absent\n' +
        'Passed over (syntax error): broken.js\n' +
        'Passed over (it is not a regular file): pipe.js\n',
    ),
  );
  assert.deepEqual(app.trace(['main.js']).refused, []);
});

test('a failure is reported, and keeps the old cache', needsPrecompile, (t) => {
  const { at, run } = precompiled(t, { 'main.js': '', 'broken.js': 'let let' });
  const [before, names] = [fs.readFileSync(at(CACHE)), fs.readdirSync(at('.'))];
  for (const [args, status, message] of [
    [[], 9, /needs the program's main file/],
    [['absent.js'], 1, /cannot find absent\.js/],
    [['main.js', 'absent'], 1, /cannot find absent/],
    [['broken.js'], 1, /cannot precompile broken\.js: syntax error/],
  ]) {
    const outcome = run(['--precompile', ...args]);
    assert.deepEqual([outcome.status, outcome.stdout], [status, '']);
    assert.match(outcome.stderr, message);
  }
  const command = [
    '-c',
    'ulimit -f 0; exec "$@"',
    '-',
    process.execPath,
    '--precompile',
    at('main'),
  ];
  assert.throws(() => execFileSync('/bin/sh', command, { stdio: 'pipe' }), /cannot write .*pack/);
  assert.deepEqual([fs.readFileSync(at(CACHE)), fs.readdirSync(at('.'))], [before, names]);
  assert.equal(run(['main.js'], { env: { NODE_OPTIONS: '--precompile' } }).status, 9);
});

test("an edit is seen, and goes in the user's cache", needsPrecompile, (t) => {
  const { at, write, trace } = precompiled(t, {
    'main.js': `${PADDING}console.log(require('./word'))`,
    'word.js': 'module.exports = "one"',
  });
  const { mtime } = fs.statSync(at('word.js'));
  write('word.js', 'module.exports = "two"');
  fs.utimesSync(at('word.js'), mtime, mtime);
  const { stdout, used, refused } = trace(['main.js']);
  assert.equal(stdout, 'two\n');
  assert.deepEqual(
    [used, refused],
    [['CommonJS main.js'], ['CommonJS word.js: its text has changed']],
  );
  assert.match(trace(['main.js']).stderr, /word\.js was accepted/);
});

test('survives tar and a move, and names the new place', needsPrecompile, (t) => {
  const old = precompiled(t, {
    'main.js': `${PADDING}const place = () => /\\((.*):\\d+:\\d+\\)/.exec(new Error().stack)[1];
      console.log(place()); import('./lib/a.mjs'); import('./lib/b.mts');`,
    'lib/a.mjs': 'console.log(import.meta.url, new Error().stack.includes(import.meta.url))',
    'lib/b.mts': 'console.log(new Error().stack!.includes(import.meta.url))',
  });
  const moved = project(t);
  const input = execFileSync('tar', ['--create', '--mtime=@0', '.'], { cwd: old.root });
  execFileSync('tar', ['--extract'], { cwd: moved.root, input });
  const { stdout, used } = old.trace([moved.at('main.js')]);
  assert.equal(stdout, `${moved.at('main.js')}\n${moved.url('lib/a.mjs')} true\ntrue\n`);
  assert.deepEqual(used, ['CommonJS main.js', 'ESM a.mjs', 'StrippedTypeScript b.mts']);
});

test('workers and child processes use it', needsPrecompile, (t) => {
  const files = {
    'src/main.js': `const { Worker } = require('node:worker_threads');
      new Worker(require('node:path').join(__dirname, 'jobs', 'worker.mjs'));`,
    'src/jobs/worker.mjs': `${PADDING}import { execFileSync } from 'node:child_process';
      import { fileURLToPath } from 'node:url';
      const child = fileURLToPath(new URL('../child/index.js', import.meta.url));
      execFileSync(process.execPath, [child], { stdio: 'inherit' });`,
    'src/child/index.js': PADDING,
    'src/child/package.json': {},
    'package.json': {},
  };
  const { trace } = precompiled(t, files, ['src/main.js']);
  assert.deepEqual(trace(['src/main.js']).used, ['ESM worker.mjs', 'CommonJS index.js']);
});

test('only flags that shape bytecode set it aside', needsPrecompile, (t) => {
  const { trace } = precompiled(t, { 'main.js': `${PADDING}console.log(this === module.exports)` });
  const neutral = trace(['--expose-gc', '--preconfigured-old-space-size=32', 'main.js']);
  assert.deepEqual([neutral.stdout, neutral.used], ['true\n', ['CommonJS main.js']]);
  const other = trace(['--use-strict', 'main.js']);
  assert.deepEqual([other.stdout, other.used], ['true\n', []]);
  assert.match(other.stderr, /because it is for another build, or other flags of V8/);
  assert.deepEqual(trace(['main.js'], { NODE_DISABLE_COMPILE_CACHE: '1' }).used, []);
});

/** Enough bytecode for another thread to read ahead. `last` ends the main file. */
function manyModules(extension, ask, last = '') {
  const names = Array.from({ length: 40 }, (_, index) => `m${index}.${extension}`);
  const functions = Array.from({ length: 100 }, (_, n) => `function f${n}() { return [${n}]; }`);
  const text = `${functions.join('\n')}; globalThis.sum += f7()[0]; globalThis.trace = new Error();`;
  return {
    ...Object.fromEntries(names.map((name) => [name, text])),
    [`zero.${extension}`]: `${PADDING}globalThis.sum = 0;`,
    [`main.${extension}`]: `${[`zero.${extension}`, ...names].map(ask).join('\n')}
      console.log(sum, /m39\\.[cm]js:100:/.test(trace.stack)); ${last}`,
  };
}

const required = (name) => `require('./${name}');`;

test('modules that were read ahead are like any others', needsPrecompile, (t) => {
  const again = 'delete require.cache[require.resolve("./m9.cjs")]; require("./m9.cjs"); gc();';
  const asScript = `new (require('vm').Script)(require('fs').readFileSync('m20.cjs', 'utf8'),
    { filename: require.resolve('./m20.cjs') });`;
  const ask = (name) => (name === 'm20.cjs' ? asScript : '') + required(name);
  for (const [main, files] of [
    ['main.cjs', manyModules('cjs', ask, again)],
    ['main.mjs', manyModules('mjs', (name) => `import './${name}';`)],
  ]) {
    const { trace, write } = precompiled(t, files, [main]);
    const args = ['--expose-gc', '--gc-interval=2000', main];
    const { stdout, refused, stderr } = trace(args);
    assert.deepEqual([stdout, refused], ['280 true\n', []]);
    assert.doesNotMatch(stderr, /rejected/);
    const edited = main.replace('main', 'm30');
    write(edited, files[edited].replace('[7]', '[8]'));
    assert.equal(trace(args).stdout, '281 true\n');
  }
});

test('damage falls back on the source', needsPrecompile, (t) => {
  const { at, trace } = precompiled(t, manyModules('cjs', required), ['main.cjs']);
  const intact = fs.readFileSync(at(CACHE));
  const half = intact.length >> 1;
  for (const damaged of [
    '',
    intact.subarray(0, 100),
    intact.subarray(0, half),
    Buffer.from(intact).fill(0xff, 8, 16),
    Buffer.from(intact).fill(0xff, half),
  ]) {
    fs.writeFileSync(at(CACHE), damaged);
    const { stdout, stderr } = trace(['main.cjs']);
    assert.equal(stdout, '280 true\n');
    assert.match(stderr, /because it is damaged/);
  }
});
