'use strict';

// Undoes a response's `Content-Encoding`, with back-pressure from the reader to the socket.

const zlib = require('../../node/zlib');

/** @import { Transform } from '../../node/stream/types' */

/** @typedef {import('./incoming-body').IncomingBody} IncomingBody */
/** @typedef {import('./incoming-body').FlowControl} FlowControl */
/** @typedef {import('./timing').Timing} Timing */

const MAX_CODINGS = 5;
const DEFLATE_METHOD = 8;

const { Z_SYNC_FLUSH, BROTLI_OPERATION_FLUSH, ZSTD_e_flush } = zlib.constants;

/**
 * Browsers take a compressed body that lacks its ending, so servers send such.
 * @param {number} flush
 */
const lenient = (flush) => ({ flush, finishFlush: flush, chunkSize: 64 * 1024 });

/** @type {Record<string, (first: Uint8Array) => Transform>} Each gets the start of its input. */
const DECODERS = {
  __proto__: /** @type {never} */ (null),
  gzip: () => zlib.createGunzip(lenient(Z_SYNC_FLUSH)),
  'x-gzip': () => zlib.createGunzip(lenient(Z_SYNC_FLUSH)),
  // Some servers leave the zlib wrapper out.
  deflate: (first) =>
    (first[0] & 0x0f) === DEFLATE_METHOD
      ? zlib.createInflate(lenient(Z_SYNC_FLUSH))
      : zlib.createInflateRaw(lenient(Z_SYNC_FLUSH)),
  br: () => zlib.createBrotliDecompress(lenient(BROTLI_OPERATION_FLUSH)),
  zstd: () => zlib.createZstdDecompress(lenient(ZSTD_e_flush)),
};

/** One coding. It is the sink of what comes before it, and the sender of what comes after. */
class Stage {
  /**
   * @param {string} coding
   * @param {FlowControl} sender
   * @param {Stage | IncomingBody} sink
   * @param {(error: Error) => void} onError
   */
  constructor(coding, sender, sink, onError) {
    this.coding = coding;
    this.sender = sender;
    this.onError = onError;
    this.sink = sink;
    /** @type {Transform | null} Made for the first chunk. */
    this.decoder = null;
    /** @type {Timing | null} The last stage reports what the body comes to. */
    this.timing = null;
  }

  /** @param {Uint8Array} chunk */
  push(chunk) {
    if (chunk.length === 0) return;
    this.decoder ??= DECODERS[this.coding](chunk)
      .on('data', (/** @type {Uint8Array} */ output) => this.passOn(output))
      .on('end', () => this.finish())
      .on('drain', () => this.sender.resume())
      .on('error', this.onError);
    if (!this.decoder.write(chunk)) this.sender.pause();
  }

  /** @param {Uint8Array} output */
  passOn(output) {
    if (this.timing !== null) this.timing.decodedSize += output.length;
    this.sink.push(output);
  }

  finish() {
    this.timing?.finish();
    this.sink.end();
  }

  end() {
    if (this.decoder === null) this.finish();
    else this.decoder.end();
  }

  /** @param {unknown} reason */
  fail(reason) {
    this.decoder?.destroy();
    this.sink.fail(reason);
  }

  pause() {
    /** @type {Transform} */ (this.decoder).pause();
  }

  resume() {
    this.decoder?.resume();
  }

  /** @param {unknown} reason */
  abort(reason) {
    this.decoder?.destroy();
    this.sender.abort(reason);
  }
}

/**
 * Puts decoders between a body and its sender. An unknown coding leaves the body as it is.
 * @param {IncomingBody} incoming
 * @param {string} field
 * @param {Timing} timing
 * @param {(error: Error) => void} onError
 * @returns {Stage | IncomingBody} Where the received bytes go.
 */
function decodeInto(incoming, field, timing, onError) {
  const codings = field.split(',').map((coding) => coding.trim().toLowerCase());
  if (codings.length > MAX_CODINGS) {
    throw new Error(
      `too many content-encodings in response: ${codings.length}, maximum allowed is ${MAX_CODINGS}`,
    );
  }
  if (!codings.every((coding) => coding in DECODERS)) return incoming;
  /** @type {Stage | IncomingBody} */
  let sink = incoming;
  for (const coding of codings) {
    /** @type {Stage} */
    const stage = new Stage(coding, /** @type {FlowControl} */ (sink.sender), sink, onError);
    if (sink === incoming) stage.timing = timing;
    sink.sender = stage;
    sink = stage;
  }
  timing.isDecoding = true;
  return sink;
}

module.exports = { decodeInto };
