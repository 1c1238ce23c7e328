'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { seeded } = require('./random');

const KINDS = [
  ['UInt16', 'Uint16', 2],
  ['Int16', 'Int16', 2],
  ['UInt32', 'Uint32', 4],
  ['Int32', 'Int32', 4],
  ['Float', 'Float32', 4],
  ['Double', 'Float64', 8],
  ['BigUInt64', 'BigUint64', 8],
  ['BigInt64', 'BigInt64', 8],
];

test('fixed sizes agree with DataView', () => {
  const random = seeded(4);
  for (let round = 0; round < 1000; round++) {
    const [name, viewName, size] = random.pick(KINDS);
    const order = random.pick(['LE', 'BE']);
    const source = random.bytes(12);
    const at = random.below(13 - size);
    const view = new DataView(source.buffer, source.byteOffset);
    const value = source[`read${name}${order}`](at);
    assert.equal(value, view[`get${viewName}`](at, order === 'LE'));
    if (Number.isNaN(value)) continue;
    const copy = Buffer.from(source).fill(0, at, at + size);
    assert.equal(copy[`write${name}${order}`](value, at), at + size);
    assert.deepEqual(copy, source);
  }
});

test('variable sizes agree with BigInt', () => {
  const random = seeded(5);
  for (let round = 0; round < 500; round++) {
    const size = 1 + random.below(6);
    const bytes = random.bytes(size);
    const unsigned = BigInt(`0x${bytes.toString('hex')}`);
    const values = { UInt: Number(unsigned), Int: Number(BigInt.asIntN(size * 8, unsigned)) };
    const layouts = { BE: bytes, LE: Buffer.from(bytes).reverse() };
    const [name, value] = random.pick(Object.entries(values));
    const [order, layout] = random.pick(Object.entries(layouts));
    assert.equal(layout[`read${name}${order}`](0, size), value);
    const written = Buffer.alloc(size);
    written[`write${name}${order}`](value, 0, size);
    assert.deepEqual(written, layout);
  }
});

test('a refused write changes nothing', () => {
  const buffer = Buffer.alloc(4);
  const outOfRange = { code: 'ERR_OUT_OF_RANGE' };
  assert.throws(() => buffer.writeInt8(128), outOfRange);
  assert.throws(() => buffer.writeUint16BE(1, 3), outOfRange);
  assert.throws(() => buffer.writeInt32LE(1, 0.5), outOfRange);
  assert.throws(() => buffer.writeUIntLE(1, 0, 7), outOfRange);
  assert.throws(() => buffer.writeUInt8(1, '0'), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => buffer.writeDoubleLE(1), { code: 'ERR_BUFFER_OUT_OF_BOUNDS' });
  assert.deepEqual([...buffer], [0, 0, 0, 0]);
});
