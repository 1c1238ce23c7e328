'use strict';

// A string that the program keeps from a head does not keep the rest of that head.

const assert = require('node:assert');
const { once } = require('node:events');
const http = require('node:http');
const http2 = require('node:http2');
const { test } = require('node:test');
const v8 = require('node:v8');
const vm = require('node:vm');
const { fetchFrom, listen } = require('./support');

v8.setFlagsFromString('--expose-gc');
const gc = vm.runInNewContext('gc');

const COUNT = 60;
const FILLER = 'x'.repeat(12_000);
const FIELDS = { 'x-a-name-that-is-long': 'a value that is long enough', 'x-filler': FILLER };

/** Asserts that the strings which `exchange(kept)` adds to the list hold little else. */
async function assertLight(exchange) {
  const heapUsed = () => (gc(), gc(), process.memoryUsage().heapUsed);
  const kept = [];
  for (let count = 0; count < COUNT; count++) await exchange(kept);
  assert.ok(kept.length >= COUNT && kept.every((text) => text.length > 20));
  const before = heapUsed();
  kept.length = 0;
  const each = (before - heapUsed()) / COUNT;
  assert.ok(each < FILLER.length / 2, `${each} bytes an exchange`);
}

const fieldsOf = (...objects) => objects.map((fields) => fields['x-a-name-that-is-long']);
const namesOf = (...lists) => lists.map((raw) => raw.find((text) => text.startsWith('x-a-')));

function answer(_, response) {
  response.writeHead(200, 'A reason that is long enough', FIELDS).addTrailers(FIELDS);
  response.end();
}

test('of a request', async (t) => {
  const server = http.createServer(answer);
  const port = await listen(t, server);
  await assertLight(async (kept) => {
    const options = { path: '/a/path/that/is/long/enough', headers: FIELDS };
    const [[request]] = await Promise.all([once(server, 'request'), fetchFrom(port, options)]);
    kept.push(request.url, ...fieldsOf(request.headers), ...namesOf(request.rawHeaders));
  });
});

test('of a response and its trailers', async (t) => {
  const port = await listen(t, http.createServer(answer));
  await assertLight(async (kept) => {
    const { statusMessage, headers, trailers, rawTrailers } = await fetchFrom(port);
    kept.push(statusMessage, ...fieldsOf(headers, trailers), ...namesOf(rawTrailers));
  });
});

test('of a response to fetch', async (t) => {
  const port = await listen(t, http.createServer(answer));
  await assertLight(async (kept) => {
    const response = await fetch(`http://127.0.0.1:${port}`);
    kept.push(response.statusText, response.headers.get('x-a-name-that-is-long'));
    await response.text();
  });
});

test('of HTTP/2', async (t) => {
  const server = http2.createServer((_, response) => response.writeHead(200, FIELDS).end());
  const client = http2.connect(`http://127.0.0.1:${await listen(t, server)}`);
  await assertLight(async (kept) => {
    const stream = client.request(FIELDS).resume();
    const [[request], [headers]] = await Promise.all([
      once(server, 'request'),
      once(stream, 'response'),
    ]);
    kept.push(...fieldsOf(request.headers, headers));
  });
  await once((client.close(), client), 'close');
});
