// Undocumented members that packages read or wrap.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { test } = require('node:test');

test('a server listens through _listen2, where a wrapper can change the address', async () => {
  const server = net.createServer();
  let seen;
  server._listen2 = function (address, ...rest) {
    seen = [address, ...rest.slice(0, 2)];
    net.Server.prototype._listen2.call(this, '127.0.0.2', ...rest);
  };
  await once(server.listen(0, '127.0.0.1'), 'listening');
  assert.deepEqual(seen, ['127.0.0.1', 0, 4]);
  assert.equal(server.address().address, '127.0.0.2');
  server.close();
});

test('_listen2 can be called directly', async () => {
  const server = net.createServer((socket) => socket.end('hello'));
  server._listen2('127.0.0.1', 0, 4);
  await once(server, 'listening');
  const client = net.connect(server.address().port, '127.0.0.1');
  assert.equal(`${await client.toArray()}`, 'hello');
  server.close();
});

test('a message shows which framing headers were removed', () => {
  const message = new http.OutgoingMessage();
  const removed = () => [message._removedConnection, message._removedContLen, message._removedTE];
  assert.deepEqual(removed(), [false, false, false]);
  message.removeHeader('Content-Length');
  message._removedTE = true;
  assert.deepEqual(removed(), [false, true, true]);
});
