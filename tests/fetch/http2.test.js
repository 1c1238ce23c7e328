'use strict';

// `fetch` over HTTP/2.

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { execFile } = require('node:child_process');
const { once } = require('node:events');
const http2 = require('node:http2');
const { Readable } = require('node:stream');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { gzipSync } = require('node:zlib');
const { differsFromNode } = require('../support/node');
const { agentWith, closeOf, fetchText } = require('./dispatcher-support');
const { causedBy, echo, fetchJson, makePem, serve } = require('./support');

const { NGHTTP2_CANCEL, NGHTTP2_REFUSED_STREAM } = http2.constants;
const pem = makePem('IP:127.0.0.1');

/** Gives a server, its sessions, and the `init` of a request that trusts it. */
async function serveHttp2(t, handler, agentOptions, serverOptions) {
  const options = { key: pem, cert: pem, allowHTTP1: true, ...serverOptions };
  const server = http2.createSecureServer(options, handler);
  const sessions = [];
  server.on('session', (session) => sessions.push(session));
  const origin = (await serve(t, server)).replace('http', 'https');
  const dispatcher = await agentWith(t, { connect: { ca: pem }, ...agentOptions });
  return { server, sessions, origin, init: { dispatcher } };
}

const answerVersion = ({ httpVersion }, response) => response.end(httpVersion);
const times = (count, work) => Promise.all(Array.from({ length: count }, (_, at) => work(at)));

test('requests share one session, and keep their contexts', async (t) => {
  const { origin, init, sessions } = await serveHttp2(t, answerVersion);
  const storage = new AsyncLocalStorage();
  await times(20, (store) =>
    storage.run(store, async () => {
      assert.deepEqual([await fetchText(origin, init), storage.getStore()], ['2.0', store]);
    }),
  );
  assert.equal(sessions.length, 1);
});

test('the global dispatcher speaks it, and an idle session lets the process end', async (t) => {
  const { origin } = await serveHttp2(t, answerVersion);
  const program = `fetch('${origin}').then((response) => response.text()).then(console.log)`;
  const env = { NODE_TLS_REJECT_UNAUTHORIZED: '0' };
  const { stdout } = await promisify(execFile)(process.execPath, ['-e', program], { env });
  assert.equal(stdout, '2.0\n');
});

test('`allowH2` turns it off, and `useH2c` turns it on without TLS', async (t) => {
  const { origin, init } = await serveHttp2(t, answerVersion, { allowH2: false });
  assert.equal(await fetchText(origin, init), '1.1');
  const dispatcher = await agentWith(t, { useH2c: true });
  const plain = await serve(t, http2.createServer(answerVersion));
  assert.equal(await fetchText(plain, { dispatcher }), '2.0');
});

test('fields and every kind of body arrive', async (t) => {
  const { origin, init } = await serveHttp2(t, echo);
  const large = 'é'.repeat(400_000);
  for (const body of [large, Buffer.from(large), new Blob([large]), Readable.from([large, ''])]) {
    const options = { ...init, method: 'POST', body, duplex: 'half', headers: { 'X-A': '1' } };
    const seen = await fetchJson(`${origin}/a?b`, options);
    assert.deepEqual([seen.url, seen.headers['x-a'], seen.body === large], ['/a?b', '1', true]);
  }
});

test('a redirect is followed to a compressed body with cookies', async (t) => {
  const { origin, init } = await serveHttp2(t, ({ url }, response) => {
    if (url === '/') return response.writeHead(302, { location: '/b' }).end('moved');
    const headers = { 'content-encoding': 'gzip', 'set-cookie': ['a', 'b'] };
    return response.writeHead(200, headers).end(gzipSync('here'));
  });
  const response = await fetch(origin, init);
  assert.deepEqual([response.statusText, response.headers.getSetCookie()], ['', ['a', 'b']]);
  assert.equal(await response.text(), 'here');
  assert.equal((await fetch(`${origin}/b`, { ...init, method: 'HEAD' })).status, 200);
});

