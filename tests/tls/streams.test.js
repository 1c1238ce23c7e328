'use strict';

const assert = require('node:assert/strict');
const { randomBytes } = require('node:crypto');
const { once } = require('node:events');
const net = require('node:net');
const { duplexPair } = require('node:stream');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const tls = require('node:tls');
const { connect, echo, exchange, identity, listen, serve } = require('./support');
const { differsFromNode } = require('../support/node');

const large = randomBytes(8 * 1024 * 1024);

/** Each gives the options of a client of `server` that runs over another kind of stream. */
const carriers = {
  'its own connection': (_, target) => target,
  'a socket that is still connecting': (_, target) => ({ ...target, socket: net.connect(target) }),
  'a Duplex'(server, target) {
    const [socket, far] = duplexPair();
    server.emit('connection', far);
    return { ...target, socket };
  },
  async 'another TLS socket'(server, target, t) {
    const outer = await serve(t, {}, (socket) => server.emit('connection', socket));
    return { ...target, socket: tls.connect(outer.target) };
  },
};

for (const [name, optionsFor] of Object.entries(carriers)) {
  test(`writes of every size come back whole over ${name}`, async (t) => {
    const { server, target } = await serve(t);
    const socket = tls.connect(await optionsFor(server, target, t));
    const returned = socket.toArray();
    for (let at = 0, size = 1; at < large.length; at += size, size = (size * 7) % 300_007) {
      if (!socket.write(large.subarray(at, at + size))) await once(socket, 'drain');
    }
    socket.end();
    assert.ok(Buffer.concat(await returned).equals(large));
    assert.equal(socket.bytesWritten, large.length);
  });
}

test('a write has left by the time of its callback', async (t) => {
  const { target } = await serve(t, {}, (socket) =>
    socket.once('data', () => socket.write(large, () => socket.destroy())),
  );
  const socket = await connect(t, target);
  socket.write('go');
  await sleep(20);
  assert.ok(Buffer.concat(await socket.toArray()).equals(large));
});

test('a reader that is paused holds the writer back', async (t) => {
  let hasLeft = false;
  const { target } = await serve(t, {}, (socket) =>
    socket.on('error', () => {}).write(Buffer.alloc(64 << 20), () => (hasLeft = true)),
  );
  const socket = await connect(t, target);
  await once(socket, 'readable');
  await sleep(100);
  assert.equal(hasLeft, false);
  assert.ok(socket.bytesRead < 1 << 20);
});

test('STARTTLS goes on from bytes that the socket has read already', async (t) => {
  const server = net.createServer(async (carrier) => {
    carrier.write('ready');
    await once(carrier, 'readable');
    echo(new tls.TLSSocket(carrier, { isServer: true, ...identity }));
  });
  const target = await listen(t, server);
  const socket = net.connect(target);
  await once(socket, 'data');
  assert.equal(await exchange(tls.connect({ ...target, socket }), 'hi'), 'hi');
});

test('one direction stays open after the other has ended', async (t) => {
  const { target } = await serve(t, { allowHalfOpen: true }, (socket) =>
    socket.resume().on('end', () => setImmediate(() => socket.end('late'))),
  );
  assert.equal(await exchange(tls.connect(target), 'hi'), 'late');
});

test('a record that was changed on the way is an error', async (t) => {
  const { server, target } = await serve(t);
  const carrier = net.connect(target);
  const accepted = once(server, 'secureConnection');
  (await connect(t, { ...target, socket: carrier })).on('error', () => {});
  const [socket] = await accepted;
  carrier.write(Buffer.concat([Buffer.of(23, 3, 3, 0, 32), Buffer.alloc(32)]));
  assert.match((await once(socket, 'error'))[0].code, /BAD_RECORD_MAC/);
});

test(
  'a socket that connects again still encrypts',
  differsFromNode('Node never finishes the handshake'),
  async (t) => {
    const { target } = await serve(t);
    const socket = await connect(t, target);
    await once(socket.destroy(), 'close');
    await once(socket.connect(target), 'secureConnect');
    assert.equal(await exchange(socket, 'again'), 'again');
  },
);

test('a writer that heeds back-pressure lets the loop run between long writes', async (t) => {
  const { target } = await serve(t, {}, (socket) => socket.on('error', () => {}).resume());
  const socket = await connect(t, target);
  let [hasLooped, writes] = [false, 0];
  setImmediate(() => (hasLooped = true));
  // oxlint-disable-next-line no-unmodified-loop-condition
  for (; !hasLooped; writes++) {
    if (!socket.write(large.subarray(0, 70_000))) await once(socket, 'drain');
  }
  // A turn of the loop has up to five phases in which a write can finish.
  assert.ok(writes <= 6, `${writes} writes`);
});
