'use strict';

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const net = require('node:net');
const { test } = require('node:test');

test('sockets closed in one turn tell of it last first, each after its cancelled write', async (t) => {
  const server = net.createServer({ pauseOnConnect: true }, (peer) =>
    t.after(() => peer.destroy()),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  const sockets = [0, 1, 2].map(() => net.connect(server.address().port, '127.0.0.1'));
  await Promise.all(sockets.map((socket) => once(socket, 'connect')));
  const order = [];
  for (const [index, socket] of sockets.entries()) {
    if (index !== 1) socket.write(Buffer.alloc(3e7), () => order.push(`write ${index}`));
    socket.on('close', () => order.push(`close ${index}`)).destroy();
  }
  await Promise.all(sockets.map((socket) => once(socket, 'close')));
  assert.deepEqual(order, ['write 2', 'close 2', 'close 1', 'write 0', 'close 0']);
});

test("so do a child's streams", async () => {
  const child = spawn('cat');
  const order = [];
  for (const name of ['stdin', 'stderr', 'stdout']) {
    child[name].on('close', () => order.push(name)).destroy();
  }
  await once(child, 'close');
  assert.deepEqual(order, ['stdout', 'stderr', 'stdin']);
});
