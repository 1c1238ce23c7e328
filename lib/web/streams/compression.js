'use strict';

// CompressionStream and DecompressionStream, of the Compression standard. They drive a codec with
// no Node stream in between.

const { isArrayBuffer } = require('native:util');
const { getContext } = require('../../core/callback-scope');
const { within } = require('../../core/callback-scope/within');
const { bytesOf, isSharedView } = require('../../node/buffer/views');
const { ERR_INVALID_ARG_TYPE } = require('../../core/errors');
const { codedError } = require('../../core/errors/define');
const { constants } = require('../../node/zlib/constants');
const { ERR_STREAM_NULL_VALUES } = require('../../node/stream/errors');
const { defineInterface } = require('../../core/webidl/inspect');
const { Deferred, UNTRACKED } = require('./promises');
const { ReadableStream } = require('./readable');
const { Sink } = require('./sink');
const { Source } = require('./source');
const { WritableStream } = require('./writable');

/** @type {Record<string, number[]>} The modes that compress and decompress each format. */
const FORMATS = {
  __proto__: /** @type {never} */ (null),
  brotli: [constants.BROTLI_ENCODE, constants.BROTLI_DECODE],
  deflate: [constants.DEFLATE, constants.INFLATE],
  'deflate-raw': [constants.DEFLATERAW, constants.INFLATERAW],
  gzip: [constants.GZIP, constants.GUNZIP],
};

/** Chunks are as large as the codec's batches, so that each has a buffer of its own. */
const OPTIONS = { chunkSize: 256 * 1024, rejectGarbageAfterEnd: true };
/** How many bytes of output may wait for a reader before writes do. */
const BACKLOG = 64 * 1024;

/**
 * A copy, since the codec reads it on another thread.
 * @param {unknown} chunk
 */
function inputOf(chunk) {
  if (chunk === null) throw ERR_STREAM_NULL_VALUES();
  if (typeof chunk === 'string') return require('../../node/buffer').Buffer.from(chunk);
  if (ArrayBuffer.isView(chunk) ? isSharedView(chunk) : !isArrayBuffer(chunk)) {
    throw ERR_INVALID_ARG_TYPE('chunk', ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], chunk);
  }
  const binary = /** @type {ArrayBuffer | ArrayBufferView} */ (chunk);
  return binary.byteLength === 0 ? new Uint8Array() : new Uint8Array(bytesOf(binary));
}

/** @param {Error & { code?: unknown }} cause */
function asTypeError(cause) {
  if (cause instanceof TypeError) return cause;
  return Object.assign(new TypeError(cause.message, { cause }), { code: cause.code });
}

/** Both sides of a codec. To its `Handle` it is the stream that takes the output. */
class Converter {
  destroyed = false;
  bytesWritten = 0;
  #settings;
  #handle;
  /** Output comes in the async context that made the stream. */
  #context = getContext();
  /** A write is converted, and is not reported until the reader has caught up. */
  #owesReceipt = false;
  #source = new Source(BACKLOG, (/** @type {Uint8Array} */ chunk) => chunk.length).open({
    pull: () => this.#proceed(),
    cancel: (/** @type {unknown} */ reason) => this.#fail(reason),
  });
  #sink = new Sink(1).open({
    write: (/** @type {unknown} */ chunk) => this.#write(chunk),
    close: () => this.#finish(),
    abort: (/** @type {unknown} */ reason) => this.#fail(reason),
  });
  readable = new ReadableStream(this.#source);
  writable = new WritableStream(this.#sink);

  /**
   * @param {unknown} format
   * @param {0 | 1} direction
   * @param {string} className
   */
  constructor(format, direction, className) {
    const modes = FORMATS[`${format}`];
    if (modes === undefined) {
      const message = `Failed to construct '${className}': 1st argument '${format}' is not a valid enum value of type CompressionFormat.`;
      throw codedError('ERR_INVALID_ARG_VALUE', TypeError, message);
    }
    // Not at the top: to read the global, as test runners do with all, should not load the codecs.
    const { Handle } = require('../../node/zlib/handle');
    const { Settings } = require('../../node/zlib/settings');
    this.#settings = new Settings(modes[direction], OPTIONS);
    this.#handle = new Handle(this, this.#settings);
  }

  /** @param {Uint8Array | null} piece Never null, since input after the end is an error here. */
  push(piece) {
    const output = /** @type {Uint8Array} */ (piece);
    const chunk = new Uint8Array(output.buffer, output.byteOffset, output.length);
    within(this.#context, this.#source.enqueue, this.#source, chunk);
    return this.#source.wantsMore;
  }

  /** @param {unknown} chunk */
  #write(chunk) {
    let input;
    try {
      input = inputOf(chunk);
    } catch (error) {
      this.#fail(error);
      throw error;
    }
    this.#handle.convert(input, this.#settings.flush, (error) => {
      if (error) this.#fail(asTypeError(error));
      if (this.destroyed) this.#sink.onWriteFailed(this.#sink.error);
      else if (this.#source.wantsMore) this.#sink.onWritten();
      else this.#owesReceipt = true;
    });
    return UNTRACKED;
  }

  #proceed() {
    if (this.#owesReceipt) {
      this.#owesReceipt = false;
      this.#sink.onWritten();
    } else {
      this.#handle.resume();
    }
    return UNTRACKED;
  }

  #finish() {
    const { promise, resolve, reject } = new Deferred();
    this.#handle.convert(new Uint8Array(), this.#settings.finishFlush, (error) => {
      if (error) this.#fail(asTypeError(error));
      if (this.destroyed) return reject(this.#sink.error);
      this.#release();
      this.#source.close();
      resolve();
    });
    return promise;
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#source.fail(error);
    if (this.destroyed) return;
    this.#sink.fail(error);
    this.#release();
    if (!this.#owesReceipt) return;
    this.#owesReceipt = false;
    this.#sink.onWriteFailed(error);
  }

  #release() {
    this.destroyed = true;
    this.#handle.close();
  }
}

class CompressionStream {
  #converter;

  /** @param {unknown} format */
  constructor(format) {
    this.#converter = new Converter(format, 0, 'CompressionStream');
  }

  get readable() {
    return this.#converter.readable;
  }

  get writable() {
    return this.#converter.writable;
  }
}

class DecompressionStream {
  #converter;

  /** @param {unknown} format */
  constructor(format) {
    this.#converter = new Converter(format, 1, 'DecompressionStream');
  }

  get readable() {
    return this.#converter.readable;
  }

  get writable() {
    return this.#converter.writable;
  }
}

/** @param {CompressionStream | DecompressionStream} stream */
const fieldsOf = ({ readable, writable }) => ({ readable, writable });
defineInterface(CompressionStream, fieldsOf);
defineInterface(DecompressionStream, fieldsOf);

module.exports = { CompressionStream, DecompressionStream };
