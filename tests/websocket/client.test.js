'use strict';

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { test } = require('node:test');
const { once } = require('node:events');
const http = require('node:http');
const zlib = require('node:zlib');
const { acceptanceOf, serve } = require('../fetch/support');
const { differsFromNode } = require('../support/node');

const [TEXT, BINARY, CLOSE, PING, PONG] = [0x81, 0x82, 0x88, 0x89, 0x8a];

/** A short frame of a server. */
function frame(bits, payload = '') {
  const bytes = Buffer.from(payload);
  return Buffer.concat([Buffer.from([bits, bytes.length]), bytes]);
}

/** The short frames that a client sent, unmasked, as `[bits, payload]`. */
function framesIn(bytes) {
  if (bytes.length === 0) return [];
  const end = 6 + (bytes[1] & 0x7f);
  const payload = bytes.subarray(6, end).map((byte, index) => byte ^ bytes[2 + (index % 4)]);
  return [[bytes[0], payload.toString('latin1')], ...framesIn(bytes.subarray(end))];
}

/** Connects to a server that answers the handshake with `fields` and `greeting`. */
async function connect(t, { fields = {}, greeting = [], protocols } = {}) {
  const server = http.createServer();
  const client = new WebSocket(await serve(t, server), protocols);
  const events = [];
  client.binaryType = 'arraybuffer';
  client.onmessage = ({ data }) =>
    events.push(typeof data === 'string' ? data : [...new Uint8Array(data)]);
  client.onerror = () => events.push('error');
  const closed = new Promise((resolve) => {
    client.onclose = ({ code, reason, wasClean }) => resolve([...events, code, reason, wasClean]);
  });
  const opened = new Promise((resolve) => (client.onopen = resolve));
  const [request, socket] = await once(server, 'upgrade');
  const all = {
    connection: 'upgrade',
    upgrade: 'websocket',
    'sec-websocket-accept': acceptanceOf(request),
    ...fields,
  };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  socket.write(
    Buffer.concat([Buffer.from(`HTTP/1.1 101 Yes\r\n${lines.join('')}\r\n`), ...greeting]),
  );
  const chunks = [];
  socket.on('data', (chunk) => {
    chunks.push(chunk);
    if (framesIn(Buffer.concat(chunks)).at(-1)[0] === CLOSE) socket.end(frame(CLOSE, [0x03, 0xe8]));
  });
  const sent = new Promise((resolve) =>
    socket.on('error', () => {}).on('close', () => resolve(framesIn(Buffer.concat(chunks)))),
  );
  return { client, socket, request, opened, closed, sent };
}

test(
  'messages leave in order, a Blob among them, and the close comes last',
  differsFromNode('Node never finishes this close'),
  async (t) => {
    const { client, opened, closed, sent } = await connect(t);
    assert.throws(() => client.send('early'), { name: 'InvalidStateError' });
    await opened;
    client.send('a');
    client.send(new Blob(['b']));
    client.send(new DataView(Buffer.from('cd').buffer, 0, 0));
    client.close(3000, 'bye');
    assert.equal(client.readyState, WebSocket.CLOSING);
    assert.deepEqual(await closed, [1000, '', true]);
    assert.deepEqual(await sent, [
      [TEXT, 'a'],
      [BINARY, 'b'],
      [BINARY, ''],
      [CLOSE, '\x0b\xb8bye'],
    ]);
    assert.equal(client.bufferedAmount, 0);
  },
);

test('fragments are joined around a ping, however the bytes are split', async (t) => {
  const { socket, closed, sent } = await connect(t, { greeting: [frame(BINARY, [1, 2])] });
  const frames = [
    frame(0x01, [0xc3]),
    frame(PING, 'p'),
    frame(0x80, [0xa9]),
    frame(CLOSE, [0x0f, 0xa0, 0x78]),
  ];
  socket.setNoDelay(true);
  for (const byte of Buffer.concat(frames)) {
    socket.write(Buffer.from([byte]));
    await new Promise(setImmediate);
  }
  assert.deepEqual(await closed, [[1, 2], 'é', 4000, 'x', true]);
  assert.deepEqual(await sent, [
    [PONG, 'p'],
    [CLOSE, '\x0f\xa0'],
  ]);
});

