'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');

const transferred = (stream) => structuredClone(stream, { transfer: [stream] });

test('a worker transforms between two transferred streams', async () => {
  const input = ReadableStream.from([1, 2, 3]);
  const { readable, writable } = new TransformStream();
  const code = `
    const { input, writable } = require('node:worker_threads').workerData;
    const transform = (number, controller) => controller.enqueue(number * 2);
    input.pipeThrough(new TransformStream({ transform })).pipeTo(writable);`;
  const options = { workerData: { input, writable }, transferList: [input, writable] };
  const worker = new Worker(code, { eval: true, ...options });
  assert.equal(input.locked, true);
  assert.deepEqual(await Array.fromAsync(readable), [2, 4, 6]);
  await worker.terminate();
});

test('a worker lives until the stream that it handed over has been read', async () => {
  const code = `
    const stream = ReadableStream.from(Array.from({ length: 200 }, (_, at) => at));
    require('node:worker_threads').parentPort.postMessage(stream, [stream]);`;
  const worker = new Worker(code, { eval: true });
  const stream = await new Promise((resolve) => worker.once('message', resolve));
  assert.equal((await Array.fromAsync(stream)).length, 200);
});

test('a TransformStream moves whole', async () => {
  const output = ReadableStream.from(['a']).pipeThrough(transferred(new TransformStream()));
  assert.deepEqual(await Array.fromAsync(output), ['a']);
});

test('a chunk that cannot be cloned fails the stream', async () => {
  const stream = transferred(ReadableStream.from([() => {}]));
  await assert.rejects(stream.getReader().read(), { name: 'DataCloneError' });
});

test('a locked or unlisted stream is refused', () => {
  const stream = new ReadableStream();
  assert.throws(() => structuredClone(stream), { name: 'DataCloneError' });
  stream.getReader();
  assert.throws(() => transferred(stream), { name: 'DataCloneError' });
});
