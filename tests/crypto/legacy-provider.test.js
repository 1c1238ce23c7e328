'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const crypto = require('node:crypto');
const { test } = require('node:test');

const USES = [
  () => crypto.createHash('md4').update('a').digest('hex'),
  () => crypto.hash('md4', 'a'),
  () => crypto.createHmac('md4', 'key').digest().length,
  () => crypto.createCipheriv('rc4', Buffer.from('Key'), null).update('Plaintext', 'utf8', 'hex'),
];

test('without the legacy provider, its algorithms are unsupported and not unknown', () => {
  for (const use of USES) assert.throws(use, { code: 'ERR_OSSL_EVP_UNSUPPORTED' });
  assert.throws(() => crypto.createHash('md0'), /^Error: Digest method not supported$/);
  assert.throws(() => crypto.createCipheriv('rc0', 'k', null), {
    code: 'ERR_CRYPTO_UNKNOWN_CIPHER',
  });
});

test('--openssl-legacy-provider in NODE_OPTIONS loads it', () => {
  const env = { ...process.env, NODE_OPTIONS: '--openssl-legacy-provider' };
  const source = `[${USES}].map((use) => use()).join()`;
  const printed = execFileSync(process.execPath, ['-p', source], { env, encoding: 'utf8' });
  const md4 = 'bde52cb31de33e46245e05fbdbd6fb24';
  assert.equal(printed.trim(), `${md4},${md4},16,bbf316e8d940af0ad3`);
});
