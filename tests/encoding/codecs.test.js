'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

const SAMPLES = [
  ['utf8', 'efbbbf61e282acf09f9880', 'a€😀'],
  ['utf-16be', 'feff0061d83dde00', 'a😀'],
  ['latin1', '80e9', '€é'],
  ['Shift_JIS', '82a082a2', 'あい'],
  [' gb18030 ', 'd6d09439fc36', '中😀'],
];

test('decodes at once and byte by byte, and can be used again', () => {
  for (const [label, hex, text] of SAMPLES) {
    const bytes = Buffer.from(hex, 'hex');
    const decoder = new TextDecoder(label, { fatal: true });
    const pieces = [...bytes].map((byte) => decoder.decode(Uint8Array.of(byte), { stream: true }));
    assert.equal(pieces.join('') + decoder.decode(), text);
    assert.equal(decoder.decode(bytes), text);
  }
});

test('malformed input is replaced, or refused if fatal', () => {
  const cut = Uint8Array.of(0x61, 0xe2, 0x82);
  assert.equal(new TextDecoder().decode(cut), 'a\ufffd');
  const strict = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  assert.equal(strict.decode(cut, { stream: true }), 'a');
  assert.throws(() => strict.decode(), { code: 'ERR_ENCODING_INVALID_ENCODED_DATA' });
  assert.equal(strict.decode(Buffer.from('\ufeffb')), '\ufeffb');
  assert.throws(() => new TextDecoder('replacement'), { code: 'ERR_ENCODING_NOT_SUPPORTED' });
});

test('TextEncoder gives plain arrays and counts what fits', () => {
  const encoder = new TextEncoder();
  assert.deepEqual(encoder.encode('é\ud800'), Uint8Array.of(0xc3, 0xa9, 0xef, 0xbf, 0xbd));
  for (const [text, room, written] of [
    ['abc', 3, 3],
    ['abc', 2, 2],
    ['abc', 0, 0],
    ['', 1, 0],
    ['x'.repeat(17), 20, 17],
  ]) {
    const out = new Uint8Array(room + 1);
    assert.deepEqual(encoder.encodeInto(text, out.subarray(1)), { read: written, written });
    assert.deepEqual(
      [...out.subarray(0, written + 1)],
      [0, ...Buffer.from(text.slice(0, written))],
    );
    assert.deepEqual(encoder.encode(text), new Uint8Array(Buffer.from(text)));
  }
  assert.deepEqual(encoder.encodeInto('a😀😀', new Uint8Array(8)), { read: 3, written: 5 });
  assert.deepEqual(encoder.encodeInto('é'.repeat(99), new Uint8Array(101)), {
    read: 50,
    written: 100,
  });
});

test('encodes text of any length, however it was put together', () => {
  const encoder = new TextEncoder();
  const asName = (text) => ({}[text] = text);
  for (const last of ['z', 'é', 'Ā', 'š', '😀']) {
    for (const length of [0, 12, 19, 20, 21, 63, 64, 200]) {
      const head = Array.from({ length }, (_, at) => String.fromCharCode(48 + (at % 70))).join('');
      const expected = Uint8Array.from([...Buffer.from(head, 'latin1'), ...Buffer.from(last)]);
      const whole = `<<${head}${last}>`;
      const slice = whole.slice(2, -1);
      asName(whole);
      for (const text of [head + last, slice, asName(head + last)]) {
        // The first reading flattens it.
        for (const bytes of [encoder.encode(text), encoder.encode(text)]) {
          assert.deepEqual(bytes, expected);
          assert.equal(bytes.buffer.byteLength, expected.length);
        }
      }
    }
  }
});
