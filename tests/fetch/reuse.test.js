'use strict';

// What a server does to an idle connection, before the loop has had a chance to see it.

const assert = require('node:assert/strict');
const http = require('node:http');
const net = require('node:net');
const { test } = require('node:test');
const tls = require('node:tls');
const { listen } = require('../http/support');
const { makePem, serveProxy } = require('./support');

const pem = makePem('IP:127.0.0.1');
tls.setDefaultCACertificates([pem.slice(pem.indexOf('-----BEGIN CERT'))]);

const ANSWER = 'HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok';
const PARTINGS = {
  'a 408': (socket) => socket.write('HTTP/1.1 408 Request Timeout\r\nContent-Length: 0\r\n\r\n'),
  'a close': (socket) => socket.destroy(),
};

for (const scheme of ['http', 'https']) {
  for (const [name, part] of Object.entries(PARTINGS)) {
    test(`${name} on an idle connection is not the next answer (${scheme})`, async (t) => {
      const sockets = [];
      function accept(socket) {
        sockets.push(socket.setNoDelay(true));
        socket.on('data', () => socket.write(ANSWER)).on('error', () => {});
      }
      const server =
        scheme === 'http'
          ? net.createServer(accept)
          : tls.createServer({ key: pem, cert: pem }, accept);
      const origin = `${scheme}://127.0.0.1:${await listen(t, server)}`;
      for (let i = 0; i < 5; i++) {
        assert.equal(await (await fetch(origin, { method: 'POST', body: 'a' })).text(), 'ok');
        part(sockets.at(-1));
      }
      assert.equal(sockets.length, 5);
    });
  }
}

test('a tunnel that its proxy has closed is not used again', async (t) => {
  const server = tls.createServer({ key: pem, cert: pem }, (socket) => {
    socket.on('data', () => socket.write(ANSWER)).on('error', () => {});
  });
  const origin = `https://127.0.0.1:${await listen(t, server)}`;
  const { host, tunnels } = await serveProxy(t, origin);
  t.after(http.setGlobalProxyFromEnv({ https_proxy: `http://a:b@${host}` }));
  for (let i = 0; i < 5; i++) {
    assert.equal(await (await fetch(origin)).text(), 'ok');
    tunnels.at(-1).destroy();
  }
  assert.equal(tunnels.length, 5);
});
