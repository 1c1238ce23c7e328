'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { test } = require('node:test');
const { promisify } = require('node:util');

const argon2 = {
  message: Buffer.alloc(32, 1),
  nonce: Buffer.alloc(16, 2),
  secret: Buffer.alloc(8, 3),
  associatedData: Buffer.alloc(12, 4),
  parallelism: 4,
  tagLength: 32,
  memory: 32,
  passes: 3,
};

const VECTORS = [
  [
    'pbkdf2',
    'RFC 6070',
    ['password', 'salt', 2, 20, 'sha1'],
    'ea6c014dc72d6f8ccd1ed92ace1d41f0d8de8957',
  ],
  ['scrypt', 'RFC 7914', ['', '', 16, { N: 16, r: 1, p: 1 }], '77d6576238657b203b19ca42c18a0497'],
  [
    'hkdf',
    'RFC 5869',
    ['sha256', Buffer.alloc(22, 0x0b), '', '', 16],
    '8da4e775a563c18f715f802a063c5a31',
  ],
  [
    'argon2',
    'RFC 9106',
    ['argon2id', argon2],
    '0d640df58d78766c08c037a34a8b53c9d01ef0452d75b65eb52520e96b01e659',
  ],
];

for (const [name, source, args, expected] of VECTORS) {
  test(`${name} gives the vector of ${source} in both forms`, async () => {
    for (const result of [crypto[`${name}Sync`](...args), await promisify(crypto[name])(...args)]) {
      assert.equal(Buffer.from(result).toString('hex'), expected);
    }
  });
}

test('work past a limit is refused before it starts', () => {
  assert.throws(() => crypto.scrypt('', '', 8, { N: 2 ** 20 }, assert.fail), {
    code: 'ERR_CRYPTO_INVALID_SCRYPT_PARAMS',
  });
  assert.throws(() => crypto.hkdfSync('sha1', 'k', '', '', 255 * 20 + 1), {
    code: 'ERR_CRYPTO_INVALID_KEYLEN',
  });
});
