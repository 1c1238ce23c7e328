'use strict';

const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const { randomBytes } = require('node:crypto');
const { Readable, pipeline } = require('node:stream');
const { buffer } = require('node:stream/consumers');
const { test } = require('node:test');
const { setTimeout } = require('node:timers/promises');
const { promisify } = require('node:util');
const zlib = require('node:zlib');
const { causedBy, echo, fetchJson, serve, serveRaw } = require('./support');

const PIECE = randomBytes(64 * 1024);
/** Far more than the kernel's buffers hold. */
const PIECES = 2048;

const run = (...args) => promisify(execFile)(process.execPath, args);
const upload = (body, headers) => ({ method: 'POST', duplex: 'half', body, headers });

/** `stalled()` gives the number of pieces made, once no more are asked for. */
function flood() {
  let made = 0;
  function* pieces() {
    while (made++ < PIECES) yield PIECE;
  }
  async function stalled() {
    for (let before = -1; before !== made; await setTimeout(50)) before = made;
    return made;
  }
  return { source: Readable.from(pieces()), stalled };
}

test('a request and its response stream at once', async (t) => {
  const origin = await serve(t, (request, response) => request.pipe(response));
  const { readable, writable } = new TransformStream();
  const writer = writable.getWriter();
  writer.write(Buffer.from('a'));
  const reader = (await fetch(origin, upload(readable))).textStream().getReader();
  assert.equal((await reader.read()).value, 'a');
  writer.write(Buffer.from('b'));
  assert.equal((await reader.read()).value, 'b');
  writer.close();
  assert.equal((await reader.read()).done, true);
});

test('a large body arrives intact, whole, cloned and read into given buffers', async (t) => {
  const origin = await serve(t, (request, response) => request.pipe(response));
  const body = randomBytes(3_000_000);
  const post = () => fetch(origin, { method: 'POST', body });
  const response = await post();
  for (const bytes of await Promise.all([response.clone().bytes(), response.bytes()])) {
    assert.ok(body.equals(bytes));
  }
  const reader = (await post()).body.getReader({ mode: 'byob' });
  const parts = [];
  for (let step; !(step = await reader.read(new Uint8Array(50_000))).done;) parts.push(step.value);
  assert.ok(body.equals(Buffer.concat(parts)));
});

for (const coding of ['identity', 'gzip']) {
  test(`an unread body holds the server back, and a cancel frees it (${coding})`, async (t) => {
    const { source, stalled } = flood();
    const { promise: ended, resolve } = Promise.withResolvers();
    const origin = await serve(t, (_, response) => {
      const stages = coding === 'gzip' ? [zlib.createGzip({ level: 0 })] : [];
      pipeline(source, ...stages, response.setHeader('content-encoding', coding), resolve);
    });
    const response = await fetch(origin);
    assert.ok((await stalled()) < PIECES);
    await response.body.cancel();
    assert.equal((await ended).code, 'ERR_STREAM_PREMATURE_CLOSE');
  });
}

test('a server that does not read holds the upload back, and an abort ends it', async (t) => {
  const { promise: arrived, resolve } = Promise.withResolvers();
  const origin = await serve(t, resolve);
  const { source, stalled } = flood();
  const controller = new AbortController();
  const pending = fetch(origin, { ...upload(source), signal: controller.signal });
  await arrived;
  assert.ok((await stalled()) < PIECES);
  const closed = new Promise((done) => source.on('close', done).on('error', () => {}));
  controller.abort();
  await assert.rejects(pending, { name: 'AbortError' });
  await closed;
});

test('a streamed body goes in chunks, and an empty one does not end it', async (t) => {
  let received = '';
  const origin = await serveRaw(t, (socket, bytes) => {
    received += bytes;
    if (received.endsWith('\r\n0\r\n\r\n')) socket.end('HTTP/1.1 204 No Content\r\n\r\n');
  });
  const long = 'a'.repeat(26);
  await fetch(origin, upload(ReadableStream.from([long, '', 'é'].map((it) => Buffer.from(it)))));
  const [, body] = received.split('transfer-encoding: chunked\r\n\r\n');
  assert.equal(body, `1a\r\n${long}\r\n2\r\né\r\n0\r\n\r\n`);
});

