'use strict';

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const diagnostics = require('node:diagnostics_channel');
const { once } = require('node:events');
const http2 = require('node:http2');
const { test } = require('node:test');
const { closed, collect, pair, pattern } = require('./support');

const { NGHTTP2_CANCEL, NGHTTP2_INTERNAL_ERROR } = http2.constants;

test('concurrent bodies larger than the windows come back whole', async (t) => {
  const { server, client } = await pair(t);
  server.on('stream', (stream) => stream.pipe(stream));
  const bodies = [1, 16_384, 65_536, 700_001].map((size) => pattern(size));
  const post = (body) => collect(client.request({ ':method': 'POST' }).end(body));
  const echoes = await Promise.all(bodies.map(post));
  echoes.forEach(({ body }, index) => assert.ok(body.equals(bodies[index])));
});

test('a stream that is not read holds back its writer and no other stream', async (t) => {
  const { server, client } = await pair(t);
  let isWritten = false;
  server.on('stream', (stream, headers) => {
    if (headers[':path'] === '/small') stream.end('small');
    else stream.end(pattern(1 << 20), () => (isWritten = true));
  });
  const large = client.request({ ':path': '/large' });
  await once(large, 'response');
  for (let round = 0; round < 20; round++) {
    assert.equal((await collect(client.request({ ':path': '/small' }))).text, 'small');
  }
  assert.equal(isWritten, false);
  assert.ok(large.readableLength < 1 << 18);
  assert.ok((await collect(large)).body.equals(pattern(1 << 20)));
});

test('repeated fields are joined by their own rules', async (t) => {
  const { server, client } = await pair(t);
  const request = {
    Cookie: ['a=1', 'b=2'],
    accept: ['x', 'y'],
    'set-cookie': ['c', 'd'],
    key: 'k',
  };
  client.request({ ...request, [http2.sensitiveHeaders]: ['Key'] });
  const [, headers] = await once(server, 'stream');
  assert.equal(headers.cookie, 'a=1; b=2');
  assert.equal(headers.accept, 'x, y');
  assert.deepEqual(headers['set-cookie'], ['c', 'd']);
  assert.ok(headers[http2.sensitiveHeaders].includes('key'));
});

test('a value cannot pass for another field', async (t) => {
  const { server, client } = await pair(t);
  client.request({ first: 'x admin 1 y', second: 'a\r\nadmin: y' });
  const [, headers] = await once(server, 'stream');
  assert.equal(headers.first, 'x admin 1 y');
  assert.equal(headers.second, undefined);
  assert.equal(headers.admin, undefined);
});

test('headers that HTTP/2 forbids throw', async (t) => {
  const { client } = await pair(t);
  for (const [headers, code] of [
    [{ connection: 'close' }, 'ERR_HTTP2_INVALID_CONNECTION_HEADERS'],
    [{ te: 'gzip' }, 'ERR_HTTP2_INVALID_CONNECTION_HEADERS'],
    [{ ':other': 1 }, 'ERR_HTTP2_INVALID_PSEUDOHEADER'],
    [{ etag: 'a', ETag: 'b' }, 'ERR_HTTP2_HEADER_SINGLE_VALUE'],
    [{ 'two words': 1 }, 'ERR_INVALID_HTTP_TOKEN'],
    [{ ':method': 'CONNECT' }, 'ERR_HTTP2_CONNECT_AUTHORITY'],
  ]) {
    assert.throws(() => client.request(headers), { code });
  }
});

test('trailers go both ways, with and without a body', async (t) => {
  const { server, client } = await pair(t);
  server.on('stream', (stream) => {
    stream.resume().on('trailers', ({ sum }) => {
      stream.respond({}, { waitForTrailers: true });
      stream.on('wantTrailers', () => stream.sendTrailers({ seen: sum })).end();
    });
  });
  for (const body of [undefined, 'body']) {
    const request = client.request({ ':method': 'POST' }, { waitForTrailers: true });
    request.on('wantTrailers', () => request.sendTrailers({ sum: 42 })).end(body);
    assert.equal((await collect(request)).trailers.seen, '42');
  }
});

test('a pushed response reaches the client', async (t) => {
  const { server, client } = await pair(t);
  server.on('stream', (stream) => {
    stream.pushStream({ ':path': '/style.css' }, (_, pushed) => pushed.end('pushed'));
    stream.end('page');
  });
  const page = collect(client.request());
  const [pushed, headers] = await once(client, 'stream');
  assert.equal(headers[':path'], '/style.css');
  assert.equal((await collect(pushed)).text, 'pushed');
  assert.equal((await page).text, 'page');
});

test('a response that fails midway is an error for the client', async (t) => {
  const { server, client } = await pair(t);
  server.on('stream', (stream) => {
    stream.on('error', () => {}).write('half', () => stream.destroy(new Error('failed')));
  });
  const request = client.request();
  await assert.rejects(collect(request), { code: 'ERR_HTTP2_STREAM_ERROR' });
  assert.equal(request.rstCode, NGHTTP2_INTERNAL_ERROR);
});

test('an aborted request is cancelled at the server', async (t) => {
  const { server, client } = await pair(t);
  const controller = new AbortController();
  const request = client.request({}, { signal: controller.signal });
  const [stream] = await once(server, 'stream');
  controller.abort();
  await Promise.all([assert.rejects(collect(request), { name: 'AbortError' }), closed(stream)]);
  assert.equal(stream.rstCode, NGHTTP2_CANCEL);
  assert.ok(stream.aborted);
});

test('an answer without reading stops the upload', async (t) => {
  const { server, client } = await pair(t);
  server.on('stream', (stream) => stream.respond({ ':status': 413 }, { endStream: true }));
  const request = client.request({ ':method': 'POST' });
  request.resume().write(pattern(1 << 20));
  const [[headers]] = await Promise.all([once(request, 'response'), closed(request)]);
  assert.equal(headers[':status'], 413);
});

test('each request keeps its async context, and is published', async (t) => {
  const { server, client } = await pair(t);
  server.on('stream', (stream) => stream.end('ok'));
  const storage = new AsyncLocalStorage();
  const paths = [];
  const note = ({ headers }) => paths.push(headers[':path']);
  diagnostics.subscribe('http2.server.stream.start', note);
  t.after(() => diagnostics.unsubscribe('http2.server.stream.start', note));
  const ask = (path) =>
    new Promise((resolve) => {
      const request = storage.run(path, () => client.request({ ':path': path }));
      request.on('data', () => resolve(storage.getStore()));
    });
  assert.deepEqual(await Promise.all([ask('/a'), ask('/b')]), ['/a', '/b']);
  assert.deepEqual(paths, ['/a', '/b']);
});

test('an upload that the server resets with an error does not end', async (t) => {
  const { server, client } = await pair(t);
  client
    .request({ ':method': 'POST' })
    .on('error', () => {})
    .write('half');
  const [stream] = await once(server, 'stream');
  await once(stream, 'data');
  stream.close(NGHTTP2_INTERNAL_ERROR);
  await assert.rejects(once(stream, 'end'), { code: 'ERR_HTTP2_STREAM_ERROR' });
});
