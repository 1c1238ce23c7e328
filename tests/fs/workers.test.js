'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');
const { scratch } = require('./scratch');

test('a FileHandle moves to a worker, whose files are closed when it is terminated', async (t) => {
  const file = scratch(t, { file: 'moved' })('file');
  const handle = await fs.promises.open(file);
  const script = `
    const { parentPort, workerData: { file, handle } } = require('node:worker_threads');
    const fds = [handle.fd, require('node:fs').openSync(file)];
    handle.readFile('utf8').then((text) => parentPort.postMessage({ fds, text }));
    setInterval(() => handle, 1000);`;
  const worker = new Worker(script, {
    eval: true,
    workerData: { file, handle },
    transferList: [handle],
  });
  await assert.rejects(handle.stat(), { code: 'EBADF' });
  const [{ fds, text }] = await once(worker, 'message');
  assert.equal(text, 'moved');
  await worker.terminate();
  for (const fd of fds) assert.throws(() => fs.fstatSync(fd), { code: 'EBADF' });
});
