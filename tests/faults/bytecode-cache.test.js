'use strict';

const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { printed, project } = require('../module/project');
const { Random } = require('./random');
const { spawnInSandbox } = require('./sandbox');
const { outcome, sourceOf } = require('./support');
const { differsFromNode } = require('../support/node');

const needsCache = differsFromNode('Node has no cache by default');

/** Large enough to be cached. */
const programThatPrints = (word) => `// ${'-'.repeat(20_000)}\nconsole.log('${word}')`;

function cachedProgram(t) {
  const app = project(t, { 'main.js': programThatPrints('begun') });
  app.run(['main.js']);
  const folder = app.at('cache/gyre/bytecode');
  const [pack] = fs.globSync('*.pack', { cwd: folder }).map((name) => `${folder}/${name}`);
  return { ...app, folder, pack };
}

test('a corrupt cache is passed over, and mended', needsCache, (t) => {
  const { run, pack } = cachedProgram(t);
  const sound = fs.readFileSync(pack);
  const random = new Random('corrupt');
  const damaged = [
    Buffer.alloc(0),
    sound.subarray(0, sound.length / 2),
    Buffer.from(sound).fill(0xff, 8),
    Buffer.from(sound.latin1Slice().replace('begun', 'wrong'), 'latin1'),
    ...Array.from({ length: 6 }, () => sound.map((byte) => (random.oneIn(60) ? ~byte : byte))),
  ];
  for (const bytes of damaged) {
    fs.writeFileSync(pack, bytes);
    assert.deepEqual(run(['main.js']), printed('begun\n'));
    assert.notDeepEqual(fs.readFileSync(pack), bytes);
  }
});

test('a cache that others could have written is neither read nor written', needsCache, (t) => {
  const changes = [(path) => fs.chmodSync(path, 0o777)];
  // Only root can give a file away.
  if (process.getuid() === 0) changes.push((path) => fs.chownSync(path, 12345, 12345));
  for (const change of changes) {
    const { run, write, folder, pack } = cachedProgram(t);
    const { ino } = fs.statSync(pack);
    change(pack);
    assert.deepEqual(run(['main.js']), printed('begun\n'));
    // It would have been left alone, had it been used.
    assert.notEqual(fs.statSync(pack).ino, ino);

    const before = fs.readFileSync(pack);
    change(folder);
    write('main.js', programThatPrints('other'));
    assert.deepEqual(run(['main.js']), printed('other\n'));
    assert.deepEqual(fs.readFileSync(pack), before);
  }
});

test('processes that write the cache at once leave it whole', needsCache, async (t) => {
  const { at, run, write, folder, pack } = cachedProgram(t);
  const env = { XDG_CACHE_HOME: at('cache') };
  for (const word of ['again', 'later']) {
    write('main.js', programThatPrints(word));
    const runs = Array.from({ length: 8 }, () =>
      promisify(execFile)(process.execPath, [at('main.js')], { env }),
    );
    for (const it of await Promise.all(runs))
      assert.deepEqual({ ...it }, { stdout: `${word}\n`, stderr: '' });
    const { ino } = fs.statSync(pack);
    assert.deepEqual(run(['main.js']), printed(`${word}\n`));
    assert.deepEqual([fs.statSync(pack).ino, fs.readdirSync(folder).length], [ino, 2]);
  }
});

function useCrampedCaches(text) {
  const { child_process: cp, fs } = globalThis;
  const run = (XDG_CACHE_HOME) =>
    cp.execFileSync(process.execPath, ['main.js'], { env: { XDG_CACHE_HOME }, stdio: 'inherit' });
  fs.writeFileSync('main.js', text);
  run('/usr');
  fs.mkdirSync('locked/gyre/bytecode', { recursive: true });
  fs.chmodSync('locked/gyre/bytecode', 0o500);
  run('/tmp/locked');
  require('assert').throws(() => fs.writeFileSync('filler', Buffer.alloc(20e6)), /ENOSPC/);
  run('/tmp/full');
  console.log(fs.globSync('*/gyre/bytecode/*'));
}

test('a cache that is read-only or full changes nothing', needsCache, async () => {
  const child = spawnInSandbox(['-e', sourceOf(useCrampedCaches, programThatPrints('ran'))]);
  const stdout = `${'ran\n'.repeat(3)}[ 'full/gyre/bytecode/ledger-3' ]\n`;
  assert.deepEqual(await outcome(child), { code: 0, stdout, stderr: '' });
});
