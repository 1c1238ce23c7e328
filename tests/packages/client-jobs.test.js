'use strict';

const assert = require('node:assert/strict');
const { randomBytes } = require('node:crypto');
const { on, once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { pipeline } = require('node:stream');
const { test } = require('node:test');
const { gzipSync } = require('node:zlib');
const { causedBy, echo, fetchJson, serve } = require('../fetch/support');

function api(request, response) {
  if (request.url === '/old') response.writeHead(307, { location: '/new' }).end();
  else if (request.url === '/zipped')
    response.setHeader('content-encoding', 'gzip').end(gzipSync('unzipped'));
  else if (request.url === '/missing') response.writeHead(404).end();
  else echo(request, response.setHeader('content-type', 'application/json'));
}

test('the WebSocket client talks to ws, with and without compression', async (t) => {
  for (const perMessageDeflate of [false, { threshold: 0 }]) {
    const server = http.createServer();
    new (require('ws').WebSocketServer)({ server, perMessageDeflate }).on('connection', (peer) => {
      peer.on('message', (data, binary) => peer.send(data, { binary }));
    });
    const client = new WebSocket(await serve(t, server));
    await once(client, 'open');
    const messages = [0, 125, 126, 65_535, 65_536, 2_000_000].flatMap((size) => [
      randomBytes(size),
      'é'.repeat(size),
    ]);
    for (const message of messages) client.send(message);
    for await (const [{ data }] of on(client, 'message')) {
      const expected = messages.shift();
      assert.ok(data instanceof Blob ? expected.equals(await data.bytes()) : data === expected);
      if (messages.length === 0) break;
    }
    client.close(1000);
    assert.equal((await once(client, 'close'))[0].wasClean, true);
  }
});

test('got posts JSON through a redirect, and unzips', async (t) => {
  const { default: got } = await import('got');
  const origin = await serve(t, api);
  const { url, body } = await got.post(`${origin}/old`, { json: [1] }).json();
  assert.deepEqual([url, body], ['/new', '[1]']);
  assert.equal(await got(`${origin}/zipped`).text(), 'unzipped');
  await assert.rejects(got(`${origin}/missing`), { name: 'HTTPError' });
});

for (const adapter of ['http', 'fetch']) {
  test(`axios posts JSON and forms by its ${adapter} adapter`, async (t) => {
    const client = require('axios').create({ baseURL: await serve(t, api), adapter, proxy: false });
    const { url, body } = (await client.post('/old', [1])).data;
    assert.deepEqual([url, body], ['/new', '[1]']);
    assert.equal((await client.get('/zipped')).data, 'unzipped');
    const form = new FormData();
    form.append('file', new Blob(['content']), 'a.txt');
    assert.match((await client.post('/', form)).data.body, /filename="a.txt".*content/s);
    await assert.rejects(client.get('/missing'), { status: 404 });
  });
}

test('undici makes requests by its own client and its own fetch', async (t) => {
  const undici = require('undici');
  const origin = await serve(t, api);
  const { body } = await undici.request(origin, { method: 'PUT', body: 'a' });
  assert.equal((await body.json()).body, 'a');
  assert.equal(await (await undici.fetch(`${origin}/zipped`)).text(), 'unzipped');
});

test('fetch obeys a global MockAgent', async (t) => {
  const { MockAgent, getGlobalDispatcher, setGlobalDispatcher } = require('undici');
  const origin = await serve(t, api);
  const previous = getGlobalDispatcher();
  t.after(() => setGlobalDispatcher(previous));
  const agent = new MockAgent();
  agent.disableNetConnect();
  setGlobalDispatcher(agent);
  const headers = { 'set-cookie': ['a=1', 'b=2'] };
  agent
    .get(origin)
    .intercept({ path: '/', method: 'POST', body: 'é' })
    .reply(201, 'mocked', { headers });
  const response = await fetch(origin, { method: 'POST', body: 'é' });
  assert.deepEqual([response.status, await response.text()], [201, 'mocked']);
  assert.deepEqual(response.headers.getSetCookie(), ['a=1', 'b=2']);
  await assert.rejects(fetch(origin), causedBy('UND_MOCK_ERR_MOCK_NOT_MATCHED'));
});

test('fetch streams and follows redirects through a ProxyAgent', async (t) => {
  const origin = await serve(t, api);
  let tunnels = 0;
  const proxy = http.createServer().on('connect', (_, socket) => {
    tunnels++;
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, net.connect(new URL(origin).port, '127.0.0.1'), socket, () => {});
  });
  const dispatcher = new (require('undici').ProxyAgent)({
    uri: await serve(t, proxy),
    proxyTunnel: true,
  });
  t.after(() => dispatcher.destroy());
  const large = 'a'.repeat(1_000_000);
  const body = new Blob([large]).stream();
  const response = await fetch(origin, { dispatcher, method: 'POST', duplex: 'half', body });
  assert.equal((await new Response(response.body).json()).body, large);
  assert.equal((await fetchJson(`${origin}/old`, { dispatcher })).url, '/new');
  assert.ok(tunnels > 0);
});
