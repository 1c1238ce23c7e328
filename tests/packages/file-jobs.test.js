'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { scratch } = require('../fs/scratch');

test('chokidar follows a project through edits, saves by rename and removals', async (t) => {
  const at = scratch(t, { 'src/index.js': '1' });
  const watcher = require('chokidar').watch('.', {
    cwd: at(),
    ignoreInitial: true,
    ignored: /\.tmp$/,
  });
  t.after(() => watcher.close());
  await once(watcher, 'ready');
  async function expect(event, path, act) {
    const seen = once(watcher, event);
    act();
    assert.equal((await seen)[0], path);
  }
  await expect('change', 'src/index.js', () => {
    fs.writeFileSync(at('src/index.tmp'), '22');
    fs.renameSync(at('src/index.tmp'), at('src/index.js'));
  });
  await expect('addDir', 'docs', () => fs.mkdirSync(at('docs')));
  await expect('add', 'src/é.js', () => fs.writeFileSync(at('src/é.js'), ''));
  await expect('unlink', 'src/index.js', () => fs.unlinkSync(at('src/index.js')));
});

test('graceful-fs opens more files than the process may hold', (t) => {
  const at = scratch(t, { file: 'contents' });
  const script = `
    const fs = require(${JSON.stringify(require.resolve('graceful-fs'))});
    fs.gracefulify(require('node:fs'));
    let bytes = 0;
    for (let i = 0; i < 500; i++) {
      fs.createReadStream('file').on('data', (chunk) => (bytes += chunk.length));
    }
    process.on('exit', () => fs.writeSync(1, String(bytes)));`;
  const command = ['-c', 'ulimit -n 64 && exec "$@"', '-', process.execPath, '-e', script];
  assert.equal(execFileSync('sh', command, { cwd: at(), encoding: 'utf8' }), '4000');
});

for (const sync of [false, true]) {
  test(`tar packs a tree and unpacks it unchanged (sync: ${sync})`, async (t) => {
    const tar = require('tar');
    const at = scratch(t, {
      'in/large.bin': Buffer.alloc(3_000_000, 'large é'),
      [`in/${'long name '.repeat(15)}/run.sh`]: 'echo',
      'in/empty/': '',
      'in/link': { link: 'large.bin' },
      'out/': '',
    });
    fs.chmodSync(at('in/large.bin'), 0o750);
    await tar.create({ cwd: at(), file: at('all.tgz'), gzip: true, sync }, ['in']);
    await tar.extract({ cwd: at('out'), file: at('all.tgz'), sync });
    execFileSync('diff', ['-r', '--no-dereference', at('in'), at('out/in')]);
    assert.equal(fs.statSync(at('out/in/large.bin')).mode & 0o777, 0o750);
  });
}
