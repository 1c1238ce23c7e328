'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { Readable } = require('node:stream');
const { test } = require('node:test');
const { openssl } = require('./openssl');

const hex = (text) => Buffer.from(text, 'hex');
const all = (cipher, data) => Buffer.concat([cipher.update(data), cipher.final()]);
const FORGED = /unable to authenticate data/;

test('AES gives the vectors of FIPS 197, RFC 3394 and the GCM specification', () => {
  const [key, block] = [
    hex('000102030405060708090a0b0c0d0e0f'),
    hex('00112233445566778899aabbccddeeff'),
  ];
  const ecb = crypto.createCipheriv('aes-128-ecb', key, null).setAutoPadding(false);
  assert.deepEqual(all(ecb, block), hex('69c4e0d86a7b0430d8cdb78070b4c55a'));
  const wrap = crypto.createCipheriv('aes128-wrap', key, Buffer.alloc(8, 0xa6));
  assert.deepEqual(all(wrap, block), hex('1fa68b0a8112b447aef34bd8fb5a7b829d3e862371d2cfe5'));
  const gcm = crypto.createCipheriv('aes-128-gcm', Buffer.alloc(16), Buffer.alloc(12));
  assert.deepEqual(all(gcm, Buffer.alloc(16)), hex('0388dace60b6a392f328c2b971b2fe78'));
  assert.deepEqual(gcm.getAuthTag(), hex('ab6e47d42cec13bdf53a67b21257bddf'));
});

test('a stream and text that is split anywhere agree with the openssl command', async () => {
  const [key, iv, text] = [Buffer.alloc(32, 1), Buffer.alloc(16, 2), 'żółć 🌍 '.repeat(20)];
  const expected = openssl(
    `enc -aes-256-cbc -K ${key.toString('hex')} -iv ${iv.toString('hex')}`,
    text,
  );
  const cipher = crypto.createCipheriv('aes-256-cbc', crypto.createSecretKey(key), iv);
  assert.deepEqual(
    Buffer.concat(
      await Readable.from([...text])
        .pipe(cipher)
        .toArray(),
    ),
    expected,
  );
  const decipher = crypto.createDecipheriv('aes-256-cbc', key, iv);
  const pieces = [...expected].map((byte) => decipher.update(Buffer.of(byte), undefined, 'utf8'));
  assert.equal(pieces.join('') + decipher.final('utf8'), text);
});

for (const name of ['256-gcm', '256-ccm', '256-ocb', '128-siv', '256-gcm-siv']
  .map((it) => `aes-${it}`)
  .concat('chacha20-poly1305')) {
  test(`${name} refuses a changed tag or associated data, and a missing tag`, () => {
    const iv = name === 'aes-128-siv' ? null : Buffer.alloc(12, 3);
    const args = [name, Buffer.alloc(32, 7), iv, { authTagLength: 16 }];
    for (const message of [Buffer.from('a message'), Buffer.alloc(0)]) {
      const size = { plaintextLength: message.length };
      const cipher = crypto.createCipheriv(...args).setAAD(Buffer.from('head'), size);
      const sealed = all(cipher, message);
      const open = (head, tag) => {
        const decipher = crypto.createDecipheriv(...args);
        if (tag) decipher.setAuthTag(tag);
        decipher.setAAD(Buffer.from(head), size);
        return all(decipher, sealed);
      };
      assert.deepEqual(open('head', cipher.getAuthTag()), message);
      assert.throws(() => open('heaD', cipher.getAuthTag()), FORGED);
      assert.throws(() => open('head', Buffer.alloc(16)), FORGED);
      assert.throws(() => open('head', undefined), Error);
    }
    const unfed = crypto.createDecipheriv(...args).setAuthTag(Buffer.alloc(16));
    assert.throws(() => unfed.final(), FORGED);
  });
}

test('bad arguments have codes', () => {
  const [key, iv] = [Buffer.alloc(16), Buffer.alloc(16)];
  const faults = {
    ERR_CRYPTO_UNKNOWN_CIPHER: () => crypto.createCipheriv('rot13', key, iv),
    ERR_CRYPTO_INVALID_KEYLEN: () => crypto.createCipheriv('aes256', key, iv),
    ERR_CRYPTO_INVALID_IV: () => crypto.createCipheriv('aes128', key, null),
    ERR_CRYPTO_INVALID_AUTH_TAG: () =>
      crypto.createDecipheriv('aes-128-gcm', key, iv).setAuthTag(Buffer.alloc(4)),
    ERR_CRYPTO_INVALID_STATE: () => crypto.createCipheriv('aes-128-gcm', key, iv).getAuthTag(),
    ERR_OSSL_BAD_DECRYPT: () => all(crypto.createDecipheriv('aes128', key, iv), key),
  };
  for (const [code, fault] of Object.entries(faults)) assert.throws(fault, { code });
});

test('every listed cipher decrypts what it encrypts', () => {
  const message = Buffer.alloc(32, 9);
  for (const name of crypto.getCiphers()) {
    const { keyLength, ivLength, mode } = crypto.getCipherInfo(name);
    const hasTag = /gcm|ccm|ocb|siv|poly1305/.test(mode + name);
    const key = Buffer.from({ length: keyLength }).map((_, index) => index * 7);
    const args = [name, key, Buffer.alloc(ivLength ?? 0), hasTag ? { authTagLength: 16 } : {}];
    const [cipher, decipher] = [crypto.createCipheriv(...args), crypto.createDecipheriv(...args)];
    const sealed = all(cipher, message);
    if (hasTag) decipher.setAuthTag(cipher.getAuthTag());
    assert.deepEqual(all(decipher, sealed), message, name);
  }
});

test('createMac gives the vectors of RFC 4493 and RFC 8439', () => {
  const cmac = crypto.createMac('cmac', hex('2b7e151628aed2a6abf7158809cf4f3c'), {
    cipher: 'aes-128-cbc',
  });
  assert.equal(cmac.final('hex'), 'bb1d6929e95937287fa37d129b756746');
  assert.throws(() => cmac.update('more'), { code: 'ERR_CRYPTO_MAC_FINALIZED' });
  const key = hex('85d6be7857556d337f4452fe42d506a80103808afb0db2fd4abff6af4149f51b');
  const poly = crypto.createMac('poly1305', key).end('Cryptographic Forum Research Group');
  assert.deepEqual(poly.read(), hex('a8061dc1305136c6c22b8baf0c0127a9'));
  assert.throws(() => crypto.createMac('hmac', key), { code: 'ERR_INVALID_ARG_VALUE' });
});
