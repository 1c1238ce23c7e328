'use strict';

const assert = require('node:assert/strict');
const nodeCrypto = require('node:crypto');
const { once } = require('node:events');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');

const { subtle } = crypto;
const { KeyObject } = nodeCrypto;
const message = Buffer.from('thirty-two bytes, for any cipher');
const hex = (bytes) => Buffer.from(bytes).toString('hex');
const rsa = { modulusLength: 1024, publicExponent: Uint8Array.of(1, 0, 1), hash: 'SHA-256' };

test('a digest is of the bytes at the time of the call, small or large', async () => {
  for (const size of [0, 100, 100_000]) {
    const data = Buffer.alloc(size, 1);
    const [expected, pending] = [nodeCrypto.hash('sha384', data), subtle.digest('sha-384', data)];
    data.fill(0);
    assert.equal(hex(await pending), expected);
  }
});

for (const algorithm of [
  { name: 'HMAC', hash: 'SHA-512' },
  { name: 'KMAC128', outputLength: 256 },
  { name: 'RSASSA-PKCS1-v1_5', ...rsa },
  { name: 'RSA-PSS', saltLength: 20, ...rsa },
  { name: 'ECDSA', namedCurve: 'P-521', hash: 'SHA-512' },
  { name: 'Ed25519' },
  { name: 'ML-DSA-44', context: Buffer.of(1) },
]) {
  test(`${algorithm.name} verifies its own signatures only, after a trip through JWK`, async () => {
    const made = await subtle.generateKey(algorithm, true, ['sign', 'verify']);
    const { privateKey = made, publicKey = made } = made;
    const jwk = await subtle.exportKey('jwk', publicKey);
    const key = await subtle.importKey('jwk', jwk, algorithm, true, publicKey.usages);
    assert.deepEqual(key, publicKey);
    const signature = await subtle.sign(algorithm, privateKey, message);
    assert.ok(await subtle.verify(algorithm, key, signature, message));
    assert.ok(!(await subtle.verify(algorithm, key, signature, message.subarray(1))));
    assert.ok(!(await subtle.verify(algorithm, key, signature.slice(0, -1), message)));
  });
}

for (const algorithm of [
  {
    name: 'AES-GCM',
    length: 256,
    iv: Buffer.alloc(12),
    additionalData: Buffer.of(1),
    tagLength: 96,
  },
  { name: 'AES-OCB', length: 128, iv: Buffer.alloc(15) },
  { name: 'AES-KW', length: 192 },
  { name: 'ChaCha20-Poly1305', iv: Buffer.alloc(12) },
  { name: 'RSA-OAEP', label: Buffer.of(1), ...rsa },
]) {
  test(`${algorithm.name} wraps a key and notices a change`, async () => {
    const made = await subtle.generateKey(algorithm, false, ['wrapKey', 'unwrapKey']);
    const { privateKey = made, publicKey = made } = made;
    const key = await subtle.importKey('raw', message, 'AES-CBC', true, ['encrypt']);
    const wrapped = new Uint8Array(await subtle.wrapKey('raw', key, publicKey, algorithm));
    const unwrap = () =>
      subtle.unwrapKey('raw', wrapped, privateKey, algorithm, 'AES-CBC', true, ['encrypt']);
    assert.deepEqual(await unwrap(), key);
    wrapped[3] ^= 1;
    await assert.rejects(unwrap, { name: 'OperationError' });
  });
}

test('the counter of AES-CTR wraps without touching the nonce', async () => {
  const key = await subtle.importKey('raw', message, 'AES-CTR', false, ['encrypt']);
  const encrypt = (last, size) =>
    subtle.encrypt(
      { name: 'AES-CTR', length: 4, counter: Buffer.alloc(16, 0x77).fill(last, 15) },
      key,
      Buffer.alloc(size),
    );
  assert.equal(
    hex(await encrypt(0x7f, 32)),
    hex(await encrypt(0x7f, 16)) + hex(await encrypt(0x70, 16)),
  );
  await assert.rejects(encrypt(0x70, 16 * 17), { name: 'OperationError' });
});

test('derived bits are those of node:crypto', async () => {
  const [salt, info] = [Buffer.of(1), Buffer.of(2)];
  const base = await subtle.importKey('raw', message, 'HKDF', false, ['deriveKey']);
  const key = await subtle.deriveKey(
    { name: 'HKDF', hash: 'SHA-256', salt, info },
    base,
    { name: 'AES-GCM', length: 128 },
    true,
    ['encrypt'],
  );
  assert.equal(
    hex(await subtle.exportKey('raw', key)),
    hex(nodeCrypto.hkdfSync('sha256', message, salt, info, 16)),
  );
  const { privateKey, publicKey } = await subtle.generateKey('X25519', true, ['deriveBits']);
  const secret = nodeCrypto.diffieHellman({
    privateKey: KeyObject.from(privateKey),
    publicKey: KeyObject.from(publicKey),
  });
  const bits = await subtle.deriveBits({ name: 'X25519', public: publicKey }, privateKey, 12);
  assert.equal(hex(bits), hex([secret[0], secret[1] & 0xf0]));
});

test('a key does only what it was made for, whatever is done to its properties', async () => {
  const key = await subtle.generateKey({ name: 'HMAC', hash: 'SHA-1' }, false, ['verify']);
  key.usages.push('sign');
  Object.defineProperty(key, 'extractable', { value: true });
  await assert.rejects(subtle.sign('HMAC', key, message), { name: 'InvalidAccessError' });
  await assert.rejects(subtle.exportKey('raw', key), { name: 'InvalidAccessError' });
  await assert.rejects(subtle.generateKey('Ed25519', true, ['encrypt']), { name: 'SyntaxError' });
  await assert.rejects(subtle.importKey('spki', message, 'Ed25519', true, []), {
    name: 'DataError',
  });
  await assert.rejects(subtle.digest('MD5', message), { name: 'NotSupportedError' });
  await assert.rejects(subtle.digest('SHA-1', 'text'), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('supports tells what the methods would accept', () => {
  assert.ok(SubtleCrypto.supports('generateKey', { name: 'AES-GCM', length: 128 }));
  assert.ok(!SubtleCrypto.supports('generateKey', { name: 'AES-GCM', length: 100 }));
  assert.ok(!SubtleCrypto.supports('sign', 'X25519'));
});

test('a worker signs with a key that cannot be extracted', async () => {
  const { privateKey, publicKey } = await subtle.generateKey('Ed25519', false, ['sign', 'verify']);
  const code = `const { parentPort, workerData } = require('node:worker_threads');
    crypto.subtle.sign('Ed25519', workerData, Buffer.of(1)).then((it) => parentPort.postMessage(it));`;
  const [signature] = await once(
    new Worker(code, { eval: true, workerData: privateKey }),
    'message',
  );
  assert.ok(await subtle.verify('Ed25519', publicKey, signature, Buffer.of(1)));
});

test('bad RSA parameters are reported after bad usages, and before empty ones', async () => {
  for (const [fault, message] of [
    [{ modulusLength: 511 }, /modulusLength must be at least 512/],
    [{ publicExponent: Uint8Array.of() }, /must be at least 3/],
    [{ publicExponent: Uint8Array.of(1) }, /must be at least 3/],
    [{ publicExponent: Uint8Array.of(1, 0, 0) }, /must be odd/],
  ]) {
    const make = (usages) =>
      subtle.generateKey({ name: 'RSA-PSS', ...rsa, ...fault }, false, usages);
    await assert.rejects(make([]), { name: 'OperationError', message });
    await assert.rejects(make(['encrypt']), { name: 'SyntaxError' });
  }
});
