'use strict';

const assert = require('node:assert');
const net = require('node:net');
const { test } = require('node:test');
const { disguise } = require('../http/support');
const { connect, exchange, serve } = require('./support');

test('a write reaches the Duplex below before it returns', async (t) => {
  const { target } = await serve(t);
  const carrier = net.connect(target);
  const socket = await connect(t, { ...target, socket: disguise(carrier) });
  await new Promise((resolve) => socket.once('data', resolve).write('a'));
  await new Promise(setImmediate);
  const before = carrier.bytesWritten;
  socket.write('b');
  assert.ok(carrier.bytesWritten > before);
  assert.strictEqual(await exchange(socket, 'c'), 'bc');
});
