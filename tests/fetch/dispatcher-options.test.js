'use strict';

// The options of the class that the global dispatcher has.

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { execFile } = require('node:child_process');
const dns = require('node:dns');
const { once } = require('node:events');
const http = require('node:http');
const https = require('node:https');
const net = require('node:net');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { disguise } = require('../http/support');
const { agentWith, closeOf, fetchText } = require('./dispatcher-support');
const { acceptanceOf, causedBy, echo, fetchJson, makePem, serve } = require('./support');

const turn = () => new Promise((resolve) => setTimeout(resolve, 5));

/** The client's port for each of some requests in a row. */
async function portsOf(origin, dispatcher, count) {
  const ports = [];
  while (ports.length < count) {
    ports.push((await fetchJson(origin, { dispatcher })).port);
    await turn();
  }
  return ports;
}

test('requests wait for one of a limited number of connections, in their own context', async (t) => {
  const origin = await serve(t, echo);
  const dispatcher = await agentWith(t, { connections: 2 });
  const storage = new AsyncLocalStorage();
  const ask = (store) =>
    storage.run(store, async () => {
      const { port } = await fetchJson(origin, { dispatcher });
      assert.equal(storage.getStore(), store);
      return port;
    });
  assert.equal(new Set(await Promise.all([1, 2, 3, 4, 5, 6].map(ask))).size, 2);
});

test('a request that is aborted while it waits is never sent', async (t) => {
  const seen = [];
  const origin = await serve(t, ({ url }, response) => response.end(`${seen.push(url)}`));
  const dispatcher = await agentWith(t, { connections: 1 });
  const controller = new AbortController();
  const first = fetchText(`${origin}/a`, { dispatcher });
  const second = fetch(`${origin}/b`, { dispatcher, signal: controller.signal });
  const third = fetchText(`${origin}/c`, { dispatcher });
  controller.abort();
  await Promise.all([first, assert.rejects(second, { name: 'AbortError' }), third]);
  assert.deepEqual(seen, ['/a', '/c']);
});

test('those who wait go on when a connection breaks', async (t) => {
  const origin = await serve(t, ({ url, socket }, response) =>
    url === '/break' ? socket.destroy() : response.end('ok'),
  );
  const dispatcher = await agentWith(t, { connections: 1 });
  const broken = assert.rejects(fetch(`${origin}/break`, { dispatcher }), TypeError);
  assert.deepEqual(await Promise.all([fetchText(origin, { dispatcher }), broken]), [
    'ok',
    undefined,
  ]);
});

test('the timeouts for a connection, a head and a body', async (t) => {
  const origin = await serve(t, ({ url }, response) => url === '/body' && response.write('a'));
  const dispatcher = await agentWith(t, { headersTimeout: 20 });
  await assert.rejects(fetch(origin, { dispatcher }), causedBy('UND_ERR_HEADERS_TIMEOUT'));
  await assert.rejects(
    fetchText(`${origin}/body`, { dispatcher: await agentWith(t, { bodyTimeout: 20 }) }),
    causedBy('UND_ERR_BODY_TIMEOUT', 'terminated'),
  );
  const mute = (await serve(t, net.createServer())).replace('http', 'https');
  await assert.rejects(
    fetch(mute, { dispatcher: await agentWith(t, { connect: { timeout: 20 } }) }),
    causedBy('UND_ERR_CONNECT_TIMEOUT'),
  );
});

test('keep-alive can be shortened, limited by count or switched off', async (t) => {
  const server = http.createServer({ keepAliveTimeout: 0 }, echo);
  const origin = await serve(t, server);
  const closed = once(server, 'connection').then(([socket]) => closeOf(socket));
  await fetchText(origin, { dispatcher: await agentWith(t, { keepAliveTimeout: 10 }) });
  await closed;
  const twice = await agentWith(t, { maxRequestsPerClient: 2, connections: 1 });
  assert.equal(new Set(await portsOf(origin, twice, 4)).size, 2);
  const dispatcher = await agentWith(t, { pipelining: 0 });
  assert.equal((await fetchJson(origin, { dispatcher })).headers.connection, 'close');
});

test('the sizes of a head and a body can be limited', async (t) => {
  const origin = await serve(t, (_, response) =>
    response.setHeader('a', 'b'.repeat(500)).end('c'.repeat(500)),
  );
  await assert.rejects(
    fetch(origin, { dispatcher: await agentWith(t, { maxHeaderSize: 200 }) }),
    causedBy('UND_ERR_HEADERS_OVERFLOW'),
  );
  await assert.rejects(
    fetchText(origin, { dispatcher: await agentWith(t, { maxResponseSize: 499 }) }),
    ({ cause }) => cause.code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE',
  );
  const dispatcher = await agentWith(t, { maxResponseSize: 500 });
  assert.equal((await fetchText(origin, { dispatcher })).length, 500);
});