test('a streamed body must keep to a stated length, and its error is the cause', async (t) => {
  const origin = await serve(t, echo);
  const sized = (length) => upload(Readable.from(['ab', 'c']), { 'content-length': length });
  assert.equal((await fetchJson(origin, sized(3))).body, 'abc');
  await assert.rejects(fetch(origin, sized(4)), causedBy('UND_ERR_REQ_CONTENT_LENGTH_MISMATCH'));
  const broken = new ReadableStream({ pull: (controller) => controller.error(new Error('mine')) });
  await assert.rejects(fetch(origin, upload(broken)), causedBy('mine'));
});

test('content codings are undone', async (t) => {
  const plain = Buffer.concat(Array(20).fill(PIECE));
  const cases = [
    ['gzip', zlib.gzipSync(plain)],
    ['gzip', zlib.gzipSync(plain).subarray(0, -8)],
    ['deflate', zlib.deflateSync(plain)],
    ['deflate', zlib.deflateRawSync(plain)],
    ['zstd', zlib.zstdCompressSync(plain)],
    [
      'br, GZIP',
      zlib.gzipSync(
        zlib.brotliCompressSync(plain, { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 1 } }),
      ),
    ],
    ['unknown', plain],
  ];
  for (const [coding, coded] of cases) {
    const origin = await serve(t, (_, response) =>
      response.setHeader('content-encoding', coding).end(coded),
    );
    assert.ok(plain.equals(await (await fetch(origin)).bytes()), coding);
    assert.ok(plain.equals(await buffer((await fetch(origin)).body)), coding);
  }
});

test('a body that is not what its coding says is an error', async (t) => {
  const origin = await serve(t, (_, response) =>
    response.setHeader('content-encoding', 'gzip').end('not gzip'),
  );
  await assert.rejects((await fetch(origin)).text(), causedBy('Z_DATA_ERROR', 'terminated'));
});

test('an idle connection does not keep the process alive', async (t) => {
  const origin = await serveRaw(t, (socket) => {
    socket.write('HTTP/1.1 200 OK\r\nkeep-alive: timeout=600\r\ncontent-length: 2\r\n\r\nok');
  });
  const { stdout } = await run('-e', `fetch('${origin}').then((r) => r.text()).then(console.log)`);
  assert.equal(stdout, 'ok\n');
});

test('EventSource reads events, and resumes from the last id', async (t) => {
  const origin = await serve(t, async ({ headers }, response) => {
    response.setHeader('content-type', 'text/event-stream');
    if (headers['last-event-id'])
      return response.write(`event: back\ndata:${headers['last-event-id']}\n\n`);
    response.write(': note\nretry: 1\nid: 7\ndata: a\r');
    await setTimeout(5);
    response.end('\ndata: b\n\ndata: cut');
  });
  const script = `const source = new EventSource('${origin}');
    const alive = setInterval(() => {}, 1000);
    source.onmessage = ({ data }) => console.log(JSON.stringify(data));
    source.addEventListener('back', ({ data }) => {
      console.log(data);
      source.close();
      clearInterval(alive);
    });`;
  const { stdout } = await run('--experimental-eventsource', '-e', script);
  assert.equal(stdout, '"a\\nb"\n7\n');
});

test('a chunk has a buffer of its own, also after a pipe to a decoder has let go', async (t) => {
  let reply;
  const origin = await serve(t, (_, response) => (reply = response).flushHeaders());
  const { body } = await fetch(origin);
  const decoder = new TextDecoderStream();
  const stop = new AbortController();
  const piped = body.pipeTo(decoder.writable, { signal: stop.signal, preventCancel: true });
  const texts = decoder.readable.getReader();
  for (const text of ['één', 'twee']) {
    const read = texts.read();
    reply.write(text);
    assert.equal((await read).value, text);
  }
  stop.abort();
  await assert.rejects(piped, { name: 'AbortError' });
  const read = body.getReader().read();
  reply.end('drie');
  const { value } = await read;
  assert.deepEqual(value, new TextEncoder().encode('drie'));
  assert.equal(value.buffer.byteLength, 4);
});
