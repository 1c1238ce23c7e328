'use strict';

// The state of a ReadableStream (§4.9.2 and §4.9.4 of Streams). The stream, its controller and its
// reader are views of it.

const { stateError } = require('./errors');
const { measure } = require('./dictionaries');
const { Status, UNTRACKED, after, attempt, fulfilled, ignore, rejected } = require('./promises');
const { ShortQueue } = require('./short-queue');

/**
 * One read. Exactly one of its methods is called, perhaps at once.
 * @typedef {object} Read
 * @property {(chunk: unknown) => void} onChunk
 * @property {(rest?: ArrayBufferView) => void} onEnd A read into a view gets the view back.
 * @property {(error: unknown) => void} onError
 * @property {boolean} [hidesChunks] No program gets to see what it is given.
 */

/** @typedef {{ onStateChange(): void }} Holder Whoever has the lock. */

/**
 * @typedef {object} SourceMethods
 * @property {Function} [start]
 * @property {Function} [pull]
 * @property {Function} [cancel]
 * @property {() => void} [hurry] Enqueues the next chunk now, if that takes none of a program's code.
 * @property {() => boolean} [isDry] Whether a `pull` now would neither yield nor run a program's code.
 */

/** @template [Chunk={} | null | undefined] In JSDoc, a default of `unknown` would go unchecked. */
class Source {
  /** @type {'readable' | 'closed' | 'errored'} */
  state = 'readable';
  /** @type {unknown} */
  error;
  disturbed = false;
  /** No more chunks will come, though some may be queued. */
  closing = false;
  /** @type {Holder | undefined} */
  holder;
  /** @type {ShortQueue<Chunk>} */
  chunks = new ShortQueue();
  queuedSize = 0;
  highWaterMark = 0;
  /** @type {ShortQueue<Read>} The reads that wait. */
  reads = new ShortQueue();
  /** @type {unknown} What `start` and `pull` are given. */
  controller = this;
  /** @type {(() => void) | undefined} Called when the program waits for the end without reading. */
  onWatched;
  /** @type {ShortQueue<number> | undefined} Of each queued chunk, unless they all count as one. */
  #sizes;
  #size;
  /** @type {unknown} */
  #owner;
  /** @type {Function | undefined} */
  #pull;
  /** @type {Function | undefined} */
  #cancel;
  /** @type {SourceMethods['isDry']} */
  #isDry;
  /** @type {SourceMethods['hurry']} */
  #hurry;
  /** Whether `start` or `pull` is under way. */
  #busy = true;
  #askedMeanwhile = true;
  /** @type {Status | undefined} */
  #ended;

  /**
   * @param {number} highWaterMark
   * @param {Function} [size]
   */
  constructor(highWaterMark, size) {
    this.highWaterMark = highWaterMark;
    this.#size = size;
    if (size !== undefined) this.#sizes = new ShortQueue();
  }

