'use strict';

const assert = require('node:assert/strict');
const { createSecretKey } = require('node:crypto');
const { DatabaseSync } = require('node:sqlite');
const { json } = require('node:stream/consumers');
const { test } = require('node:test');
const v8 = require('node:v8');

test('serialize writes the bytes that Node writes', () => {
  const value = { a: [1, 'é'], b: Buffer.from('x'), c: new Float32Array([1]) };
  const bytes = Buffer.from(
    'ff0f6f220161410249022201e92400022201625c0a01782201635c07040000803f7b03',
    'hex',
  );
  assert.deepEqual(v8.serialize(value), bytes);
  assert.deepEqual(v8.deserialize(bytes), value);
});

test('a key, a port or a database is refused, and not stored as an empty object', async () => {
  const { port1 } = new MessageChannel();
  using database = new DatabaseSync(':memory:');
  const secret = createSecretKey('secret', 'utf8');
  const webKey = await crypto.subtle.generateKey({ name: 'HMAC', hash: 'SHA-256' }, true, ['sign']);
  for (const value of [secret, webKey, port1, database, database.prepare('SELECT 1')]) {
    assert.throws(() => v8.serialize({ value }), /Unserializable host object/);
  }
  port1.close();
});

test('damaged data is an error at every length', () => {
  const bytes = v8.serialize({ list: [1.5, 'text', new Uint16Array(3)], map: new Map([[1, 2]]) });
  for (let length = 0; length < bytes.length; length++) {
    assert.throws(() => v8.deserialize(bytes.subarray(0, length)), Error);
  }
});

test('raw values go between others', () => {
  const writer = new v8.Serializer();
  writer.writeHeader();
  writer.writeUint64(1, 2);
  writer.writeValue('between');
  writer.writeDouble(0.5);
  const reader = new v8.Deserializer(writer.releaseBuffer());
  reader.readHeader();
  assert.deepEqual(
    [reader.readUint64(), reader.readValue(), reader.readDouble()],
    [[1, 2], 'between', 0.5],
  );
  assert.throws(() => reader.readUint32(), /ReadUint32\(\) failed/);
});

test('the heap is described', async () => {
  assert.ok(v8.getHeapStatistics().used_heap_size < v8.getHeapStatistics().heap_size_limit);
  assert.ok(v8.getHeapSpaceStatistics().some((space) => space.space_name === 'old_space'));
  assert.ok((await json(v8.getHeapSnapshot())).snapshot.node_count > 1000);
});

test('the serializers that a loop leaves behind are collected', () => {
  const before = process.memoryUsage.rss();
  for (let i = 0; i < 600_000; i++) v8.serialize(i);
  assert.ok(process.memoryUsage.rss() - before < 250e6);
});
