'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');
const { differsFromNode } = require('../support/node');

const LOSES_CHUNKS = differsFromNode("Node's worker ends at once, and the chunks are lost");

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

/** A worker that hands over a stream of so many chunks, and does nothing else. */
function handingOver(count, size) {
  const code = `
    const stream = ReadableStream.from(Array(${count}).fill(new Uint8Array(${size})));
    require('node:worker_threads').parentPort.postMessage(stream, [stream]);`;
  return new Worker(code, { eval: true });
}

test('a worker lives until a long stream of its own has been read', LOSES_CHUNKS, async () => {
  const [stream] = await once(handingOver(200, 65_536), 'message');
  assert.equal((await Array.fromAsync(stream)).length, 200);
});

test('a worker does not wait for a short stream of its own to be read', LOSES_CHUNKS, async () => {
  const worker = handingOver(200, 10);
  const [[stream]] = await Promise.all([once(worker, 'message'), once(worker, 'exit')]);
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
