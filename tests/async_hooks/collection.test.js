'use strict';

const assert = require('node:assert/strict');
const { AsyncResource, createHook } = require('node:async_hooks');
const { test } = require('node:test');
const { setImmediate: turn } = require('node:timers/promises');

require('node:v8').setFlagsFromString('--expose-gc');
const gc = require('node:vm').runInNewContext('gc');

test('a collected promise or resource is destroyed once, and a live one is not', async () => {
  const counts = new Map();
  let isWatching = true;
  const hook = createHook({
    init: (id) => isWatching && counts.set(id, 0),
    destroy: (id) => counts.has(id) && counts.set(id, counts.get(id) + 1),
  }).enable();
  const live = new AsyncResource('live');
  (() => {
    for (let i = 0; i < 10_000; i++) Promise.resolve(new AsyncResource('dropped'));
    new AsyncResource('ended').emitDestroy();
  })();
  isWatching = false;
  for (let i = 0; i < 4; i++) await turn(gc());
  hook.disable();
  assert.equal(counts.get(live.asyncId()), 0);
  counts.delete(live.asyncId());
  assert.equal(counts.size, 20_001);
  assert.deepEqual(new Set(counts.values()), new Set([1]));
});

test('a large batch is destroyed though the loop never turns', async () => {
  let destroyed = 0;
  const hook = createHook({ destroy: () => destroyed++ }).enable();
  const held = Array.from({ length: 20_000 }, () => Promise.resolve());
  held.length = 0;
  gc();
  await Promise.resolve();
  await Promise.resolve();
  hook.disable();
  assert.ok(destroyed >= 19_000, `${destroyed}`);
});
