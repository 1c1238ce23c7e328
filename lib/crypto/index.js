'use strict';

const native = require('native:crypto');
const { unbuiltMembers } = require('../boot/unbuilt');
const { isAnyArrayBuffer } = require('../buffer/views');
const { codedError } = require('../errors/define');
const { option } = require('../process/options');
const { deprecate } = require('../util/deprecate');
const { constants } = require('./constants');
const { ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH } = require('./errors');
const { Hash, Hmac, getHashes, hash } = require('./hash');
const random = require('./random');

const NOT_BUILT = `argon2 argon2Sync checkPrime checkPrimeSync createCipheriv createDecipheriv
  createDiffieHellman createDiffieHellmanGroup createECDH createMac createPrivateKey createPublicKey
  createSecretKey createSign createVerify decapsulate diffieHellman encapsulate generateKey
  generateKeyPair generateKeyPairSync generateKeySync generatePrime generatePrimeSync getCipherInfo
  getCiphers getCurves getDiffieHellman getMacs hkdf hkdfSync parsePKCS12 pbkdf2 pbkdf2Sync
  privateDecrypt privateEncrypt publicDecrypt publicEncrypt scrypt scryptSync secureHeapUsed
  setEngine setFips sign verify Certificate Cipheriv Decipheriv DiffieHellman DiffieHellmanGroup ECDH
  KeyObject Sign Verify X509Certificate`;

/** @type {(algorithm: any, options?: any) => any} */
function createHash(algorithm, options) {
  return new Hash(algorithm, options);
}

/** @type {(algorithm: any, key: any, options?: any) => any} */
function createHmac(algorithm, key, options) {
  return new Hmac(algorithm, key, options);
}

/** @type {(value: any, name: string) => void} */
function checkBinary(value, name) {
  if (ArrayBuffer.isView(value) || isAnyArrayBuffer(value)) return;
  // The usual wording would show the value, which may be a secret.
  const expected = 'an instance of ArrayBuffer, Buffer, TypedArray, or DataView';
  throw codedError(
    'ERR_INVALID_ARG_TYPE',
    TypeError,
    `The "${name}" argument must be ${expected}.`,
  );
}

/** @type {(left: any, right: any) => boolean} */
function timingSafeEqual(left, right) {
  checkBinary(left, 'buf1');
  checkBinary(right, 'buf2');
  if (left.byteLength !== right.byteLength) throw ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH();
  return native.timingSafeEqual(left, right);
}

/** @type {Record<string, any>} */
const crypto = {
  ...unbuiltMembers(NOT_BUILT, 'crypto'),
  ...random,
  Hash: deprecate(Hash, 'crypto.Hash constructor is deprecated.', 'DEP0179'),
  Hmac: deprecate(Hmac, 'crypto.Hmac constructor is deprecated.', 'DEP0181'),
  constants,
  createHash,
  createHmac,
  getHashes,
  hash,
  timingSafeEqual,
  // There is no way yet to turn FIPS mode on.
  getFips: () => 0,
  get webcrypto() {
    return require('./web').crypto;
  },
  get subtle() {
    return require('./web').crypto.subtle;
  },
};

for (const name of ['prng', 'pseudoRandomBytes', 'rng']) {
  const value = option('--pending-deprecation')
    ? deprecate(random.randomBytes, `crypto.${name} is deprecated.`, 'DEP0115')
    : random.randomBytes;
  Object.defineProperty(crypto, name, { value, configurable: true, writable: true });
}
Object.defineProperty(crypto, 'fips', { get: crypto.getFips, set: crypto.setFips });

module.exports = crypto;
