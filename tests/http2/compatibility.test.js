'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { pipeline } = require('node:stream/promises');
const { test } = require('node:test');
const { closed, collect, pair, pattern } = require('./support');

test('a request and a response look like those of HTTP/1', async (t) => {
  const { server, client } = await pair(t);
  const answer = collect(client.request({ ':path': '/a?b', ':method': 'PUT', one: 1 }).end('body'));
  const [request, response] = await once(server, 'request');
  const { method, url, httpVersion, headers, socket } = request;
  assert.deepEqual([method, url, httpVersion, headers.one], ['PUT', '/a?b', '2.0', '1']);
  assert.equal(socket.remoteAddress, '127.0.0.1');
  assert.throws(() => socket.write, { code: 'ERR_HTTP2_NO_SOCKET_MANIPULATION' });

  response.writeEarlyHints({ link: '</a.css>; rel=preload' });
  response.setHeader('X-List', 'a');
  response.appendHeader('x-list', 'b');
  response.writeHead(201, { 'content-type': 'text/plain' });
  assert.throws(() => response.setHeader('late', 1), { code: 'ERR_HTTP2_HEADERS_SENT' });
  response.addTrailers({ sum: 7 });
  request.on('data', (chunk) => response.write(chunk)).on('end', () => response.end('!'));

  const result = await answer;
  assert.equal(result.informational[0].link, '</a.css>; rel=preload');
  assert.deepEqual([result.headers[':status'], result.headers['x-list']], [201, 'a, b']);
  assert.deepEqual([result.text, result.trailers.sum], ['body!', '7']);
});

test('a large body is piped through', async (t) => {
  const { server, client } = await pair(t);
  const answer = collect(client.request({ ':method': 'POST' }).end(pattern(900_000)));
  await pipeline(...(await once(server, 'request')));
  assert.ok((await answer).body.equals(pattern(900_000)));
});

test('the answer to HEAD has no body, and finishes', async (t) => {
  const { server, client } = await pair(t);
  const answer = collect(client.request({ ':method': 'HEAD' }));
  const [, response] = await once(server, 'request');
  await once(response.end('dropped'), 'finish');
  assert.equal((await answer).text, '');
});

test('100-continue is granted, and another expectation refused', async (t) => {
  const { server, client } = await pair(t);
  server.on('request', (request, response) => request.pipe(response));
  const request = client.request({ ':method': 'POST', expect: '100-continue' });
  request.on('continue', () => request.end('granted'));
  assert.equal((await collect(request)).text, 'granted');
  assert.equal((await collect(client.request({ expect: 'other' }))).headers[':status'], 417);
});

test('a client that goes away aborts the request', async (t) => {
  const { server, client } = await pair(t);
  client.request({ ':method': 'POST' });
  const [request, response] = await once(server, 'request');
  client.destroy();
  await closed(response);
  assert.ok(request.aborted);
});
