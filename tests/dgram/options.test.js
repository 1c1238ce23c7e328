'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { test } = require('node:test');
const { LOOPBACK, bound, open, receive } = require('./sockets');

test('a port is shared only on request', async (t) => {
  const { port } = (await bound(t)).address();
  await assert.rejects(bound(t, {}, LOOPBACK, port), {
    message: `bind EADDRINUSE ${LOOPBACK}:${port}`,
  });
  for (const options of [{ reuseAddr: true }, { reusePort: true }]) {
    const first = (await bound(t, options)).address();
    assert.deepEqual((await bound(t, options, LOOPBACK, first.port)).address(), first);
  }
});

test('a member of a group hears what is sent to it', async (t) => {
  const group = '239.255.0.1';
  const member = await bound(t, {}, group);
  member.addMembership(group, LOOPBACK);
  const sender = await bound(t);
  sender.setMulticastInterface(LOOPBACK);
  sender.setMulticastTTL(0);
  sender.send('all', member.address().port, group);
  assert.deepEqual(await receive(member, 1), ['all']);
  member.dropMembership(group, LOOPBACK);
  assert.throws(() => member.dropMembership(group, LOOPBACK), { code: 'EADDRNOTAVAIL' });
  member.addSourceSpecificMembership(LOOPBACK, group, LOOPBACK);
  sender.send('one', member.address().port, group);
  assert.deepEqual(await receive(member, 1), ['one']);
});

test('a broadcast needs permission', async (t) => {
  const everyone = '127.255.255.255';
  const [listener, sender] = [await bound(t, {}, everyone), await bound(t)];
  const { port } = listener.address();
  const refusal = await new Promise((resolve) => sender.send('no', port, everyone, resolve));
  assert.equal(refusal.code, 'EACCES');
  sender.setBroadcast(true);
  sender.send('yes', port, everyone);
  assert.deepEqual(await receive(listener, 1), ['yes']);
});

test('buffer sizes need a bound socket', async (t) => {
  assert.throws(() => open(t).getRecvBufferSize(), { code: 'ERR_SOCKET_BUFFER_SIZE' });
  const socket = await bound(t, { recvBufferSize: 10000 });
  assert.equal(socket.getRecvBufferSize(), 20000);
  socket.setSendBufferSize(12000);
  assert.equal(socket.getSendBufferSize(), 24000);
});

test('bindSync and connectSync take effect at once, and emit later', async (t) => {
  const [server, client] = [open(t), open(t)];
  const address = server.bindSync({ address: LOOPBACK });
  client.connectSync(address.port);
  assert.deepEqual(client.remoteAddress(), address);
  client.send('now');
  await Promise.all([once(server, 'listening'), once(client, 'connect'), once(server, 'message')]);
  client.disconnect();
  assert.throws(() => client.remoteAddress(), { code: 'ERR_SOCKET_DGRAM_NOT_CONNECTED' });
});

test('a signal closes the socket', async (t) => {
  const controller = new AbortController();
  const socket = await bound(t, { signal: controller.signal });
  controller.abort();
  await once(socket, 'close');
  assert.throws(() => socket.send('x', 1), { code: 'ERR_SOCKET_DGRAM_NOT_RUNNING' });
});
