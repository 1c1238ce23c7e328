'use strict';

const assert = require('node:assert');
const { test } = require('node:test');
const { debounce, throttle } = require('node:util');

const HOUR = 3_600_000;

test('debounced calls share the result of the last', async () => {
  const seen = [];
  const save = debounce((value) => seen.push(value), 1);
  assert.deepStrictEqual(await Promise.all([save('a'), save('b')]), [1, 1]);
  assert.deepStrictEqual(seen, ['b']);
});

test('a leading call runs at once, and the rest can be flushed or cancelled', async () => {
  const echo = debounce((value) => value, HOUR, { leading: true });
  const calls = [echo(1), echo(2)];
  assert.strictEqual(echo.pendingCount, 1);
  echo.flush();
  calls.push(echo(3));
  const cancelled = echo(4);
  echo.cancel('why');
  await assert.rejects(cancelled, { name: 'AbortError', cause: 'why' });
  assert.deepStrictEqual(await Promise.all(calls), [1, 2, 3]);
});

test('throttled calls wait in order', async () => {
  const started = [];
  const run = throttle((value) => started.push(value), 2, 20);
  const calls = [1, 2, 3, 4, 5].map((value) => run(value));
  assert.deepStrictEqual(started.slice(0, 2), [1, 2]);
  await Promise.all(calls);
  assert.deepStrictEqual(started, [1, 2, 3, 4, 5]);
});

test('concurrency and a full queue', async () => {
  const { promise, resolve } = Promise.withResolvers();
  const run = throttle(() => promise, 10, HOUR, { concurrency: 1, maxPending: 1 });
  const calls = [run(), run()];
  await assert.rejects(run(), { code: 'ERR_THROTTLED' });
  assert.deepStrictEqual([run.activeCount, run.hasImmediateCapacity()], [1, false]);
  resolve('done');
  assert.deepStrictEqual(await Promise.all(calls), ['done', 'done']);
});
