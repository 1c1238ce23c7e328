'use strict';

const { Buffer } = require('../buffer');
const { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_ARG_TYPE } = require('../../core/errors');
const { ERR_METHOD_NOT_IMPLEMENTED } = require('../../core/errors');
const { defineAccessors } = require('../../core/members');
const { nextTick } = require('../../core/ticks');
const { ERR_STREAM_PUSH_AFTER_EOF, ERR_STREAM_UNSHIFT_AFTER_END_EVENT } = require('./errors');
const { CHUNK_TYPES, viewToBuffer } = require('./chunks');
const { Stream, inherit, initStream } = require('./legacy');
const { addLifecycle, begin, destroy, fail } = require('./lifecycle');
const reader = require('./readable-state');
const side = require('./side');
const seams = require('../../core/seams');

/** @import { Data, Readable as Instance, ReadableLike } from './types' */
/** @import { ReadableOptions, ReadableState as State, WritableLike } from './types' */
/** @import { Queue } from '../../core/queue' */

const { ANY_SIZE, DATA_EMITTED, ENDED, END_EMITTED, HALTED, PAUSED, PULLED, READING } = reader;
const { ReadableState, accept, acceptEnd, hasRoom, planTopUp, read: readFrom } = reader;
const { CLOSED, DESTROYED, DISABLED, ERRORED, ERROR_EMITTED, OBJECT_MODE } = side;

/**
 * @constructor
 * @this {Instance}
 * @param {ReadableOptions} [options]
 */
function Readable(options) {
  if (!(this instanceof Readable)) return new Readable(options);
  initStream(this, options);
  /** @type {State} */
  this._readableState = new ReadableState(options, this, false);
  if (typeof options?.read === 'function') this._read = options.read;
  begin(this, options);
}
inherit(Readable, Stream);

const methods = /** @type {Instance} */ (/** @type {unknown} */ (Readable.prototype));
const emitter = Stream.prototype;

methods.destroy = destroy;
addLifecycle(methods, (stream) => stream.readableEnded);

/**
 * Brings a chunk of a byte stream into the form that its buffer holds.
 * @param {Instance} stream
 * @param {unknown} chunk
 * @param {string | undefined} encoding
 * @returns {Data | null} A string if it is in the stream's own encoding already. Null for a wrong type.
 */
function admit(stream, chunk, encoding) {
  if (chunk instanceof Buffer) return chunk;
  if (typeof chunk === 'string') {
    const state = stream._readableState;
    const given = encoding || state.defaultEncoding;
    return given === state.encoding ? chunk : Buffer.from(chunk, given);
  }
  if (ArrayBuffer.isView(chunk)) return viewToBuffer(chunk);
  if (chunk === undefined) return '';
  fail(stream, ERR_INVALID_ARG_TYPE('chunk', CHUNK_TYPES, chunk));
  return null;
}

/**
 * @param {unknown} chunk
 * @param {string} [encoding]
 */
methods.push = function push(chunk, encoding) {
  const state = this._readableState;
  if (chunk === null) {
    acceptEnd(this, state);
    return false;
  }
  if ((state.flags & OBJECT_MODE) === 0) {
    chunk = admit(this, chunk, encoding);
    if (chunk === null) return false;
    if (/** @type {Data} */ (chunk).length === 0) return pushNothing(this, state);
  }
  if (state.flags & (ENDED | DESTROYED | ERRORED)) {
    if (state.flags & ENDED) fail(this, ERR_STREAM_PUSH_AFTER_EOF());
    return false;
  }
  if (state.decoder !== null && typeof chunk !== 'string') {
    chunk = state.decoder.write(chunk);
    if (chunk === '' && (state.flags & OBJECT_MODE) === 0) return pushNothing(this, state);
  }
  state.flags &= ~READING;
  accept(this, state, chunk, false);
  return hasRoom(state);
};

/**
 * An empty chunk still answers `_read`.
 * @param {Instance} stream
 * @param {State} state
 */
