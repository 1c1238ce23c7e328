'use strict';

// The state of a WritableStream (§5.5 of Streams). The stream, its controller and its writer are
// views of it.

const { getContext } = require('../../core/callback-scope');
const { within } = require('../../core/callback-scope/within');
const { stateError } = require('./errors');
const { measure } = require('./dictionaries');
const { Deferred, Status, UNTRACKED, after, attempt, fulfilled, rejected } = require('./promises');
const { ShortQueue } = require('./short-queue');

/** @import { Context } from '../../core/callback-scope' */
/** @import { AbortController } from '../../core/events/abort' */

/**
 * Learns how a write went.
 * @typedef {object} Receipt
 * @property {() => void} resolve
 * @property {(error: unknown) => void} reject
 * @property {boolean} [isStarved] No program could tell if it learned of a success a microtask early.
 */

/**
 * Whoever has the lock.
 * @typedef {object} Holder
 * @property {() => void} onStateChange
 * @property {() => void} onWritten
 */

/**
 * @typedef {{ start?: Function, write?: Function, close?: Function, abort?: Function }} SinkMethods
 *   A `write` that returns UNTRACKED calls `onWritten` or `onWriteFailed` later.
 */

class Sink {
  /**
   * A stream is 'erroring' while a failure waits for the operation that is under way.
   * @type {'writable' | 'erroring' | 'errored' | 'closed'}
   */
  state = 'writable';
  /** @type {unknown} */
  error;
  /** @type {Holder | undefined} */
  holder;
  /** @type {unknown} What `start` and `write` are given. */
  controller = this;
  /** @type {Deferred | undefined} From the call of `close` until it is settled. */
  closing;
  /** No program gets to see what is written. */
  hidesChunks = false;
  /** @type {ShortQueue<{ chunk: unknown, size: number, receipt: Receipt }>} Those that wait their turn. */
  #writes = new ShortQueue();
  /** @type {Receipt | undefined} Of the write under way. */
  #receipt;
  #sizeUnderWay = 0;
  #queuedSize = 0;
  highWaterMark;
  #size;
  /** @type {unknown} */
  #owner;
  /** @type {SinkMethods | undefined} */
  #methods;
  /** Whether `start`, `write` or `close` is under way. */
  #busy = true;
  /** @type {Context} The async context of the write under way, which what follows it inherits. */
  #context;
  /** @type {{ done: Deferred, isCause: boolean } | undefined} An abort that waits its turn. */
  #abort;
  /** @type {AbortController | undefined} */
  #aborter;
  /** @type {{ reason: unknown } | undefined} */
  #aborted;
  /** @type {Status | undefined} */
  #ended;

  /**
   * @param {number} highWaterMark
   * @param {Function} [size]
   */
  constructor(highWaterMark, size) {
    this.highWaterMark = highWaterMark;
    this.#size = size;
  }

