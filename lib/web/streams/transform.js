'use strict';

// TransformStream and its controller (§6 of Streams).

const { ERR_ILLEGAL_CONSTRUCTOR } = require('../../core/errors');
const { kClone } = require('../../core/cloneable');
const { rangeError, stateError } = require('./errors');
const { toOptionalCallback } = require('../../core/webidl/convert');
const { defineInterface } = require('../../core/webidl/inspect');
const { ownState } = require('../../core/webidl/interface');
const { strategyOf, toUnderlying } = require('./dictionaries');
const { Deferred, UNTRACKED, after, attempt, ignore, soon } = require('./promises');
const { ReadableStream } = require('./readable');
const { Sink } = require('./sink');
const { Source } = require('./source');
const { WritableStream } = require('./writable');

const kSides = Symbol('kSides');
const kRelay = Symbol('kRelay');

/**
 * @typedef {{ transform?: Function, flush?: Function, cancel?: Function }} TransformMethods
 * @typedef {{ readable: ReadableStream, writable: WritableStream, backpressure?: boolean }} Sides
 * @import { Strategy } from './dictionaries'
 * @import { SinkMethods } from './sink'
 * @import { SourceMethods } from './source'
 */

/** Joins a Sink to a Source through a transformer. */
class Relay {
  /** @type {unknown} What the transformer's methods are given. */
  controller = this;
  /** Whether writes wait for the readable side to ask. */
  backpressure = true;
  /** Whether chunks pass, and the input ends, without a call of the program's code. */
  isBuiltIn = false;
  #hasWaitingWrite = false;
  /** @type {unknown} */
  #waitingChunk;
  /** @type {TransformMethods} Emptied once the transformer is to hear no more. */
  #methods;
  #owner;
  /** @type {Deferred | undefined} Of the first of close, abort and cancel, which the others share. */
  #finishing;
  #started;

  /** @type {SinkMethods & ThisType<Relay>} */
  static #INPUT = {
    start() {
      return this.#start();
    },
    write(/** @type {unknown} */ chunk) {
      return this.#write(chunk);
    },
    close() {
      return this.#close();
    },
    abort(/** @type {unknown} */ reason) {
      return this.#abort(reason);
    },
  };

  /** @type {SourceMethods & ThisType<Relay>} */
  static #OUTPUT = {
    start() {
      return this.#start();
    },
    pull() {
      return this.#unblock();
    },
    cancel(/** @type {unknown} */ reason) {
      return this.#cancel(reason);
    },
    hurry() {
      this.#hurry();
    },
    isDry() {
      return !this.#hasWaitingWrite;
    },
  };

  /**
   * @param {TransformMethods} methods
   * @param {unknown} owner Their receiver.
   * @param {Strategy} input
   * @param {Strategy} output
   * @param {Promise<void>} [started]
   */
  constructor(methods, owner, input, output, started) {
    this.#methods = methods;
    this.#owner = owner;
    this.#started = started;
    /** @type {Sink} */
    this.sink = new Sink(input.highWaterMark ?? 1, input.size).open(Relay.#INPUT, this);
    /** @type {Source} */
    this.source = new Source(output.highWaterMark ?? 0, output.size).open(Relay.#OUTPUT, this);
    this.readable = new ReadableStream(this.source);
    this.writable = new WritableStream(this.sink);
  }

  /** The sides start a microtask after the transformer, as they do in the standard. */
  #start() {
    return this.#started && after(this.#started, ignore);
  }

  /** @param {unknown} chunk */
  #write(chunk) {
    if (this.backpressure) {
      this.#hasWaitingWrite = true;
      this.#waitingChunk = chunk;
    } else {
      this.#transform(chunk);
    }
    return UNTRACKED;
  }

  #unblock() {
    this.backpressure = false;
    if (this.#hasWaitingWrite) {
      this.#hasWaitingWrite = false;
      this.sink.continueWrite(() => soon(this.#resume));
    }
    return UNTRACKED;
  }

  #takeWaitingChunk() {
    const chunk = this.#waitingChunk;
    this.#waitingChunk = undefined;
    return chunk;
  }

  #hurry() {
    const { sink } = this;
    if (!this.isBuiltIn || !this.#hasWaitingWrite || !sink.isOpen || !sink.isWritingUnwatched)
      return;
    this.#hasWaitingWrite = false;
    sink.continueWrite(() => {
      const result = this.#convert(this.#takeWaitingChunk());
      if (result === undefined) sink.onWritten();
      else sink.awaitWrite(result, this.#onTransformFailed);
    });
  }

  #resume = () => {
    const chunk = this.#takeWaitingChunk();
    if (this.sink.state === 'erroring') this.sink.onWriteFailed(this.sink.error);
    else this.#transform(chunk);
  };

  /** @param {unknown} chunk */
  #transform(chunk) {
    if (this.#finishing !== undefined) {
      // The readable side was cancelled, and the writable side is about to learn why.
      const refuse = () => this.sink.onWriteFailed(this.sink.error);
      after(this.#finishing.promise, refuse, refuse);
      return;
    }
    this.sink.awaitWrite(this.#convert(chunk), this.#onTransformFailed);
  }

  /** @param {unknown} chunk */
  #convert(chunk) {
    const { transform } = this.#methods;
    return transform === undefined
      ? attempt(this.enqueue, this, chunk)
      : attempt(transform, this.#owner, chunk, this.controller);
  }

  #onTransformFailed = (/** @type {unknown} */ error) => {
    this.fail(error);
    this.sink.onWriteFailed(error);
  };

  /** @param {unknown} chunk */
  enqueue(chunk) {
    const { source } = this;
    if (!source.isOpen) throw stateError('Unable to enqueue');
    try {
      source.enqueue(chunk);
    } catch (error) {
      this.#failInput(error);
      throw source.error;
    }
    if (!source.wantsMore) this.backpressure = true;
  }

  /** @param {unknown} error */
  fail(error) {
    this.source.fail(error);
    this.#failInput(error);
  }

  terminate() {
    this.source.close();
    this.#failInput(stateError('TransformStream has been terminated'));
  }

  /** @param {unknown} error */
  #failInput(error) {
    this.#methods = {};
    this.sink.fail(error);
    this.#unblock();
  }

  /**
   * Gives the transformer its last call, unless it has had it, and then ends the other side.
   * @param {'flush' | 'cancel'} name
   * @param {unknown} argument
   * @param {Source | Sink} other
   * @param {() => void} end
   * @param {(error: unknown) => void} fail
   */
  #finish(name, argument, other, end, fail) {
    if (this.#finishing !== undefined) return this.#finishing.promise;
    const finishing = (this.#finishing = new Deferred());
    const result = attempt(this.#methods[name], this.#owner, argument);
    this.#methods = {};
    const onDone = () => {
      if (other.state === 'errored') return finishing.reject(other.error);
      end();
      finishing.resolve();
    };
    // A promise is adopted as Web IDL does it, which gives the other side time to start and fail.
    const outcome = result === undefined ? result : after(undefined, () => result);
    after(outcome, onDone, (error) => {
      fail(error);
      finishing.reject(error);
    });
    return finishing.promise;
  }

  #close() {
    const { source } = this;
    const fail = (/** @type {unknown} */ error) => source.fail(error);
    return this.#finish('flush', this.controller, source, () => source.close(), fail);
  }

  /** @param {unknown} reason */
  #abort(reason) {
    const fail = (/** @type {unknown} */ error) => this.source.fail(error);
    return this.#finish('cancel', reason, this.source, () => fail(reason), fail);
  }

  /** @param {unknown} reason */
  #cancel(reason) {
    const fail = (/** @type {unknown} */ error) => this.#failInput(error);
    return this.#finish('cancel', reason, this.sink, () => fail(reason), fail);
  }
}

