'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { runFunction } = require('../process/run');

async function throwEverywhere() {
  const { AsyncLocalStorage, createHook } = require('node:async_hooks');
  const storage = new AsyncLocalStorage();
  if (process.env.WITH_HOOKS) createHook({ init() {}, before() {} }).enable();
  const dispatch = (listener) => {
    const target = new EventTarget();
    target.addEventListener('a', listener);
    target.dispatchEvent(new Event('a'));
  };
  const ways = {
    queueMicrotask,
    nextTick: process.nextTick,
    setImmediate,
    setTimeout,
    promise: (fail) => Promise.resolve().then(fail),
    listener: dispatch,
    asyncListener: (fail) => dispatch(async () => fail(await 0)),
    aborted: (fail) => require('node:events').addAbortListener(AbortSignal.abort(), fail),
    zlib: (fail) => require('node:zlib').gzip('a', fail),
  };
  const seen = {};
  for (const [name, schedule] of Object.entries(ways)) {
    await new Promise((resolve) => {
      process.once('uncaughtException', () => resolve((seen[name] = storage.getStore())));
      storage.run(name, schedule, () => {
        throw new Error(name);
      });
    });
  }
  console.log(JSON.stringify(seen));
}

for (const WITH_HOOKS of ['', 'with hooks']) {
  test(`an uncaught error is reported in the context of its callback ${WITH_HOOKS}`, () => {
    const seen = JSON.parse(runFunction(throwEverywhere, [], { env: { WITH_HOOKS } }).stdout);
    assert.equal(Object.keys(seen).length, 9);
    assert.deepEqual(Object.values(seen), Object.keys(seen));
  });
}
