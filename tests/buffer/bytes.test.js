'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { inspect } = require('node:util');
const { seeded } = require('./random');

test('Buffer.from copies lists and shares array buffers', () => {
  const memory = Uint8Array.of(1, 2, 3);
  const [copy, view] = [Buffer.from(memory), Buffer.from(memory.buffer, 1)];
  memory[1] = 9;
  assert.deepEqual(
    [[...copy], [...view]],
    [
      [1, 2, 3],
      [9, 3],
    ],
  );
  assert.deepEqual(Buffer.from(JSON.parse(JSON.stringify(copy))), copy);
  assert.deepEqual([...Buffer.from(Uint16Array.of(257, 2))], [1, 2]);
  assert.deepEqual([...Buffer.copyBytesFrom(Uint16Array.of(257, 2), 1)], [2, 0]);
  assert.throws(() => Buffer.from(3), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('pooled buffers never overlap, and their slab cannot be taken away', () => {
  const random = seeded(6);
  const texts = Array.from({ length: 600 }, (_, i) => `${i}é`.repeat(1 + random.below(200)));
  const buffers = texts.map((text) => Buffer.from(text));
  assert.deepEqual(buffers.map(String), texts);
  assert.ok(buffers.every((buffer) => buffer.byteOffset % 8 === 0));
  assert.throws(() => buffers[0].buffer.transfer(), TypeError);
});

test('an alignment is checked and kept within the memory', () => {
  assert.equal(Buffer.allocUnsafeSlow(10, 4096).length, 10);
  assert.throws(() => Buffer.allocUnsafe(1, 3), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('concat cuts, or pads with zeros', () => {
  const parts = [Buffer.alloc(40, 'a'), Uint8Array.of(98)];
  assert.equal(Buffer.concat(parts).toString(), `${'a'.repeat(40)}b`);
  assert.equal(Buffer.concat(parts, 30).toString(), 'a'.repeat(30));
  assert.equal(Buffer.concat(parts, 43).toString('latin1', 40), 'b\0\0');
});

test('copy and fill allow their sides to overlap', () => {
  const random = seeded(7);
  for (let round = 0; round < 300; round++) {
    const buffer = random.bytes(80);
    const [to, from, end] = [random.below(80), random.below(80), random.below(90)];
    const expected = Array.from(buffer).copyWithin(to, from, end);
    buffer.copy(buffer, to, from, end);
    assert.deepEqual([...buffer], expected);
  }
  const buffer = Buffer.from('abcdefg');
  assert.equal(buffer.fill(buffer.subarray(4), 1).toString(), 'aefgefg');
  assert.equal(buffer.fill('€', 0, 4).toString('hex', 0, 5), 'e282ace265');
});

test('searches agree with those of strings', () => {
  const random = seeded(8);
  for (let round = 0; round < 2000; round++) {
    // In UTF-16 these also match across the boundaries of units.
    const [encoding, letters, width] = random.pick([
      ['latin1', 'ab', 1],
      ['utf16le', '\u0101\u0102\u0201', 2],
    ]);
    const text = random.text(letters, random.below(100));
    const part = random.text(letters, 1 + random.below(4));
    const from = random.below(text.length + 1);
    const needle = random.pick([part, Buffer.from(part, encoding)]);
    const method = random.pick(['indexOf', 'lastIndexOf']);
    const found = Buffer.from(text, encoding)[method](needle, from * width, encoding);
    assert.equal(found, Math.max(-1, text[method](part, from) * width));
  }
  const buffer = Buffer.from('abcabc');
  assert.deepEqual([buffer.indexOf(99, -2), buffer.lastIndexOf(97, -7)], [5, -1]);
  assert.deepEqual([buffer.includes('bc', 0, 2), buffer.lastIndexOf('bc', 5, 5)], [false, 1]);
});

test('compare, swap and inspect', () => {
  assert.deepEqual(
    ['b', 'ab', 'a']
      .map((it) => Buffer.from(it))
      .sort(Buffer.compare)
      .join(),
    'a,ab,b',
  );
  assert.equal(Buffer.from('abc').compare(Buffer.from('xbc'), 1, 3, 1, 3), 0);
  assert.equal(Buffer.from('abcdefgh').swap16().swap32().swap64().toString(), 'fehgbadc');
  assert.equal(inspect(Object.assign(Buffer.of(1, 255), { a: 1 })), '<Buffer 01 ff, a: 1>');
});