function pushNothing(stream, state) {
  state.flags &= ~READING;
  planTopUp(stream, state);
  return hasRoom(state);
}

/**
 * @param {unknown} chunk
 * @param {string} [encoding]
 */
methods.unshift = function unshift(chunk, encoding) {
  const state = this._readableState;
  if (chunk === null) {
    acceptEnd(this, state);
    return false;
  }
  if ((state.flags & OBJECT_MODE) === 0) {
    const wasText = typeof chunk === 'string';
    chunk = admit(this, chunk, encoding);
    if (chunk === null) return false;
    if (/** @type {Data} */ (chunk).length === 0) return hasRoom(state);
    // The decoder may hold half a character from further on, so it cannot be used.
    if (wasText && state.encoding) chunk = /** @type {Buffer} */ (chunk).toString(state.encoding);
  }
  if (state.flags & END_EMITTED) fail(this, ERR_STREAM_UNSHIFT_AFTER_END_EVENT());
  else if (state.flags & (DESTROYED | ERRORED)) return false;
  else accept(this, state, chunk, true);
  return hasRoom(state);
};

methods.isPaused = function isPaused() {
  return (this._readableState.flags & (PAUSED | HALTED)) !== 0;
};

/** @param {string} encoding */
methods.setEncoding = function setEncoding(encoding) {
  const state = this._readableState;
  const decoder = reader.newDecoder(encoding);
  state.decoder = decoder;
  state.encoding = decoder.encoding;
  if (state.length > 0) {
    let text = '';
    const queue = /** @type {Queue<unknown>} */ (state.queue);
    while (queue.size > 0) text += decoder.write(queue.shift());
    if (state.flags & ENDED) text += decoder.end();
    state.length = 0;
    if (text !== '') reader.enqueue(state, text, false);
  }
  return this;
};

/** @param {number} [size] */
methods.read = function read(size) {
  return readFrom(this, this._readableState, size === undefined ? ANY_SIZE : wholeSize(size));
};

/** @param {number} size */
function wholeSize(size) {
  const whole = Number.isInteger(size)
    ? size
    : Number.parseInt(/** @type {string} */ (/** @type {unknown} */ (size)), 10);
  return Number.isNaN(whole) ? ANY_SIZE : Math.max(whole, 0);
}

/** @param {number} _size */
methods._read = function _read(_size) {
  throw ERR_METHOD_NOT_IMPLEMENTED('_read()');
};

/** @type {Instance['pipe']} */
methods.pipe = function pipe(target, options) {
  return require('./pipe').pipe(this, target, options);
};

/** @param {WritableLike} [target] */
methods.unpipe = function unpipe(target) {
  if (this._readableState.links !== null) require('./pipe').unpipe(this, target);
  return this;
};

/**
 * @param {string | symbol} name
 * @param {Function} listener
 */
methods.on = function on(name, listener) {
  emitter.on.call(this, name, listener);
  if (name === 'data') {
    const state = this._readableState;
    if (this._events.readable !== undefined) state.flags |= PULLED;
    if ((state.flags & HALTED) === 0) this.resume();
  } else if (name === 'readable') {
    reader.startPulling(this, this._readableState);
  }
  return this;
};
methods.addListener = methods.on;

/**
 * @param {string | symbol} name
 * @param {Function} listener
 */
methods.removeListener = function removeListener(name, listener) {
  emitter.removeListener.call(this, name, listener);
  if (name === 'readable') nextTick(reader.reviewPulling, this);
  return this;
};
methods.off = methods.removeListener;

/** @param {string | symbol} [name] */
methods.removeAllListeners = function removeAllListeners(name) {
  emitter.removeAllListeners.apply(this, /** @type {[]} */ (/** @type {unknown} */ (arguments)));
  if (name === 'readable' || name === undefined) nextTick(reader.reviewPulling, this);
  return this;
};

methods.resume = function resume() {
  reader.resume(this, this._readableState);
  return this;
};

