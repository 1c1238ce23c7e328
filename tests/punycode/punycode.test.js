'use strict';

process.noDeprecation = true;

const assert = require('node:assert/strict');
const punycode = require('node:punycode');
const { test } = require('node:test');
const { domainToASCII } = require('node:url');
const { seeded } = require('../buffer/random');

test('agrees with the URL parser, and decodes what it encodes', () => {
  const random = seeded(11);
  for (let round = 0; round < 300; round++) {
    const name = `${random.text([...'abéüя日本😀'], 1 + random.below(12))}.org`;
    assert.equal(punycode.toASCII(name), domainToASCII(name));
    assert.equal(punycode.toUnicode(punycode.toASCII(name)), name);
  }
});

test('leaves the user of an address alone, and refuses bad codes', () => {
  assert.equal(punycode.toASCII('é@é。b'), 'é@xn--9ca.b');
  assert.throws(() => punycode.decode('a-!'), RangeError);
  assert.throws(() => punycode.decode('9'.repeat(20)), /Overflow/);
});
