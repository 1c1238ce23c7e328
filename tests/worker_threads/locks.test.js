'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { test } = require('node:test');
const { Worker, locks } = require('node:worker_threads');
const { differsFromNode } = require('../support/node');

test('shared holders overlap, and nobody jumps the queue', async () => {
  const log = [];
  const hold = (label, mode) =>
    locks.request('order', { mode }, async () => {
      log.push(`+${label}`);
      await new Promise(setImmediate);
      log.push(`-${label}`);
    });
  const all = [
    hold('a', 'shared'),
    hold('b', 'shared'),
    hold('c', 'exclusive'),
    hold('d', 'shared'),
  ];
  await Promise.all(all);
  assert.equal(log.join(''), '+a+b-a-b+c-c+d-d');
});

test('a request can give up, be aborted or steal', async () => {
  const granted = Promise.withResolvers();
  const holder = locks.request('busy', () => new Promise(() => granted.resolve()));
  const stolen = assert.rejects(holder, { name: 'AbortError' });
  await granted.promise;
  assert.equal(await locks.request('busy', { ifAvailable: true }, (lock) => lock), null);
  const controller = new AbortController();
  const waiting = locks.request('busy', { signal: controller.signal }, assert.fail);
  assert.equal((await locks.query()).pending.length, 1);
  controller.abort(new Error('bored'));
  await assert.rejects(waiting, /bored/);
  assert.equal(await locks.request('busy', { steal: true }, (lock) => lock.name), 'busy');
  await stolen;
});

test(
  'the locks of a worker end with it',
  differsFromNode('Node never grants the request that waits'),
  async () => {
    const code = `
    setInterval(() => {}, 1000);
    const { parentPort } = require('node:worker_threads');
    navigator.locks.request('theirs', () => new Promise(() => parentPort.postMessage('held')));`;
    const worker = new Worker(code, { eval: true });
    await once(worker, 'message');
    assert.equal(await locks.request('theirs', { ifAvailable: true }, (lock) => lock), null);
    const waiting = locks.request('theirs', () => 'mine');
    await worker.terminate();
    assert.equal(await waiting, 'mine');
  },
);