  /**
   * @param {SinkMethods} methods
   * @param {unknown} [owner] Their receiver.
   */
  open(methods, owner = methods) {
    const { start } = methods;
    this.#owner = owner;
    this.#methods = methods;
    const result = start && Reflect.apply(start, owner, [this.controller]);
    const onStarted = () => {
      this.#busy = false;
      this.#advance();
    };
    after(result, onStarted, (error) => this.#onRefusal(error));
    return this;
  }

  get isOpen() {
    return this.state === 'writable' && this.closing === undefined;
  }

  get isFull() {
    return this.#queuedSize >= this.highWaterMark;
  }

  /** Whether no program has a promise for the write under way. */
  get isWritingUnwatched() {
    return !(this.#receipt instanceof Deferred);
  }

  get desiredSize() {
    if (this.state === 'writable') return this.highWaterMark - this.#queuedSize;
    return this.state === 'closed' ? 0 : null;
  }

  /** Settles when the stream closes or fails, whoever has the lock. */
  get ended() {
    (this.#ended ??= new Status()).follow(this);
    return this.#ended;
  }

  get signal() {
    if (this.#aborter === undefined) {
      this.#aborter = new (require('../../core/events/abort').AbortController)();
      if (this.#aborted !== undefined) this.#aborter.abort(this.#aborted.reason);
    }
    return this.#aborter.signal;
  }

  /**
   * Runs the strategy, which may do anything to the stream.
   * @param {unknown} chunk
   */
  sizeOf(chunk) {
    if (this.#size === undefined) return 1;
    try {
      return measure(this.#size, chunk);
    } catch (error) {
      this.fail(error);
      return 1;
    }
  }

  /**
   * @param {unknown} chunk
   * @param {number} size
   * @param {Receipt} receipt
   */
  write(chunk, size, receipt) {
    if (!this.isOpen) {
      const isShut = this.state === 'closed' || (this.closing && this.state !== 'errored');
      return receipt.reject(isShut ? stateError('WritableStream is closed') : this.error);
    }
    this.#queuedSize += size;
    if (!this.#busy && this.#writes.size === 0) return this.#begin(chunk, size, receipt);
    this.#writes.push({ chunk, size, receipt });
    this.#advance();
  }

  /**
   * @param {unknown} chunk
   * @param {number} size
   * @param {Receipt} receipt
   */
  #begin(chunk, size, receipt) {
    this.#busy = true;
    this.#receipt = receipt;
    this.#sizeUnderWay = size;
    this.#context = getContext();
    const { write } = /** @type {SinkMethods} */ (this.#methods);
    const result = attempt(write, this.#owner, chunk, this.controller);
    if (result !== UNTRACKED) this.awaitWrite(result);
  }

  /** @returns {Promise<void>} */
  close() {
    if (this.state === 'closed' || this.state === 'errored') {
      return rejected(stateError('WritableStream is closed'));
    }
    const closing = (this.closing = new Deferred());
    this.holder?.onStateChange();
    this.#advance();
    return closing.promise;
  }

  /**
   * @param {unknown} reason
   * @returns {Promise<void>}
   */
  abort(reason) {
    if (this.#isOver) return fulfilled();
    this.#aborted ??= { reason };
    this.#aborter?.abort(reason);
    if (this.#isOver) return fulfilled();
    if (this.#abort !== undefined) return this.#abort.done.promise;
    const done = new Deferred();
    this.#abort = { done, isCause: this.state === 'writable' };
    this.fail(reason);
    return done.promise;
  }

  get #isOver() {
    return this.state === 'closed' || this.state === 'errored';
  }

  /** @param {unknown} error */
  fail(error) {
    if (this.state !== 'writable') return;
    this.state = 'erroring';
    this.error = error;
    this.holder?.onStateChange();
    this.#advance();
  }

  #advance() {
    if (this.#busy || this.#isOver) return;
    if (this.state === 'erroring') return this.#finishErroring();
    if (this.#writes.size > 0) {
      const { chunk, size, receipt } = this.#writes.shift();
      this.#begin(chunk, size, receipt);
    } else if (this.closing !== undefined) {
      this.#busy = true;
      const result = attempt(/** @type {SinkMethods} */ (this.#methods).close, this.#owner);
      after(
        result,
        () => this.#onClosed(),
        (error) => this.#onCloseFailed(error),
      );
    }
  }

  /**
   * @param {unknown} result What the write under way has returned.
   * @param {(error: unknown) => void} [onError] Has to call `onWriteFailed`.
   */
  awaitWrite(result, onError = this.#writeFailed) {
    const isLast = result === undefined && this.#writes.size === 0 && this.isOpen;
    if (isLast && this.#receipt?.isStarved) this.#written();
    else after(result, this.#written, onError);
  }

  /** @param {() => void} part Of the write under way. It runs in that write's context. */
  continueWrite(part) {
    within(this.#context, part);
  }

  onWritten() {
    this.continueWrite(this.#written);
  }

  /** @param {unknown} error */
  onWriteFailed(error) {
    this.continueWrite(() => this.#writeFailed(error));
  }

  #takeReceipt() {
    const receipt = /** @type {Receipt} */ (this.#receipt);
    this.#context = this.#receipt = undefined;
    return receipt;
  }

  #written = () => {
    const receipt = this.#takeReceipt();
    this.#queuedSize = Math.max(0, this.#queuedSize - this.#sizeUnderWay);
    this.#busy = false;
    receipt.resolve();
    this.holder?.onWritten();
    this.#advance();
  };

  #writeFailed = (/** @type {unknown} */ error) => {
    this.#takeReceipt().reject(error);
    this.#onRefusal(error);
  };

  #onClosed() {
    /** @type {Deferred} */ (this.closing).resolve();
    this.#abort?.done.resolve();
    this.closing = this.#abort = undefined;
    this.state = 'closed';
    this.#announceEnd();
  }

  /** @param {unknown} error */
  #onCloseFailed(error) {
    /** @type {Deferred} */ (this.closing).reject(error);
    this.#abort?.done.reject(error);
    this.closing = this.#abort = undefined;
    this.#onRefusal(error);
  }

  /** @param {unknown} error */
  #onRefusal(error) {
    this.#busy = false;
    this.fail(error);
    this.#advance();
  }

  /** Nothing is under way any more, so the failure takes effect. */
  #finishErroring() {
    this.state = 'errored';
    while (this.#writes.size > 0) this.#writes.shift().receipt.reject(this.error);
    const abort = this.#abort;
    this.#abort = undefined;
    if (!abort?.isCause) {
      abort?.done.reject(this.error);
      return this.#announceEnd();
    }
    /** @type {<T>(settle: (value: T) => void, value: T) => void} */
    const conclude = (settle, value) => {
      settle(value);
      this.#announceEnd();
    };
    after(
      attempt(/** @type {SinkMethods} */ (this.#methods).abort, this.#owner, this.error),
      () => conclude(abort.done.resolve, undefined),
      (error) => conclude(abort.done.reject, error),
    );
  }

  #announceEnd() {
    this.closing?.reject(this.error);
    this.closing = this.#owner = this.#methods = this.#size = undefined;
    this.#ended?.follow(this);
    this.holder?.onStateChange();
  }

  /** Whether the stream is over, and the `abort` of its underlying sink too. */
  get isSettled() {
    return this.#methods === undefined;
  }

  /** @param {Holder} holder */
  lock(holder) {
    if (this.holder !== undefined) throw stateError('WritableStream is locked');
    this.holder = holder;
  }

  unlock() {
    this.holder = undefined;
  }
}

module.exports = { Sink };