/** @type {(stream: TransformStream) => Sides} */
const sidesOf = (stream) => ownState(stream?.[kSides], 'TransformStream');

class TransformStream {
  /**
   * @param {unknown} [transformer]
   * @param {unknown} [writableStrategy]
   * @param {unknown} [readableStrategy]
   */
  constructor(transformer = undefined, writableStrategy = undefined, readableStrategy = undefined) {
    const owner = toUnderlying(transformer, 'transformer');
    const input = strategyOf(writableStrategy);
    const output = strategyOf(readableStrategy);
    const cancel = toOptionalCallback(owner.cancel, 'transformer.cancel');
    const flush = toOptionalCallback(owner.flush, 'transformer.flush');
    const { readableType } = owner;
    const start = toOptionalCallback(owner.start, 'transformer.start');
    const transform = toOptionalCallback(owner.transform, 'transformer.transform');
    const { writableType } = owner;
    if (readableType !== undefined) throw rangeError('transformer.readableType', readableType);
    if (writableType !== undefined) throw rangeError('transformer.writableType', writableType);

    const started = new Deferred();
    const relay = new Relay({ cancel, flush, transform }, owner, input, output, started.promise);
    relay.isBuiltIn = (transform ?? flush ?? cancel ?? input.size ?? output.size) === undefined;
    this[kSides] = relay;
    relay.controller = new TransformStreamDefaultController(relay, this);
    started.resolve(start && Reflect.apply(start, owner, [relay.controller]));
  }

  get readable() {
    return sidesOf(this).readable;
  }

  get writable() {
    return sidesOf(this).writable;
  }

  /** @param {boolean} isTransfer */
  [kClone](isTransfer) {
    return isTransfer ? require('./transfer').planTransform(sidesOf(this)) : undefined;
  }
}
defineInterface(TransformStream, (stream) => {
  const { readable, writable, backpressure } = sidesOf(stream);
  return { readable, writable, backpressure };
});

/** @type {(controller: TransformStreamDefaultController) => Relay} */
const relayOf = (controller) => ownState(controller?.[kRelay], 'TransformStreamDefaultController');

class TransformStreamDefaultController {
  #stream;

  /**
   * @param {Relay} [relay]
   * @param {TransformStream} [stream]
   */
  constructor(relay = undefined, stream = undefined) {
    if (!(relay instanceof Relay)) throw ERR_ILLEGAL_CONSTRUCTOR();
    this[kRelay] = relay;
    this.#stream = stream;
  }

  get desiredSize() {
    return relayOf(this).source.desiredSize;
  }

  /** @param {unknown} [chunk] */
  enqueue(chunk = undefined) {
    relayOf(this).enqueue(chunk);
  }

  /** @param {unknown} [reason] */
  error(reason = undefined) {
    relayOf(this).fail(reason);
  }

  terminate() {
    relayOf(this).terminate();
  }

  static {
    defineInterface(this, (controller) => ({ stream: controller.#stream }));
  }
}

/**
 * A TransformStream whose transformer is on another thread.
 * @param {Sides} sides
 * @returns {TransformStream}
 */
function transformOf(sides) {
  return Object.assign(Object.create(TransformStream.prototype), { [kSides]: sides });
}

module.exports = { Relay, TransformStream, TransformStreamDefaultController, transformOf };
