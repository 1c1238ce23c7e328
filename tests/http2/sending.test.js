'use strict';

// Which frames leave, when, and in what order.

const assert = require('node:assert');
const { once } = require('node:events');
const http2 = require('node:http2');
const net = require('node:net');
const { test } = require('node:test');
const { setImmediate: turn } = require('node:timers/promises');
const { listen, readNow } = require('../http/support');
const { END_STREAM, RawPeer, Type, headers } = require('./frames');
const { pair } = require('./support');

const GET = Object.entries({
  ':method': 'GET',
  ':scheme': 'http',
  ':authority': 'a',
  ':path': '/',
});

async function connect(t, server) {
  const socket = net.connect(await listen(t, server), '127.0.0.1');
  t.after(() => socket.destroy());
  return new RawPeer(socket, true);
}

test('what was written has left once a stream is destroyed', async (t) => {
  const server = http2.createServer();
  const peer = await connect(t, server);
  peer.send(1, headers(GET, END_STREAM));
  const [, response] = await once(server, 'request');
  await turn();
  response.write('last words');
  response.destroy();
  assert.ok(readNow(peer.socket).includes('last words'));
});

test("a request's priority decides its turn, though no setting says so", async (t) => {
  const streams = [];
  const server = http2.createServer().on('stream', (stream) => {
    if (streams.push(stream) === 2) for (const it of streams) it.end('x');
  });
  const peer = await connect(t, server);
  peer.send(1, headers(GET, END_STREAM));
  peer.send(3, headers([...GET, ['priority', 'u=0']], END_STREAM));
  await peer.next(Type.DATA, 1);
  assert.strictEqual(peer.frames.find(({ type }) => type === Type.DATA).stream, 3);
  assert.strictEqual((await peer.next(Type.SETTINGS, 0)).payload.length, 0);
});

test('connectionWindowSize sets the window that the peer sees', async (t) => {
  const { server, client } = await pair(
    t,
    { connectionWindowSize: 1e6 },
    { connectionWindowSize: 2e6 },
  );
  const [[session]] = await Promise.all([once(server, 'session'), once(client, 'connect')]);
  for (const end of [client, session]) await new Promise((resolve) => end.ping(resolve));
  assert.deepStrictEqual(
    [client.state.remoteWindowSize, session.state.remoteWindowSize],
    [1e6, 2e6],
  );
  assert.throws(() => http2.createServer({ connectionWindowSize: 0 }), {
    code: 'ERR_OUT_OF_RANGE',
  });
});
