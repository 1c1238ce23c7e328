'use strict';

// Changes to files that were asked for are made, however the program or its worker ends.

const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');
const { scratch } = require('../fs/scratch');
const { differsFromNode } = require('../support/node');
const { outcome, sourceOf, start } = require('./support');

const LARGE = 20e6;

function change(root, large) {
  const fs = require('node:fs');
  const at = (name) => `${root}/${name}`;
  const ignore = () => {};
  fs.write(fs.openSync(at('written'), 'w'), Buffer.alloc(large), ignore);
  fs.writeFile(at('whole'), Buffer.alloc(large), ignore);
  fs.writeFile(at('abortable'), 'abc', { signal: new AbortController().signal }, ignore);
  for (let line = 0; line < 200; line++) fs.appendFile(at('log'), 'line\n', ignore);
  void fs.promises.rename(at('old'), at('new'));
  void fs.promises.unlink(at('doomed'));
}

const layout = { old: 'moved', doomed: '' };
const changed = { abortable: 3, log: 1000, new: 5, whole: LARGE, written: LARGE };
const sizes = (at) =>
  Object.fromEntries(fs.readdirSync(at()).map((name) => [name, fs.statSync(at(name)).size]));

const endings = ['process.exit(1)', 'throw new Error()', 'Promise.reject(new Error())'];

for (const ending of endings) {
  test(`changes are made before ${ending} ends the process`, (t) => {
    const at = scratch(t, layout);
    const source = `${sourceOf(change, at(), LARGE)}; ${ending}`;
    assert.equal(spawnSync(process.execPath, ['-e', source]).status, 1);
    assert.deepEqual(sizes(at), changed);
  });
}

for (const ending of [
  ...endings,
  'require("worker_threads").parentPort.postMessage(0); for (;;);',
]) {
  test(
    `changes are made before a worker that does ${ending} has ended`,
    differsFromNode('Node cancels those that are still queued'),
    async (t) => {
      const at = scratch(t, layout);
      const worker = new Worker(`${sourceOf(change, at(), LARGE)}; ${ending}`, { eval: true });
      worker.on('error', () => {}).on('message', () => worker.terminate());
      await new Promise((resolve) => worker.on('exit', resolve));
      assert.deepEqual(sizes(at), changed);
    },
  );
}

test('the exit waits for a write that is blocked, on any thread', async (t) => {
  const writes = [
    'fs.writeFile("fifo", Buffer.alloc(1e6), () => {})',
    `new Worker('require("fs").writeFileSync("fifo", Buffer.alloc(1e6))', { eval: true })`,
  ];
  for (const write of writes) {
    const at = scratch(t);
    execFileSync('mkfifo', [at('fifo')]);
    const source = `const { Worker } = worker_threads; ${write};
      process.on('message', () => { process.send(0); process.exit(3); })`;
    const child = start(t, source, { cwd: at() });
    const ended = outcome(child);
    const reader = await fs.promises.open(at('fifo'));
    await reader.read(Buffer.alloc(1));
    child.send('exit');
    await once(child, 'message');
    assert.equal((await reader.readFile()).length, 1e6 - 1);
    await reader.close();
    assert.equal((await ended).code, 3);
  }
});

test(
  'reads that never end hold up neither the exit nor the changes behind them',
  differsFromNode('Node waits for ever'),
  (t) => {
    const at = scratch(t, layout);
    const fifo = scratch(t)('fifo');
    execFileSync('mkfifo', [fifo]);
    const block = `for (let i = 0; i < 4; i++) fs.open(${JSON.stringify(fifo)}, () => {})`;
    const source = `${block}; ${sourceOf(change, at(), LARGE)}; process.exit(3)`;
    assert.equal(spawnSync(process.execPath, ['-e', source]).status, 3);
    assert.deepEqual(sizes(at), changed);
  },
);

test('a worker that keeps writing does not keep the process from ending', (t) => {
  const program = () => {
    const writer = () => {
      const write = () => require('node:fs').writeFile('busy', 'whole', write);
      for (let chain = 0; chain < 8; chain++) write();
      require('node:worker_threads').parentPort.postMessage(0);
    };
    const { Worker } = require('node:worker_threads');
    new Worker(`(${writer})()`, { eval: true }).on('message', () => process.exit(3));
  };
  const at = scratch(t);
  assert.equal(spawnSync(process.execPath, ['-e', sourceOf(program)], { cwd: at() }).status, 3);
  assert.equal(fs.readFileSync(at('busy'), 'utf8'), 'whole');
});
