'use strict';

const assert = require('node:assert');
const { AsyncLocalStorage } = require('node:async_hooks');
const { once } = require('node:events');
const net = require('node:net');
const { test } = require('node:test');
const { connectedPair, dial, readAll, serve } = require('./helpers');

const LARGE = 16 << 20;

function pattern(size, seed) {
  return Buffer.alloc(size, Buffer.from([seed, seed + 1, seed + 2, 7, 11, 13, 17]));
}

test('strings arrive in the encoding they were written in', async (t) => {
  const { client, peer } = await connectedPair(t);
  const samples = [
    ['añ€😀\ud800', 'utf8'],
    ['ÿé', 'latin1'],
    ['a€', 'utf16le'],
    ['00ff10', 'hex'],
    ['aGk=', 'base64'],
    ['é'.repeat(100_000), 'UTF-8'],
  ];
  for (const [text, encoding] of samples) client.write(text, encoding);
  client.cork();
  for (const [text, encoding] of samples) client.write(text, encoding);
  client.end();
  const single = Buffer.concat(samples.map(([text, encoding]) => Buffer.from(text, encoding)));
  assert.ok((await readAll(peer)).equals(Buffer.concat([single, single])));
  assert.strictEqual(peer.bytesRead, single.length * 2);
});

test('a gathered write larger than the socket keeps its order', async (t) => {
  const { client, peer } = await connectedPair(t);
  const chunks = [];
  for (let index = 0; index < 3000; index++) {
    chunks.push(index % 3 === 0 ? `<${index}>` : pattern((index * 37) % 9000, index % 200));
  }
  client.cork();
  for (const chunk of chunks) client.write(chunk);
  client.end();
  const expected = Buffer.concat(chunks.map((chunk) => Buffer.from(chunk)));
  assert.strictEqual(client.bytesWritten, expected.length);
  assert.ok((await readAll(peer)).equals(expected));
});

test('each chunk owns its memory', async (t) => {
  const { client, peer } = await connectedPair(t);
  client.write('secret');
  const [chunk] = await once(peer, 'data');
  assert.deepStrictEqual([chunk.byteOffset, chunk.buffer.byteLength], [0, 6]);
});

test('a reader that pauses holds the writer back', async (t) => {
  const { client, peer } = await connectedPair(t);
  const data = pattern(LARGE, 1);
  assert.strictEqual(client.write(data), false);
  await once(peer, 'readable');
  assert.ok(peer.bytesRead < LARGE / 4);
  const [received] = await Promise.all([
    readAll(peer),
    once(client, 'drain').then(() => client.end()),
  ]);
  assert.ok(received.equals(data));
});

test('a queued buffer survives being transferred', async (t) => {
  const { client, peer } = await connectedPair(t);
  const data = new Uint8Array(LARGE).fill(5);
  client.end(data);
  const moved = data.buffer.transfer();
  assert.ok((await readAll(peer)).equals(Buffer.from(moved)));
});

test('a half-open connection can still answer', async (t) => {
  const { client, peer } = await connectedPair(t, { allowHalfOpen: true });
  client.end('question');
  assert.strictEqual(`${await readAll(peer)}`, 'question');
  assert.strictEqual(peer.readyState, 'writeOnly');
  peer.end('answer');
  assert.strictEqual(`${await readAll(client)}`, 'answer');
});

test('writing after the peer has left is EPIPE', async (t) => {
  const { client, peer } = await connectedPair(t);
  peer.end();
  await once(client.resume(), 'finish');
  const error = await new Promise((resolve) => client.on('error', () => {}).write('late', resolve));
  assert.strictEqual(error.code, 'EPIPE');
});

test('resetAndDestroy gives the peer ECONNRESET', async (t) => {
  const { client, peer } = await connectedPair(t);
  const closed = new Promise((resolve) => peer.on('close', resolve));
  client.resetAndDestroy();
  const [error] = await once(peer, 'error');
  assert.strictEqual(error.message, 'read ECONNRESET');
  assert.strictEqual(await closed, true);
});

test('destroying a socket answers its queued write', async (t) => {
  const { client } = await connectedPair(t);
  const answered = new Promise((resolve) => client.write(Buffer.alloc(LARGE), resolve));
  client.destroy();
  assert.strictEqual((await answered).code, 'ECANCELED');
});

test('onread fills the given buffer, and false pauses', async (t) => {
  const server = await serve(t, (socket) => socket.end('abcdefgh'));
  const pieces = [];
  const onread = {
    buffer: Buffer.alloc(3),
    callback(count, buffer) {
      pieces.push(buffer.toString('latin1', 0, count));
      setImmediate(() => pieces.push('|') && this.resume());
      return false;
    },
  };
  await once(dial(server, { onread }), 'end');
  assert.strictEqual(pieces.join(''), 'abc|def|gh|');
});

test('events keep the async context that the socket was made in', async (t) => {
  const storage = new AsyncLocalStorage();
  const server = await serve(t, (socket) => socket.end('x'));
  const seen = [];
  const client = storage.run('mine', () => dial(server));
  for (const event of ['connect', 'data', 'end'])
    client.on(event, () => seen.push(storage.getStore()));
  await once(client, 'close');
  assert.deepStrictEqual(seen, ['mine', 'mine', 'mine']);
});

test('an idle socket times out, and again after more activity', async (t) => {
  const { client, peer } = await connectedPair(t);
  await once(client.resume().setTimeout(5), 'timeout');
  peer.write('x');
  await once(client, 'timeout');
  assert.strictEqual(client.readyState, 'open');
});

test('Socket can be a base for old-style classes', () => {
  function Child() {
    net.Socket.call(this, { allowHalfOpen: true });
  }
  Object.setPrototypeOf(Child.prototype, net.Socket.prototype);
  const child = new Child();
  assert.deepStrictEqual([child.pending, child.allowHalfOpen, child.address()], [true, true, {}]);
});
