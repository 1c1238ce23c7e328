'use strict';

// No request sees the stores of another that has used its connection.

const assert = require('node:assert');
const { AsyncLocalStorage } = require('node:async_hooks');
const diagnostics = require('node:diagnostics_channel');
const { once } = require('node:events');
const http = require('node:http');
const https = require('node:https');
const net = require('node:net');
const { test } = require('node:test');
const { setImmediate: turn } = require('node:timers/promises');
const { differsFromNode } = require('../support/node');
const { ca, identity } = require('../tls/support');
const { dial, head, listen } = require('./support');

const storage = new AsyncLocalStorage();

/** The store in which an event comes. */
const storeAt = (emitter, event) =>
  new Promise((resolve) => emitter.once(event, () => resolve(storage.getStore())));

for (const [name, client] of Object.entries({ http, https })) {
  /** A request in the store 'second', on the connection that one in 'first' has opened. */
  async function requestSecond(t, isQueued, options) {
    const server = client.createServer(identity, (request, response) => {
      if (request.url === '/first') response.end();
    });
    server.on('upgrade', (_, socket) => {
      socket.write('HTTP/1.1 101 Go\r\nConnection: upgrade\r\nUpgrade: echo\r\n\r\n');
      socket.on('error', () => {}).pipe(socket);
    });
    const agent = new client.Agent({ keepAlive: true, maxSockets: 1 });
    t.after(() => agent.destroy());
    const target = { host: '127.0.0.1', port: await listen(t, server), ca, agent };
    const first = storage.run('first', () => client.get({ ...target, path: '/first' }));
    first.on('response', (response) => response.resume()).on('error', () => {});
    if (!isQueued) await once(first, 'close').then(turn);
    return storage.run('second', () => client.get({ ...target, ...options }));
  }

  for (const isQueued of [false, true]) {
    test(`an upgraded socket is its last request's (${name}, queued: ${isQueued})`, async (t) => {
      const headers = { connection: 'upgrade', upgrade: 'echo' };
      const [, socket] = await once(await requestSecond(t, isQueued, { headers }), 'upgrade');
      socket.write('x');
      assert.strictEqual(await storeAt(socket, 'data'), 'second');
      socket.destroy();
    });

    test(
      `so are a time-out, an error and the close (${name}, queued: ${isQueued})`,
      differsFromNode('Node reports some in the store of the request that connected'),
      async (t) => {
        const request = await requestSecond(t, isQueued, { timeout: 20 });
        const [socket] = await once(request, 'socket');
        let published;
        const note = () => (published = storage.getStore());
        diagnostics.subscribe('http.client.request.error', note);
        t.after(() => diagnostics.unsubscribe('http.client.request.error', note));
        request.on('timeout', () => storage.run('other', () => request.destroy()));
        const stores = await Promise.all([
          ...['timeout', 'error', 'close'].map((event) => storeAt(request, event)),
          ...['timeout', 'close'].map((event) => storeAt(socket, event)),
        ]);
        assert.deepStrictEqual([...stores, published], Array(6).fill('second'));
      },
    );
  }
}

test("an accepted socket's events have no store", async (t) => {
  const server = net.createServer();
  const client = dial(await storage.run('listener', () => listen(t, server)));
  const [socket] = await once(server, 'connection');
  client.socket.end('x');
  const stores = ['data', 'end', 'close'].map((event) => storeAt(socket, event));
  assert.deepStrictEqual(await Promise.all(stores), [undefined, undefined, undefined]);
});

test("a malformed request is not reported in the last one's store", async (t) => {
  const server = http.createServer(() => storage.enterWith('first'));
  dial(await listen(t, server)).send(`${head('GET /')}?`);
  assert.strictEqual(await storeAt(server, 'clientError'), undefined);
});

test(
  'a time-out that outlasts its request does not keep its store',
  differsFromNode("Node gives the next request the first one's"),
  async (t) => {
    const server = http.createServer({ keepAliveTimeout: 0 }, (request, response) => {
      if (request.url !== '/first') return;
      storage.run('first', () => response.setTimeout(20).end());
    });
    dial(await listen(t, server)).send(head('GET /first') + head('GET /second'));
    assert.strictEqual(await storeAt(server, 'timeout'), undefined);
  },
);

test("an idle connection does not time out in another's store", async (t) => {
  const limits = { keepAliveTimeout: 20, keepAliveTimeoutBuffer: 0 };
  const server = http.createServer(limits, (request, response) => {
    storage.run(request.url, () => response.end('done'));
    request.socket.path = request.url;
  });
  const port = await listen(t, server);
  const store = new Promise((resolve) => {
    server.on('timeout', ({ path }) => path === '/second' && resolve(storage.getStore()));
  });
  for (const path of ['/first', '/second']) {
    const client = dial(port);
    client.send(head(`GET ${path}`));
    await client.until('done');
  }
  assert.notStrictEqual(await store, '/first');
});
