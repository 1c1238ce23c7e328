'use strict';

// A request hears once of what went wrong with its socket.

const assert = require('node:assert');
const http = require('node:http');
const https = require('node:https');
const net = require('node:net');
const { Duplex } = require('node:stream');
const { test } = require('node:test');
const { setImmediate: turn } = require('node:timers/promises');
const tls = require('node:tls');
const { disguise, listen } = require('./support');

/** Resolves to all of an emitter's errors, once it has closed. */
function errorsOf(emitter) {
  const errors = [];
  emitter.on('error', (error) => errors.push(error));
  return new Promise((resolve) => emitter.on('close', () => setImmediate(resolve, errors)));
}

async function serve(t, answer) {
  const server = net.createServer((peer) => {
    peer.on('error', () => {}).once('data', () => answer(peer));
  });
  return { host: '127.0.0.1', port: await listen(t, server) };
}

const speakPlainly = (peer) => peer.write('HTTP/1.1 400 Bad Request\r\n\r\n');
const codesOf = (errors) => errors.map((error) => error.code);

for (const isDestroyed of [false, true]) {
  test(`a socket that emits an error is closed (destroyed too: ${isDestroyed})`, async () => {
    const socket = new Duplex({ read() {}, write: (_chunk, _encoding, done) => done() });
    const errors = errorsOf(http.get({ createConnection: () => socket }));
    await turn();
    const error = new Error('mock');
    socket.emit('error', error);
    assert.ok(socket.destroyed);
    if (isDestroyed) socket.destroy(error);
    assert.deepStrictEqual(await errors, [error]);
  });
}

test('a server that leaves during the handshake causes one error', async (t) => {
  const errors = await errorsOf(https.get(await serve(t, (peer) => peer.end())));
  assert.deepStrictEqual(codesOf(errors), ['ECONNRESET']);
  assert.match(errors[0].message, /before secure TLS connection was established/);
});

test('a failed handshake fails the request that waits to be written', async (t) => {
  const [error, ...others] = await errorsOf(https.get(await serve(t, speakPlainly)));
  assert.deepStrictEqual({ ...error }, { errno: -71, code: 'EPROTO', syscall: 'write' });
  assert.match(error.message, /^write EPROTO .*wrong version number/);
  assert.deepStrictEqual(others, []);
});

for (const overDuplex of [false, true]) {
  const connect = (to) => tls.connect(overDuplex ? { socket: disguise(net.connect(to)) } : to);

  test(`the write hears of a failed handshake first (Duplex: ${overDuplex})`, async (t) => {
    const socket = connect(await serve(t, speakPlainly));
    const order = [];
    socket.write('x', (error) => order.push(`write ${error.code}`));
    await errorsOf(socket.on('error', (error) => order.push(`error ${error.code}`)));
    assert.deepStrictEqual(order, ['write EPROTO', 'error EPROTO']);
  });

  test(`without a write, the error is OpenSSL's (Duplex: ${overDuplex})`, async (t) => {
    const errors = await errorsOf(connect(await serve(t, speakPlainly)));
    assert.deepStrictEqual(codesOf(errors), ['ERR_SSL_WRONG_VERSION_NUMBER']);
  });

  test(`a cancelled write is told before 'close' (Duplex: ${overDuplex})`, async (t) => {
    const socket = connect(await serve(t, () => setImmediate(() => socket.destroy())));
    const order = [];
    socket.write('x', (error) => order.push(error.code));
    await errorsOf(socket.on('close', () => order.push('close')));
    assert.deepStrictEqual(order, ['ECANCELED', 'close']);
  });
}
