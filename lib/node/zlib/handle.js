'use strict';

// A stream's `_handle`: its codec, and the chunk that is on its way through.

const native = require('native:zlib');
const { Request } = require('../../core/callback-scope');
const { Bytes } = require('../buffer/memory');
const { bytesOf } = require('../buffer/views');
const { ERR_TRAILING_JUNK_AFTER_STREAM_END } = require('./errors');

/** @import { ZlibStream } from './types' */
/** @import { Outcome } from './whole' */

/**
 * @typedef {object} Output A zlib stream, or what stands in for one.
 * @property {boolean} destroyed
 * @property {number} bytesWritten
 * @property {(piece: Buffer | null) => boolean} push
 */

/** One job makes up to this much output, which the stream then gives out in `chunkSize` pieces. */
const BATCH_SIZE = 256 * 1024;

class Handle {
  #stream;
  #settings;
  #onFault;
  /** @type {Uint8Array | null} What is left of the chunk. */
  #input = null;
  #flush = 0;
  /** @type {((error?: Error) => void) | null} */
  #done = null;
  /** @type {Outcome | null} Of the last job, until it is all given out. */
  #outcome = null;
  #given = 0;
  #waitsForReader = false;

  /**
   * @param {Output} stream
   * @param {import('./settings').Settings} settings
   * @param {(error?: Error) => void} [onFault] Takes the codec's errors, in place of `done`.
   */
  constructor(stream, settings, onFault) {
    this.#onFault = onFault;
    this.#stream = stream;
    this.#settings = settings;
    this.codec = settings.open();
  }

  get #batchSize() {
    const { chunkSize } = this.#settings;
    return chunkSize * Math.ceil(BATCH_SIZE / chunkSize);
  }

  /**
   * Pushes all the output of `chunk` to the stream, as fast as that is read, and calls `done`.
   * @param {Uint8Array} chunk
   * @param {number} flush
   * @param {(error?: Error) => void} done
   */
  convert(chunk, flush, done) {
    this.#input = chunk;
    this.#flush = flush;
    this.#done = done;
    this.#startJob();
  }

  /** @returns {boolean} Whether output was waiting for the reader. */
  resume() {
    if (!this.#waitsForReader) return false;
    this.#waitsForReader = false;
    this.#giveOutput();
    return true;
  }

  #startJob() {
    const request = new Request(
      'ZLIB',
      (/** @type {Error | null} */ error, /** @type {Outcome} */ outcome) => {
        if (error) return this.#fail(error);
        if (outcome[2] === undefined && !this.#stream.destroyed)
          this.#stream.bytesWritten += outcome[1];
        this.#outcome = outcome;
        this.#given = 0;
        this.#giveOutput();
      },
    );
    native.start(
      this.codec,
      /** @type {Uint8Array} */ (this.#input),
      this.#flush,
      this.#batchSize,
      false,
      request,
    );
  }

  #giveOutput() {
    const stream = this.#stream;
    const { chunkSize } = this.#settings;
    const { 0: output, 1: read, 2: error } = /** @type {Outcome} */ (this.#outcome);
    const hasMore = error === undefined && output.byteLength === this.#batchSize;
    // The piece in which the fault lies is not to be trusted.
    const size = output.byteLength - (error === undefined ? 0 : output.byteLength % chunkSize);
    while (this.#given < size && !stream.destroyed) {
      const start = this.#given;
      this.#given += chunkSize;
      const piece = new Bytes(output, start, Math.min(chunkSize, size - start));
      const wantsMore = stream.push(piece);
      if (!wantsMore && !stream.destroyed && (hasMore || this.#given < size)) {
        this.#waitsForReader = true;
        return;
      }
    }

    const input = /** @type {Uint8Array} */ (this.#input);
    const unread = input.byteLength - read;
    if (error !== undefined) {
      this.#fail(error);
    } else if (stream.destroyed) {
      this.#finish();
    } else if (hasMore) {
      this.#input = bytesOf(input).subarray(read);
      this.#startJob();
    } else if (unread > 0 && this.#settings.rejectsGarbage) {
      this.#finish(ERR_TRAILING_JUNK_AFTER_STREAM_END());
    } else {
      // Input is left over only when the compressed stream has ended.
      if (unread > 0) stream.push(null);
      this.#finish();
    }
  }

  /** @param {Error} [error] */
  #finish(error) {
    const done = /** @type {(error?: Error) => void} */ (this.#done);
    this.#input = null;
    this.#outcome = null;
    this.#done = null;
    done(error);
  }

  /** @param {Error} error */
  #fail(error) {
    if (this.#onFault !== undefined) this.#done = this.#onFault;
    this.#finish(error);
  }

  close() {
    native.close(this.codec);
    // The write that waits for a reader is owed its callback.
    if (this.#stream.destroyed) this.resume();
  }

  reset() {
    native.reset(this.codec);
  }

  /** @type {(level: number, strategy: number) => void} */
  params(level, strategy) {
    native.tune(this.codec, level, strategy);
  }

  /**
   * One step into the caller's memory. Undocumented, and packages that subclass a stream use it.
   * The room and the input that are left go to the stream's `_writeState`.
   * @param {import('./bare-handle').Step} step
   */
  writeSync(...step) {
    const stream = /** @type {ZlibStream} */ (this.#stream);
    const error = require('./bare-handle').stepSync(this.codec, step, stream._writeState);
    if (error !== undefined) stream.destroy(error);
  }
}

// Packages take this for a class that makes a codec from its mode.
Object.defineProperty(Handle.prototype, 'constructor', {
  value: function Zlib(/** @type {number} */ mode) {
    return new (require('./bare-handle').BareHandle)(mode);
  },
});

module.exports = { Handle };
