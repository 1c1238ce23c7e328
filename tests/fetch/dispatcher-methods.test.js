'use strict';

// The global dispatcher, and the methods and events of its class.

const assert = require('node:assert/strict');
const diagnostics = require('node:diagnostics_channel');
const { EventEmitter, once } = require('node:events');
const http = require('node:http');
const { PassThrough, Readable } = require('node:stream');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { agentWith, closeOf, fetchText, globalDispatcher } = require('./dispatcher-support');
const { causedBy, echo, fetchJson, serve, serveRaw } = require('./support');

const get = (origin, options) => ({ origin, path: '/', method: 'GET', ...options });

test('both global dispatchers are hidden, and can be replaced', async () => {
  await globalDispatcher();
  for (const version of [1, 2]) {
    const key = Symbol.for(`undici.globalDispatcher.${version}`);
    const { value, ...flags } = Object.getOwnPropertyDescriptor(globalThis, key);
    assert.ok(value instanceof EventEmitter);
    assert.deepEqual(flags, { writable: true, enumerable: false, configurable: false });
  }
});

test('fetch calls a patched `dispatch`', async (t) => {
  const origin = await serve(t, echo);
  const { mock } = t.mock.method(await globalDispatcher(), 'dispatch');
  assert.equal((await fetchJson(`${origin}/a?b`, { method: 'PUT', body: 'c' })).body, 'c');
  assert.equal(mock.calls[0].arguments[0].path, '/a?b');
});

test('`compose` calls the last interceptor first, and shares the rest', async (t) => {
  const origin = await serve(t, echo);
  const agent = await agentWith(t);
  const append = (letter) => (dispatch) => (options, handler) =>
    dispatch({ ...options, path: options.path + letter }, handler);
  const dispatcher = agent.compose([append('a'), append('b')]).compose(append('c'));
  assert.equal((await fetchJson(origin, { dispatcher })).url, '/cba');
  assert.equal((await (await dispatcher.request(get(origin))).body.json()).url, '/cba');
  assert.equal((await fetchJson(origin, { dispatcher: agent })).url, '/');
  assert.throws(() => agent.compose(() => 1), TypeError);
  await dispatcher.close();
  assert.equal(agent.closed, true);
});

test('`dispatch` sends its path as it is, and tells each step', async (t) => {
  const origin = await serve(t, (request, response) => {
    request.resume().on('end', () => {
      response.setHeader('X-A', ['1', '2']).write(request.url);
      response.addTrailers({ sum: '3' });
      response.end();
    });
  });
  const agent = await agentWith(t);
  const steps = [];
  await new Promise((resolve, reject) => {
    agent.dispatch(get(origin, { path: '/a/../%2e', method: 'PUT', body: 'b' }), {
      onRequestStart: () => steps.push('start'),
      onBodySent: (chunk) => steps.push(`${chunk}`),
      onRequestSent: () => steps.push('sent'),
      onResponseStart: ({ rawHeaders }, status, headers) =>
        steps.push(status, `${rawHeaders[0]}`, headers['x-a']),
      onResponseData: (_, chunk) => steps.push(`${chunk}`),
      onResponseEnd: (_, trailers) => resolve(steps.push(trailers.sum)),
      onResponseError: (_, error) => reject(error),
    });
  });
  assert.deepEqual(steps, ['start', 'b', 'sent', 200, 'X-A', ['1', '2'], '/a/../%2e', '3']);
});

test('a paused handler gets no more of what has been read', async (t) => {
  const origin = await serveRaw(t, (socket) =>
    socket.write(
      'HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n1\r\na\r\n1\r\nb\r\n0\r\n\r\n',
    ),
  );
  const agent = await agentWith(t);
  const steps = [];
  await new Promise((resolve, reject) => {
    agent.dispatch(get(origin), {
      onRequestStart() {},
      onResponseStart() {},
      onResponseData(controller, chunk) {
        if (steps.push(`${chunk}`) > 1) return;
        controller.pause();
        setImmediate(() => steps.push('resume') && controller.resume());
      },
      onResponseEnd: resolve,
      onResponseError: (_, error) => reject(error),
    });
  });
  assert.deepEqual(steps, ['a', 'resume', 'b']);
});

test('`request` gives a body that can be read once, in any form', async (t) => {
  const large = 'é'.repeat(200_000);
  const origin = await serve(t, (_, response) =>
    response.setHeader('content-type', 'a/b').end(large),
  );
  const agent = await agentWith(t);
  const bodyOf = async () => (await agent.request(get(origin))).body;
  const { statusCode, opaque, body } = await agent.request(get(origin, { opaque: 1 }));
  assert.deepEqual([statusCode, opaque, body.bodyUsed], [200, 1, false]);
  assert.equal(await body.text(), large);
  await assert.rejects(body.text(), TypeError);
  assert.equal(await text(await bodyOf()), large);
  assert.equal(await text((await bodyOf()).body), large);
  assert.equal((await (await bodyOf()).arrayBuffer()).byteLength, 400_000);
  assert.equal((await (await bodyOf()).blob()).type, 'a/b');
  await (await bodyOf()).dump();
  const [error] = await new Promise((resolve) => agent.request({}, (...args) => resolve(args)));
  assert.equal(error.code, 'UND_ERR_INVALID_ARG');
});

