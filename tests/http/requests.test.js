'use strict';

const assert = require('node:assert/strict');
const { randomBytes } = require('node:crypto');
const { once } = require('node:events');
const { createServer } = require('node:http');
const { connect } = require('node:net');
const { test } = require('node:test');
const { setImmediate } = require('node:timers/promises');
const { bodyOf, dial, exchange, fetchFrom, head, listen, testBothPaths } = require('./support');

const LAST = head('GET /last', 'Connection: close');
const CHUNKED = head('POST /', 'Transfer-Encoding: chunked');

testBothPaths('repeated headers merge by their kind', async (serve) => {
  const { server, port } = await serve();
  const fields = ['Host: b', 'Cookie: a', 'cookie: b', 'X-Y: 1', 'x-y: 2', 'Set-Cookie: c'];
  dial(port).send(head('PATCH /a?b', ...fields));
  const [req] = await once(server, 'request');
  assert.deepEqual([req.method, req.url, req.httpVersion], ['PATCH', '/a?b', '1.1']);
  assert.deepEqual(req.headers, { host: 'a', cookie: 'a; b', 'x-y': '1, 2', 'set-cookie': ['c'] });
  assert.deepEqual(req.headersDistinct.host, ['a', 'b']);
  assert.deepEqual(req.rawHeaders, ['Host: a', ...fields].join(': ').split(': '));
});

testBothPaths('a copy of a request has its raw fields, as they were spelled', async (serve) => {
  const { server, port } = await serve();
  const fields = ['ETag: 1', 'user-Agent: 2', 'ACCEPT: 3', 'Cache-Control: 4', 'referer: 5'];
  dial(port).send(head('GET /', ...fields));
  const [req] = await once(server, 'request');
  const { rawHeaders, rawTrailers } = { ...req };
  assert.deepEqual([rawHeaders.slice(2), rawTrailers], [fields.join(': ').split(': '), []]);
  const keys = ['host', 'etag', 'user-agent', 'accept', 'cache-control', 'referer'];
  assert.deepEqual(Object.keys(req.headers), keys);
});

testBothPaths('a request may come a byte at a time', async (serve) => {
  const { port } = await serve(async (req, res) => {
    res.end(`[${await bodyOf(req)} ${req.trailers.sum}]`);
  });
  const client = dial(port);
  client.socket.setNoDelay();
  for (const byte of `${CHUNKED}2\r\nab\r\n1\r\nc\r\n0\r\nSum: 3\r\n\r\n${LAST}`) {
    client.send(byte);
    await setImmediate();
  }
  assert.deepEqual((await client.closed).match(/\[.*?\]/g), ['[abc 3]', '[ undefined]']);
});

testBothPaths('a large body is echoed whole', async (serve) => {
  const { port } = await serve((req, res) => req.pipe(res));
  const bytes = randomBytes(4 << 20);
  assert.ok((await fetchFrom(port, { method: 'PUT' }, bytes)).body.equals(bytes));
});

testBothPaths('a body that nobody reads does not block the next request', async (serve) => {
  const { port } = await serve((req, res) => res.end(req.url));
  const upload = head('PUT /', 'Content-Length: 500000') + 'x'.repeat(500_000);
  assert.match(await exchange(port, upload + LAST), /\/last$/);
});

testBothPaths('an untouched request has ended once it is answered', async (serve) => {
  let request;
  const { port } = await serve((req, res) => {
    request = req;
    res.end();
  });
  await fetchFrom(port);
  assert.deepEqual([request.complete, request.readableEnded, request.aborted], [true, true, false]);
});

testBothPaths('a client that leaves aborts its request', async (serve) => {
  const { server, port } = await serve();
  const client = dial(port);
  client.send(`${head('PUT /')}`);
  const [req, res] = await once(server, 'request');
  const { signal } = req;
  const failure = once(req, 'error');
  client.socket.destroy();
  await once(res, 'close');
  assert.equal((await failure)[0].code, 'ECONNRESET');
  assert.deepEqual([req.aborted, signal.aborted, res.writableFinished], [true, true, false]);
});

testBothPaths('expectations are met, or refused', async (serve) => {
  const { port } = await serve((req, res) => req.pipe(res));
  const client = dial(port);
  client.send(head('PUT /', 'Expect: 100-continue', 'Content-Length: 2'));
  await client.until('100 Continue\r\n\r\n');
  client.send(`hi${head('PUT /', 'Expect: magic', 'Connection: close')}`);
  assert.match(await client.closed, /200 OK.*hi.*417 Expectation Failed/s);
});

const REFUSED = [
  ['get / HTTP/1.1\r\n', 400, 'HPE_INVALID_METHOD'],
  ['GET / HTTP/1.1\r\nHost: a\n\r\n', 400, 'HPE_CR_EXPECTED'],
  [head('PUT /', 'Content-Length: 1', 'Content-Length: 2'), 400, 'HPE_UNEXPECTED_CONTENT_LENGTH'],
  [head('PUT /', 'Transfer-Encoding: gzip'), 400, 'HPE_INVALID_TRANSFER_ENCODING'],
  [`${CHUNKED}z\r\n`, 400, 'HPE_INVALID_CHUNK_SIZE'],
  [`${CHUNKED}1;${'a'.repeat(17_000)}\r\n`, 413, 'HPE_CHUNK_EXTENSIONS_OVERFLOW'],
  [head('GET /', `A: ${'a'.repeat(17_000)}`), 431, 'HPE_HEADER_OVERFLOW'],
  [head('GET /', ...Array(1001).fill('a: b')), 431, 'HPE_HEADER_OVERFLOW'],
];

testBothPaths('bad requests get their status and code', async (serve) => {
  const { server, port } = await serve(() => {});
  for (const [text, status] of REFUSED) {
    assert.match(await exchange(port, text), new RegExp(`^HTTP/1.1 ${status} `));
  }
  assert.match(await exchange(port, 'GET / HTTP/1.1\r\n\r\n'), /^HTTP\/1.1 400 /);
  server.on('clientError', (error, socket) => socket.end(error.code));
  for (const [text, , code] of REFUSED) assert.equal(await exchange(port, text), code);
});

testBothPaths('looser validation is there for those who ask', async (serve) => {
  const echo = (req, res) => res.end(req.headers.a);
  const relaxed = await serve({ httpValidation: 'relaxed' }, echo);
  const reply = await exchange(relaxed.port, head('GET /', 'A: \x01', 'Connection: close'));
  assert.ok(reply.endsWith('\x01'));
  const insecure = await serve({ insecureHTTPParser: true }, echo);
  assert.match(await exchange(insecure.port, 'GET / HTTP/1.0\r\nA: b\n\r\n'), /b$/);
});

test('a body that comes with its head has memory of its own', async (t) => {
  const server = createServer((request, response) => {
    request.on('data', (chunk) => response.end(`${chunk.byteOffset} ${chunk.buffer.byteLength}`));
  });
  const request = `${head('POST /', 'Content-Length: 3', 'Connection: close')}abc`;
  assert.match(await exchange(await listen(t, server), request), /\r\n0 3$/);
});

test('a request that is cut short is a parse error that gives no reason in its message', async (t) => {
  const server = createServer((req) => req.resume().on('error', () => {}));
  const socket = connect(await listen(t, server), '127.0.0.1').on('error', () => {});
  socket.end(`${head('POST /', 'Content-Length: 10')}Hello`);
  const [{ message, code, reason }] = await once(server, 'clientError');
  assert.deepEqual(
    [message, code, reason],
    ['Parse Error', 'HPE_INVALID_EOF_STATE', 'Invalid EOF state'],
  );
  socket.destroy();
});
