'use strict';

const assert = require('node:assert');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { temporaryFolder } = require('../net/helpers');

const COPY = 'process.stdin.pipe(process.stdout)';

test('input is read whole from a file, a pipe, a named pipe and a socket', (t) => {
  const cwd = temporaryFolder(t);
  const input = 'añ€\n'.repeat(100_000);
  fs.writeFileSync(path.join(cwd, 'in'), input);
  for (const command of [
    '"$0" -e "$1" < in',
    'cat in | "$0" -e "$1" | cat',
    'mkfifo fifo; cat in > fifo & "$0" -e "$1" < fifo',
  ]) {
    const { stdout } = spawnSync('sh', ['-c', command, process.execPath, COPY], { cwd });
    assert.ok(`${stdout}` === input, command);
  }
  assert.ok(`${spawnSync(process.execPath, ['-e', COPY], { input }).stdout}` === input);
});

test('a paused input lets the program end', async () => {
  const script = `process.stdin.once('data', () => setImmediate(() => process.stdin.pause()))`;
  const child = spawn(process.execPath, ['-e', script]);
  child.stdin.write('x');
  assert.deepStrictEqual(await once(child, 'exit'), [0, null]);
});

test('a paused input can resume', async () => {
  const script = `process.stdin.once('data', () => {
    process.stdin.pause();
    setImmediate(() => { console.log('paused'); process.stdin.pipe(process.stdout); });
  })`;
  const child = spawn(process.execPath, ['-e', script]);
  child.stdin.write('first');
  await once(child.stdout, 'data');
  child.stdin.end('second');
  assert.strictEqual(`${await once(child.stdout, 'data')}`, 'second');
});
