'use strict';

// The context of the callbacks and events of datagrams, DNS, children, clusters and threads.

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { execFile, spawn } = require('node:child_process');
const cluster = require('node:cluster');
const dgram = require('node:dgram');
const { Resolver } = require('node:dns');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');
const { LOOPBACK, bound, closedPort, open } = require('../dgram/sockets');

const storage = new AsyncLocalStorage();
const within = (name, body) => storage.run(name, body);

/** Calls `start` in a context, and gives the context in which it is called back. */
const contextOfCallback = (name, start) =>
  new Promise((resolve) => within(name, () => start(() => resolve(storage.getStore()))));

const contextsOfEvents = (emitter, ...names) =>
  Promise.all(names.map((name) => contextOfCallback('listener', (it) => emitter.once(name, it))));

if (cluster.isWorker) {
  const socket = within('maker', () => dgram.createSocket('udp4'));
  contextsOfEvents(socket, 'message').then(([context]) => process.send({ context }));
  socket.bind(0, LOOPBACK, () => socket.send('x', socket.address().port, LOOPBACK));
  return;
}

test("a datagram has its socket's context, and a send its caller's", async (t) => {
  const socket = within('maker', () => open(t));
  const events = contextsOfEvents(socket, 'listening', 'message');
  await contextOfCallback('binder', (done) => socket.bind(0, LOOPBACK, done));
  const send = (name, size) =>
    contextOfCallback(name, (it) =>
      socket.send(Buffer.alloc(size), socket.address().port, LOOPBACK, it),
    );
  assert.deepEqual(await Promise.all([send('fits', 1), send('fails', 70_000)]), ['fits', 'fails']);
  assert.deepEqual(await events, ['binder', 'maker']);
});

test('DNS queries that fail together each keep their context', async (t) => {
  const resolver = new Resolver({ tries: 1 });
  const ask = (name) => contextOfCallback(name, (done) => resolver.resolve4('a.test', done));
  resolver.setServers([`${LOOPBACK}:${await closedPort(t)}`]);
  assert.deepEqual(await Promise.all(['a', 'b', 'c'].map(ask)), ['a', 'b', 'c']);
  resolver.setServers([`${LOOPBACK}:${(await bound(t)).address().port}`]);
  const cancelled = Promise.all(['d', 'e'].map(ask));
  within('canceller', () => resolver.cancel());
  assert.deepEqual(await cancelled, ['d', 'e']);
});

test("a child's events have the context of its spawning, and a send its caller's", async () => {
  const program = 'process.once("message", () => process.send(0))';
  const child = within('spawner', () =>
    spawn(process.execPath, ['-e', program], { stdio: [0, 1, 2, 'ipc'] }),
  );
  const events = contextsOfEvents(child, 'spawn', 'message', 'disconnect', 'exit', 'close');
  assert.equal(
    await contextOfCallback('sender', (it) => child.send('x'.repeat(1e6), it)),
    'sender',
  );
  assert.deepEqual(await events, Array(5).fill('spawner'));
  assert.equal(await contextOfCallback('runner', (it) => execFile('/missing', it)), 'runner');
});

test("a worker's events have the context of its making", async () => {
  const program = 'require("node:worker_threads").parentPort.postMessage(0); throw 1';
  const worker = within('maker', () => new Worker(program, { eval: true }));
  const events = await contextsOfEvents(worker, 'online', 'message', 'error', 'exit');
  assert.deepEqual(events, Array(4).fill('maker'));
});

test('a port does not take on the context of the port that carried it', async (t) => {
  const carrier = within('carrier', () => new MessageChannel());
  const carried = within('carried', () => new MessageChannel());
  t.after(() => [carrier, carried].forEach(({ port1 }) => port1.close()));
  carrier.port1.postMessage(carried.port2, [carried.port2]);
  carried.port1.postMessage(0);
  const arrived = await new Promise((resolve) => carrier.port2.once('message', resolve));
  assert.deepEqual(await contextsOfEvents(arrived, 'message'), [undefined]);
});

test('a datagram on a socket that a cluster shares has no context', async (t) => {
  cluster.setupPrimary({ exec: __filename, execArgv: [] });
  const worker = cluster.fork();
  t.after(() => worker.kill());
  assert.deepEqual(await new Promise((resolve) => worker.once('message', resolve)), {});
});
