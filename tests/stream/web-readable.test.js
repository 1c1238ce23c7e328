'use strict';

const assert = require('node:assert/strict');
const { isDisturbed, isErrored } = require('node:stream');
const { test } = require('node:test');
const { setImmediate: turn } = require('node:timers/promises');

function controlled(source = {}, strategy = undefined) {
  let controller;
  const stream = new ReadableStream({ ...source, start: (c) => void (controller = c) }, strategy);
  return { stream, controller };
}

test('pull fills the queue to the high-water mark, as the strategy measures it', async () => {
  let pulls = 0;
  const pull = (controller) => controller.enqueue(new Uint8Array(4).fill(pulls++));
  const stream = new ReadableStream({ pull }, new ByteLengthQueuingStrategy({ highWaterMark: 10 }));
  await turn();
  assert.equal(pulls, 3);
  assert.equal((await stream.getReader().read()).value[0], 0);
  await turn();
  assert.equal(pulls, 4);
});

test('queued chunks outlast close, but not an error', async () => {
  const closed = controlled();
  closed.controller.enqueue('a');
  closed.controller.close();
  assert.throws(() => closed.controller.enqueue('b'), { code: 'ERR_INVALID_STATE' });
  assert.equal(isDisturbed(closed.stream), false);
  assert.deepEqual(await Array.fromAsync(closed.stream), ['a']);
  assert.equal(isDisturbed(closed.stream), true);

  const failed = controlled();
  failed.controller.enqueue('a');
  failed.controller.error(new Error('broken'));
  assert.equal(isErrored(failed.stream), true);
  await assert.rejects(failed.stream.getReader().read(), /broken/);
});

test('releasing a reader rejects its reads and loses no chunk', async () => {
  const { stream, controller } = controlled();
  const reader = stream.getReader();
  const read = reader.read();
  assert.throws(() => stream.getReader(), TypeError);
  reader.releaseLock();
  await assert.rejects(read, TypeError);
  await assert.rejects(reader.closed, TypeError);
  controller.enqueue('kept');
  assert.deepEqual(await stream.getReader().read(), { value: 'kept', done: false });
});

test('leaving a loop closes the iterable behind the stream, unless told not to', async () => {
  let isClosed = false;
  const stream = ReadableStream.from(
    (function* () {
      try {
        for (let count = 0; ; count++) yield count;
      } finally {
        isClosed = true;
      }
    })(),
  );
  const keeping = stream.values({ preventCancel: true });
  const steps = await Promise.all([keeping.next(), keeping.next(), keeping.return('end')]);
  assert.deepEqual(
    steps.map((step) => step.value),
    [0, 1, 'end'],
  );
  assert.equal(isClosed, false);
  for await (const count of stream) if (count === 3) break;
  assert.equal(isClosed, true);
});

test('tee feeds both branches, and cancels only when both have', async () => {
  const both = ReadableStream.from([1, 2]).tee();
  assert.deepEqual(await Promise.all(both.map((s) => Array.fromAsync(s))), [
    [1, 2],
    [1, 2],
  ]);

  const reasons = [];
  const [left, right] = new ReadableStream({ cancel: (why) => void reasons.push(why) }).tee();
  const first = right.cancel('right');
  await turn();
  assert.deepEqual(reasons, []);
  await Promise.all([first, left.cancel('left')]);
  assert.deepEqual(reasons, [['left', 'right']]);
});

test('a read into a view takes whole elements and leaves the rest', async () => {
  const { stream, controller } = controlled({ type: 'bytes' });
  const reader = stream.getReader({ mode: 'byob' });
  const view = new Uint16Array(4);
  const read = reader.read(view, { min: 2 });
  assert.equal(view.byteLength, 0);
  controller.enqueue(Uint8Array.of(1, 1, 2));
  controller.enqueue(Uint8Array.of(2, 3));
  assert.deepEqual((await read).value, Uint16Array.of(0x101, 0x202));
  controller.close();
  await assert.rejects(reader.read(new Uint16Array(1)), TypeError);
});

test('what a source writes for a released reader goes to the next', async () => {
  const { stream, controller } = controlled({ type: 'bytes' });
  const reader = stream.getReader({ mode: 'byob' });
  const read = reader.read(new Uint8Array(8));
  const request = controller.byobRequest;
  reader.releaseLock();
  await assert.rejects(read, TypeError);
  request.view.set([7, 8]);
  request.respond(2);
  assert.equal(request.view, null);
  assert.deepEqual((await stream.getReader().read()).value, Uint8Array.of(7, 8));
});

test('bytes arrive intact through a tee, however they are cut', async () => {
  let seed = 1;
  const random = (limit) => 1 + ((seed = (seed * 48271) % 0x7fffffff) % limit);
  const whole = Uint8Array.from({ length: 20000 }, () => random(255));
  let at = 0;
  function pull(controller) {
    const request = controller.byobRequest;
    const fillsRequest = request !== null && random(2) === 1;
    const part = whole.slice(at, at + random(fillsRequest ? request.view.length : 300));
    at += part.length;
    if (part.length === 0) {
      controller.close();
      request?.respond(0);
    } else if (fillsRequest) {
      request.view.set(part);
      request.respond(part.length);
    } else {
      controller.enqueue(part);
    }
  }
  async function readIntoViews(stream) {
    const reader = stream.getReader({ mode: 'byob' });
    const parts = [];
    for (let step; !step?.done; parts.push(step.value)) {
      step = await reader.read(new Uint8Array(random(200)));
    }
    return parts;
  }
  const [left, right] = new ReadableStream({ type: 'bytes', pull }).tee();
  for (const parts of await Promise.all([readIntoViews(left), Array.fromAsync(right)])) {
    assert.deepEqual(Buffer.concat(parts), Buffer.from(whole));
  }
});

test('a byte stream cannot detach the memory that small Buffers share', () => {
  const neighbour = Buffer.from('neighbour');
  const { controller } = controlled({ type: 'bytes' });
  assert.throws(() => controller.enqueue(Buffer.from('pooled')), TypeError);
  assert.equal(neighbour.toString(), 'neighbour');
});
