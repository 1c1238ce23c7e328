'use strict';

// A digest in progress. A hash of one string, the commonest kind, takes a single native call at its
// end. Of the others, Rust keeps the newest in a slot, which costs no native object; one that is
// still unfinished when the next begins is moved out ("parked").

const native = require('native:crypto');
const buffers = require('native:buffer');
const { HEX, UTF8, encodingId } = require('../buffer/encodings');
const { Bytes } = require('../buffer/memory');
const { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } = require('../../core/errors');
const { ERR_CRYPTO_INVALID_DIGEST } = require('./errors');
const { onRestore, onSave } = require('../../core/snapshot');

/** @typedef {{ name: string, id: number, size: number, isExtendable: boolean }} Algorithm */

/** @type {Map<string, Algorithm>} By name in lower case. */
const algorithms = new Map();

/** @type {Digest | null} The one in the slot. */
let newest = null;

/**
 * @param {string} name
 * @returns {Algorithm | undefined}
 */
function findAlgorithm(name) {
  const known = algorithms.get(name) ?? algorithms.get(name.toLowerCase());
  if (known !== undefined) return known;
  const found = native.findHash(name.toLowerCase());
  if (found === undefined) return undefined;
  const [id, size, isExtendable, ownName] = found;
  const algorithm = { name: ownName, id, size, isExtendable };
  algorithms.set(name.toLowerCase(), algorithm);
  return algorithm;
}

/** @type {(name: string) => Algorithm} */
function requireAlgorithm(name) {
  const algorithm = findAlgorithm(name);
  if (algorithm === undefined) throw ERR_CRYPTO_INVALID_DIGEST(`digest: ${name}`);
  return algorithm;
}

/**
 * Checks the arguments of an `update`.
 * @param {unknown} data
 * @param {unknown} encoding Anything that names none means UTF-8.
 * @param {string} name Of the argument.
 */
function inputEncodingId(data, encoding, name) {
  if (typeof data !== 'string') {
    if (ArrayBuffer.isView(data)) return UTF8;
    throw ERR_INVALID_ARG_TYPE(name, ['string', 'Buffer', 'TypedArray', 'DataView'], data);
  }
  const id = typeof encoding === 'string' ? (encodingId(encoding) ?? UTF8) : UTF8;
  if (id !== HEX || data.length % 2 === 0) return id;
  throw ERR_INVALID_ARG_VALUE('encoding', encoding, `is invalid for data of length ${data.length}`);
}

function vacateSlot() {
  if (newest !== null) newest.parked = native.parkNewest();
  newest = null;
}

onSave(vacateSlot);
// The ids are places in a list of the thread's.
onRestore(() => algorithms.forEach((it, name) => (it.id = native.findHash(name)?.[0] ?? -1)));

class Digest {
  /** @type {object | undefined} Its native state, once that is out of the slot. */
  parked = undefined;
  isFinished = false;
  /** @type {string | null} All the input, until native code has begun. */
  #deferred = '';

  /**
   * @param {Algorithm} algorithm
   * @param {number} size Of the output.
   */
  constructor(algorithm, size) {
    this.algorithm = algorithm;
    this.size = size;
  }

  /** @type {(algorithm: Algorithm, key: string | Uint8Array, keyEncoding: number) => Digest} */
  static hmac(algorithm, key, keyEncoding) {
    vacateSlot();
    if (typeof key === 'string') native.beginHmacWithText(algorithm.id, key, keyEncoding);
    else native.beginHmac(algorithm.id, key);
    newest = new Digest(algorithm, algorithm.size);
    newest.#deferred = null;
    return newest;
  }

  #begin() {
    const text = this.#deferred;
    if (text === null) return;
    vacateSlot();
    native.beginHash(this.algorithm.id);
    // oxlint-disable-next-line no-this-alias
    newest = this;
    this.#deferred = null;
    if (text !== '') native.updateWithText(undefined, text, UTF8);
  }

  /** @param {number} size */
  copy(size) {
    const copy = new Digest(this.algorithm, size);
    copy.#deferred = this.#deferred;
    if (this.#deferred === null) copy.parked = native.copyDigest(this.parked);
    return copy;
  }

  /**
   * @param {unknown} data
   * @param {unknown} encoding
   * @param {string} name Of the argument.
   */
  update(data, encoding, name) {
    const id = inputEncodingId(data, encoding, name);
    if (typeof data !== 'string') {
      this.#begin();
      native.update(this.parked, /** @type {ArrayBufferView} */ (data));
    } else if (id === UTF8 && this.#deferred === '') {
      this.#deferred = data;
    } else {
      this.#begin();
      native.updateWithText(this.parked, data, id);
    }
  }

  /**
   * @param {number | undefined} encoding None means a Buffer.
   * @returns {Buffer | string}
   */
  finish(encoding) {
    const { size } = this;
    const isOrdinaryText = encoding !== undefined && !this.algorithm.isExtendable;
    const text = this.#deferred;
    this.isFinished = true;
    if (isOrdinaryText && text !== null) {
      this.#deferred = null;
      return native.hashToText(text, this.algorithm.id, encoding);
    }
    this.#begin();
    const { parked } = this;
    if (newest === this) newest = null;
    if (isOrdinaryText) return native.finishAsText(parked, size, encoding);
    const bytes = new Bytes(size);
    native.finish(parked, bytes);
    return encoding === undefined ? bytes : buffers.decodeAll(bytes, encoding);
  }
}

module.exports = { Digest, findAlgorithm, inputEncodingId, requireAlgorithm };
