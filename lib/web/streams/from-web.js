'use strict';

// Web streams as Node streams. Every callback is reached through the tick queue, so that what a
// listener throws is an uncaught exception and never lands in the web stream's machinery.

const { getContext } = require('../../core/callback-scope');
const { within } = require('../../core/callback-scope/within');
const { AbortError, ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } = require('../../core/errors');
const { checkBoolean, checkObject } = require('../../core/errors/check');
const { nextTick } = require('../../core/ticks');
const { normalizeEncoding } = require('../../node/buffer/encodings');
const { ERR_STREAM_PREMATURE_CLOSE } = require('../../node/stream/errors');
const { after } = require('./promises');
const { kSink, kSource, kStage } = require('../../node/stream/web-symbols');

/** @import { Sink } from './sink' */
/** @import { Source } from './source' */
/** @import { Candidate, Done, Duplex, DuplexOptions, Readable, Writable } from '../../node/stream/types' */

/**
 * A web stream may fail with nothing, which a Node stream would take for success.
 * @param {unknown} reason
 */
function asFailure(reason) {
  return reason || new AbortError(undefined, { cause: reason });
}

/** Reads a Source into a Node stream. */
class SourceReader {
  /** Set before anything is read. */
  stream = /** @type {Readable} */ (/** @type {unknown} */ (undefined));
  #source;
  #defer;
  /** From a read that has to wait, until its outcome has been pushed. */
  #isWaiting = false;

  /**
   * @param {Source} source
   * @param {typeof nextTick} defer
   */
  constructor(source, defer) {
    source.lock(this);
    this.#source = source;
    this.#defer = defer;
    this.onStateChange();
  }

  read() {
    const source = this.#source;
    if (this.#isWaiting) return;
    if (source.hasChunkAtHand()) {
      this.#push(source.take());
    } else {
      this.#isWaiting = true;
      source.read(this);
    }
  }

  /** @param {unknown} chunk */
  #push(chunk) {
    return !this.stream.destroyed && this.stream.push(chunk);
  }

  /** The chunks that are at hand follow in the same tick, so that a socket can send them together. */
  #pushAwaited = (/** @type {unknown} */ first) => {
    const { stream } = this;
    this.#isWaiting = false;
    for (let chunk = first; this.#push(chunk); chunk = this.#source.take()) {
      if (!stream.readableFlowing || stream.destroyed || this.#isWaiting) return;
      if (!this.#source.hasChunkAtHand()) return;
    }
  };

  /** @param {unknown} chunk */
  onChunk(chunk) {
    this.#defer(this.#pushAwaited, chunk);
  }

  onEnd() {
    this.#defer(this.#pushAwaited, null);
  }

  onError() {}

  onStateChange() {
    const { state, error } = this.#source;
    if (state === 'errored') this.#defer(() => this.stream.destroy(asFailure(error)));
  }

  /** @param {unknown} error */
  stop(error) {
    return this.#source.cancel(error);
  }
}

/** Writes the chunks of a Node stream to a Sink. */
class SinkWriter {
  /** Set before anything is written. */
  stream = /** @type {Writable} */ (/** @type {unknown} */ (undefined));
  #sink;
  /** Of the write or the close that is under way. */
  #done = /** @type {Done} */ (/** @type {unknown} */ (undefined));
  #defer;

  /**
   * @param {Sink} sink
   * @param {typeof nextTick} defer For what follows from the Sink's end.
   */
  constructor(sink, defer) {
    sink.lock(this);
    this.#sink = sink;
    this.#defer = defer;
    this.onStateChange();
  }

  /**
   * @param {unknown} chunk
   * @param {Done} done
   */
  write(chunk, done) {
    this.#done = done;
    this.#sink.write(chunk, this.#sink.sizeOf(chunk), this);
  }

