'use strict';

const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const { once } = require('node:events');
const http = require('node:http');
const https = require('node:https');
const net = require('node:net');
const { test } = require('node:test');
const { setImmediate } = require('node:timers/promises');
const tls = require('node:tls');
const { promisify } = require('node:util');
const { listen } = require('../http/support');
const { causedBy, echo, fetchJson, makePem, serve, serveProxy } = require('./support');

const [trusted, unknown, misnamed] = ['IP:127.0.0.1', 'IP:127.0.0.1', 'DNS:other.test'].map(
  makePem,
);
tls.setDefaultCACertificates(
  [trusted, misnamed].map((pem) => pem.slice(pem.indexOf('-----BEGIN CERT'))),
);

async function serveSecurely(t, pem) {
  return `https://127.0.0.1:${await listen(t, https.createServer({ key: pem, cert: pem }, echo))}`;
}

test('HTTPS keeps its connection, and carries a large body', async (t) => {
  const origin = await serveSecurely(t, trusted);
  const { port } = await fetchJson(origin);
  await setImmediate();
  const body = 'a'.repeat(1_000_000);
  const second = await fetchJson(origin, { method: 'POST', body });
  assert.deepEqual([second.port, second.body], [port, body]);
});

test('an unknown or misnamed certificate is refused, by WebSocket too', async (t) => {
  const origin = await serveSecurely(t, unknown);
  await assert.rejects(fetch(origin), causedBy('DEPTH_ZERO_SELF_SIGNED_CERT'));
  await once(new WebSocket(origin), 'error');
  await assert.rejects(
    fetch(await serveSecurely(t, misnamed)),
    causedBy('ERR_TLS_CERT_ALTNAME_INVALID'),
  );
});

test('HTTPS goes through a tunnel, and the origin never sees the proxy’s credentials', async (t) => {
  const origin = await serveSecurely(t, trusted);
  const { log, host } = await serveProxy(t, origin);
  const restore = http.setGlobalProxyFromEnv({ https_proxy: `http://a:b@${host}` });
  assert.equal(
    (await fetchJson(origin).finally(restore)).headers['proxy-authorization'],
    undefined,
  );
  await fetchJson(origin);
  assert.deepEqual(log, [['CONNECT', new URL(origin).host, 'Basic YTpi']]);

  t.after(http.setGlobalProxyFromEnv({ https_proxy: `http://${host}` }));
  await assert.rejects(fetch(origin), { message: 'fetch failed' });
});

test('the proxy variables count only when asked for, and NO_PROXY exempts', async (t) => {
  const origin = await serve(t, echo);
  const { log, host } = await serveProxy(t, origin);
  async function isProxied(flags, env) {
    const args = [...flags, '-e', `fetch('${origin}/a').then((response) => response.text())`];
    await promisify(execFile)(process.execPath, args, {
      env: { HTTP_PROXY: `http://${host}`, ...env },
    });
    return log.pop()?.[1] === `${origin}/a`;
  }
  assert.equal(await isProxied([], {}), false);
  assert.equal(await isProxied([], { NODE_USE_ENV_PROXY: '1' }), true);
  assert.equal(await isProxied(['--use-env-proxy'], {}), true);
  assert.equal(await isProxied(['--use-env-proxy'], { NO_PROXY: 'a.test, 127.0.0.1' }), false);
});

test("a monitor of net.connect sees the URL's port as it is written", async (t) => {
  const origin = await serve(t, echo);
  const connect = t.mock.method(net, 'connect');
  await fetchJson(origin);
  assert.equal(connect.mock.calls[0].arguments[0].port, new URL(origin).port);
});