methods.pause = function pause() {
  reader.pause(this, this._readableState);
  return this;
};

/** @param {ReadableLike} source */
methods.wrap = function wrap(source) {
  return require('./legacy-pipe').wrap(this, source);
};

/** @type {Instance['iterator']} */
methods.iterator = function iterator(options) {
  return require('./iterate').iterate(this, options);
};

methods[Symbol.asyncIterator] = function () {
  return require('./iterate').iterate(this);
};

/** @type {Instance['compose']} */
methods.compose = function compose(stream, options) {
  return require('./compose').composeAfter(this, stream, options);
};

// The operators, each with the number of its parameters.
const OPERATORS = {
  drop: 1,
  filter: 2,
  flatMap: 2,
  map: 2,
  take: 1,
  every: 1,
  forEach: 2,
  reduce: 3,
  toArray: 1,
  some: 1,
  find: 2,
};
for (const [name, length] of Object.entries(OPERATORS)) {
  /** @type {(this: Instance, ...args: unknown[]) => unknown} */
  const value = function (...args) {
    if (new.target) throw ERR_ILLEGAL_CONSTRUCTOR();
    return /** @type {Record<string, Function>} */ (require('./operators'))[name](this, ...args);
  };
  Object.defineProperties(value, { name: { value: name }, length: { value: length } });
  Object.defineProperty(methods, name, { value, writable: true, configurable: true });
}

defineAccessors(methods, {
  get readable() {
    const state = this._readableState;
    return !!state && (state.flags & (DISABLED | DESTROYED | ERROR_EMITTED | END_EMITTED)) === 0;
  },
  set readable(value) {
    if (this._readableState) this._readableState.readable = value;
  },
  get readableDidRead() {
    return (this._readableState.flags & DATA_EMITTED) !== 0;
  },
  get readableAborted() {
    const { flags } = this._readableState;
    return (flags & (DISABLED | END_EMITTED)) === 0 && (flags & (DESTROYED | ERRORED)) !== 0;
  },
  get readableHighWaterMark() {
    return this._readableState.highWaterMark;
  },
  get readableBuffer() {
    return this._readableState && (this._readableState.queue?.toArray() ?? []);
  },
  get readableFlowing() {
    return this._readableState.flowing;
  },
  set readableFlowing(value) {
    if (this._readableState) this._readableState.flowing = value;
  },
  get readableLength() {
    return this._readableState.length;
  },
  get readableObjectMode() {
    return (this._readableState?.flags & OBJECT_MODE) !== 0;
  },
  get readableEncoding() {
    return this._readableState?.encoding ?? null;
  },
  get readableEnded() {
    return (this._readableState?.flags & END_EMITTED) !== 0;
  },
  get errored() {
    return this._readableState?.errored ?? null;
  },
  get closed() {
    return (this._readableState?.flags & CLOSED) !== 0;
  },
  get destroyed() {
    return (this._readableState?.flags & DESTROYED) !== 0;
  },
  set destroyed(value) {
    if (this._readableState) this._readableState.destroyed = value;
  },
});

const Class = /** @type {typeof Instance} */ (/** @type {unknown} */ (Readable));

Readable.ReadableState = ReadableState;

/**
 * @param {unknown} iterable
 * @param {ReadableOptions} [options]
 */
Readable.from = function from(iterable, options) {
  return require('./from').fromIterable(Class, iterable, options);
};

/** @type {typeof Instance.fromWeb} */
Readable.fromWeb = function fromWeb(stream, options) {
  return seams.fromWeb().readableFromWeb(stream, options);
};

/** @type {typeof Instance.toWeb} */
Readable.toWeb = function toWeb(stream, options) {
  return seams.toWeb().readableToWeb(stream, options);
};

/**
 * @param {ReadableLike} source
 * @param {ReadableOptions} [options]
 */
Readable.wrap = function wrap(source, options) {
  return require('./from').fromLegacy(Class, source, options);
};

module.exports = Class;
