'use strict';

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { subscribe, unsubscribe } = require('node:diagnostics_channel');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { test } = require('node:test');
const { bodyOf, fetchFrom, listen } = require('./support');

const host = '127.0.0.1';

/** A server that answers whatever comes with `reply`, and then closes. */
const replying = (t, reply) =>
  listen(
    t,
    net.createServer((socket) =>
      socket.on('error', () => {}).once('data', () => socket.end(reply)),
    ),
  );
const serving = (t, handler) => listen(t, http.createServer(handler));
const tellPort = (req, res) => res.end(`${req.socket.remotePort}`);

function agentFor(t, options) {
  const agent = new http.Agent({ keepAlive: true, ...options });
  t.after(() => agent.destroy());
  return agent;
}

test('a URL and options make the request', async (t) => {
  const port = await serving(t, async (req, res) => {
    res.end(`${req.method} ${req.url} ${req.rawHeaders} ${await bodyOf(req)}`);
  });
  const options = { method: 'put', headers: { A: [1, 2] }, agent: false };
  const request = http.request(`http://u:p@${host}:${port}/a b?c`, options).end('é');
  const [response] = await once(request, 'response');
  assert.equal(
    `${await bodyOf(response)}`,
    `PUT /a%20b?c A,1,A,2,Host,${host}:${port},Authorization,Basic dTpw,` +
      'Connection,close,Content-Length,2 é',
  );
});

test('bad options are refused', () => {
  const refused = (options, code) => assert.throws(() => http.request(options), { code });
  refused({ path: '/a\r\nb' }, 'ERR_UNESCAPED_CHARACTERS');
  refused({ method: 'A B' }, 'ERR_INVALID_HTTP_TOKEN');
  refused({ protocol: 'ftp:' }, 'ERR_INVALID_PROTOCOL');
  refused({ agent: {} }, 'ERR_INVALID_ARG_TYPE');
});

test('interim responses come before one that ends with the connection', async (t) => {
  const port = await replying(
    t,
    'HTTP/1.1 103 Hints\r\nLink: a\r\n\r\nHTTP/1.0 200 Fine\r\n\r\nabc',
  );
  const request = http.get({ host, port, agent: false });
  const links = [];
  request.on('information', ({ headers }) => links.push(headers.link));
  const [response] = await once(request, 'response');
  const body = `${await bodyOf(response)}`;
  assert.deepEqual([links, response.statusMessage, body], [['a'], 'Fine', 'abc']);
});

test('a missing, garbled or short response is an error', async (t) => {
  await assert.rejects(fetchFrom(await replying(t, '')), { message: 'socket hang up' });
  await assert.rejects(fetchFrom(await replying(t, 'what')), { code: 'HPE_INVALID_CONSTANT' });
  const short = 'HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nabc';
  await assert.rejects(fetchFrom(await replying(t, short)), { message: 'aborted' });
});

test('CONNECT hands over the socket', async (t) => {
  const port = await replying(t, 'HTTP/1.1 200 OK\r\n\r\nearly');
  const request = http.request({ host, port, method: 'CONNECT', path: 'a:1' }).end();
  const [, socket, rest] = await once(request, 'connect');
  assert.equal(`${rest}${await bodyOf(socket)}`, 'early');
});

test('a request can time out or be aborted', async (t) => {
  const port = await serving(t, () => {});
  const aborter = new AbortController();
  const request = http.get({ host, port, timeout: 10, signal: aborter.signal });
  await once(request, 'timeout');
  aborter.abort();
  assert.equal((await once(request, 'error'))[0].name, 'AbortError');
});

test('an agent keeps to maxSockets and reuses them, for HEAD too', async (t) => {
  const port = await serving(t, (req, res) => tellPort(req, res.setHeader('Content-Length', 5)));
  const agent = agentFor(t, { maxSockets: 2 });
  const methods = ['GET', 'HEAD', 'GET', 'GET', 'HEAD', 'GET', 'GET'];
  const responses = await Promise.all(methods.map((method) => fetchFrom(port, { agent, method })));
  assert.equal(new Set(responses.map(({ text }) => text).filter(Boolean)).size, 2);
});

test('maxTotalSockets lets every origin have its turn', async (t) => {
  const ports = [await serving(t, tellPort), await serving(t, tellPort)];
  const agent = agentFor(t, { keepAlive: false, maxTotalSockets: 1 });
  const responses = await Promise.all([...ports, ...ports].map((it) => fetchFrom(it, { agent })));
  assert.ok(responses.every(({ statusCode }) => statusCode === 200));
});

test('a socket that the server is about to close is not kept', async (t) => {
  const port = await serving(t, (req, res) =>
    tellPort(req, res.setHeader('Keep-Alive', 'timeout=1')),
  );
  const agent = agentFor(t);
  const first = await fetchFrom(port, { agent });
  assert.notEqual((await fetchFrom(port, { agent })).text, first.text);
});

test('responses on a shared socket keep their own async context', async (t) => {
  const port = await serving(t, tellPort);
  const agent = agentFor(t, { maxSockets: 1 });
  const storage = new AsyncLocalStorage();
  const storeAtEnd = () =>
    new Promise((resolve) => {
      http.get({ host, port, agent }, (res) =>
        res.resume().on('end', () => resolve(storage.getStore())),
      );
    });
  assert.deepEqual(
    await Promise.all([1, 2, 3].map((id) => storage.run(id, storeAtEnd))),
    [1, 2, 3],
  );
});

test('proxyEnv sends requests to a proxy, except those exempted', async (t) => {
  const proxy = await serving(t, (req, res) =>
    res.end(`${req.url} ${req.headers['proxy-authorization']}`),
  );
  const port = await serving(t, (_req, res) => res.end('direct'));
  const via = async (NO_PROXY) => {
    const agent = agentFor(t, {
      proxyEnv: { HTTP_PROXY: `http://u:p@${host}:${proxy}`, NO_PROXY },
    });
    return (await fetchFrom(port, { agent, path: '/a' })).text;
  };
  assert.equal(await via('other'), `http://${host}:${port}/a Basic dTpw`);
  assert.equal(await via('other, 127.0.0.0-127.0.0.9'), 'direct');
});

test('diagnostics channels follow an exchange', async (t) => {
  const names = [
    'http.client.request.created',
    'http.client.request.start',
    'http.server.response.created',
    'http.server.request.start',
    'http.server.response.finish',
    'http.client.response.finish',
  ];
  const heard = [];
  const listener = (_message, name) => heard.push(name);
  for (const name of names) subscribe(name, listener);
  await fetchFrom(await serving(t, tellPort));
  for (const name of names) unsubscribe(name, listener);
  assert.deepEqual(heard, names);
});
