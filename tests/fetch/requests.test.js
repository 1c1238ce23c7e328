'use strict';

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { createHash } = require('node:crypto');
const diagnostics = require('node:diagnostics_channel');
const { getEventListeners, once } = require('node:events');
const { openAsBlob, readFileSync } = require('node:fs');
const { test } = require('node:test');
const { setImmediate } = require('node:timers/promises');
const { causedBy, echo, fetchJson, serve, serveRaw } = require('./support');
const { differsFromNode } = require('../support/node');

/** Redirects `/STATUS?LOCATION`, and echoes the rest. */
function redirecting(request, response) {
  const [, status, location] = /^\/(3\d\d)\??(.*)/.exec(request.url) ?? [];
  if (!status) return echo(request, response);
  response.writeHead(Number(status), { location: location || request.url }).end('moved');
}

test('a request goes out with its fields, the defaults and its length', async (t) => {
  const origin = await serve(t, echo);
  const init = { method: 'PUT', body: 'é', headers: { Accept: 'a/b', Host: 'other' } };
  const { url, headers, body } = await fetchJson(`${origin}/a b?#c`, init);
  assert.deepEqual([url, body], ['/a%20b?', 'é']);
  assert.deepEqual(headers, {
    host: new URL(origin).host,
    connection: 'keep-alive',
    accept: 'a/b',
    'content-type': 'text/plain;charset=UTF-8',
    'accept-language': '*',
    'sec-fetch-mode': 'cors',
    'user-agent': 'node',
    'accept-encoding': 'gzip, deflate',
    'content-length': '2',
  });
});

test('fields that would break the framing are refused', async (t) => {
  const origin = await serve(t, echo);
  const post = (headers) => fetch(origin, { method: 'POST', body: 'a', headers });
  await assert.rejects(post({ 'transfer-encoding': 'chunked' }), causedBy('UND_ERR_INVALID_ARG'));
  const mismatch = causedBy('UND_ERR_REQ_CONTENT_LENGTH_MISMATCH');
  await assert.rejects(post({ 'content-length': 5 }), mismatch);
});

test('the port of another protocol is refused before any dispatch', async () => {
  const dispatcher = { dispatch: assert.fail };
  await assert.rejects(fetch('http://example.test:25/', { dispatcher }), causedBy('bad port'));
});

test('connections are used again, unless a side says no', async (t) => {
  const origin = await serve(t, echo);
  const portOf = async (init) => (await fetchJson(origin, init).finally(setImmediate)).port;
  const first = await portOf();
  assert.equal(await portOf({ headers: { connection: 'close' } }), first);
  assert.notEqual(await portOf(), first);
});

test('a connection that closed while the loop was held is not used', async (t) => {
  let served;
  const origin = await serve(t, (request, response) => {
    served = request.socket;
    response.end('ok');
  });
  await (await fetch(origin)).text();
  served.destroy();
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  assert.equal(await (await fetch(origin, { method: 'POST' })).text(), 'ok');
});

test('bytes after a response are never taken for the next one', async (t) => {
  const answer = (body) => `HTTP/1.1 200 OK\r\ncontent-length: 4\r\n\r\n${body}`;
  const origin = await serveRaw(t, (socket) => socket.write(answer('good') + answer('evil')));
  for (let i = 0; i < 2; i++) assert.equal(await (await fetch(origin)).text(), 'good');
});

test('a response that nobody asked for closes an idle connection', async (t) => {
  const answer = 'HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok';
  let connection;
  const origin = await serveRaw(t, (socket) => (connection = socket).write(answer));
  assert.equal(await (await fetch(origin)).text(), 'ok');
  connection.write(answer.replace('ok', 'no'));
  await new Promise((resolve) => connection.on('close', resolve));
  assert.equal(await (await fetch(origin)).text(), 'ok');
});

test('interim responses are skipped, and a close ends a body of no length', async (t) => {
  const origin = await serveRaw(t, (socket) => {
    socket.end('HTTP/1.1 103 Hints\r\n\r\nHTTP/1.1 201 Yes\r\nA: 1\r\na: 2\r\n\r\nrest');
  });
  const response = await fetch(`${origin}/#x`);
  assert.deepEqual(
    [response.status, response.statusText, response.url],
    [201, 'Yes', `${origin}/`],
  );
  assert.deepEqual([response.headers.get('a'), await response.text()], ['1, 2', 'rest']);
  assert.equal((await fetch(origin, { method: 'HEAD' })).body, null);
});

test('a broken response fails the fetch or its body', async (t) => {
  const answering = (text) => serveRaw(t, (socket) => socket.end(text)).then(fetch);
  await assert.rejects(answering(''), causedBy('UND_ERR_SOCKET'));
  await assert.rejects(answering('junk\r\n\r\n'), ({ cause }) => cause.name === 'HTTPParserError');
  const huge = `HTTP/1.1 200 OK\r\na: ${'a'.repeat(20_000)}\r\n\r\n`;
  await assert.rejects(answering(huge), causedBy('UND_ERR_HEADERS_OVERFLOW'));
  const cut = await answering('HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\nabc');
  await assert.rejects(cut.text(), causedBy('UND_ERR_SOCKET', 'terminated'));
});

