'use strict';

// ReadableStreamPipeTo (§4.9.1 of Streams). Moves chunks from a Source to a Sink, with no promise
// for a read, a write or backpressure.

const { getContext, setContext } = require('../../core/callback-scope');
const { within } = require('../../core/callback-scope/within');
const { ERR_INVALID_ARG_TYPE } = require('../../core/errors');
const { stateError } = require('./errors');
const { NO_MEMBERS, toDictionary } = require('../../core/webidl/convert');
const { Deferred, after, soon } = require('./promises');
const { sinkArgument } = require('./writable');

/** @import { Context } from '../../core/callback-scope' */
/** @import { AbortSignal } from '../../core/events/abort' */
/** @import { Sink } from './sink' */
/** @import { Source } from './source' */

/**
 * @typedef {object} PipeOptions
 * @property {unknown} [preventAbort]
 * @property {unknown} [preventCancel]
 * @property {unknown} [preventClose]
 * @property {AbortSignal} [signal]
 */

/**
 * How a pipe ends, once the writes under way have.
 * @typedef {object} Ending
 * @property {(() => Promise<unknown> | undefined) | false} action
 * @property {boolean} failed
 * @property {unknown} [error]
 */

const NOTHING = Symbol('nothing');

class Pipe {
  done = new Deferred();
  #source;
  #sink;
  #options;
  /** Steps run in the async context that began the pipe, whoever wakes it. */
  #context = getContext();
  /** @type {unknown} A chunk that has been read and is not yet written. */
  #held = NOTHING;
  /** @type {Context} A chunk is written in the context in which it was given, as in Node. */
  #heldContext;
  #reading = false;
  #unsettledWrites = 0;
  /** Whether a step is running or due. */
  #stepping = false;
  /** @type {Ending | undefined} */
  #ending;
  #concluding = false;
  /** @type {Disposable | undefined} */
  #abortHook;

  /**
   * @param {Source} source
   * @param {Sink} sink
   * @param {PipeOptions} options
   */
  constructor(source, sink, options) {
    this.#source = source;
    this.#sink = sink;
    this.#options = options;
    source.lock(this);
    sink.lock(this);
    source.disturbed = true;
    const { signal } = options;
    if (signal?.aborted) {
      this.#onAbort();
    } else {
      if (signal !== undefined) {
        const { addAbortListener } = require('../../core/events/abort-listener');
        this.#abortHook = addAbortListener(signal, () => this.#onAbort());
      }
      this.#ending = this.#findEnding() ?? this.#refuseShutSink();
    }
    if (this.#ending !== undefined && !sink.isOpen) this.#conclude();
    else this.#schedule();
  }

  /** @returns {Ending | undefined} */
  #findEnding() {
    const source = this.#source;
    const sink = this.#sink;
    if (source.state === 'errored') {
      const { error } = source;
      return {
        action: !this.#options.preventAbort && (() => sink.abort(error)),
        failed: true,
        error,
      };
    }
    if (sink.state === 'errored') return this.#cancelling(sink.error);
    if (source.state !== 'closed') return undefined;
    return { action: !this.#options.preventClose && (() => this.#closeSink()), failed: false };
  }

  #refuseShutSink() {
    if (this.#sink.closing === undefined && this.#sink.state !== 'closed') return undefined;
    return this.#cancelling(stateError('Destination WritableStream is closed'));
  }

  /**
   * @param {unknown} error
   * @returns {Ending}
   */
  #cancelling(error) {
    const action = !this.#options.preventCancel && (() => this.#source.cancel(error));
    return { action, failed: true, error };
  }