test('a GET with an empty stream announces no body', async (t) => {
  const origin = await serve(t, echo);
  const { body } = await (await agentWith(t)).request(get(origin, { body: Readable.from([]) }));
  assert.deepEqual(Object.keys((await body.json()).headers), ['host', 'connection']);
});

test('a signal, an emitter or the body’s `destroy` ends a request', async (t) => {
  let closed;
  const origin = await serve(t, ({ socket }, response) => {
    closed = closeOf(socket);
    response.write('a');
  });
  const agent = await agentWith(t);
  const controller = new AbortController();
  const { body } = await agent.request(get(origin, { signal: controller.signal }));
  controller.abort();
  await assert.rejects(body.text(), { name: 'AbortError' });
  await closed;
  (await agent.request(get(origin))).body.on('error', () => {}).destroy();
  await closed;
  const signal = new EventEmitter();
  const asked = agent.request(get(origin, { signal }));
  signal.emit('abort');
  await assert.rejects(asked, { code: 'UND_ERR_ABORTED' });
});

test('a body that breaks off while nobody listens is no uncaught error', async (t) => {
  let peer;
  const origin = await serve(t, ({ socket }, response) => (peer = socket) && response.write('a'));
  const { body } = await (await agentWith(t)).request(get(origin));
  peer.destroy();
  await new Promise((resolve) => body.on('close', resolve));
  await assert.rejects(body.text(), { code: 'UND_ERR_SOCKET' });
});

test('`stream` and `pipeline` carry a large body', async (t) => {
  const origin = await serve(t, (request, response) => request.pipe(response));
  const agent = await agentWith(t);
  const large = 'a'.repeat(300_000);
  const put = get(origin, { method: 'PUT' });
  const sink = new PassThrough();
  const [written] = await Promise.all([
    text(sink),
    agent.stream({ ...put, body: large }, () => sink),
  ]);
  assert.equal(written, large);
  await assert.rejects(
    agent.stream(put, () => 1),
    { code: 'UND_ERR_INVALID_RETURN_VALUE' },
  );
  assert.equal(await text(agent.pipeline(put, ({ body }) => body).end(large)), large);
  const failing = agent.pipeline(put, () => assert.fail('unwanted')).end();
  await assert.rejects(text(failing), { message: 'unwanted' });
});

test('`upgrade` and `connect` give a socket', async (t) => {
  const server = http.createServer();
  server.on('upgrade', ({ headers }, socket) =>
    socket.end(`HTTP/1.1 101 OK\r\nconnection: upgrade\r\nupgrade: ${headers.upgrade}\r\n\r\nup`),
  );
  server.on('connect', ({ url }, socket) => socket.end(`HTTP/1.1 200 OK\r\n\r\n${url}`));
  const origin = await serve(t, server);
  const agent = await agentWith(t);
  const { headers, socket } = await agent.upgrade({ origin, path: '/', protocol: 'other' });
  assert.deepEqual([headers.upgrade, await text(socket)], ['other', 'up']);
  const tunnel = await agent.connect({ origin, path: 'a.test:1' });
  assert.deepEqual([tunnel.statusCode, await text(tunnel.socket)], [200, 'a.test:1']);
});

test('`close` waits for the requests in hand, and refuses others', async (t) => {
  const origin = await serve(t, (_, response) => response.end('ok'));
  const dispatcher = await agentWith(t, { connections: 1 });
  const events = [];
  for (const name of ['connect', 'drain']) {
    dispatcher.once(name, (url, [target]) => events.push([name, url.origin, target]));
  }
  const asked = [1, 2].map(() => dispatcher.request(get(origin)));
  assert.equal(dispatcher.stats[origin].size, 2);
  const closed = dispatcher.close();
  await assert.rejects(fetch(origin, { dispatcher }), causedBy('UND_ERR_CLOSED'));
  for (const { body } of await Promise.all(asked)) assert.equal(await body.text(), 'ok');
  await closed;
  assert.deepEqual(events[0], ['connect', origin, dispatcher]);
  assert.deepEqual([dispatcher.closed, dispatcher.destroyed], [true, true]);
  await assert.rejects(fetch(origin, { dispatcher }), causedBy('UND_ERR_DESTROYED'));
});

test('`destroy` fails the requests that run and those that wait', async (t) => {
  const server = http.createServer();
  const origin = await serve(t, server);
  const dispatcher = await agentWith(t, { connections: 1 });
  const failed = [1, 2].map(() => assert.rejects(fetch(origin, { dispatcher }), causedBy('why')));
  const [{ socket }] = await once(server, 'request');
  await Promise.all([dispatcher.destroy(new Error('why')), closeOf(socket), ...failed]);
});

test('the channels of a connection name its version and its connector', async (t) => {
  const origin = await serve(t, echo);
  const seen = [];
  const note = ({ connectParams, connector }) => seen.push(connectParams.version, typeof connector);
  diagnostics.subscribe('undici:client:connected', note);
  t.after(() => diagnostics.unsubscribe('undici:client:connected', note));
  await fetchText(origin);
  assert.deepEqual(seen, ['h1', 'function']);
});
