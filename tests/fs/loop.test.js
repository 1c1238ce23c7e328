'use strict';

const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');
const timers = require('node:timers/promises');
const { scratch } = require('./scratch');

// Requests that the kernel's caches can answer skip the pool. Programs must not be able to tell.

test('an endless chain of cached reads lets timers and immediates run', async (t) => {
  const file = scratch(t, { file: 'abc' })('file');
  let waiting = true;
  void Promise.all([timers.setTimeout(5), timers.setImmediate()]).then(() => (waiting = false));
  do assert.equal(await fs.promises.readFile(file, 'utf8'), 'abc');
  while (waiting);
});

test('a FIFO without a writer blocks no timer, and loses no byte', async (t) => {
  const at = scratch(t, { file: '' });
  execFileSync('mkfifo', [at('fifo')]);
  for (let round = 0; round < 3; round++) {
    await fs.promises.readFile(at('file'));
    const reading = fs.promises.readFile(at('fifo'), 'utf8');
    assert.equal(await Promise.race([reading, timers.setTimeout(10, 'timer')]), 'timer');
    await fs.promises.writeFile(at('fifo'), 'through');
    assert.equal(await reading, 'through');
  }
});

test('each change is seen by the next request', async (t) => {
  const file = scratch(t)('file');
  for (let size = 0; size < 50; size++) {
    await assert.rejects(fs.promises.stat(file), { code: 'ENOENT', syscall: 'stat', path: file });
    await assert.rejects(fs.promises.readFile(file), { code: 'ENOENT', syscall: 'open' });
    fs.writeFileSync(file, 'x'.repeat(size));
    assert.equal((await fs.promises.stat(file)).size, size);
    assert.equal((await fs.promises.readFile(file)).length, size);
    fs.unlinkSync(file);
  }
});

test('a read of a file that is only partly cached is not cut short', async (t) => {
  const bytes = Buffer.alloc(200_000, 'partly cached');
  const file = scratch(t)('file');
  fs.writeFileSync(file, bytes, { flush: true });
  execFileSync('dd', [
    `if=${file}`,
    'iflag=nocache',
    'bs=65536',
    'skip=1',
    'count=0',
    'status=none',
  ]);
  const handle = await fs.promises.open(file);
  t.after(() => handle.close());
  const { bytesRead, buffer } = await handle.read(Buffer.alloc(bytes.length + 1));
  assert.deepEqual(buffer.subarray(0, bytesRead), bytes);
});

test('a rejection lists the functions that await it', async () => {
  async function lookForNothing() {
    await fs.promises.stat('/no/such/file');
  }
  await assert.rejects(lookForNothing(), { stack: /at async lookForNothing/ });
});

test('--trace-sync-io reports calls after the first turn only', () => {
  const script = 'fs.readdirSync("/"); setImmediate(() => fs.statSync("/"))';
  const { stderr } = spawnSync(process.execPath, ['--trace-sync-io', '-e', script], {
    encoding: 'utf8',
  });
  assert.match(stderr, /WARNING: Detected use of sync API\n.*statSync/);
  assert.doesNotMatch(stderr, /readdirSync/);
});

test('a write past the size limit fails, and the process lives', (t) => {
  const script =
    'try { fs.writeFileSync("big", Buffer.alloc(1e5)) } catch (e) { process.exit(-e.errno) }';
  const command = ['-c', 'ulimit -f 1 && exec "$@"', '-', process.execPath, '-e', script];
  assert.equal(spawnSync('sh', command, { cwd: scratch(t)() }).status, 27);
});
