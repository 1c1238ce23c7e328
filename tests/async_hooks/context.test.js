'use strict';

const assert = require('node:assert/strict');
const {
  AsyncLocalStorage,
  AsyncResource,
  createHook,
  executionAsyncId,
} = require('node:async_hooks');
const { execFile } = require('node:child_process');
const fs = require('node:fs');
const net = require('node:net');
const { test } = require('node:test');
const { promiseHooks } = require('node:v8');

const WAYS = {
  tick: process.nextTick,
  microtask: queueMicrotask,
  timeout: setTimeout,
  immediate: setImmediate,
  promise: (next) => Promise.resolve().then(next),
  file: (next) => fs.readFile(__filename, next),
  child: (next) => execFile('true', next),
  socket(next) {
    const server = net.createServer((socket) => socket.end('x', () => server.close()));
    server.listen(0, '127.0.0.1', () =>
      net.connect(server.address().port, '127.0.0.1').on('data', next),
    );
  },
};

test('each store follows its own work through every kind of callback', async () => {
  const storage = new AsyncLocalStorage();
  const follow = ([name, way]) =>
    new Promise((done) => storage.run(name, way, () => done(storage.getStore())));
  assert.deepEqual(await Promise.all(Object.entries(WAYS).map(follow)), Object.keys(WAYS));
  assert.equal(storage.getStore(), undefined);
});

test('storages nest, and are restored after a throw', () => {
  const [outer, inner] = [new AsyncLocalStorage(), new AsyncLocalStorage({ defaultValue: 0 })];
  const both = () => [outer.getStore(), inner.getStore()];
  outer.run(1, () => {
    inner.run(2, () => assert.deepEqual(outer.run(3, both), [3, 2]));
    assert.throws(() => outer.run(4, () => null.x));
    assert.deepEqual(both(), [1, 0]);
    assert.equal(
      outer.exit(() => outer.getStore()),
      undefined,
    );
  });
});

test('a snapshot and a resource carry the context of their creation', () => {
  const storage = new AsyncLocalStorage();
  const [inSnapshot, resource] = storage.run('then', () => [
    AsyncLocalStorage.snapshot(),
    new AsyncResource('Task'),
  ]);
  assert.equal(
    inSnapshot(() => storage.getStore()),
    'then',
  );
  assert.deepEqual(
    resource.runInAsyncScope(() => [storage.getStore(), executionAsyncId()]),
    ['then', resource.asyncId()],
  );
});

test('hooks see the life of a resource, and its trigger', async () => {
  const events = [];
  const ids = new Set();
  const note = (event) => (id) => ids.has(id) && events.push(event);
  const cause = new AsyncResource('Cause');
  const hook = createHook({
    init: (id, type, trigger) => trigger === cause.asyncId() && ids.add(id) && events.push(type),
    before: note('before'),
    after: note('after'),
    destroy: note('destroy'),
  }).enable();
  await new Promise((done) => cause.runInAsyncScope(setTimeout, null, () => setImmediate(done)));
  hook.disable();
  assert.deepEqual(events, ['Timeout', 'before', 'after', 'destroy']);
});

test('promise hooks run beside async hooks, until each is stopped', () => {
  const seen = [];
  const hook = createHook({ init: (_, type) => seen.push(type) }).enable();
  const stop = promiseHooks.onInit(() => seen.push('raw'));
  for (const step of [() => hook.disable(), stop, () => {}]) {
    Promise.resolve();
    step();
  }
  assert.deepEqual(seen, ['PROMISE', 'raw', 'raw']);
});
