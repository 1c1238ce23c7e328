'use strict';

// A JavaScript object becomes OpenSSL's named parameters, so one binding serves a family of
// algorithms. An operation is one job (`job.js`), run at once or on the pool. Inputs of up to 16 KB
// skip the pool, up to 64 KB a turn. A search for a prime or a key gives up when its runtime ends.

const native = require('native:crypto');
const { defineLazy } = require('native:util');
const { isAnyArrayBuffer } = require('../buffer/views');
const { notBuilt } = require('../../core/errors');
const { checkString } = require('../../core/errors/check');
const { codedError } = require('../../core/errors/define');
const { option } = require('../../core/options');
const { deprecate } = require('../../core/deprecate');
const { defineAccessors, defineGetters, redefine, withLength } = require('../../core/members');
const { constants } = require('./constants');
const { ERR_CRYPTO_ENGINE_UNKNOWN, ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH } = require('./errors');
const { Hash, Hmac, getHashes, hash } = require('./hash');
const allRandom = require('./random');
const seams = require('../../core/seams');

/** @import { DigestOptions } from './types' */

/** The members that load when first used, by file. Most programs only hash. */
const LAZY_MEMBERS = {
  './agreement': 'decapsulate diffieHellman encapsulate',
  './cipher': 'Cipheriv Decipheriv createCipheriv createDecipheriv',
  './cipher-info': 'getCipherInfo getCiphers',
  './curves': 'getCurves',
  './dh':
    'DiffieHellman DiffieHellmanGroup createDiffieHellman createDiffieHellmanGroup getDiffieHellman',
  './ecdh': 'ECDH createECDH',
  './kdf': 'argon2 argon2Sync hkdf hkdfSync pbkdf2 pbkdf2Sync scrypt scryptSync',
  './keys/generate': 'generateKey generateKeyPair generateKeyPairSync generateKeySync',
  './keys/key-object': 'KeyObject createPrivateKey createPublicKey createSecretKey',
  './mac': 'createMac getMacs',
  './pkcs12': 'parsePKCS12',
  './primes': 'checkPrime checkPrimeSync generatePrime generatePrimeSync',
  './rsa': 'privateDecrypt privateEncrypt publicDecrypt publicEncrypt',
  './sign': 'Sign Verify createSign createVerify sign verify',
  './spkac': 'Certificate',
  './x509': 'X509Certificate',
};

/** @type {(algorithm: unknown, options?: DigestOptions) => import('./types').Hash} */
function createHash(algorithm, options) {
  return /** @type {Hash & import('./types').Hash} */ (new Hash(algorithm, options));
}

/** @type {(algorithm: unknown, key: unknown, options?: DigestOptions) => import('./types').Hmac} */
function createHmac(algorithm, key, options) {
  return /** @type {Hmac & import('./types').Hmac} */ (new Hmac(algorithm, key, options));
}

/** @type {(value: unknown, name: string) => asserts value is import('../buffer/types').Binary} */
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

/** @type {(left: unknown, right: unknown) => boolean} */
function timingSafeEqual(left, right) {
  checkBinary(left, 'buf1');
  checkBinary(right, 'buf2');
  if (left.byteLength !== right.byteLength) throw ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH();
  return native.timingSafeEqual(left, right);
}

/** @type {(id: unknown) => never} OpenSSL 4 has no engines. */
function setEngine(id) {
  checkString(id, 'id');
  throw ERR_CRYPTO_ENGINE_UNKNOWN(id);
}

function secureHeapUsed() {
  const used = native.secureHeapUsed();
  const total = used === undefined ? 0 : Number(option('--secure-heap'));
  const min = Number(option('--secure-heap-min') ?? 2);
  return { total, used: used ?? 0, utilization: (used ?? 0) / total, min };
}

const getFips = () => Number(native.isFipsEnabled());

const { getRandomValues, ...random } = allRandom;

const crypto = {
  ...random,
  Hash: deprecate(Hash, 'crypto.Hash constructor is deprecated.', 'DEP0179'),
  Hmac: deprecate(Hmac, 'crypto.Hmac constructor is deprecated.', 'DEP0181'),
  constants,
  createHash,
  createHmac,
  getHashes,
  hash,
  timingSafeEqual: withLength(timingSafeEqual, 0),
  setEngine: withLength(setEngine, 2),
  getFips,
  // Only OpenSSL's configuration file can turn it on, with a provider of the machine's.
  setFips(/** @type {unknown} */ isOn) {
    if (Boolean(isOn) !== Boolean(getFips())) throw notBuilt('Switching FIPS mode');
  },
  secureHeapUsed,
};

for (const [file, names] of Object.entries(LAZY_MEMBERS)) {
  for (const name of names.split(' ')) defineLazy(crypto, name, () => require(file)[name]);
}
for (const name of ['prng', 'pseudoRandomBytes', 'rng']) {
  const value = option('--pending-deprecation')
    ? deprecate(random.randomBytes, `crypto.${name} is deprecated.`, 'DEP0115')
    : random.randomBytes;
  Object.defineProperty(crypto, name, { value, configurable: true, writable: true });
}
Object.defineProperty(crypto, 'fips', { get: crypto.getFips, set: crypto.setFips });
redefine(crypto, 'constants', { configurable: false, writable: false });
defineGetters(crypto, { getRandomValues }, false);

const web = {
  get webcrypto() {
    return seams.webCrypto().crypto;
  },
  get subtle() {
    return seams.webCrypto().crypto.subtle;
  },
};
defineAccessors(crypto, web, { enumerable: true });

module.exports = crypto;
