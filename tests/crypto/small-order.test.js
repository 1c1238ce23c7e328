'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { test } = require('node:test');
const { promisify } = require('node:util');

const hex = (text) => Buffer.from(text, 'hex');
const toNumber = (bytes) => BigInt(`0x${Buffer.from(bytes).reverse().toString('hex')}`);

/** What each interface says. */
async function verdicts(name, point, message, signature) {
  const key = await crypto.subtle.importKey('raw', point, name, true, ['verify']);
  const object = crypto.KeyObject.from(key);
  return [
    await crypto.subtle.verify(name, key, signature, message),
    crypto.verify(null, message, object, signature),
    crypto.verify(null, message, object.export({ type: 'spki', format: 'pem' }), signature),
    await promisify(crypto.verify)(null, message, object, signature),
  ];
}

const NEUTRAL = `01${'00'.repeat(31)}`;

test('an Ed25519 key of small order verifies nothing', async () => {
  // The base point and 1: right whenever the hash is a multiple of the key's order.
  const signature = hex(`58${'66'.repeat(31)}${NEUTRAL}`);
  const points = [
    NEUTRAL,
    '00'.repeat(32),
    ...['ec', 'ed', 'ee'].map((first) => `${first}${'ff'.repeat(30)}7f`),
    '26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05',
    'c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a',
  ].map(hex);
  for (const point of points.flatMap((it) => [it, it.with(31, it[31] | 0x80)])) {
    for (let n = 0; n < 24; n++) {
      assert(!(await verdicts('Ed25519', point, Buffer.of(n), signature)).includes(true));
    }
  }
});

test('nor does an Ed448 one', async () => {
  const points = [hex('00'.repeat(57)), hex(`${'00'.repeat(56)}80`)];
  for (const point of points) {
    const signature = Buffer.concat([point, Buffer.alloc(57)]);
    assert(!(await verdicts('Ed448', point, Buffer.of(1), signature)).includes(true));
  }
});

test('a signature that begins with such a point is refused under a sound key', async () => {
  const { privateKey } = crypto.generateKeyPairSync('ed25519');
  const jwk = privateKey.export({ format: 'jwk' });
  const [seed, point] = [jwk.d, jwk.x].map((part) => Buffer.from(part, 'base64url'));
  const sha512 = (...parts) => crypto.hash('sha512', Buffer.concat(parts), 'buffer');
  const secret = (toNumber(sha512(seed)) & (2n ** 254n - 8n)) | (2n ** 254n);
  const order = 2n ** 252n + 27742317777372353535851937790883648493n;
  const message = Buffer.of(1);
  const proof = (toNumber(sha512(hex(NEUTRAL), point, message)) * secret) % order;
  const signature = Buffer.concat([
    hex(NEUTRAL),
    hex(proof.toString(16).padStart(64, '0')).reverse(),
  ]);
  assert(!(await verdicts('Ed25519', point, message, signature)).includes(true));
  const sound = crypto.sign(null, message, privateKey);
  assert(!(await verdicts('Ed25519', point, message, sound)).includes(false));
});
