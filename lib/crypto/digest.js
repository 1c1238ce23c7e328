'use strict';

// A digest in progress. Rust keeps the newest in a slot of its own, which costs no native object;
// one that is still unfinished when the next begins is moved out ("parked").

const native = require('native:crypto');
const buffers = require('native:buffer');
const { HEX, UTF8, encodingId } = require('../buffer/encodings');
const { Bytes } = require('../buffer/memory');
const { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } = require('../errors');

/** @typedef {{ name: string, id: number, size: number, isExtendable: boolean }} Algorithm */

/** The largest output that Rust turns into text by itself. */
const MAX_ORDINARY_SIZE = 64;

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
  const [id, size, isExtendable] = found;
  const algorithm = { name: name.toLowerCase(), id, size, isExtendable };
  algorithms.set(algorithm.name, algorithm);
  return algorithm;
}

function vacateSlot() {
  if (newest !== null) newest.parked = native.parkNewest();
  newest = null;
}

class Digest {
  /** @type {any} */
  parked = undefined;
  isFinished = false;

  /**
   * @param {Algorithm} algorithm
   * @param {number} size Of the output.
   */
  constructor(algorithm, size) {
    this.algorithm = algorithm;
    this.size = size;
  }

  /** @type {(algorithm: Algorithm, size: number) => Digest} */
  static hash(algorithm, size) {
    vacateSlot();
    native.beginHash(algorithm.id);
    return (newest = new Digest(algorithm, size));
  }

  /** @type {(algorithm: Algorithm, key: any, keyEncoding: number) => Digest} */
  static hmac(algorithm, key, keyEncoding) {
    vacateSlot();
    if (typeof key === 'string') native.beginHmacWithText(algorithm.id, key, keyEncoding);
    else native.beginHmac(algorithm.id, key);
    return (newest = new Digest(algorithm, algorithm.size));
  }

  /** @param {number} size */
  copy(size) {
    const copy = new Digest(this.algorithm, size);
    copy.parked = native.copyDigest(this.parked);
    return copy;
  }

  /**
   * @param {any} data
   * @param {any} encoding Anything that names none means UTF-8.
   * @param {string} name Of the argument.
   */
  update(data, encoding, name) {
    if (typeof data === 'string') {
      const id = typeof encoding === 'string' ? (encodingId(encoding) ?? UTF8) : UTF8;
      if (id === HEX && data.length % 2 !== 0) {
        const reason = `is invalid for data of length ${data.length}`;
        throw ERR_INVALID_ARG_VALUE('encoding', encoding, reason);
      }
      native.updateWithText(this.parked, data, id);
    } else if (ArrayBuffer.isView(data)) {
      native.update(this.parked, data);
    } else {
      throw ERR_INVALID_ARG_TYPE(name, ['string', 'Buffer', 'TypedArray', 'DataView'], data);
    }
  }

  /**
   * @param {number | undefined} encoding None means a Buffer.
   * @returns {any}
   */
  finish(encoding) {
    const { parked, size } = this;
    this.isFinished = true;
    if (newest === this) newest = null;
    if (encoding !== undefined && size <= MAX_ORDINARY_SIZE) {
      return native.finishAsText(parked, size, encoding);
    }
    const bytes = new Bytes(size);
    native.finish(parked, bytes);
    return encoding === undefined ? bytes : buffers.decode(bytes, encoding, 0, size);
  }
}

module.exports = { Digest, findAlgorithm };
