'use strict';

const assert = require('node:assert/strict');
const { StringDecoder } = require('node:string_decoder');
const { test } = require('node:test');
const { seeded } = require('../buffer/random');

test('however the bytes are cut, the text is the same', () => {
  const random = seeded(9);
  const pieces = ['61', 'c3a9', 'e282ac', 'f09f9880', '80', 'e2', 'f09f', 'ff', '3dd8', '00de'];
  for (let round = 0; round < 2000; round++) {
    const encoding = random.pick(['utf8', 'utf16le', 'base64', 'base64url', 'hex', 'latin1']);
    const bytes = Buffer.from(random.text(pieces, random.below(12)), 'hex');
    const decoder = new StringDecoder(encoding);
    const texts = random.split(bytes, 5).map((chunk) => decoder.write(chunk));
    assert.equal(texts.join('') + decoder.end(), bytes.toString(encoding));
  }
});

test('it holds back an unfinished character, and serves as a base by call', () => {
  const decoder = Object.create(StringDecoder.prototype);
  StringDecoder.call(decoder, 'UTF-8');
  assert.equal(decoder.write(Buffer.from('a€').subarray(0, 2)), 'a');
  assert.deepEqual([decoder.encoding, decoder.lastNeed, decoder.lastTotal], ['utf8', 2, 3]);
  assert.equal(decoder.end(Uint8Array.of(0x82, 0xac)), '€');
  assert.throws(() => decoder.write(1), { code: 'ERR_INVALID_ARG_TYPE' });
});
