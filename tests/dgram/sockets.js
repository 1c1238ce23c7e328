'use strict';

const dgram = require('node:dgram');
const { once } = require('node:events');

const LOOPBACK = '127.0.0.1';

// A socket that is closed when the test ends.
function open(t, options = {}) {
  const socket = dgram.createSocket({ type: 'udp4', ...options });
  t.after(() => socket[Symbol.asyncDispose]());
  return socket;
}

async function bound(t, options, address = LOOPBACK, port = 0) {
  const socket = open(t, options);
  await once(socket.bind(port, address), 'listening');
  return socket;
}

function receive(socket, count) {
  const messages = [];
  return new Promise((resolve) => {
    socket.on(
      'message',
      (message) => messages.push(String(message)) === count && resolve(messages),
    );
  });
}

// A port that nothing listens on.
async function closedPort(t) {
  const socket = await bound(t);
  const { port } = socket.address();
  await socket[Symbol.asyncDispose]();
  return port;
}

module.exports = { LOOPBACK, bound, closedPort, open, receive };