test('redirects keep or drop the body, by their status', async (t) => {
  const origin = await serve(t, redirecting);
  const file = readFileSync(__filename, 'utf8');
  for (const status of [301, 302, 303, 307, 308]) {
    const init = { method: 'POST', body: await openAsBlob(__filename, { type: 'a/b' }) };
    const response = await fetch(`${origin}/${status}?/end`, init);
    const { method, body, headers } = await response.json();
    assert.deepEqual([response.redirected, response.url], [true, `${origin}/end`]);
    const expected = status > 303 ? ['POST', file, 'a/b'] : ['GET', '', undefined];
    assert.deepEqual([method, body, headers['content-type']], expected);
  }
});

test('credentials follow a redirect only within their origin', async (t) => {
  const [home, away] = [await serve(t, redirecting), await serve(t, redirecting)];
  const headers = { Authorization: 'a', Cookie: 'b', 'Proxy-Authorization': 'c', other: 'd' };
  const arrived = async (path) => {
    const seen = (await fetchJson(home + path, { headers })).headers;
    return Object.keys(headers)
      .map((name) => seen[name.toLowerCase()])
      .join('');
  };
  assert.equal(await arrived('/302?/end'), 'abcd');
  assert.equal(await arrived(`/302?${away}/end`), 'd');
  assert.equal(await arrived(`/307?${away}/307?${home}/end`), 'd');
});

test('redirects have limits and modes', async (t) => {
  const origin = await serve(t, redirecting);
  await assert.rejects(fetch(`${origin}/302`), causedBy('redirect count exceeded'));
  await assert.rejects(
    fetch(`${origin}/302?data:,a`),
    causedBy('URL scheme must be a HTTP(S) scheme'),
  );
  await assert.rejects(
    fetch(`${origin}/302`, { redirect: 'error' }),
    causedBy('unexpected redirect'),
  );
  const manual = await fetch(`${origin}/302`, { redirect: 'manual' });
  assert.deepEqual([manual.status, await manual.text()], [302, 'moved']);
});

test('another origin learns only the origin of the referrer', async (t) => {
  const origin = await serve(t, echo);
  const sent = async (referrer) => (await fetchJson(origin, { referrer })).headers.referer;
  assert.equal(await sent(`${origin}/a?b#c`), `${origin}/a?b`);
  assert.equal(await sent('http://example.test/a'), 'http://example.test/');
});

test('integrity goes by the strongest algorithm', async (t) => {
  const origin = await serve(t, (_, response) => response.end('abc'));
  const right = `sha384-${createHash('sha384').update('abc').digest('base64')}`;
  assert.equal(await (await fetch(origin, { integrity: `sha256-x ${right}` })).text(), 'abc');
  const wrong = fetch(origin, { integrity: `${right} sha512-x` });
  await assert.rejects(wrong, causedBy('integrity mismatch'));
});

test('an abort gives its reason at each stage, and closes the connection', async (t) => {
  const reason = new Error('stop');
  let onRequest;
  const origin = await serve(t, (_, response) => onRequest(response));
  await assert.rejects(fetch(origin, { signal: AbortSignal.abort(reason) }), reason);

  for (const answer of [null, 'write', 'end']) {
    const controller = new AbortController();
    const arrival = new Promise((resolve) => (onRequest = resolve));
    let pending = fetch(origin, { signal: controller.signal });
    const served = await arrival;
    const closed = once(served, 'close');
    if (answer !== null) served[answer]('a');
    const response = answer && (await pending);
    if (answer === 'write') pending = response.text();
    controller.abort(reason);
    await assert.rejects(
      answer === 'end' ? response.text() : pending,
      (error) => error.name === 'AbortError' || error === reason,
    );
    await closed;
  }
});

test(
  'a signal shared by many requests keeps no listeners',
  differsFromNode('Node keeps one until a collection'),
  async (t) => {
    const origin = await serve(t, echo);
    const { signal } = new AbortController();
    await Promise.all(Array.from({ length: 20 }, () => fetchJson(origin, { signal })));
    assert.deepEqual(getEventListeners(signal, 'abort'), []);
  },
);

test('a tracer sees each exchange in its caller’s context, and adds a field', async (t) => {
  const origin = await serve(t, redirecting);
  const storage = new AsyncLocalStorage();
  const seen = [];
  const subscribers = {
    create: ({ request }) => seen.push(request.addHeader('trace', storage.getStore()).path),
    headers: ({ response }) => seen.push(response.statusCode),
    trailers: ({ request }) => seen.push(request.completed),
  };
  for (const [name, subscriber] of Object.entries(subscribers)) {
    diagnostics.subscribe(`undici:request:${name}`, subscriber);
    t.after(() => diagnostics.unsubscribe(`undici:request:${name}`, subscriber));
  }
  const { headers } = await storage.run('mine', () => fetchJson(`${origin}/302?/end`));
  assert.equal(headers.trace, 'mine');
  assert.deepEqual(seen, ['/302?/end', 302, true, '/end', 200, true]);
});