test('a compressed message may refer to the one before', async (t) => {
  const text = 'the same words twice';
  const deflate = (dictionary) =>
    zlib
      .deflateRawSync(text, { dictionary, finishFlush: zlib.constants.Z_SYNC_FLUSH })
      .subarray(0, -4);
  const { closed } = await connect(t, {
    fields: { 'sec-websocket-extensions': 'permessage-deflate' },
    greeting: [frame(0xc1, deflate()), frame(0xc1, deflate(Buffer.from(text))), frame(CLOSE)],
  });
  assert.deepEqual((await closed).slice(0, 3), [text, text, 1005]);
});

test(
  'a server that breaks the protocol is told so and dropped',
  differsFromNode('Node adds a reason to the close frame'),
  async (t) => {
    const faults = [
      [frame(TEXT, [0xff]), 1007],
      [frame(0x83), 1002],
      [frame(0x80), 1002],
      [frame(0xc1), 1002],
      [frame(0x09), 1002],
      [frame(CLOSE, [0x03, 0xed]), 1002],
      [Buffer.from([TEXT, 0x80, 0, 0, 0, 0]), 1002],
      [Buffer.from([BINARY, 127, 0, 0, 1, 0, 0, 0, 0, 0]), 1009],
    ];
    for (const [bytes, status] of faults) {
      const { closed, sent } = await connect(t, { greeting: [bytes, frame(TEXT, 'late')] });
      assert.deepEqual(await closed, ['error', 1006, '', false]);
      assert.deepEqual(await sent, [[CLOSE, String.fromCharCode(status >> 8, status & 0xff)]]);
    }
  },
);

test('the handshake must answer what was offered', async (t) => {
  const fields = { 'sec-websocket-protocol': 'b' };
  const agreed = await connect(t, {
    fields,
    protocols: { protocols: ['a', 'b'], headers: { x: 'y' } },
  });
  await agreed.opened;
  assert.deepEqual([agreed.client.protocol, agreed.request.headers.x], ['b', 'y']);
  for (const options of [
    { fields, protocols: 'a' },
    { fields: { 'sec-websocket-accept': 'wrong' } },
  ]) {
    assert.deepEqual(await (await connect(t, options)).closed, ['error', 1006, '', false]);
  }
});

test('a plain response, or a close while connecting, is an error', async (t) => {
  const origin = await serve(t, (_, response) => response.end());
  for (const closesEarly of [false, true]) {
    const client = new WebSocket(origin);
    const failed = once(client, 'error');
    const closed = once(client, 'close');
    if (closesEarly) client.close();
    assert.ok((await failed)[0] instanceof ErrorEvent);
    assert.equal((await closed)[0].code, 1006);
  }
  for (const url of ['x', 'ftp://example.test', `${origin}/#`]) {
    assert.throws(() => new WebSocket(url), { name: 'SyntaxError' });
  }
});

test('a Blob subclass sends the bytes that it gives', async (t) => {
  const { client, socket, opened } = await connect(t);
  await opened;
  class Lazy extends Blob {
    arrayBuffer = async () => new TextEncoder().encode('given').buffer;
  }
  client.send(new Lazy(['held']));
  assert.deepEqual(framesIn((await once(socket, 'data'))[0]), [[BINARY, 'given']]);
});

test('events come in the async context that made the WebSocket', async (t) => {
  const storage = new AsyncLocalStorage();
  const greeting = [frame(TEXT, 'a')];
  const { client, closed } = await storage.run('maker', () => connect(t, { greeting }));
  const seen = [];
  for (const type of ['open', 'message', 'close']) {
    client.addEventListener(type, () => seen.push(`${type} ${storage.getStore()}`));
  }
  await once(client, 'message');
  storage.run('closer', () => client.close());
  await closed;
  assert.deepEqual(seen, ['open maker', 'message maker', 'close maker']);
});
