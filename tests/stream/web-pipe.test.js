'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { setImmediate: turn } = require('node:timers/promises');

test('a writer feels backpressure, and its writes go one at a time', async () => {
  const pending = [];
  const write = () => new Promise((resolve) => pending.push(resolve));
  const strategy = new CountQueuingStrategy({ highWaterMark: 2 });
  const writer = new WritableStream({ write }, strategy).getWriter();
  const writes = [writer.write(1), writer.write(2)];
  let isReady = false;
  writer.ready.then(() => (isReady = true));
  await turn();
  assert.deepEqual([writer.desiredSize, isReady, pending.length], [0, false, 1]);
  pending[0]();
  await turn();
  assert.deepEqual([writer.desiredSize, isReady, pending.length], [1, true, 2]);
  pending[1]();
  await Promise.all([...writes, writer.close(), writer.closed]);
});

test('abort signals at once, and waits for the write under way', async () => {
  const log = [];
  const writer = new WritableStream({
    async write(_, { signal }) {
      await new Promise((resolve) => signal.addEventListener('abort', resolve));
      log.push('written');
    },
    abort: (reason) => void log.push(reason),
  }).getWriter();
  const writes = Promise.allSettled([writer.write(1), writer.write(2)]);
  await turn();
  await writer.abort('stop');
  assert.deepEqual(log, ['written', 'stop']);
  assert.deepEqual(
    (await writes).map((each) => each.status),
    ['fulfilled', 'rejected'],
  );
});

test('a pipe carries chunks through a transform, flushes, closes and unlocks', async () => {
  const log = [];
  const doubling = new TransformStream({
    transform: (number, controller) => controller.enqueue(2 * number),
    flush: (controller) => controller.enqueue('flushed'),
  });
  const sink = new WritableStream({
    write: (chunk) => turn().then(() => log.push(chunk)),
    close: () => void log.push('closed'),
  });
  await ReadableStream.from([1, 2]).pipeThrough(doubling).pipeTo(sink);
  assert.deepEqual(log, [2, 4, 'flushed', 'closed']);
  assert.equal(sink.locked, false);
});

test('a stalled sink stops the source', async () => {
  let pulls = 0;
  const source = new ReadableStream({ pull: (controller) => controller.enqueue(pulls++) });
  const stalled = new WritableStream({ write: () => new Promise(() => {}) });
  source.pipeThrough(new TransformStream()).pipeTo(stalled);
  await turn();
  assert.equal(pulls, 3);
});

test('a failing transform cancels upstream and aborts downstream', async () => {
  const error = new Error('broken');
  const cancelled = Promise.withResolvers();
  const aborted = Promise.withResolvers();
  const piping = new ReadableStream({ pull: (c) => c.enqueue(1), cancel: cancelled.resolve })
    .pipeThrough(new TransformStream({ transform: () => Promise.reject(error) }))
    .pipeTo(new WritableStream({ abort: aborted.resolve }));
  await assert.rejects(piping, error);
  assert.deepEqual(await Promise.all([cancelled.promise, aborted.promise]), [error, error]);
});

test('a signal stops a pipe, and spares what it is told to', async () => {
  const log = [];
  const controller = new AbortController();
  const source = new ReadableStream({ cancel: () => void log.push('cancel') });
  const sink = new WritableStream({ abort: () => void log.push('abort') });
  const piping = source.pipeTo(sink, { signal: controller.signal, preventCancel: true });
  controller.abort();
  await assert.rejects(piping, { name: 'AbortError' });
  assert.deepEqual([log, source.locked], [['abort'], false]);
});

test("what a transform leaves to a microtask comes before its next call, however it's fed", async () => {
  for (const pause of [() => {}, () => Promise.resolve(), turn]) {
    const log = [];
    const note = (name) => {
      log.push(name);
      queueMicrotask(() => log.push(`after ${name}`));
    };
    const feed = new TransformStream();
    const output = feed.readable.pipeThrough(
      new TransformStream({ transform: note, flush: () => note('flush') }),
    );
    const ended = output.getReader().read();
    const writer = feed.writable.getWriter();
    for (const chunk of 'abc') {
      writer.write(chunk);
      const paused = pause();
      if (paused) await paused;
    }
    writer.close();
    await ended;
    assert.equal(log.join(), 'a,after a,b,after b,c,after c,flush,after flush');
  }
});

test('a sink that fails just after a write takes no further chunk', async () => {
  let input;
  const readable = new ReadableStream({ start: (controller) => (input = controller) });
  const write = (_, controller) => queueMicrotask(() => controller.error(new Error('full')));
  const piped = readable.pipeTo(new WritableStream({ write }), { preventCancel: true });
  await turn();
  input.enqueue('a');
  input.enqueue('b');
  await assert.rejects(piped, { message: 'full' });
  assert.equal((await readable.getReader().read()).value, 'b');
});