test('bodies that are not read hold up no others', async (t) => {
  const large = Buffer.alloc(1 << 20);
  const { origin, init } = await serveHttp2(t, (_, response) => response.end(large));
  const unread = await times(4, () => fetch(origin, init));
  for (const response of [await fetch(origin, init), ...unread]) {
    assert.equal((await response.bytes()).length, large.length);
  }
});

test('an answer that comes before the end of the upload counts', async (t) => {
  const { origin, init } = await serveHttp2(t, (_, response) => response.writeHead(413).end('no'));
  const endless = new ReadableStream({ pull: (it) => it.enqueue(new Uint8Array(10_000)) });
  for (const body of [endless, Buffer.alloc(1 << 20)]) {
    assert.equal(await fetchText(origin, { ...init, method: 'PUT', body, duplex: 'half' }), 'no');
  }
});

test('an abort or a timeout cancels its stream alone', async (t) => {
  const codes = [];
  const { origin, init, sessions } = await serveHttp2(
    t,
    ({ url, stream }, response) => {
      if (url === '/') return response.end('ok');
      codes.push(closeOf(stream).then(() => stream.rstCode));
      return url === '/body' && response.write('a');
    },
    { headersTimeout: 300 },
  );
  await (await fetch(`${origin}/body`, init)).body.cancel();
  assert.equal(await codes[0], NGHTTP2_CANCEL);
  await assert.rejects(fetch(`${origin}/head`, init), causedBy('UND_ERR_HEADERS_TIMEOUT'));
  await codes[1];
  assert.deepEqual([await fetchText(origin, init), sessions.length], ['ok', 1]);
});

test('a refused stream is tried once more', async (t) => {
  let count = 0;
  const { origin, init } = await serveHttp2(t, ({ stream }, response) =>
    ++count === 2 ? response.end('ok') : stream.close(NGHTTP2_REFUSED_STREAM),
  );
  assert.equal(await fetchText(origin, init), 'ok');
  await assert.rejects(fetch(origin, init), causedBy('ERR_HTTP2_STREAM_ERROR'));
  assert.equal(count, 4);
});

test('the server’s limit of streams holds, and a session that goes away is replaced', async (t) => {
  const settings = { maxConcurrentStreams: 2 };
  const served = await serveHttp2(t, answerVersion, { connections: 1 }, { settings });
  const { origin, init, sessions } = served;
  assert.deepEqual(new Set(await times(8, () => fetchText(origin, init))), new Set(['2.0']));
  sessions[0].close();
  assert.deepEqual([await fetchText(origin, init), sessions.length], ['2.0', 2]);
});

test('`close` waits for the streams, and `destroy` fails them', async (t) => {
  const { origin, init, server, sessions } = await serveHttp2(t, () => {});
  const asked = fetchText(origin, init);
  const [, response] = await once(server, 'request');
  const closed = [init.dispatcher.close(), closeOf(sessions[0])];
  response.end('ok');
  assert.equal(await asked, 'ok');
  await Promise.all(closed);

  const dispatcher = await agentWith(t, { connect: { ca: pem } });
  const failed = assert.rejects(fetch(origin, { dispatcher }), causedBy('UND_ERR_DESTROYED'));
  await once(server, 'request');
  await Promise.all([dispatcher.destroy(), failed]);
});

test(
  'a body that is cut short fails',
  differsFromNode('Node takes a body that was cancelled for a whole one'),
  async (t) => {
    let last;
    const served = await serveHttp2(t, ({ stream }, response) => {
      last = stream;
      response.write('a');
    });
    for (const cut of [() => last.close(NGHTTP2_CANCEL), () => last.session.destroy()]) {
      const response = await fetch(served.origin, served.init);
      cut();
      await assert.rejects(response.text(), { message: 'terminated' });
    }
  },
);
