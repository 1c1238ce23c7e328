'use strict';

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { once } = require('node:events');
const { BlockList } = require('node:net');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { LOOPBACK, bound, closedPort, open, receive } = require('./sockets');

const send = (socket, ...args) => promisify(socket.send).apply(socket, args);

test('a message owns its memory and names its sender', async (t) => {
  const [server, client] = [await bound(t), await bound(t)];
  client.send('héllo', server.address().port, LOOPBACK);
  const [message, from] = await once(server, 'message');
  assert.deepEqual(message, Buffer.from('héllo'));
  assert.equal(message.buffer.byteLength, 6);
  assert.deepEqual(from, {
    address: LOOPBACK,
    family: 'IPv4',
    port: client.address().port,
    size: 6,
  });
});

test('alternating senders are told apart', async (t) => {
  const server = await bound(t);
  const clients = [await bound(t), await bound(t, {}, '127.0.0.2')];
  for (const client of [...clients, ...clients]) {
    client.send('x', server.address().port);
    assert.equal((await once(server, 'message'))[1].address, client.address().address);
  }
});

test('every form of message arrives, in order, from a socket that binds itself', async (t) => {
  const [server, client] = [await bound(t), open(t)];
  const { port } = server.address();
  const bytes = Buffer.from('abcd');
  client.send(bytes, 1, 2, port, LOOPBACK);
  client.send(['x', new Uint16Array([0x7979]), bytes], port, LOOPBACK, () => {});
  client.send(new DataView(bytes.buffer, bytes.byteOffset + 3, 1), port, LOOPBACK);
  client.send([], port);
  assert.deepEqual(await receive(server, 4), ['bc', 'xyyabcd', 'd', '']);
});

test('the largest datagram arrives whole, and a larger one is refused', async (t) => {
  const socket = await bound(t);
  const { port } = socket.address();
  const largest = Buffer.alloc(65507, 'abc');
  socket.send(largest, port);
  assert.deepEqual((await once(socket, 'message'))[0], largest);
  await assert.rejects(send(socket, Buffer.alloc(65508), port, LOOPBACK), {
    message: `send EMSGSIZE ${LOOPBACK}:${port}`,
  });
});

test("callbacks come in order, each in its sender's context", async (t) => {
  const socket = await bound(t);
  const storage = new AsyncLocalStorage();
  const seen = [];
  const sendOne = (size) =>
    new Promise((resolve) => {
      socket.send('x'.repeat(size), socket.address().port, (_, bytes) => {
        resolve(seen.push([bytes, storage.getStore()]));
      });
    });
  await Promise.all([1, 2, 3].map((size) => storage.run(size, sendOne, size)));
  assert.deepEqual(seen, [
    [1, 1],
    [2, 2],
    [3, 3],
  ]);
});

test('a closed port does not disturb an unconnected socket', async (t) => {
  const socket = await bound(t);
  await send(socket, 'lost', await closedPort(t));
  socket.send('alive', socket.address().port);
  assert.deepEqual(await receive(socket, 1), ['alive']);
});

test('a connected socket hears of a closed port, and goes on', async (t) => {
  const socket = await bound(t);
  const port = await closedPort(t);
  socket.connect(port);
  await once(socket, 'connect');
  socket.send('lost');
  assert.equal((await once(socket, 'error'))[0].message, 'recvmsg ECONNREFUSED');
  const peer = await bound(t, {}, LOOPBACK, port);
  peer.send('back', socket.address().port);
  assert.deepEqual(await receive(socket, 1), ['back']);
});

test('a lookup of its own and block lists are asked', async (t) => {
  const blocked = new BlockList();
  blocked.addAddress('127.0.0.2');
  const server = await bound(t, { receiveBlockList: blocked });
  const { port } = server.address();
  await send(await bound(t, {}, '127.0.0.2'), 'unwanted', port);

  const lookup = (name, _family, done) => done(null, name === 'server' ? LOOPBACK : name, 4);
  const client = open(t, { lookup, sendBlockList: blocked });
  client.send('wanted', port, 'server');
  assert.deepEqual(await receive(server, 1), ['wanted']);
  await assert.rejects(send(client, 'x', port, '127.0.0.2'), { code: 'ERR_IP_BLOCKED' });
});

test('closing in a listener ends the deliveries', async (t) => {
  const [server, client] = [await bound(t), await bound(t)];
  for (let i = 0; i < 5; i++) client.send('x', server.address().port, LOOPBACK);
  const listener = t.mock.fn(() => server.close());
  await once(server.on('message', listener), 'close');
  assert.equal(listener.mock.callCount(), 1);
});
