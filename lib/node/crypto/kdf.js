'use strict';

// Key derivation: PBKDF2, scrypt, HKDF and Argon2.

const native = require('native:crypto');
const { ERR_INCOMPATIBLE_OPTION_PAIR, ERR_OUT_OF_RANGE } = require('../../core/errors');
const {
  checkInt32,
  checkInteger,
  checkObject,
  checkOneOf,
  checkString,
  checkUint32,
} = require('../../core/errors/check');
const { toArrayBuffer, toBytes, toOptionalBytes } = require('./bytes');
const { requireAlgorithm } = require('./digest');
const { ERR_CRYPTO_INVALID_KEYLEN, ERR_CRYPTO_INVALID_SCRYPT_PARAMS } = require('./errors');
const { runLater, runNow } = require('./job');
const { secretOf } = require('./keys/material');

/** @typedef {import('./job').Job} Job */
/** @typedef {Record<string, unknown>} Options */

const MAX_UINT32 = 2 ** 32 - 1;
const MAX_HKDF_INFO = 1024;
const MAX_HKDF_BLOCKS = 255;

/** @type {(type: string, name: string, params: object, size: number) => Job} */
const derivation = (type, name, params, size) => ({
  type,
  start: (request) => native.deriveBytes(name, params, size, request),
});

/**
 * @param {unknown} password
 * @param {unknown} salt
 * @param {unknown} iterations
 * @param {unknown} size
 * @param {unknown} digest
 * @returns {Job}
 */
function pbkdf2Job(password, salt, iterations, size, digest) {
  checkString(digest, 'digest');
  const inputs = { pass: toBytes(password, 'password'), salt: toBytes(salt, 'salt') };
  checkInt32(iterations, 'iterations', 1);
  checkInt32(size, 'keylen', 0);
  // `pkcs5` lifts the lower limits of SP 800-132.
  const params = { ...inputs, iter: iterations, digest: requireAlgorithm(digest).name, pkcs5: 1 };
  return derivation('PBKDF2REQUEST', 'PBKDF2', params, size);
}

/** @type {(options: Options, short: string, long: string) => number | undefined} */
function scryptOption(options, short, long) {
  const [first, second] = [options[short], options[long]];
  if (first !== undefined && second !== undefined) throw ERR_INCOMPATIBLE_OPTION_PAIR(short, long);
  if (first !== undefined) checkUint32(first, short);
  if (second !== undefined) checkUint32(second, long);
  return first ?? second;
}

/** @type {(password: unknown, salt: unknown, size: unknown, options?: Options) => Job} */
function scryptJob(password, salt, size, options) {
  const inputs = { pass: toBytes(password, 'password'), salt: toBytes(salt, 'salt') };
  checkInt32(size, 'keylen', 0);
  const n = scryptOption(options ?? {}, 'N', 'cost') || 16384;
  const r = scryptOption(options ?? {}, 'r', 'blockSize') || 8;
  const p = scryptOption(options ?? {}, 'p', 'parallelization') || 1;
  const maxmem = options?.maxmem;
  if (maxmem !== undefined) checkInteger(maxmem, 'maxmem', 0);
  const memory = maxmem || 32 << 20;
  try {
    native.checkScrypt(n, r, p, memory);
  } catch (thrown) {
    const error = /** @type {Error & { library?: string }} */ (thrown);
    throw ERR_CRYPTO_INVALID_SCRYPT_PARAMS(error.library ? `: ${error.message}` : '');
  }
  return derivation('SCRYPTREQUEST', 'SCRYPT', { ...inputs, n, r, p, maxmem_bytes: memory }, size);
}

/** @type {(digest: unknown, key: unknown, salt: unknown, info: unknown, size: unknown) => Job} */
function hkdfJob(digest, key, salt, info, size) {
  checkString(digest, 'digest');
  const inputs = {
    key: secretOf(key, undefined, 'ikm'),
    salt: toBytes(salt, 'salt'),
    info: toBytes(info, 'info'),
  };
  checkInteger(size, 'length', 0);
  if (inputs.info.length > MAX_HKDF_INFO) {
    throw ERR_OUT_OF_RANGE(
      'info',
      `must not contain more than ${MAX_HKDF_INFO} bytes`,
      inputs.info.length,
    );
  }
  const hash = requireAlgorithm(digest);
  if (size > hash.size * MAX_HKDF_BLOCKS) throw ERR_CRYPTO_INVALID_KEYLEN();
  return {
    ...derivation('DERIVEBITSREQUEST', 'HKDF', { digest: hash.name, ...inputs }, size),
    finish: toArrayBuffer,
  };
}

/** @type {(algorithm: unknown, parameters: unknown) => Job} */
function argon2Job(algorithm, parameters) {
  checkString(algorithm, 'algorithm');
  checkOneOf(algorithm, 'algorithm', ['argon2d', 'argon2i', 'argon2id']);
  checkObject(parameters, 'parameters');
  const { message, nonce, parallelism, tagLength, memory, passes, secret, associatedData } =
    parameters;
  const [pass, salt] = [toBytes(message, 'parameters.message'), toBytes(nonce, 'parameters.nonce')];
  checkInteger(salt.length, 'parameters.nonce.byteLength', 8, MAX_UINT32);
  checkInteger(parallelism, 'parameters.parallelism', 1, 2 ** 24 - 1);
  checkInteger(tagLength, 'parameters.tagLength', 4, MAX_UINT32);
  checkInteger(memory, 'parameters.memory', 8 * parallelism, MAX_UINT32);
  checkInteger(passes, 'parameters.passes', 1, MAX_UINT32);
  const extras = {
    secret: toOptionalBytes(secret, 'parameters.secret'),
    ad: toOptionalBytes(associatedData, 'parameters.associatedData'),
  };
  const params = { pass, salt, lanes: parallelism, memcost: memory, iter: passes, ...extras };
  return derivation('ARGON2REQUEST', algorithm, params, tagLength);
}

/** @type {Record<string, (...args: unknown[]) => unknown>} */
const functions = {
  pbkdf2(password, salt, iterations, keylen, digest, callback) {
    const hash = typeof digest === 'function' ? undefined : digest;
    runLater(pbkdf2Job(password, salt, iterations, keylen, hash), callback);
  },
  pbkdf2Sync: (password, salt, iterations, keylen, digest) =>
    runNow(pbkdf2Job(password, salt, iterations, keylen, digest)),
  scrypt(password, salt, keylen, options, callback = undefined) {
    const hasOptions = callback !== undefined;
    runLater(
      scryptJob(password, salt, keylen, hasOptions ? /** @type {Options} */ (options) : undefined),
      hasOptions ? callback : options,
    );
  },
  scryptSync: (password, salt, keylen, options = undefined) =>
    runNow(scryptJob(password, salt, keylen, /** @type {Options} */ (options))),
  hkdf: (digest, key, salt, info, length, callback) =>
    runLater(hkdfJob(digest, key, salt, info, length), callback),
  hkdfSync: (digest, key, salt, info, length) => runNow(hkdfJob(digest, key, salt, info, length)),
  argon2: (algorithm, parameters, callback) => runLater(argon2Job(algorithm, parameters), callback),
  argon2Sync: (algorithm, parameters) => runNow(argon2Job(algorithm, parameters)),
};

module.exports = { ...functions, argon2Job, hkdfJob, pbkdf2Job };
