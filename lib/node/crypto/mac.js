'use strict';

// `createMac`: any of OpenSSL's message authentication codes.

const native = require('native:crypto');
const { normalizeEncoding } = require('../buffer/encodings');
const { ERR_INVALID_ARG_TYPE } = require('../../core/errors');
const { checkObject, checkString, checkUint32 } = require('../../core/errors/check');
const { codedError } = require('../../core/errors/define');
const { withLength } = require('../../core/members');
const { BINARY_TYPES, inEncoding, isBinary, toBytes } = require('./bytes');
const { requireCipher } = require('./cipher-info');
const { inputEncodingId, requireAlgorithm } = require('./digest');
const { ERR_CRYPTO_INVALID_MAC, ERR_CRYPTO_MAC_FINALIZED } = require('./errors');
const { secretOf } = require('./keys/material');
const { LazyTransform, deliver } = require('./lazy-transform');

/** @typedef {(value: unknown, name: string) => unknown} Reader */

/** @type {(find: (name: string) => { name: string }) => Reader} */
const named = (find) => (value, name) => {
  checkString(value, name);
  return find(value).name;
};

/** @type {Reader} */
function binary(value, name) {
  if (isBinary(value)) return value;
  throw ERR_INVALID_ARG_TYPE(name, BINARY_TYPES, value);
}

/** @type {Reader} */
function size(value, name) {
  checkUint32(value, name);
  return value;
}

/** @type {[option: string, param: string, read: Reader, takers: RegExp, isRequired?: boolean][]} */
const OPTIONS = [
  ['digest', 'digest', named(requireAlgorithm), /^hmac/, true],
  ['cipher', 'cipher', named(requireCipher), /^[cg]mac/, true],
  ['iv', 'iv', binary, /^gmac/, true],
  ['customization', 'custom', binary, /^(kmac|blake2)/],
  ['salt', 'salt', binary, /^blake2/],
  ['outputLength', 'size', size, /^(kmac|blake2|siphash)/],
];

/** @type {(mac: string, options: Record<string, unknown>) => object} */
function paramsFor(mac, options) {
  /** @type {Record<string, unknown>} */
  const params = {};
  for (const [option, param, read, takers, isRequired] of OPTIONS) {
    /** @param {string} fault */
    const invalid = (fault) =>
      codedError('ERR_INVALID_ARG_VALUE', TypeError, `The property 'options.${option}' ${fault}`);
    const [value, isTaken] = [options[option], takers.test(mac)];
    if (value === undefined && isTaken && isRequired)
      throw invalid(`is required for ${mac.toUpperCase()}`);
    if (value === undefined) continue;
    if (!isTaken) throw invalid(`is not supported by MAC ${mac}`);
    params[param] = read(value, `options.${option}`);
  }
  return params;
}

/** @type {string[] | undefined} */
let names;

function getMacs() {
  names ??= native
    .macNames()
    .map((/** @type {string} */ name) => name.toLowerCase())
    .sort();
  return [...names];
}

class Mac
  extends
  /** @type {typeof import('../stream/types').Transform} */ (
    /** @type {Function} */ (LazyTransform)
  )
{
  /** @type {object | undefined} Gone once it is finished. */
  #handle;

  /**
   * @param {object} handle
   * @param {object} options
   */
  constructor(handle, options) {
    super();
    this._options = options;
    this.#handle = handle;
  }

  #unfinished() {
    if (this.#handle === undefined) throw ERR_CRYPTO_MAC_FINALIZED();
    return this.#handle;
  }

  /** @type {(data: unknown, encoding?: unknown) => this} */
  update(data, encoding) {
    inputEncodingId(data, encoding, 'data');
    const bytes = toBytes(data, 'data', normalizeEncoding(encoding));
    native.updateMac(this.#unfinished(), bytes);
    return this;
  }

  /** @param {unknown} [encoding] */
  final(encoding) {
    const handle = this.#unfinished();
    this.#handle = undefined;
    return inEncoding(native.finishMac(handle), encoding);
  }

  /** @type {(chunk: unknown, encoding: unknown, done: Function) => void} */
  _transform(chunk, encoding, done) {
    deliver(() => void this.update(chunk, encoding), done);
  }

  /** @param {Function} done */
  _flush(done) {
    deliver(() => this.final(), done);
  }
}

/** @type {(algorithm: unknown, key: unknown, options?: unknown) => Mac} */
function createMac(algorithm, key, options = {}) {
  checkString(algorithm, 'algorithm');
  if (typeof key === 'string')
    throw ERR_INVALID_ARG_TYPE('key', [...BINARY_TYPES, 'KeyObject'], key);
  checkObject(options, 'options');
  const name = algorithm.toLowerCase();
  if (!getMacs().includes(name)) throw ERR_CRYPTO_INVALID_MAC(algorithm);
  return new Mac(native.beginMac(name, paramsFor(name, options), secretOf(key)), options);
}

module.exports = { createMac: withLength(createMac, 3), getMacs };
