'use strict';

// Streams that share a session do not share their stores.

const assert = require('node:assert');
const { AsyncLocalStorage } = require('node:async_hooks');
const diagnostics = require('node:diagnostics_channel');
const { once } = require('node:events');
const { test } = require('node:test');
const { differsFromNode } = require('../support/node');
const { pair } = require('./support');

const storage = new AsyncLocalStorage();

const storeAt = (emitter, event) =>
  new Promise((resolve) => emitter.once(event, () => resolve(storage.getStore())));

test('a request that waits for the connection starts in its own store', async (t) => {
  const { server, client } = await storage.run('session', () => pair(t));
  server.on('stream', (stream) => stream.respond({}, { endStream: true }));
  const published = [];
  const note = () => published.push(storage.getStore());
  diagnostics.subscribe('http2.client.stream.start', note);
  t.after(() => diagnostics.unsubscribe('http2.client.stream.start', note));
  const streams = ['a', 'b'].map((name) => storage.run(name, () => client.request().resume()));
  const stores = streams.flatMap((it) => [storeAt(it, 'ready'), storeAt(it, 'response')]);
  assert.deepStrictEqual(await Promise.all(stores), ['a', 'a', 'b', 'b']);
  assert.deepStrictEqual(published, ['a', 'b']);
});

test("a write calls back in the writer's store", async (t) => {
  const { server, client } = await pair(t);
  client.request().resume();
  const [, response] = await once(server, 'request');
  const storeAfter = (method) =>
    new Promise((resolve) => {
      storage.run(method, () => response[method]('x', () => resolve(storage.getStore())));
    });
  assert.strictEqual(await storeAfter('write'), 'write');
  assert.strictEqual(await storeAfter('end'), 'end');
});

test(
  'streams end in their own stores when their session is destroyed',
  differsFromNode('Node gives each the store of whoever destroyed it'),
  async (t) => {
    const { server, client } = await pair(t);
    server.on('stream', (stream) => stream.on('error', () => {}));
    const streams = ['a', 'b'].map((name) => storage.run(name, () => client.request()));
    await once(server, 'stream');
    const stores = streams.flatMap((it) => [storeAt(it, 'error'), storeAt(it, 'close')]);
    storage.run('other', () => client.on('error', () => {}).destroy(new Error('over')));
    assert.deepStrictEqual(await Promise.all(stores), ['a', 'a', 'b', 'b']);
  },
);
