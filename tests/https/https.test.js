'use strict';

const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const https = require('node:https');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { identity, listen, pathOf } = require('../tls/support');

const serve = (t, handler) => listen(t, https.createServer(identity, handler));

async function get(options) {
  const [response] = await once(https.get(options), 'response');
  return text(response);
}

test('curl sends two large bodies over one connection', async (t) => {
  const ports = new Set();
  const { port } = await serve(t, async (request, response) => {
    ports.add(request.socket.remotePort);
    response.end(await text(request));
  });
  const body = '0123456789'.repeat(300_000);
  fs.writeFileSync(pathOf('body'), body);
  const url = `https://127.0.0.1:${port}/`;
  const args = [
    '-sS',
    '--noproxy',
    '*',
    '--cacert',
    'root.pem',
    '--data-binary',
    '@body',
    url,
    url,
  ];
  const options = { cwd: pathOf('.'), maxBuffer: Infinity };
  assert.ok((await promisify(execFile)('curl', args, options)).stdout === body + body);
  assert.equal(ports.size, 1);
});

test('many small responses to a client that reads late all arrive', async (t) => {
  const [count, piece] = [2000, 'x'.repeat(10_000)];
  const target = await serve(t, (_, response) => {
    for (let index = 0; index < count; index++) response.write(piece);
    response.end();
  });
  const [response] = await once(https.get({ ...target, agent: false }), 'response');
  await new Promise((resolve) => setTimeout(resolve, 20));
  assert.ok((await text(response)) === piece.repeat(count));
});

test('an agent resumes the session of its last connection', async (t) => {
  const target = await serve(t, ({ socket }, response) =>
    response.end(`${socket.isSessionReused()}`),
  );
  const options = { ...target, agent: new https.Agent() };
  assert.deepEqual([await get(options), await get(options)], ['false', 'true']);
});

test('so does an agent of http that borrows its methods, as agentkeepalive does', async (t) => {
  const target = await serve(t, ({ socket }, response) =>
    response.end(`${socket.isSessionReused()}`),
  );
  const agent = Object.assign(new http.Agent(), { protocol: 'https:', maxCachedSessions: 1 });
  agent._sessionCache = { map: {}, list: [] };
  const borrowed = ['createConnection', 'getName', '_getSession', '_cacheSession', '_evictSession'];
  for (const name of borrowed) agent[name] = https.Agent.prototype[name];
  const options = { ...target, agent };
  assert.deepEqual([await get(options), await get(options)], ['false', 'true']);
});

test('a request never gets a socket or a session that was checked less strictly', async (t) => {
  const target = await serve(t, (_, response) => response.end('ok'));
  const agent = new https.Agent({ keepAlive: true });
  t.after(() => agent.destroy());
  const untrusted = { ...target, agent, ca: undefined };
  assert.equal(await get({ ...untrusted, rejectUnauthorized: false }), 'ok');
  await assert.rejects(get(untrusted), { code: 'UNABLE_TO_VERIFY_LEAF_SIGNATURE' });

  assert.equal(await get({ ...target, agent }), 'ok');
  const checkServerIdentity = () => new Error('not pinned');
  await assert.rejects(get({ ...target, agent, checkServerIdentity }), /not pinned/);
});

test("proxyEnv tunnels, and keeps the proxy's password from the origin", async (t) => {
  const target = await serve(t, ({ url, headers }, response) =>
    response.end(`${url} ${headers['proxy-authorization']}`),
  );
  const proxy = http.createServer().on('connect', ({ url, headers }, socket) => {
    const isAllowed = headers['proxy-authorization'] === `Basic ${btoa('ada:pw')}`;
    if (!isAllowed || url !== `127.0.0.1:${target.port}`)
      return socket.end('HTTP/1.1 407 No\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    return socket.pipe(net.connect(target)).pipe(socket);
  });
  const { port } = await listen(t, proxy);
  const through = (login) => {
    const proxyEnv = { HTTPS_PROXY: `http://${login}@127.0.0.1:${port}` };
    return get({ ...target, path: '/page', agent: new https.Agent({ proxyEnv }) });
  };
  assert.equal(await through('ada:pw'), '/page undefined');
  await assert.rejects(through('eve:pw'), { code: 'ERR_PROXY_TUNNEL', statusCode: 407 });
});

test('a tunnel that does not open says why, without the password', async (t) => {
  async function through(answer) {
    const proxy = net.createServer((socket) => socket.once('data', () => answer(socket)));
    const { port } = await listen(t, proxy);
    const agent = new https.Agent({ proxyEnv: { HTTPS_PROXY: `http://a:pw@127.0.0.1:${port}` } });
    const events = [];
    const request = https.get({
      host: '127.0.0.1',
      port: 1,
      agent,
      timeout: answer.length ? 0 : 10,
    });
    const [error] = await once(
      request.on('timeout', () => events.push('timeout')),
      'error',
    );
    return [...events, error.code, error.message.replace(port, 'PORT')].join(' ');
  }
  assert.match(await through(() => {}), /^timeout ERR_PROXY_TUNNEL .* timed out after 10ms$/);
  assert.match(await through((it) => it.end()), /^ERR_PROXY_TUNNEL .* ended unexpectedly$/);
  assert.equal(
    await through((it) => it.end('junk\r\n\r\n')),
    'ERR_PROXY_TUNNEL Failed to establish tunnel to 127.0.0.1:1 via http://127.0.0.1:PORT/: junk',
  );
});

test("an agent's oldest session makes way, in the cache that packages read", () => {
  const agent = new https.Agent({ maxCachedSessions: 2 });
  for (const name of 'abbc') agent._cacheSession(name, name.toUpperCase());
  assert.deepEqual(agent._sessionCache, { map: { b: 'B', c: 'C' }, list: ['b', 'c'] });
  agent._evictSession('b');
  assert.deepEqual([agent._getSession('b'), agent._sessionCache.list], [undefined, ['c']]);
});