  /**
   * @param {SourceMethods} methods
   * @param {unknown} [owner] Their receiver.
   */
  open(methods, owner = methods) {
    const { start } = methods;
    this.#owner = owner;
    this.#pull = methods.pull;
    this.#cancel = methods.cancel;
    this.#isDry = methods.isDry;
    this.#hurry = methods.hurry;
    const result = start && Reflect.apply(start, owner, [this.controller]);
    after(result, this.#onIdle, this.#onFailure);
    return this;
  }

  #onIdle = () => {
    this.#busy = false;
    if (!this.#askedMeanwhile) return;
    this.#askedMeanwhile = false;
    this.pullIfWanted();
  };

  #onFailure = (/** @type {unknown} */ error) => this.fail(error);

  get isOpen() {
    return !this.closing && this.state === 'readable';
  }

  get isLocked() {
    return this.holder !== undefined;
  }

  get wantsMore() {
    return this.isOpen && (this.reads.size > 0 || this.highWaterMark > this.queuedSize);
  }

  /** Whether a read would only wait, so that no program can tell when it began. */
  get isDry() {
    if (this.state !== 'readable' || this.chunks.size > 0) return false;
    return this.#pull === undefined || this.#isDry?.call(this.#owner) === true;
  }

  /** Whether there is a chunk to `take`, if need be one that was waiting in a transform. */
  hasChunkAtHand() {
    if (this.chunks.size === 0) this.#hurry?.call(this.#owner);
    return this.chunks.size > 0;
  }

  get desiredSize() {
    if (this.state === 'readable') return this.highWaterMark - this.queuedSize;
    return this.state === 'closed' ? 0 : null;
  }

  /** Settles when the stream closes or fails, whoever has the lock. */
  get ended() {
    this.onWatched?.();
    (this.#ended ??= new Status()).follow(this);
    return this.#ended;
  }

  pullIfWanted() {
    if (this.#pull === undefined || !this.wantsMore) return;
    if (this.#busy) {
      this.#askedMeanwhile = true;
      return;
    }
    this.#busy = true;
    const result = attempt(this.#pull, this.#owner, this.controller);
    if (result === UNTRACKED) this.#onIdle();
    else after(result, this.#onIdle, this.#onFailure);
  }

  /** @param {Chunk} chunk Dropped if the stream is no longer open. */
  enqueue(chunk) {
    if (!this.isOpen) return;
    if (this.reads.size > 0) {
      this.reads.shift().onChunk(chunk);
    } else if (this.#sizes === undefined) {
      this.chunks.push(chunk);
      this.queuedSize++;
    } else {
      this.#enqueueMeasured(chunk);
    }
    this.pullIfWanted();
  }

  /** @param {Chunk} chunk */
  #enqueueMeasured(chunk) {
    let size;
    try {
      size = measure(/** @type {Function} */ (this.#size), chunk);
    } catch (error) {
      this.fail(error);
      throw error;
    }
    if (this.state !== 'readable') return;
    this.chunks.push(chunk);
    /** @type {ShortQueue<number>} */ (this.#sizes).push(size);
    this.queuedSize += size;
  }

  /** Ends the stream once what is queued has been read. */
  close() {
    if (!this.isOpen) return;
    this.closing = true;
    if (this.chunks.size === 0) this.finish();
  }

  /** @param {unknown} error */
  fail(error) {
    if (this.state !== 'readable') return;
    this.error = error;
    this.discard();
    this.#enter('errored');
    while (this.reads.size > 0) this.reads.shift().onError(error);
  }

  /** Removes the first chunk, which must be there. */
  take() {
    this.disturbed = true;
    const chunk = this.chunks.shift();
    // Fractions can add up to less than nothing.
    this.queuedSize = Math.max(0, this.queuedSize - this.sizeOfTaken(chunk));
    this.afterTaking();
    return chunk;
  }

  /**
   * @param {Chunk} _chunk
   * @returns {number}
   */
  sizeOfTaken(_chunk) {
    return this.#sizes === undefined ? 1 : this.#sizes.shift();
  }

  afterTaking() {
    if (this.closing && this.chunks.size === 0) this.finish();
    else this.pullIfWanted();
  }

  /** @param {Read} read */
  read(read) {
    this.disturbed = true;
    if (this.chunks.size > 0) read.onChunk(this.take());
    else if (this.state === 'readable') this.wait(read);
    else if (this.state === 'closed') read.onEnd();
    else read.onError(this.error);
  }

  /** @param {Read} read */
  wait(read) {
    this.reads.push(read);
    this.pullIfWanted();
  }

  /**
   * @param {unknown} [reason]
   * @returns {Promise<void>}
   */
  cancel(reason) {
    this.disturbed = true;
    if (this.state === 'closed') return fulfilled();
    if (this.state === 'errored') return rejected(this.error);
    const owner = this.#owner;
    const cancel = this.#cancel;
    this.discard();
    this.#enter('closed');
    this.endReads();
    return after(attempt(cancel, owner, reason), ignore);
  }

  finish() {
    this.#enter('closed');
    if (!this.readsIntoViews) this.endReads();
  }

  /** Such reads outlast the stream, until the source has given their views back. */
  get readsIntoViews() {
    return false;
  }

  endReads() {
    while (this.reads.size > 0) this.reads.shift().onEnd();
  }

  discard() {
    if (this.chunks.size === 0) return;
    this.chunks = new ShortQueue();
    this.#sizes &&= new ShortQueue();
    this.queuedSize = 0;
  }

  /** @param {'closed' | 'errored'} state */
  #enter(state) {
    this.state = state;
    this.#owner = this.#pull = this.#cancel = this.#isDry = this.#hurry = this.#size = undefined;
    this.#ended?.follow(this);
    this.holder?.onStateChange();
  }

  /** @param {Holder} holder */
  lock(holder) {
    if (this.isLocked) throw stateError('ReadableStream is locked');
    this.holder = holder;
  }

  unlock() {
    this.holder = undefined;
    if (this.reads.size === 0) return;
    const error = stateError('Releasing reader');
    for (let left = this.reads.size; left > 0; left--) this.reads.shift().onError(error);
  }
}

module.exports = { Source };
