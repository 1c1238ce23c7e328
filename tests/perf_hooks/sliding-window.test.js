'use strict';

const assert = require('node:assert/strict');
const { createSlidingWindowHistogram } = require('node:perf_hooks');
const { test } = require('node:test');
const { setTimeout } = require('node:timers/promises');

test('the oldest chunk goes when a record starts a new one', () => {
  const window = createSlidingWindowHistogram({ chunks: 2, recordsPerChunk: 2 });
  for (const value of [1, 2, 3, 4]) window.record(value);
  const full = window.snapshot();
  window.record(5n);
  const { count, min, max } = window.snapshot();
  assert.deepEqual([full.count, full.min, count, min, max], [4, 1, 3, 3, 5]);
  window.reset();
  assert.equal(window.snapshot().count, 0);
});

test('chunks expire with time', async () => {
  const [brief, lasting] = [1, 1e6].map((chunkDuration) =>
    createSlidingWindowHistogram({ chunks: 2, chunkDuration }),
  );
  brief.record(1);
  lasting.record(1);
  await setTimeout(10);
  assert.deepEqual([brief.snapshot().count, lasting.snapshot().count], [0, 1]);
});

test('a window has one kind of chunk, and cannot be cloned', () => {
  for (const options of [{}, { chunkDuration: 1, recordsPerChunk: 1 }]) {
    assert.throws(() => createSlidingWindowHistogram({ chunks: 1, ...options }), {
      code: 'ERR_INVALID_ARG_VALUE',
    });
  }
  const window = createSlidingWindowHistogram({ chunks: 1, recordsPerChunk: 1 });
  assert.throws(() => structuredClone(window), { name: 'DataCloneError' });
});
