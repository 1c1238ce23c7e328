'use strict';

const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const dns = require('node:dns');
const { once } = require('node:events');
const http = require('node:http');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { serve } = require('./support');

// Every name is loopback here.
const { lookup } = dns;
dns.lookup = (name, ...rest) => lookup(name === '::1' ? name : '127.0.0.1', ...rest);
for (const name of ['no_proxy', 'NO_PROXY']) delete process.env[name];

/** A server that says its name, through a tunnel too. */
function naming(name) {
  const server = http.createServer((_, response) => response.end(name));
  return server.on('connect', (_, socket) => {
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    server.emit('connection', socket);
  });
}

async function waysTo(url) {
  const [response] = await once(require('node:http').get(url), 'response');
  const byAgent = await require('node:stream/consumers').text(response);
  return `${await (await fetch(url)).text()} ${byAgent}`;
}

// An entry, a host, and the ways that `fetch` and an agent take. PORT is that of the origin.
const RULES = [
  ['*', 'a.test', 'direct direct'],
  ['*:PORT', 'a.test', 'direct proxy'],
  ['*:1', 'a.test', 'proxy proxy'],
  ['A.TEST', 'a.test', 'direct direct'],
  ['a.test', 'b.a.test', 'direct proxy'],
  ['a.test', 'ba.test', 'proxy proxy'],
  ['.a.test', 'a.test', 'direct direct'],
  ['.a.test', 'b.a.test', 'direct direct'],
  ['*.a.test', 'a.test', 'proxy proxy'],
  ['*.a.test', 'b.a.test', 'direct direct'],
  ['a.test:PORT', 'a.test', 'direct direct'],
  ['a.test:1', 'a.test', 'proxy proxy'],
  ['a.test:PORT', 'b.a.test', 'direct proxy'],
  ['.a.test:PORT', 'b.a.test', 'direct proxy'],
  ['*.a.test:PORT', 'b.a.test', 'direct proxy'],
  ['a.test', 'a.test.', 'direct proxy'],
  ['a.test.', 'a.test', 'direct proxy'],
  ['x, a.test ,', 'a.test', 'direct direct'],
  ['x a.test', 'a.test', 'direct proxy'],
  [',', 'a.test', 'proxy proxy'],
  ['127.0.0.0-127.0.0.9', '127.0.0.1', 'proxy direct'],
  ['127.0.0.2-127.0.0.9', '127.0.0.1', 'proxy proxy'],
  ['::1', '[::1]', 'direct direct'],
  ['[::1]', '[::1]', 'direct proxy'],
  ['[::1]:PORT', '[::1]', 'direct proxy'],
  ['::1:PORT', '[::1]', 'proxy direct'],
];

test('fetch and the agents each read NO_PROXY in their own way', async (t) => {
  const proxy = await serve(t, naming('proxy'));
  const v6 = naming('direct');
  await once(v6.listen(0, '::1'), 'listening');
  t.after(() => v6.close().closeAllConnections());
  const v4Port = new URL(await serve(t, naming('direct'))).port;
  for (const [entry, host, expected] of RULES) {
    const port = host.startsWith('[') ? v6.address().port : v4Port;
    const env = { http_proxy: proxy, NO_PROXY: entry.replace('PORT', port) };
    const restore = http.setGlobalProxyFromEnv(env);
    assert.equal(
      await waysTo(`http://${host}:${port}`).finally(restore),
      expected,
      `${entry} ${host}`,
    );
  }
});

test('the proxy is chosen at launch, and only fetch sees a later NO_PROXY', async (t) => {
  const [origin, proxy] = [await serve(t, naming('direct')), await serve(t, naming('proxy'))];
  async function waysAfter(change, env) {
    const script = `const { once } = events; ${change}; (${waysTo})('${origin}').then(console.log)`;
    const { stdout } = await promisify(execFile)(process.execPath, ['-e', script], { env });
    return stdout.trim();
  }
  const asked = { NODE_USE_ENV_PROXY: '1', HTTP_PROXY: proxy };
  assert.equal(await waysAfter('delete process.env.HTTP_PROXY', asked), 'proxy proxy');
  assert.equal(await waysAfter('process.env.NO_PROXY = "*"', asked), 'direct proxy');
  assert.equal(await waysAfter('http.setGlobalProxyFromEnv({})', asked), 'proxy proxy');
  const late = 'process.env.NODE_USE_ENV_PROXY = "1"';
  assert.equal(await waysAfter(late, { HTTP_PROXY: proxy }), 'direct direct');
});
