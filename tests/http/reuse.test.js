'use strict';

// What an agent must notice about a connection before it gives it to another request.

const assert = require('node:assert');
const { once } = require('node:events');
const http = require('node:http');
const https = require('node:https');
const net = require('node:net');
const os = require('node:os');
const path = require('node:path');
const { test } = require('node:test');
const { setImmediate: turn } = require('node:timers/promises');
const tls = require('node:tls');
const { differsFromNode } = require('../support/node');
const { ca, identity } = require('../tls/support');
const { bodyOf, disguise, listen } = require('./support');

const OK = 'HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok';
const TIMED_OUT = 'HTTP/1.1 408 Request Timeout\r\nContent-Length: 0\r\n\r\n';
const UNSEEN = differsFromNode('Node misses some bytes that come in the same read as the response');

/** A server that calls `answer` for each request, and an agent with room for one connection. */
async function setUp(t, medium, answer = (peer) => peer.write(OK)) {
  const peers = [];
  const accept = (peer) => {
    peers.push(peer.setNoDelay().on('error', () => {}));
    peer.on('data', () => answer(peer));
  };
  const isSecure = medium.startsWith('tls');
  const server = isSecure ? tls.createServer(identity, accept) : net.createServer(accept);
  const target = { host: '127.0.0.1', ca };
  if (medium === 'pipe') {
    target.socketPath = path.join(os.tmpdir(), `gyre-reuse-${process.pid}`);
    await once(server.listen(target.socketPath), 'listening');
    t.after(() => server.close());
  } else {
    target.port = await listen(t, server);
  }
  const client = isSecure ? https : http;
  const agent = new client.Agent({ keepAlive: true, maxSockets: 1 });
  if (medium === 'tls over a Duplex') {
    agent.createConnection = () =>
      tls.connect({ ...target, socket: disguise(net.connect(target)) });
  }
  t.after(() => agent.destroy());
  const get = async () => {
    const request = client.get({ ...target, agent });
    const [response] = await once(request, 'response');
    return [response.statusCode, `${await bodyOf(response)}`, request.reusedSocket];
  };
  return { agent, get, peers, target };
}

const NEWS = {
  'a close': (peer) => peer.destroy(),
  'a response that nobody asked for': (peer) => peer.write(TIMED_OUT),
  'part of one': (peer) => peer.write('HTTP/1.1 4'),
};

for (const medium of ['tcp', 'pipe', 'tls', 'tls over a Duplex']) {
  test(`a quiet connection is used again (${medium})`, async (t) => {
    const { get, peers } = await setUp(t, medium);
    await Promise.all([get(), get(), get()]);
    await turn();
    assert.deepStrictEqual(await get(), [200, 'ok', true]);
    assert.strictEqual(peers.length, 1);
  });

  test(`bytes close an idle connection (${medium})`, async (t) => {
    const { agent, get, peers } = await setUp(t, medium);
    await Promise.all([get(), once(agent, 'free')]);
    await turn();
    peers[0].write(TIMED_OUT);
    await once(Object.values(agent.freeSockets)[0][0], 'close');
    assert.deepStrictEqual(await get(), [200, 'ok', false]);
  });
}

for (const medium of ['tcp', 'pipe', 'tls']) {
  for (const [name, cause] of Object.entries(NEWS)) {
    test(`an idle connection is dropped after ${name} (${medium})`, async (t) => {
      const { get, peers } = await setUp(t, medium);
      await get();
      await turn();
      cause(peers[0]);
      assert.deepStrictEqual(await get(), [200, 'ok', false]);
    });

    const options = name === 'a close' ? {} : UNSEEN;
    test(`no waiting request gets a connection after ${name} (${medium})`, options, async (t) => {
      const { get, peers } = await setUp(t, medium, (peer) => {
        peer.write(OK);
        cause(peer);
      });
      const answers = await Promise.all([get(), get(), get()]);
      assert.deepStrictEqual(answers, Array(3).fill([200, 'ok', false]));
      assert.strictEqual(peers.length, 3);
    });
  }
}

test(
  'session tickets that wait do not spoil a connection, and are kept',
  differsFromNode('Node takes them for stray bytes'),
  async (t) => {
    const { agent, get, peers, target } = await setUp(t, 'tls');
    const socket = tls.connect(target, () => socket._handle.readStop());
    t.after(() => socket.destroy());
    const ticket = once(socket, 'session');
    while (peers.length === 0) await turn();
    await turn();
    agent.getName = () => 'only';
    agent.freeSockets.only = [socket];
    const answer = get();
    socket._handle.readStart();
    assert.deepStrictEqual(await answer, [200, 'ok', true]);
    assert.ok((await ticket)[0].length > 0);
  },
);

test('part of a TLS record counts as input', async (t) => {
  const carriers = [];
  const secure = https.createServer(identity, (_, response) => response.end('ok'));
  const front = net.createServer({ noDelay: true }, (carrier) => {
    carriers.push(carrier);
    secure.emit('connection', disguise(carrier));
  });
  const agent = new https.Agent({ keepAlive: true });
  const target = { host: '127.0.0.1', port: await listen(t, front), ca, agent };
  t.after(() => agent.destroy());
  for (const length of [2, 5, 6, 0]) {
    const request = https.get(target);
    await bodyOf((await once(request, 'response'))[0]);
    assert.strictEqual(request.reusedSocket, false);
    await turn();
    carriers.at(-1).write(Buffer.from([23, 3, 3, 0, 99, 0]).subarray(0, length));
  }
});

test('destroying a request whose response is whole costs no error and no connection', async (t) => {
  const { agent, get, target } = await setUp(t, 'tcp');
  const request = http.get({ ...target, agent });
  const [response] = await once(request, 'response');
  while (!response.complete) await turn();
  await once(request.destroy(new Error('too late')), 'close');
  await turn();
  assert.deepStrictEqual(await get(), [200, 'ok', true]);
});

test('bytes after a 101 that upgrades nothing are no error', async (t) => {
  const switched = 'HTTP/1.1 101 Switching Protocols\r\n\r\n\x81\x02hi';
  const { agent, target } = await setUp(t, 'tcp', (peer) => peer.write(switched, 'latin1'));
  const request = http.get({ ...target, agent });
  const [[response]] = await Promise.all([
    once(request, 'response').then((it) => (it[0].resume(), it)),
    once(request, 'close'),
  ]);
  assert.deepStrictEqual([response.statusCode, response.complete], [101, true]);
});
