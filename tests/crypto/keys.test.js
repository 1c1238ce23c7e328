'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { test } = require('node:test');
const { promisify, types } = require('node:util');
const { openssl } = require('./openssl');

const { createPrivateKey, createPublicKey, generateKeyPairSync } = crypto;

const KINDS = {
  rsa: { modulusLength: 1024 },
  ec: { namedCurve: 'P-521' },
  ed25519: {},
  x448: {},
  'ml-dsa-44': {},
  'ml-kem-512': {},
  'slh-dsa-sha2-128f': {},
};

for (const [kind, options] of Object.entries(KINDS)) {
  test(`a key of type ${kind} survives every format, and cloning`, async () => {
    const { publicKey, privateKey } = await promisify(crypto.generateKeyPair)(kind, options);
    assert.equal(publicKey.asymmetricKeyType, kind);
    const sealed = { cipher: 'aes-128-cbc', passphrase: 'sésame' };
    for (const format of ['pem', 'der', 'jwk']) {
      const form = { format, type: 'pkcs8', ...(format !== 'jwk' && sealed) };
      assert.ok(createPrivateKey({ ...form, key: privateKey.export(form) }).equals(privateKey));
      const open = { format, type: 'spki' };
      assert.ok(createPublicKey({ ...open, key: publicKey.export(open) }).equals(publicKey));
    }
    if (kind !== 'rsa') {
      const format = kind.startsWith('ml-') ? 'raw-seed' : 'raw-private';
      const raw = {
        ...options,
        format,
        asymmetricKeyType: kind,
        key: privateKey.export({ format }),
      };
      assert.ok(createPrivateKey(raw).equals(privateKey));
    }
    assert.deepEqual(structuredClone([publicKey, privateKey]), [publicKey, privateKey]);
    assert.notDeepEqual(generateKeyPairSync(kind, options).publicKey, publicKey);
  });
}

test('the public half of a private key does not give the private one away', () => {
  const publicKey = createPublicKey(generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey);
  assert.equal(publicKey.export({ format: 'jwk' }).d, undefined);
  assert.throws(() => publicKey.export({ format: 'pem', type: 'pkcs8' }), {
    code: 'ERR_INVALID_ARG_VALUE',
  });
  assert.throws(() => crypto.sign(null, Buffer.of(1), publicKey), {
    code: 'ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE',
  });
});

test('keys pass to and from the openssl command', () => {
  const pem = openssl('genrsa -traditional -aes128 -passout pass:word 1024');
  const key = createPrivateKey({ key: pem, passphrase: 'word' });
  assert.deepEqual(key.asymmetricKeyDetails, { modulusLength: 1024, publicExponent: 65537n });
  const ours = key.export({ format: 'pem', type: 'pkcs1', cipher: 'aes256', passphrase: 'other' });
  const spki = openssl('pkey -pubout -passin pass:other', ours).toString();
  assert.equal(createPublicKey(key).export({ format: 'pem', type: 'spki' }), spki);
  assert.ok(createPublicKey(`\ufeff${spki.replaceAll('\n', '\r\n')}`).equals(createPublicKey(key)));
  assert.throws(() => createPrivateKey({ key: pem, passphrase: 'wrong' }), { code: /^ERR_OSSL_/ });
  assert.throws(() => createPrivateKey(pem), { code: 'ERR_OSSL_CRYPTO_INTERRUPTED_OR_CANCELLED' });
});

test('a JWK whose point is off its curve, or is not that of its private part, is refused', () => {
  const [one, other] = [1, 2].map(() =>
    generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ format: 'jwk' }),
  );
  const invalid = { code: 'ERR_CRYPTO_INVALID_JWK' };
  assert.throws(() => createPublicKey({ format: 'jwk', key: { ...one, y: other.y } }), invalid);
  assert.throws(() => createPrivateKey({ format: 'jwk', key: { ...one, d: other.d } }), invalid);
});

test('a secret key keeps its own copy of the bytes', () => {
  const bytes = Buffer.from('secret');
  const key = crypto.createSecretKey(bytes);
  bytes.fill(0);
  key.export().fill(0);
  assert.deepEqual(key.export({ format: 'jwk' }), { kty: 'oct', k: 'c2VjcmV0' });
  assert.deepEqual(
    crypto.createHmac('sha1', key).digest(),
    crypto.createHmac('sha1', 'secret').digest(),
  );
  assert.ok(types.isKeyObject(key) && !types.isKeyObject(Object.create(key)));
  assert.equal(crypto.generateKeySync('aes', { length: 192 }).symmetricKeySize, 24);
});

test('a member that has not been loaded yet can be mocked', (t) => {
  t.mock.method(crypto, 'checkPrimeSync', () => 'mocked');
  assert.equal(crypto.checkPrimeSync(4n), 'mocked');
});
