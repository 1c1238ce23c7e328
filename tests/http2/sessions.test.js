'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const http2 = require('node:http2');
const net = require('node:net');
const { duplexPair } = require('node:stream');
const { test } = require('node:test');
const { closed, collect, listen, pair, pattern } = require('./support');

test('settings pack and unpack', () => {
  const settings = { enablePush: false, maxFrameSize: 20_000, customSettings: { 99: 7 } };
  assert.deepEqual(http2.getUnpackedSettings(http2.getPackedSettings(settings)), settings);
  assert.throws(() => http2.getPackedSettings({ maxFrameSize: 1 }), {
    code: 'ERR_HTTP2_INVALID_SETTING_VALUE',
  });
});

test('changed settings are acknowledged and reach the peer', async (t) => {
  const { server, client } = await pair(t);
  const [session] = await once(server, 'session');
  const acknowledged = await new Promise((resolve) => {
    client.settings({ initialWindowSize: 1234 }, (_, settings) => resolve(settings));
  });
  assert.equal(acknowledged.initialWindowSize, 1234);
  assert.equal(session.remoteSettings.initialWindowSize, 1234);
  assert.equal(client.pendingSettingsAck, false);
});

test('a ping comes back with its payload', async (t) => {
  const { client } = await pair(t);
  await once(client, 'connect');
  const [error, , payload] = await new Promise((resolve) => {
    client.ping(Buffer.from('12345678'), (...results) => resolve(results));
  });
  assert.equal(error, null);
  assert.equal(payload.toString(), '12345678');
});

test('an alternative service is announced', async (t) => {
  const { server, client } = await pair(t);
  server.on('session', (session) => session.altsvc('h3=":443"', 'https://example.test/path'));
  assert.deepEqual(await once(client, 'altsvc'), ['h3=":443"', 'https://example.test', 0]);
});

test('closing a server finishes its responses and refuses new requests', async (t) => {
  const { server, client } = await pair(t);
  const response = collect(client.request());
  const [stream] = await once(server, 'stream');
  const ends = [closed(server), closed(client)];
  server.close();
  await once(client, 'goaway');
  await assert.rejects(collect(client.request()), { code: 'ERR_HTTP2_GOAWAY_SESSION' });
  stream.end(pattern(300_000));
  assert.ok((await response).body.equals(pattern(300_000)));
  await Promise.all(ends);
});

test('a session that is destroyed with a code fails the requests of its peer', async (t) => {
  const { server, client } = await pair(t);
  server.on('stream', (stream) => stream.on('error', () => {}).session.destroy(11));
  const failure = once(client, 'error');
  await assert.rejects(collect(client.request()), { code: 'ERR_HTTP2_SESSION_ERROR' });
  assert.match((await failure)[0].message, /code 11/);
});

test('a request that waits for a refused connection is cancelled', async () => {
  const server = net.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  const client = http2.connect(`http://127.0.0.1:${port}`);
  const failure = once(client, 'error');
  await assert.rejects(collect(client.request()), { code: 'ERR_HTTP2_STREAM_CANCEL' });
  assert.equal((await failure)[0].code, 'ECONNREFUSED');
});

test('any Duplex can carry a session', async () => {
  const [near, far] = duplexPair();
  http2.performServerHandshake(far).on('stream', (stream) => stream.pipe(stream));
  const client = http2.connect('http://example.test', { createConnection: () => near });
  const { body } = await collect(client.request({ ':method': 'PUT' }).end(pattern(400_000)));
  assert.ok(body.equals(pattern(400_000)));
  client.destroy();
});

test('bytes that were read before the handover are not lost', async (t) => {
  const server = http2.createServer((_, response) => response.end('handed over'));
  const front = net.createServer((socket) => {
    socket.once('readable', () => server.emit('connection', socket));
  });
  const client = http2.connect(`http://127.0.0.1:${await listen(t, front)}`);
  t.after(() => client.destroy());
  assert.equal((await collect(client.request())).text, 'handed over');
});

test('an idle session times out', async (t) => {
  const { server, client } = await pair(t);
  server.on('session', (session) => session.setTimeout(5, () => session.close()));
  assert.equal((await once(client, 'goaway'))[0], 0);
});

test('headers past a limit reset their stream only', async (t) => {
  const limits = { maxHeaderListPairs: 6, settings: { maxHeaderListSize: 1000 } };
  const { server, client } = await pair(t, limits);
  server.on('stream', (stream) => stream.end('ok'));
  await collect(client.request());
  for (const headers of [{ a: 1, b: 2, c: 3 }, { long: 'x'.repeat(1000) }]) {
    await assert.rejects(collect(client.request(headers)), /ENHANCE_YOUR_CALM/);
  }
  assert.equal((await collect(client.request())).text, 'ok');
});

test('a client that speaks HTTP/1 is a session error', async (t) => {
  const server = http2.createServer();
  const socket = net.connect(await listen(t, server), '127.0.0.1');
  socket.on('error', () => {}).resume();
  socket.write('GET / HTTP/1.1\r\nHost: example.test\r\n\r\n');
  assert.equal((await once(server, 'sessionError'))[0].code, 'ERR_HTTP2_ERROR');
  socket.destroy();
});

test('a whole upload that was answered can be read after its connection has gone', async (t) => {
  const { server, client } = await pair(t);
  const request = client.request({ ':method': 'POST' }).resume().end('kept');
  request.on('close', () => client.close());
  const stream = await new Promise((resolve) => {
    server.on('stream', (it) => resolve(it.pause().end('stored')));
  });
  await closed(stream.session);
  assert.equal((await collect(stream.resume())).text, 'kept');
});

test('a whole response can be read after its connection has gone', async (t) => {
  const { server, client } = await pair(t);
  server.on('stream', (stream) => {
    const { session } = stream;
    stream.on('close', () => session.destroy()).end('kept');
  });
  const request = client.request();
  await closed(client);
  assert.equal((await collect(request)).text, 'kept');
});