  #closeSink() {
    const sink = this.#sink;
    if (sink.closing !== undefined || sink.state === 'closed') return undefined;
    return sink.state === 'errored' ? sink.ended.promise : sink.close();
  }

  #onAbort() {
    const { preventAbort, preventCancel, signal } = this.#options;
    const error = /** @type {AbortSignal} */ (signal).reason;
    const action = () => {
      const aborts = !preventAbort && this.#sink.state === 'writable';
      const aborted = aborts ? this.#sink.abort(error) : undefined;
      const cancels = !preventCancel && this.#source.state === 'readable';
      return Promise.all([aborted, cancels ? this.#source.cancel(error) : undefined]);
    };
    const context = getContext();
    this.#ending ??= { action: () => within(context, action), failed: true, error };
    this.#schedule();
  }

  #schedule() {
    if (this.#stepping) return;
    this.#stepping = true;
    soon(this.#step);
  }

  #step = () => within(this.#context, this.#advance, this);

  #advance() {
    const source = this.#source;
    const sink = this.#sink;
    this.#stepping = true;
    for (;;) {
      if (this.#held !== NOTHING) this.#writeHeld();
      const canRead = !this.#reading && this.#ending === undefined && source.state === 'readable';
      if (!canRead || !sink.isOpen || sink.isFull) break;
      this.#reading = true;
      source.read(this);
    }
    this.#stepping = false;
    this.#ending ??= this.#findEnding();
    if (this.#ending !== undefined && this.#unsettledWrites === 0) this.#conclude();
  }

  #writeHeld() {
    const chunk = this.#held;
    const context = this.#heldContext;
    this.#held = NOTHING;
    this.#heldContext = undefined;
    if (this.#sink.holder !== this) return;
    this.#unsettledWrites++;
    setContext(context);
    this.#sink.write(chunk, this.#sink.sizeOf(chunk), this);
    setContext(this.#context);
  }

  #conclude() {
    if (this.#concluding) return;
    this.#concluding = true;
    const { action, failed, error } = /** @type {Ending} */ (this.#ending);
    if (!action) return this.#release(failed, error);
    after(
      action(),
      () => this.#release(failed, error),
      (other) => this.#release(true, other),
    );
  }

  /**
   * @param {boolean} failed
   * @param {unknown} error
   */
  #release(failed, error) {
    if (this.#held !== NOTHING) this.#writeHeld();
    this.#sink.unlock();
    this.#source.unlock();
    this.#abortHook?.[Symbol.dispose]();
    if (failed) this.done.reject(error);
    else this.done.resolve();
  }

  /** @param {unknown} chunk Written later, so that a source's `enqueue` never runs a sink's `write`. */
  onChunk(chunk) {
    this.#reading = false;
    this.#held = chunk;
    this.#heldContext = getContext();
    this.#schedule();
  }

  get hidesChunks() {
    return this.#sink.hidesChunks;
  }

  /** The end of a write then leads to nothing but a read that waits. */
  get isStarved() {
    return this.#ending === undefined && this.#held === NOTHING && this.#source.isDry;
  }

  onEnd() {}

  onError() {}

  resolve() {
    this.#unsettledWrites--;
  }

  reject() {
    this.#unsettledWrites--;
    this.#schedule();
  }

  onWritten() {
    if (!this.#stepping) this.#step();
  }

  onStateChange() {
    this.#schedule();
  }
}

/**
 * @param {Source} source
 * @param {Sink} sink
 * @param {PipeOptions} options
 * @returns {Promise<void>}
 */
function pipe(source, sink, options) {
  if (source.holder !== undefined) throw stateError('The ReadableStream is locked');
  if (sink.holder !== undefined) throw stateError('The WritableStream is locked');
  return new Pipe(source, sink, options).done.promise;
}

/**
 * `pipe` with a program's arguments.
 * @param {Source} source
 * @param {unknown} destination
 * @param {unknown} options
 */
function pipeTo(source, destination, options) {
  const sink = sinkArgument(destination, 'transform.writable');
  const { preventAbort, preventCancel, preventClose, signal } =
    toDictionary(options, 'options') ?? NO_MEMBERS;
  if (signal !== undefined && !isSignal(signal)) {
    throw ERR_INVALID_ARG_TYPE('options.signal', 'AbortSignal', signal);
  }
  return pipe(source, sink, { preventAbort, preventCancel, preventClose, signal });
}

/**
 * @param {Partial<AbortSignal> | null} value
 * @returns {value is AbortSignal}
 */
function isSignal(value) {
  return typeof value?.aborted === 'boolean' && typeof value.addEventListener === 'function';
}

module.exports = { pipe, pipeTo };
