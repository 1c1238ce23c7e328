'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { openssl, save } = require('./openssl');

const hex = (text) => Buffer.from(text, 'hex');
const message = Buffer.from('attack at dawn');
const rsa = crypto.generateKeyPairSync('rsa', { modulusLength: 1024 });
const ec = crypto.generateKeyPairSync('ec', { namedCurve: 'P-384' });

const rawKey = (asymmetricKeyType, key, format = 'raw-private') => ({
  asymmetricKeyType,
  key: hex(key),
  format,
});

test('Ed25519 gives the first vector of RFC 8032', () => {
  const key = rawKey('ed25519', '9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60');
  assert.equal(
    crypto.sign(null, Buffer.alloc(0), key).toString('hex'),
    'e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155' +
      '5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b',
  );
});

test('signatures pass to and from the openssl command', async () => {
  const pss = { padding: crypto.constants.RSA_PKCS1_PSS_PADDING };
  for (const [pair, options, flags] of [
    [rsa, {}, ''],
    [ec, {}, ''],
    [rsa, pss, ' -sigopt rsa_padding_mode:pss'],
  ]) {
    save('key.pem', pair.privateKey.export({ format: 'pem', type: 'pkcs8' }));
    const [signer, checker] = [pair.privateKey, pair.publicKey].map((key) => ({ key, ...options }));
    const theirs = openssl(`dgst -sha256 -sign key.pem${flags}`, message);
    assert.ok(await promisify(crypto.verify)('sha256', message, checker, theirs));
    assert.ok(crypto.createVerify('RSA-SHA256').update(message).verify(checker, theirs));
    assert.ok(!crypto.verify('sha256', message.subarray(1), checker, theirs));
    for (const ours of [
      crypto.sign('sha256', message, signer),
      crypto.createSign('sha256').end(message).sign(signer),
    ]) {
      save('signature', ours);
      assert.match(
        `${openssl(`dgst -sha256 -prverify key.pem -signature signature${flags}`, message)}`,
        /OK/,
      );
    }
  }
});

test('IEEE P1363 signatures have a fixed size, and zeros never verify', () => {
  const [signer, checker] = [ec.privateKey, ec.publicKey].map((key) => ({
    key,
    dsaEncoding: 'ieee-p1363',
  }));
  const signature = crypto.sign('sha384', message, signer);
  assert.equal(signature.length, 96);
  assert.ok(crypto.verify('sha384', message, checker, signature));
  for (const size of [0, 95, 96])
    assert.ok(!crypto.verify('sha384', message, checker, Buffer.alloc(size)));
});

test('a signature is bound to its context, and to the message as it was at the call', async () => {
  const { publicKey, privateKey } = crypto.generateKeyPairSync('ml-dsa-44');
  const [copy, context] = [Buffer.from(message), Buffer.from('mail')];
  const pending = promisify(crypto.sign)(null, copy, { key: privateKey, context });
  copy.fill(0);
  assert.ok(crypto.verify(null, message, { key: publicKey, context }, await pending));
  assert.ok(!crypto.verify(null, message, publicKey, await pending));
});

test('RSA encryption agrees with the openssl command', () => {
  save('rsa.pem', rsa.privateKey.export({ format: 'pem', type: 'pkcs1' }));
  const options = { oaepHash: 'sha256', oaepLabel: Buffer.of(1) };
  const flags = ['rsa_padding_mode:oaep', 'rsa_oaep_md:sha256', 'rsa_oaep_label:01'].join(
    ' -pkeyopt ',
  );
  const sealed = crypto.publicEncrypt({ key: rsa.publicKey, ...options }, message);
  assert.deepEqual(openssl(`pkeyutl -decrypt -inkey rsa.pem -pkeyopt ${flags}`, sealed), message);
  assert.deepEqual(crypto.privateDecrypt({ key: rsa.privateKey, ...options }, sealed), message);
  assert.throws(() => crypto.privateDecrypt(rsa.privateKey, sealed), { library: 'rsa routines' });
  assert.deepEqual(
    crypto.publicDecrypt(rsa.publicKey, crypto.privateEncrypt(rsa.privateKey, message)),
    message,
  );
});

test('X25519 gives the vector of RFC 7748', () => {
  const privateKey = crypto.createPrivateKey(
    rawKey('x25519', '77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a'),
  );
  const publicKey = crypto.createPublicKey(
    rawKey(
      'x25519',
      'de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f',
      'raw-public',
    ),
  );
  assert.deepEqual(
    crypto.diffieHellman({ privateKey, publicKey }),
    hex('4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742'),
  );
});

test('a Diffie-Hellman secret is padded in front, and a trivial key is refused', () => {
  const dh = crypto.createDiffieHellman(crypto.getDiffieHellman('modp2').getPrime());
  dh.setPrivateKey(Buffer.of(3));
  assert.deepEqual(
    dh.computeSecret(Buffer.of(4)),
    Buffer.concat([Buffer.alloc(127), Buffer.of(64)]),
  );
  assert.throws(() => dh.computeSecret(Buffer.of(1)), /too small/);
});

test('ECDH agrees on a compressed point, and refuses one off the curve', () => {
  const [alice, bob] = [1, 2].map(() => crypto.createECDH('secp256k1'));
  const [first, second] = [alice.generateKeys(), bob.generateKeys('hex', 'compressed')];
  assert.deepEqual(alice.computeSecret(second, 'hex'), bob.computeSecret(first));
  first[64] ^= 1;
  assert.throws(() => bob.computeSecret(first), { code: 'ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY' });
});

test('an encapsulated key comes out again', async () => {
  for (const { publicKey, privateKey } of [
    rsa,
    ec,
    ...['x25519', 'ml-kem-768'].map((kind) => crypto.generateKeyPairSync(kind)),
  ]) {
    const { sharedKey, ciphertext } = await promisify(crypto.encapsulate)(publicKey);
    assert.deepEqual(crypto.decapsulate(privateKey, ciphertext), sharedKey);
  }
});

test('primes have the size and remainder that were asked for', async () => {
  const prime = await promisify(crypto.generatePrime)(96, { bigint: true, add: 12n, rem: 11n });
  assert.deepEqual([prime.toString(2).length, prime % 12n], [96, 11n]);
  assert.deepEqual(
    [prime, prime * 3n, 561n].map((it) => crypto.checkPrimeSync(it)),
    [true, false, false],
  );
});
