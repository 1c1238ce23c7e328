'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { test } = require('node:test');
const { promisify } = require('node:util');

test('random bytes never repeat, and have memory of their own', async () => {
  const seen = new Set();
  for (let i = 0; i < 1000; i++) seen.add(crypto.randomBytes(16 + (i % 7)).toString('hex', 0, 16));
  assert.equal(seen.size, 1000);
  for (const size of [0, 16, 100_000]) {
    assert.equal(crypto.randomBytes(size).buffer.byteLength, size);
    assert.equal((await promisify(crypto.randomBytes)(size)).length, size);
  }
  assert.throws(() => crypto.randomBytes(2 ** 31), { code: 'ERR_OUT_OF_RANGE' });
});

test('randomFill stays within its range of elements', async () => {
  for (const fill of [crypto.randomFillSync, promisify(crypto.randomFill)]) {
    const words = await fill(new BigUint64Array(4), 1, 2);
    assert.deepEqual([...words].map(Boolean), [false, true, true, false]);
  }
  assert.throws(() => crypto.randomFillSync(Buffer.alloc(4), 2, 3), { code: 'ERR_OUT_OF_RANGE' });
});

test('randomInt reaches all of its range and no more', async () => {
  const seen = new Set(Array.from({ length: 500 }, () => crypto.randomInt(-2, 2)));
  assert.deepEqual(
    [...seen].sort((a, b) => a - b),
    [-2, -1, 0, 1],
  );
  assert.equal(await promisify(crypto.randomInt)(1), 0);
  assert.throws(() => crypto.randomInt(1, 1), { code: 'ERR_OUT_OF_RANGE' });
});

test('UUIDs carry their version and variant', () => {
  const shape = (version) =>
    new RegExp(`^[\\da-f]{8}-[\\da-f]{4}-${version}[\\da-f]{3}-[89ab][\\da-f]{3}-[\\da-f]{12}$`);
  assert.match(globalThis.crypto.randomUUID(), shape(4));
  assert.match(crypto.randomUUID({ disableEntropyCache: true }), shape(4));
  assert.match(crypto.randomUUIDv7(), shape(7));
});

test('getRandomValues takes integers, up to a quota', () => {
  assert.notEqual(crypto.getRandomValues(new BigInt64Array(1))[0], 0n);
  assert.throws(() => crypto.getRandomValues(new Float32Array(1)), { name: 'TypeMismatchError' });
  assert.throws(() => crypto.getRandomValues(new Uint8Array(65537)), {
    name: 'QuotaExceededError',
  });
});