  resolve() {
    nextTick(this.#done);
  }

  /** @param {unknown} error */
  reject(error) {
    nextTick(this.#done, asFailure(error));
  }

  /** @param {Done} done */
  final(done) {
    this.#done = done;
    after(
      this.#close(),
      () => this.resolve(),
      (error) => this.reject(error),
    );
  }

  #close() {
    const sink = this.#sink;
    return sink.isOpen ? sink.close() : sink.ended.promise;
  }

  onWritten() {}

  onStateChange() {
    const { isSettled, state, error } = this.#sink;
    if (!isSettled) return;
    this.#defer(() => {
      if (state === 'errored') this.stream.destroy(asFailure(error));
      else if (!this.stream.writableEnded) this.stream.destroy(ERR_STREAM_PREMATURE_CLOSE());
    });
  }

  /**
   * @param {unknown} error
   * @param {boolean} closes Whether an end without an error counts as an orderly one.
   */
  stop(error, closes) {
    return closes && !error ? this.#close() : this.#sink.abort(error);
  }
}

/**
 * @template {typeof kSource | typeof kSink} Key
 * @param {unknown} stream
 * @param {Key} key
 * @param {string} name
 */
function stateOf(stream, key, name) {
  const state = /** @type {Candidate | undefined} */ (stream)?.[key];
  if (state !== undefined) return state;
  throw ERR_INVALID_ARG_TYPE(name, key === kSource ? 'ReadableStream' : 'WritableStream', stream);
}

/**
 * @template {Readable | Writable} T
 * @param {new (options: DuplexOptions) => T} Kind Readable, Writable or Duplex.
 * @param {Source | undefined} source
 * @param {Sink | undefined} sink
 * @param {unknown} options
 */
function adapt(Kind, source, sink, options) {
  checkObject(options, 'options');
  const { allowHalfOpen = false, decodeStrings = true, objectMode = false } = options;
  const { encoding, highWaterMark, signal } = /** @type {DuplexOptions} */ (options);
  checkBoolean(objectMode, 'options.objectMode');
  checkBoolean(decodeStrings, 'options.decodeStrings');
  if (encoding !== undefined && !normalizeEncoding(encoding)) {
    throw ERR_INVALID_ARG_VALUE('options.encoding', encoding);
  }
  const context = getContext();
  /** @type {typeof nextTick} */
  const nextTickHere = (...args) => within(context, nextTick, undefined, ...args);
  const isStage = options[kStage] === true;
  // A stream calls only the hooks of the sides that it has.
  const reader = /** @type {SourceReader} */ (
    source && new SourceReader(source, isStage ? nextTickHere : nextTick)
  );
  const writer = /** @type {SinkWriter} */ (sink && new SinkWriter(sink, nextTickHere));
  const writingContext = () => (isStage ? context : getContext());
  const stream = new Kind({
    allowHalfOpen: /** @type {boolean} */ (allowHalfOpen),
    decodeStrings,
    encoding,
    highWaterMark,
    objectMode,
    signal,
    read: () => reader.read(),
    write: (chunk, _encoding, done) => within(writingContext(), writer.write, writer, chunk, done),
    final: (done) => within(writingContext(), writer.final, writer, done),
    destroy(error, done) {
      const stopping = [writer?.stop(error, !reader), reader?.stop(error)];
      after(Promise.allSettled(stopping), () => nextTick(done, error));
    },
  });
  if (reader) reader.stream = /** @type {Readable} */ (stream);
  if (writer) writer.stream = /** @type {Writable} */ (stream);
  return stream;
}

/** @type {(stream: unknown, options?: unknown) => Readable} */
function readableFromWeb(stream, options = {}) {
  const source = stateOf(stream, kSource, 'readableStream');
  return adapt(require('../../node/stream/readable'), source, undefined, options);
}

/** @type {(stream: unknown, options?: unknown) => Writable} */
function writableFromWeb(stream, options = {}) {
  const sink = stateOf(stream, kSink, 'writableStream');
  return adapt(require('../../node/stream/writable'), undefined, sink, options);
}

/** @type {(pair?: unknown, options?: unknown) => Duplex} */
function duplexFromWeb(pair = {}, options = {}) {
  checkObject(pair, 'pair');
  const source = stateOf(pair.readable, kSource, 'pair.readable');
  const sink = stateOf(pair.writable, kSink, 'pair.writable');
  return adapt(require('../../node/stream/duplex'), source, sink, options);
}

module.exports = { duplexFromWeb, readableFromWeb, writableFromWeb };
