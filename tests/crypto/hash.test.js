'use strict';

const assert = require('node:assert/strict');
const { createHash, createHmac, getHashes, hash, timingSafeEqual } = require('node:crypto');
const { Readable } = require('node:stream');
const { buffer } = require('node:stream/consumers');
const { test } = require('node:test');
const { seeded } = require('../buffer/random');

// The first 16 bytes of the digests of "abc" in RFC 1321, FIPS 180 and FIPS 202.
const OF_ABC = {
  md5: '900150983cd24fb0d6963f7d28e17f72',
  sha1: 'a9993e364706816aba3e25717850c26c',
  sha256: 'ba7816bf8f01cfea414140de5dae2223',
  'RSA-SHA256': 'ba7816bf8f01cfea414140de5dae2223',
  SHA512: 'ddaf35a193617abacc417349ae204131',
  'sha3-256': '3a985da74fe225b2045c172d6bd390bd',
};

test('known digests, by each way in', async () => {
  for (const [name, start] of Object.entries(OF_ABC)) {
    const whole = hash(name, 'abc');
    assert.equal(whole.slice(0, 32), start);
    const pieces = createHash(name).update('61', 'hex').update(Buffer.from('bc'));
    assert.equal(pieces.digest().toString('hex'), whole);
    const streamed = await buffer(Readable.from(['a', 'bc']).pipe(createHash(name)));
    assert.equal(streamed.toString('hex'), whole);
  }
});

test('HMAC, with the short and the long key of RFC 4231', () => {
  const short = createHmac('sha256', 'Jefe').update('what do ya want for nothing?');
  assert.match(short.digest('hex'), /^5bdcc146bf60754e6a042426089575c7/);
  const message = 'Test Using Larger Than Block-Size Key - Hash Key First';
  const long = (name) => createHmac(name, Buffer.alloc(131, 0xaa)).update(message).digest('hex');
  assert.match(long('sha256'), /^60e431591ee0b67f0d8a26aacbf5b77f/);
  assert.match(long('sha384'), /^4ece084485813e9088d2c63a041bc5b4/);
});

test('digests in progress side by side do not mix', () => {
  const random = seeded(12);
  const open = [];
  for (let round = 0; round < 2000; round++) {
    const action = open.length === 0 ? 0 : random.below(5);
    const entry = random.pick(open);
    if (action === 0) {
      const name = random.pick(['md5', 'sha1', 'sha256']);
      open.push({ name, text: '', state: createHash(name) });
    } else if (action === 1 && open.length < 5) {
      open.push({ ...entry, state: entry.state.copy() });
    } else if (action < 3) {
      entry.text += `é${round}`;
      entry.state.update(`é${round}`);
    } else {
      open.splice(open.indexOf(entry), 1);
      assert.equal(entry.state.digest('base64'), hash(entry.name, entry.text, 'base64'));
    }
  }
});

test('a finished hash cannot reach the next one', () => {
  const first = createHash('sha1');
  first.digest();
  const second = createHash('sha1');
  for (const use of [() => first.update('x'), () => first.digest(), () => first.copy()]) {
    assert.throws(use, { code: 'ERR_CRYPTO_HASH_FINALIZED' });
  }
  assert.equal(second.digest('hex'), hash('sha1', ''));
});

test('only extendable functions take an output length', () => {
  assert.equal(hash('shake128', '', { outputLength: 3 }), '7f9c2b');
  assert.equal(createHash('shake256', { outputLength: 100 }).digest('hex').length, 200);
  assert.throws(() => createHash('md5', { outputLength: 3 }), /not XOF/);
});

test('every listed name works, and no other', () => {
  assert.ok(getHashes().includes('sha256'));
  for (const name of getHashes().filter((it) => !/shake|kmac|ML-DSA/i.test(it))) {
    assert.ok(createHash(name).digest().length >= 16, name);
  }
  assert.throws(() => createHash('sha257'), /not supported/);
  assert.throws(() => createHmac('sha257', 'key'), { code: 'ERR_CRYPTO_INVALID_DIGEST' });
});

test('timingSafeEqual', () => {
  assert.equal(timingSafeEqual(Buffer.from('ab'), Uint16Array.of(0x6261)), true);
  assert.equal(timingSafeEqual(Buffer.from('ab'), Buffer.from('ac')), false);
  assert.throws(() => timingSafeEqual(Buffer.of(1), Buffer.of()), RangeError);
});