test('`connect` takes the options of TLS, and they stay with their agent', async (t) => {
  const pem = makePem('DNS:secure.test');
  const options = { key: pem, cert: pem, ca: pem, requestCert: true };
  const server = https.createServer(options, ({ socket }, response) =>
    response.end(`${socket.servername} ${socket.authorized}`),
  );
  const origin = (await serve(t, server)).replace('http', 'https');
  const connect = { ca: pem, key: pem, cert: pem, servername: 'secure.test' };
  const dispatcher = await agentWith(t, { connect });
  assert.equal(await fetchText(origin, { dispatcher }), 'secure.test true');
  await assert.rejects(fetch(origin), causedBy('DEPTH_ZERO_SELF_SIGNED_CERT'));
});

test('`connect` takes a look-up and a socket path, and there is a local address', async (t) => {
  const answer = ({ socket, headers }, response) =>
    response.end(`${headers.host} ${socket.remoteAddress}`);
  const { port } = new URL(await serve(t, answer));
  const lookup = (_, options, done) => dns.lookup('127.0.0.1', options, done);
  let dispatcher = await agentWith(t, { connect: { lookup }, localAddress: '127.0.0.2' });
  const url = `http://looked-up.localhost:${port}`;
  assert.equal(await fetchText(url, { dispatcher }), `looked-up.localhost:${port} 127.0.0.2`);

  const socketPath = `\0dispatcher-${process.pid}`;
  const server = http.createServer(answer).listen(socketPath);
  t.after(() => server.close());
  dispatcher = await agentWith(t, { connect: { socketPath } });
  assert.equal(await fetchText(url, { dispatcher }), `looked-up.localhost:${port} undefined`);
});

test('`connect` may be a function, which may give any Duplex or fail', async (t) => {
  const origin = await serve(t, echo);
  function connect({ hostname, port }, done) {
    const socket = net.connect(port, hostname, () => done(null, disguise(socket)));
  }
  const dispatcher = await agentWith(t, { connect, connections: 1 });
  assert.equal(new Set(await portsOf(origin, dispatcher, 2)).size, 1);
  const refusing = await agentWith(t, { connect: (_, done) => done(new Error('refused')) });
  await assert.rejects(fetch(origin, { dispatcher: refusing }), causedBy('refused'));
});

test('`factory` makes the dispatcher of each origin, and `maxOrigins` limits them', async (t) => {
  const origins = [await serve(t, echo), await serve(t, echo)];
  const made = [];
  const inner = await agentWith(t);
  const factory = (origin, { connections }) => made.push([`${origin}`, connections]) && inner;
  let dispatcher = await agentWith(t, { factory, connections: 3 });
  await portsOf(origins[0], dispatcher, 2);
  assert.deepEqual(made, [[origins[0], 3]]);

  dispatcher = await agentWith(t, { maxOrigins: 1 });
  await fetchText(origins[0], { dispatcher });
  await assert.rejects(fetch(origins[1], { dispatcher }), causedBy('UND_ERR_MAX_ORIGINS_REACHED'));
});

test('a bad option fails the constructor or each request', async (t) => {
  for (const options of [{ connect: 1 }, { factory: 1 }, { maxOrigins: 0 }]) {
    await assert.rejects(agentWith(t, options), { code: 'UND_ERR_INVALID_ARG' });
  }
  const origin = await serve(t, echo);
  const bad = { connections: -1, bodyTimeout: 'a', keepAlive: true, h2Options: { useH2c: 1 } };
  for (const [name, value] of Object.entries(bad)) {
    const dispatcher = await agentWith(t, { [name]: value });
    await assert.rejects(fetch(origin, { dispatcher }), causedBy('UND_ERR_INVALID_ARG'));
  }
});

test('`webSocket` limits the size of a message', async (t) => {
  const server = http.createServer().on('upgrade', (request, socket) => {
    const fields = `upgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-accept: ${acceptanceOf(request)}`;
    socket.on('error', () => {}).write(`HTTP/1.1 101 OK\r\n${fields}\r\n\r\n`);
    socket.end('\x81\x03abc\x81\x04abcd', 'latin1');
  });
  const dispatcher = await agentWith(t, { webSocket: { maxPayloadSize: 3 } });
  const socket = new WebSocket(await serve(t, server), { dispatcher });
  const messages = [];
  socket.addEventListener('message', ({ data }) => messages.push(data));
  await closeOf(socket);
  assert.deepEqual(messages, ['abc']);
});

test('`eventSource` limits the size of an event', async (t) => {
  const origin = await serve(t, (_, response) => {
    response.setHeader('content-type', 'text/event-stream');
    response.write('data: abc\n\ndata: abc\ndata: abc\n\ndata: a\n\n');
  });
  const program = `fetch('data:,').then(() => {
    const Agent = globalThis[Symbol.for('undici.globalDispatcher.2')].constructor;
    const dispatcher = new Agent({ eventSource: { maxEventSize: 4 } });
    const source = new EventSource('${origin}', { dispatcher });
    source.onmessage = ({ data }) => console.log(data);
    source.onerror = () => console.log(source.readyState === source.CLOSED ? 'closed' : 'open');
  })`;
  const args = ['--experimental-eventsource', '-e', program];
  assert.equal((await promisify(execFile)(process.execPath, args)).stdout, 'abc\nclosed\n');
});
