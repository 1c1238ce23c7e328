'use strict';

const assert = require('node:assert/strict');
const { randomBytes } = require('node:crypto');
const { once } = require('node:events');
const http = require('node:http');
const { Readable } = require('node:stream');
const { test } = require('node:test');
const { bodyOf, fetchFrom, listen } = require('../http/support');

test('koa runs middleware around JSON, streams and errors', async (t) => {
  const Koa = require('koa');
  const app = new Koa();
  app.use(async (ctx, next) => {
    await next();
    ctx.cookies.set('seen', ctx.path.slice(1));
  });
  app.use(async (ctx) => {
    if (ctx.path === '/sum')
      ctx.body = { sum: JSON.parse(await bodyOf(ctx.req)).reduce((a, b) => a + b) };
    else if (ctx.path === '/lines') ctx.body = Readable.from(Array(5000).fill('line\n'));
    else ctx.throw(418, 'no coffee');
  });
  const port = await listen(t, http.createServer(app.callback()));

  const sum = await fetchFrom(port, { method: 'POST', path: '/sum' }, '[1,2,3]');
  assert.equal(sum.text, '{"sum":6}');
  assert.match(sum.headers['set-cookie'][0], /^seen=sum;/);
  assert.equal((await fetchFrom(port, { path: '/lines' })).text, 'line\n'.repeat(5000));
  const refused = await fetchFrom(port, { path: '/coffee' });
  assert.deepEqual([refused.statusCode, refused.text], [418, 'no coffee']);
});

for (const perMessageDeflate of [false, true]) {
  test(`ws echoes text and large frames (compressed: ${perMessageDeflate})`, async (t) => {
    const { WebSocket, WebSocketServer } = require('ws');
    const server = http.createServer();
    new WebSocketServer({ server, perMessageDeflate }).on('connection', (peer) => {
      peer.on('message', (data, binary) => peer.send(data, { binary }));
    });
    const client = new WebSocket(`ws://127.0.0.1:${await listen(t, server)}`);
    await once(client, 'open');
    for (const message of ['é'.repeat(2000), randomBytes(2 << 20)]) {
      client.send(message);
      const [echo] = await once(client, 'message');
      assert.ok(echo.equals(Buffer.from(message)));
    }
    client.close(4000);
    assert.equal((await once(client, 'close'))[0], 4000);
  });
}

test('socket.io relays a room, by polling and across an upgrade', async (t) => {
  const { Server } = require('socket.io');
  const { io } = require('socket.io-client');
  const server = http.createServer();
  const hub = new Server(server);
  hub.on('connection', (peer) => {
    peer.join('room');
    peer.on('say', (text, acknowledge) => {
      peer.to('room').emit('said', text);
      acknowledge(text.length);
    });
  });
  const url = `http://127.0.0.1:${await listen(t, server)}`;
  const poller = io(url, { forceNew: true, transports: ['polling'] });
  const upgrader = io(url, { forceNew: true });
  t.after(() => Promise.all([poller.close(), upgrader.close(), hub.close()]));
  await Promise.all([once(poller, 'connect'), once(upgrader.io.engine, 'upgrade')]);

  for (const [speaker, hearer] of [
    [poller, upgrader],
    [upgrader, poller],
  ]) {
    const heard = once(hearer, 'said');
    assert.equal(await speaker.emitWithAck('say', 'héllo'), 5);
    assert.deepEqual(await heard, ['héllo']);
  }
  assert.equal(upgrader.io.engine.transport.name, 'websocket');
});
