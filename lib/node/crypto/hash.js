'use strict';

// Hash and Hmac. They are plain functions, since programs call them without `new`.

const native = require('native:crypto');
const { HEX, checkEncoding, encodingId, findEncoding } = require('../buffer/encodings');
const { Bytes } = require('../buffer/memory');
const { ERR_INVALID_ARG_VALUE } = require('../../core/errors');
const { checkObject, checkString, checkUint32 } = require('../../core/errors/check');
const { inherit } = require('../stream/legacy');
const { Digest, findAlgorithm } = require('./digest');
const errors = require('./errors');
const { secretOf } = require('./keys/material');
const { LazyTransform } = require('./lazy-transform');
const process = require('../../core/process');

/** @import { Algorithm } from './digest' */
/** @import { DigestMethods, DigestOptions, DigestStream } from './types' */
/** @typedef {{ [kDigest]: Digest, [kResult]?: Buffer }} HasDigest */

const kDigest = Symbol('digest');
const kResult = Symbol('result');

let hasWarnedOfShake = false;

/** @param {string} name Throws if it is that of a function of the legacy provider, which is not loaded. */
function findProvided(name) {
  const algorithm = findAlgorithm(name);
  if (algorithm === undefined && !name.includes('\0')) native.checkHashProvided(name);
  return algorithm;
}

/** @param {string} name */
function defaultShakeSize(name) {
  if (!hasWarnedOfShake) {
    hasWarnedOfShake = true;
    process.emitWarning(
      'Creating SHAKE128/256 digests without an explicit options.outputLength is deprecated.',
      'DeprecationWarning',
      'DEP0198',
    );
  }
  return name.endsWith('128') ? 16 : 32;
}

/**
 * @param {Algorithm} algorithm
 * @param {unknown} wanted
 * @param {string} name Of the option.
 * @returns {number | undefined} Undefined if the function cannot give that size.
 */
function outputSize(algorithm, wanted, name) {
  if (wanted === undefined) {
    const isShake = algorithm.isExtendable && algorithm.name.startsWith('shake');
    return isShake ? defaultShakeSize(algorithm.name) : algorithm.size;
  }
  checkUint32(wanted, name);
  return algorithm.isExtendable || wanted === algorithm.size ? wanted : undefined;
}

/** @type {(algorithm: Algorithm, options?: DigestOptions) => number} */
function sizeOption(algorithm, options) {
  const size = outputSize(algorithm, options?.outputLength, 'options.outputLength');
  if (size !== undefined) return size;
  const details = { library: 'digital envelope routines', reason: 'not XOF or invalid length' };
  throw Object.assign(errors.ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH(), details);
}

/**
 * Checks last, since reading an argument may run code that finishes the digest.
 * @param {DigestStream} hash
 * @returns {Digest}
 */
function unfinished(hash) {
  const digest = hash[kDigest];
  if (digest.isFinished) throw errors.ERR_CRYPTO_HASH_FINALIZED();
  return digest;
}

/** @param {unknown} encoding Anything that names none means a Buffer. */
const outputEncoding = (encoding) => (encoding ? findEncoding(encoding) : undefined);

/**
 * @constructor
 * @this {DigestStream}
 * @param {unknown} name
 * @param {DigestOptions} [options]
 */
function Hash(name, options) {
  if (!(this instanceof Hash)) return new Hash(name, options);
  this._options = options;
  if (name instanceof Hash) {
    const size = sizeOption(/** @type {DigestStream} */ (name)[kDigest].algorithm, options);
    this[kDigest] = unfinished(/** @type {DigestStream} */ (name)).copy(size);
    return;
  }
  checkString(name, 'algorithm');
  const algorithm = findProvided(name);
  if (algorithm === undefined) throw new Error('Digest method not supported');
  this[kDigest] = new Digest(algorithm, sizeOption(algorithm, options));
}

/**
 * @constructor
 * @this {DigestStream}
 * @param {unknown} name
 * @param {unknown} key
 * @param {DigestOptions} [options]
 */
