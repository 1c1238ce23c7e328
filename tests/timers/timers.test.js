'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const timers = require('node:timers/promises');
const { runFunction } = require('../process/run');

test('ticks, then microtasks, run between timers and between immediates', async () => {
  for (const set of [setTimeout, setImmediate]) {
    const order = [];
    await new Promise((done) => {
      set(() => {
        queueMicrotask(() => order.push('microtask'));
        process.nextTick(() => order.push('tick'));
      });
      set(() => done(order.push('second')));
    });
    assert.deepEqual(order, ['tick', 'microtask', 'second']);
  }
});

test('timeouts of one length fire in order, once, unless cleared', async () => {
  let seed = 7;
  const random = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
  const fired = [];
  const set = Array.from({ length: 5000 }, (_, id) => {
    const delay = 1 + random(40);
    return { id, delay, timer: setTimeout(() => fired.push({ id, delay }), delay) };
  });
  const kept = set.filter(({ timer }) => random(3) > 0 || clearTimeout(timer));
  await timers.setTimeout(60);
  await timers.setImmediate();
  const ordered = (list) => list.toSorted((a, b) => a.delay - b.delay).map(({ id }) => id);
  assert.deepEqual(ordered(fired), ordered(kept));
});

test('an interval repeats with its arguments until it is cleared by number', async () => {
  const seen = [];
  await new Promise((done) => {
    const id = +setInterval((word) => seen.push(word) === 3 && done(clearInterval(id)), 1, 'x');
  });
  await timers.setTimeout(10);
  assert.deepEqual(seen, ['x', 'x', 'x']);
});

test('refresh restarts a timeout that has fired, and not one that was cleared', async () => {
  let count = 0;
  const timer = setTimeout(() => count++, 1);
  for (const step of [() => {}, () => timer.refresh(), () => timer.refresh().close().refresh()]) {
    step();
    await timers.setTimeout(1);
  }
  assert.equal(count, 2);
});

test('an immediate that sets itself again does not starve timers', async () => {
  let isDue = false;
  setTimeout(() => (isDue = true), 1);
  await new Promise((done) =>
    setImmediate(function again() {
      if (isDue) done();
      else setImmediate(again);
    }),
  );
  assert.ok(isDue);
});

test('unreferenced timers do not keep the process alive', () => {
  const { stdout } = runFunction(() => {
    setInterval(() => console.log('interval'), 5000).unref();
    setTimeout(
      () =>
        setImmediate(() => {})
          .unref()
          .ref(),
      1,
    )
      .unref()
      .ref();
    process.on('beforeExit', () => console.log('end'));
  });
  assert.equal(stdout, 'end\n');
});

test('promise forms give their value, or stop at an abort', async () => {
  assert.equal(await timers.setTimeout(1, 'a'), 'a');
  assert.equal(await require('node:util').promisify(setImmediate)('b'), 'b');
  const controller = new AbortController();
  const { signal } = controller;
  const waiting = timers.setTimeout(60_000, null, { signal });
  const counting = (async () => {
    for await (const reason of timers.setInterval(1, 'enough', { signal }))
      controller.abort(reason);
  })();
  const aborted = { name: 'AbortError', cause: 'enough' };
  await Promise.all([assert.rejects(waiting, aborted), assert.rejects(counting, aborted)]);
});
