'use strict';

// With the proxy variables in force, the `undici` package must find a dispatcher that obeys them.

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { execFile } = require('node:child_process');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { Readable, pipeline } = require('node:stream');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { WebSocketServer } = require('ws');
const { echo, fetchJson, serve } = require('../fetch/support');
const { differsFromNode } = require('../support/node');

/** An origin that refuses all, and a proxy that answers in its place, with or without a tunnel. */
async function serveBoth(t, answer = echo) {
  const origin = await serve(t, (_, response) => response.writeHead(403).end('{}'));
  const server = http.createServer(answer);
  const proxy = await serve(t, server);
  server.on('connect', (_, socket) => {
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, net.connect(new URL(proxy).port, '127.0.0.1'), socket, () => {});
  });
  return { origin, proxy, server };
}

async function behindProxy(t, answer) {
  const servers = await serveBoth(t, answer);
  t.after(http.setGlobalProxyFromEnv({ http_proxy: servers.proxy }));
  return { ...servers, undici: require('undici') };
}

test('NODE_USE_ENV_PROXY holds once the package has loaded, until a dispatcher is set', async (t) => {
  const { origin, proxy } = await serveBoth(t);
  const program = `const undici = require('undici');
    const seen = [(await fetch(url)).status, (await undici.request(url)).statusCode];
    undici.setGlobalDispatcher(new undici.Agent());
    console.log(...[...seen, (await fetch(url)).status].map(String));
    process.exit();`;
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['-e', `(async (url) => { ${program} })('${origin}')`],
    { cwd: __dirname, env: { NODE_USE_ENV_PROXY: '1', HTTP_PROXY: proxy } },
  );
  assert.equal(stdout, '200 200 403\n');
});

test('the package sends fields, a query and every kind of body', async (t) => {
  const { origin, undici } = await behindProxy(t);
  const large = 'é'.repeat(500_000);
  for (const body of [large, Buffer.from(large), Readable.from([large]), [large].values()]) {
    const options = { method: 'PUT', body, headers: ['x-a', '1'], query: { q: 'a b' } };
    const seen = await (await undici.request(`${origin}/path`, options)).body.json();
    assert.match(seen.url, /\/path\?q=a%20b$/);
    assert.deepEqual([seen.headers['x-a'], seen.body === large], ['1', true]);
  }
  const seen = await (await undici.fetch(origin, { method: 'POST', body: 'a' })).json();
  assert.deepEqual([seen.body, seen.headers['content-length']], ['a', '1']);
});

test(
  'the package sends its own forms',
  differsFromNode("Node's dispatcher refuses them"),
  async (t) => {
    const { origin, undici } = await behindProxy(t);
    const form = new undici.FormData();
    form.append('name', 'value');
    const sent = await (await undici.request(origin, { method: 'POST', body: form })).body.json();
    assert.match(sent.headers['content-type'], /^multipart\/form-data; boundary=/);
    assert.match(sent.body, /name="name"\r\n\r\nvalue/);
  },
);

test('bad requests are refused, and a response can be aborted', async (t) => {
  const { origin, undici } = await behindProxy(t, (_, response) => {
    response.setHeader('set-cookie', ['a=1', 'b=2']).write('never ends');
  });
  for (const options of [{ method: 'A B' }, { headers: { a: 'b\r\nc: d' } }]) {
    await assert.rejects(undici.request(origin, options), { code: 'UND_ERR_INVALID_ARG' });
  }
  const controller = new AbortController();
  const { headers, body } = await undici.request(origin, { signal: controller.signal });
  assert.deepEqual(headers['set-cookie'], ['a=1', 'b=2']);
  controller.abort();
  await assert.rejects(body.text(), { name: 'AbortError' });
});

test('interceptors compose with the dispatcher', async (t) => {
  let count = 0;
  const { origin, undici } = await behindProxy(t, (_, response) => {
    response.writeHead(++count === 1 ? 503 : 200).end(`${count}`);
  });
  const retry = undici.interceptors.retry({ minTimeout: 1 });
  const dispatcher = undici.getGlobalDispatcher().compose(retry);
  assert.equal(await fetchJson(origin, { dispatcher }), 2);
});

test('the package’s WebSocket gets its upgrade', async (t) => {
  const { origin, server, undici } = await behindProxy(t);
  new WebSocketServer({ server }).on('connection', (peer) => peer.send('hello'));
  const client = new undici.WebSocket(origin);
  assert.equal((await once(client, 'message'))[0].data, 'hello');
  client.close();
});

test('older versions find a dispatcher that takes their handlers', async (t) => {
  const { origin } = await behindProxy(t, (_, response) => response.end('proxied'));
  const seen = [];
  await new Promise((onComplete, onError) => {
    globalThis[Symbol.for('undici.globalDispatcher.1')].dispatch(
      { origin, path: '/', method: 'GET' },
      {
        onConnect() {},
        onHeaders: (status) => seen.push(status),
        onData: (chunk) => seen.push(`${chunk}`),
        onComplete,
        onError,
      },
    );
  });
  assert.deepEqual(seen, [200, 'proxied']);
});

test('a request’s own timeouts hold, and end with it', async (t) => {
  const { origin, undici } = await behindProxy(t, ({ url }, response) => {
    if (url.endsWith('/body')) response.write('a');
    else if (url.endsWith('/quick')) response.end();
    else if (url.endsWith('/slow')) setTimeout(() => response.end('late'), 1200);
  });
  await assert.rejects(undici.request(origin, { headersTimeout: 20 }), {
    code: 'UND_ERR_HEADERS_TIMEOUT',
  });
  const { body } = await undici.request(`${origin}/body`, { bodyTimeout: 20 });
  await assert.rejects(body.text(), { code: 'UND_ERR_BODY_TIMEOUT' });
  await assert.rejects(undici.request(origin, { bodyTimeout: -1 }), {
    code: 'UND_ERR_INVALID_ARG',
  });
  await (await undici.request(`${origin}/quick`, { bodyTimeout: 1000 })).body.text();
  assert.equal(await (await fetch(`${origin}/slow`)).text(), 'late');
});

test('the package sends its own host, and gets interim responses and trailers', async (t) => {
  const { origin, undici } = await behindProxy(t, (request, response) => {
    response.writeEarlyHints({ link: '</a>; rel=preload' });
    response.write(request.headers.host);
    response.addTrailers({ sum: '1' });
    response.end();
  });
  const interim = [];
  const onInfo = ({ statusCode }) => interim.push(statusCode);
  const { body, trailers } = await undici.request(origin, { headers: { host: 'a.test' }, onInfo });
  assert.deepEqual([await body.text(), interim, trailers.sum], ['a.test', [103], '1']);
});

test('a dispatcher of the package delivers a body with the store of its reader', async (t) => {
  const storage = new AsyncLocalStorage();
  const origin = await serve(t, (_, response) => {
    response.write('a');
    setTimeout(() => response.end('b'), 10);
  });
  const dispatcher = new (require('undici').Agent)({ connections: 1 });
  t.after(() => dispatcher.close());
  for (const store of ['first', 'second']) {
    const write = () => assert.equal(storage.getStore(), store);
    await storage.run(store, async () => {
      await (await fetch(origin, { dispatcher })).body.pipeTo(new WritableStream({ write }));
    });
  }
});