function Hmac(name, key, options) {
  if (!(this instanceof Hmac)) return new Hmac(name, key, options);
  checkString(name, 'hmac');
  const secret = typeof key === 'string' ? key : secretOf(key);
  const algorithm = findProvided(name);
  if (algorithm === undefined || algorithm.isExtendable)
    throw errors.ERR_CRYPTO_INVALID_DIGEST(`digest: ${name}`);
  const encoding = typeof key === 'string' ? options?.encoding : undefined;
  this._options = options;
  this[kDigest] = Digest.hmac(
    algorithm,
    secret,
    checkEncoding(encoding === 'buffer' ? '' : encoding),
  );
}

/** @type {DigestMethods} */
const shared = {
  update(data, encoding) {
    unfinished(this).update(data, encoding, 'data');
    return this;
  },

  _transform(chunk, encoding, done) {
    if (!this[kDigest].isFinished) this[kDigest].update(chunk, encoding, 'chunk');
    done();
  },

  _flush(done) {
    const digest = this[kDigest];
    // `digest()` may be called once more after the stream has ended.
    if (!digest.isFinished) this[kResult] = /** @type {Buffer} */ (digest.finish(undefined));
    done(null, this[kResult] && new Bytes(this[kResult]));
  },
};

/** @type {typeof shared} */
const hashMethods = {
  copy(options) {
    return new Hash(this, options);
  },

  digest(encoding) {
    const id = outputEncoding(encoding);
    const result = this[kResult];
    if (result === undefined) return unfinished(this).finish(id);
    this[kResult] = undefined;
    return id === undefined ? result : result.toString(encoding);
  },
};

/** @type {typeof shared} */
const hmacMethods = {
  digest(encoding) {
    const id = outputEncoding(encoding);
    if (!this[kDigest].isFinished) return this[kDigest].finish(id);
    return id === undefined ? new Bytes(0) : '';
  },
};

inherit(Hash, LazyTransform);
inherit(Hmac, LazyTransform);
Object.assign(Hash.prototype, shared, hashMethods);
Object.assign(Hmac.prototype, shared, hmacMethods);

/**
 * @overload
 * @param {string} name
 * @param {string | ArrayBufferView} input
 * @param {'buffer'} options
 * @returns {Buffer}
 */
/**
 * @overload
 * @param {string} name
 * @param {string | ArrayBufferView} input
 * @param {string} [options]
 * @returns {string}
 */
/**
 * @param {unknown} name
 * @param {unknown} input
 * @param {string | Record<string, unknown>} [options] Or the encoding of the result, which is hex
 *   by default.
 */
function hash(name, input, options) {
  checkString(name, 'algorithm');
  if (options !== undefined && typeof options !== 'string') checkObject(options, 'options');
  const given = typeof options === 'string' ? options : options?.outputEncoding;
  const wanted = typeof options === 'string' ? undefined : options?.outputLength;
  /** @type {number | undefined} */
  let encoding = HEX;
  if (given !== undefined) {
    checkString(given, 'outputEncoding');
    encoding = encodingId(given);
    if (encoding === undefined && given.toLowerCase() !== 'buffer') {
      throw ERR_INVALID_ARG_VALUE('outputEncoding', given);
    }
  }
  const algorithm = findProvided(name);
  if (algorithm === undefined) throw new Error(`Digest method ${name} is not supported`);
  const size = outputSize(algorithm, wanted, 'outputLength');
  if (size === undefined) {
    throw new Error(`Output length ${wanted} is invalid for ${name}, which does not support XOF`);
  }
  if (ArrayBuffer.isView(input) && encoding !== undefined && !algorithm.isExtendable) {
    return native.hashToText(input, algorithm.id, encoding);
  }
  const digest = new Digest(algorithm, size);
  digest.update(input, undefined, 'input');
  return digest.finish(encoding);
}

/** @type {string[] | undefined} */
let names;

function getHashes() {
  names ??= native.hashNames();
  return [...names];
}

module.exports = { Hash, Hmac, getHashes, hash };
