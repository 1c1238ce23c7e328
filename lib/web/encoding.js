'use strict';

// `TextEncoder` and `TextDecoder` of the WHATWG Encoding Standard. Rust does the work, and a decoder
// holds native state only between the chunks of a stream.

const native = require('native:buffer');
const { isShortAscii } = require('../node/buffer/text');
const { isAnyArrayBuffer, isUint8Array, sizeOf } = require('../node/buffer/views');
const { ERR_INVALID_ARG_TYPE, ERR_INVALID_THIS } = require('../core/errors');
const { checkString } = require('../core/errors/check');
const { defineErrors } = require('../core/errors/define');
const { kStrictState } = require('../core/comparable');
const { exposeClass } = require('../core/webidl');
const { toDictionary } = require('../core/webidl/convert');
const { kInspect } = require('../core/webidl/inspect');

const { ERR_ENCODING_INVALID_ENCODED_DATA, ERR_ENCODING_NOT_SUPPORTED } = defineErrors({
  ERR_ENCODING_INVALID_ENCODED_DATA: [
    TypeError,
    (encoding) => `The encoded data was not valid for encoding ${encoding}`,
  ],
  ERR_ENCODING_NOT_SUPPORTED: [RangeError, (label) => `The "${label}" encoding is not supported`],
});

/** Up to this many characters, a loop is quicker than two native calls. */
const LONGEST_LOOPED = 20;

const NO_BYTES = new Uint8Array(0);
const unitsRead = new Uint32Array(1);

/**
 * @param {string} text
 * @param {Uint8Array} out
 */
function copyAscii(text, out) {
  for (let i = 0; i < text.length; i++) out[i] = text.charCodeAt(i);
  return out;
}

/**
 * Writes as it checks, since short text is nearly always ASCII.
 * @param {string} text
 */
function encodeIfAscii(text) {
  const bytes = new Uint8Array(text.length);
  let bits = 0;
  for (let i = 0; i < text.length; i++) bits |= bytes[i] = text.charCodeAt(i);
  return bits < 0x80 ? bytes : undefined;
}

/**
 * The bytes have a buffer of their own.
 * @param {string} text
 */
function encodeUtf8(text) {
  const ascii = text.length <= LONGEST_LOOPED ? encodeIfAscii(text) : undefined;
  if (ascii !== undefined) return ascii;
  const bytes = new Uint8Array(native.utf8Size(text));
  native.encode(bytes, text);
  return bytes;
}

class TextEncoder {
  #encoding = 'utf-8';

  get encoding() {
    return this.#encoding;
  }

  /** @param {unknown} [input] */
  encode(input = '') {
    void this.#encoding;
    return encodeUtf8(`${input}`);
  }

  /**
   * @param {unknown} source
   * @param {unknown} destination
   * @returns {{ read: number, written: number }}
   */
  encodeInto(source, destination) {
    void this.#encoding;
    checkString(source, 'src');
    if (!isUint8Array(destination)) throw ERR_INVALID_ARG_TYPE('dest', 'Uint8Array', destination);
    if (isShortAscii(source) && source.length <= sizeOf(destination)) {
      copyAscii(source, destination);
      return { read: source.length, written: source.length };
    }
    const written = native.encodeInto(destination, source, unitsRead);
    return { read: unitsRead[0], written };
  }

  /** @type {import('../core/webidl').InspectMethod} */
  [kInspect](depth, options) {
    const fields = { encoding: this.#encoding };
    return depth < 0 ? this : require('../core/inspect').inspect(fields, options);
  }
}

class TextDecoder {
  /** @type {string} */
  #encoding;
  #fatal;
  #ignoreBOM;
  /** @type {object | undefined} The native decoder of a stream that has not ended. */
  #stream;

  /**
   * @param {unknown} value
   * @returns {TextDecoder}
   */
  static #check(value) {
    if (typeof value === 'object' && value !== null && #encoding in value) return value;
    throw ERR_INVALID_THIS('TextDecoder');
  }

  /**
   * @param {unknown} [label]
   * @param {unknown} [options]
   */
  constructor(label = 'utf-8', options = undefined) {
    const name = `${label}`;
    const settings = toDictionary(options, 'options');
    const encoding = name === 'utf-8' ? name : native.encodingForLabel(name);
    if (!encoding) throw ERR_ENCODING_NOT_SUPPORTED(name);
    this.#encoding = encoding;
    this.#fatal = Boolean(settings?.fatal);
    this.#ignoreBOM = Boolean(settings?.ignoreBOM);
  }

  /**
   * @param {unknown} [input]
   * @param {unknown} [options]
   * @returns {string}
   */
  decode(input = NO_BYTES, options = undefined) {
    TextDecoder.#check(this);
    if (!ArrayBuffer.isView(input) && !isAnyArrayBuffer(input)) {
      const expected = ['SharedArrayBuffer', 'ArrayBuffer', 'ArrayBufferView'];
      throw ERR_INVALID_ARG_TYPE('input', expected, input);
    }
    const settings = toDictionary(options, 'options');
    const last = !settings?.stream;

    let text;
    if (last && this.#stream === undefined) {
      text =
        this.#encoding === 'utf-8'
          ? native.decodeWebUtf8(input, this.#fatal, this.#ignoreBOM)
          : native.decodeWhole(this.#encoding, input, this.#fatal, this.#ignoreBOM);
    } else {
      const stream = this.#stream ?? native.newDecoder(this.#encoding, this.#ignoreBOM);
      this.#stream = last ? undefined : stream;
      text = native.decodeChunk(stream, input, this.#fatal, last);
    }
    if (typeof text === 'string') return text;
    this.#stream = undefined;
    throw ERR_ENCODING_INVALID_ENCODED_DATA(this.#encoding);
  }

  get encoding() {
    return TextDecoder.#check(this).#encoding;
  }

  get fatal() {
    return TextDecoder.#check(this).#fatal;
  }

  get ignoreBOM() {
    return TextDecoder.#check(this).#ignoreBOM;
  }

  get [kStrictState]() {
    return #encoding in this && [this.#encoding, this.#fatal, this.#ignoreBOM];
  }

  /** @type {import('../core/webidl').InspectMethod} */
  [kInspect](depth, options) {
    const { encoding, fatal, ignoreBOM } = TextDecoder.#check(this);
    if (depth < 0) return this;
    const named = Object.assign(new (class TextDecoder {})(), { encoding, fatal, ignoreBOM });
    return require('../core/inspect').inspect(named, options);
  }
}

exposeClass(TextEncoder);
exposeClass(TextDecoder);

module.exports = { TextDecoder, TextEncoder, encodeUtf8 };
