'use strict';

const assert = require('node:assert');
const { test } = require('node:test');
const { run } = require('../process/run');
const { differsFromNode } = require('../support/node');

async function program() {
  const hasBodies = process.argv.includes('bodies');
  const { once } = require('node:events');
  const http = require('node:http');
  const session = new (require('node:inspector/promises').Session)();
  const server = http.createServer(async (request, response) => {
    const text = await require('node:stream/consumers').text(request);
    response.setHeader('content-type', 'text/plain; charset=utf-8');
    response.setHeader('content-encoding', 'gzip').end(require('node:zlib').gzipSync(`${text}!`));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/echo`;
  session.connect();
  await session.post('Network.enable');
  const clients = [
    () => fetch(url, { method: 'POST', body: 'fetch é' }).then((response) => response.text()),
    () => http.request(url, { method: 'POST' }, (response) => response.resume()).end('http é'),
  ];
  for (const client of clients) {
    const events = ['requestWillBeSent', 'responseReceived', 'loadingFinished'];
    const all = Promise.all(events.map((name) => once(session, `Network.${name}`)));
    client();
    const [{ requestId, request }, { response }] = (await all).map(([{ params }]) => params);
    console.log(request.url === url, response.status, response.mimeType);
    if (!hasBodies) continue;
    const { postData } = await session.post('Network.getRequestPostData', { requestId });
    const { body } = await session.post('Network.getResponseBody', { requestId });
    console.log(postData, body);
  }
  await session.post('Network.disable');
  console.log(require('node:diagnostics_channel').hasSubscribers('undici:request:create'));
  server.close();
}

const ROW = 'true 200 text/plain\n';
const inspected = (...args) =>
  run(['--experimental-network-inspection', '-e', `(${program})()`, ...args]);

test('a debugger sees the requests of fetch and http', () => {
  const { stdout, stderr } = inspected();
  assert.strictEqual(stdout, `${ROW}${ROW}false\n`, stderr);
});

test(
  'it can read their bodies',
  differsFromNode("Node leaves fetch's compressed, and refuses http's"),
  () => {
    const { stdout, stderr } = inspected('bodies');
    const rows = ['fetch é', 'http é'].map((text) => `${ROW}${text} ${text}!\n`);
    assert.strictEqual(stdout, `${rows.join('')}false\n`, stderr);
  },
);
