'use strict';

const { Buffer } = require('../buffer');
const { ERR_INVALID_ARG_TYPE, ERR_METHOD_NOT_IMPLEMENTED } = require('../../core/errors');
const { ERR_UNKNOWN_ENCODING } = require('../../core/errors');
const { defineAccessors } = require('../../core/members');
const { nextTick } = require('../../core/ticks');
const errors = require('./errors');
const { CHUNK_TYPES, viewToBuffer } = require('./chunks');
const { Stream, inherit, initStream } = require('./legacy');
const { addLifecycle, begin, destroy: destroyStream, fail } = require('./lifecycle');
const side = require('./side');
const writer = require('./writable-state');
const seams = require('../../core/seams');

/** @import { Callback, Done, Traits, Writable as Instance, WritableOptions } from './types' */

const { CLOSED, DESTROYED, DISABLED, ERRORED, OBJECT_MODE } = side;
const { CORKED, DECODE_STRINGS, ENDED, ENDING, FINISHED, NEED_DRAIN, WRITING } = writer;
const { WritableState, addWritableSide, ignore, submit } = writer;

/**
 * @constructor
 * @this {Instance}
 * @param {WritableOptions} [options]
 */
function Writable(options) {
  if (!(this instanceof Writable)) return new Writable(options);
  initStream(this, options);
  addWritableSide(this, options, false);
  begin(this, options);
}
inherit(Writable, Stream);

// A Duplex inherits from Readable, and is a Writable all the same.
Object.defineProperty(Writable, Symbol.hasInstance, {
  /** @param {Traits | null | undefined} value */
  value(value) {
    if (Function.prototype[Symbol.hasInstance].call(this, value)) return true;
    return this === Writable && value?._writableState instanceof WritableState;
  },
});

const methods = /** @type {Instance} */ (/** @type {unknown} */ (Writable.prototype));

/** @type {{ pipe: unknown }} */ (methods).pipe = /** @this {Instance} */ function pipe() {
  fail(this, errors.ERR_STREAM_CANNOT_PIPE());
};

/**
 * Checks and converts a chunk, and submits it.
 * @param {Instance} stream
 * @param {unknown} chunk
 * @param {string | null | undefined} encoding
 * @param {Callback} callback
 * @returns {boolean | Error} An error if the stream takes no more.
 */
function offer(stream, chunk, encoding, callback) {
  const state = stream._writableState;
  const { flags } = state;
  if (chunk === null) throw errors.ERR_STREAM_NULL_VALUES();
  if ((flags & OBJECT_MODE) === 0) {
    if (!encoding) encoding = state.defaultEncoding;
    else if (encoding !== 'buffer' && !Buffer.isEncoding(encoding)) {
      throw ERR_UNKNOWN_ENCODING(encoding);
    }
    if (typeof chunk !== 'string') {
      if (!(chunk instanceof Buffer)) chunk = bufferOf(chunk);
      encoding = 'buffer';
    } else if (encoding === 'buffer') {
      throw ERR_UNKNOWN_ENCODING(encoding);
    } else if (flags & DECODE_STRINGS) {
      chunk = Buffer.from(chunk, encoding);
      encoding = 'buffer';
    }
  }
  if (flags & (ENDING | DESTROYED)) return refuse(stream, flags, callback);
  return submit(stream, state, chunk, /** @type {string} */ (encoding), callback);
}

/** @param {unknown} chunk */
function bufferOf(chunk) {
  if (ArrayBuffer.isView(chunk)) return viewToBuffer(chunk);
  throw ERR_INVALID_ARG_TYPE('chunk', CHUNK_TYPES, chunk);
}

/**
 * @param {Instance} stream
 * @param {number} flags
 * @param {Callback} callback
 */
function refuse(stream, flags, callback) {
  const error =
    flags & ENDING ? errors.ERR_STREAM_WRITE_AFTER_END() : errors.ERR_STREAM_DESTROYED('write');
  nextTick(callback, error);
  fail(stream, error, true);
  return error;
}

/**
 * @param {unknown} chunk
 * @param {string | Callback | null} [encoding]
 * @param {Callback | null} [callback]
 */
methods.write = function write(chunk, encoding, callback) {
  const state = this._writableState;
  const isPlainObject = (state.flags & (OBJECT_MODE | ENDING | DESTROYED)) === OBJECT_MODE;
  if (isPlainObject && chunk !== null && arguments.length === 1) {
    return submit(this, state, chunk, /** @type {never} */ (undefined), ignore);
  }
  if (typeof encoding === 'function') return offer(this, chunk, null, encoding) === true;
  return offer(this, chunk, encoding, typeof callback === 'function' ? callback : ignore) === true;
};

methods.cork = function cork() {
  const state = this._writableState;
  state.corked++;
  state.flags |= CORKED;
};

methods.uncork = function uncork() {
  const state = this._writableState;
  if (state.corked === 0 || --state.corked > 0) return;
  state.flags &= ~CORKED;
  if ((state.flags & WRITING) === 0) writer.flush(this, state);
};

/** @param {string} encoding */
methods.setDefaultEncoding = function setDefaultEncoding(encoding) {
  const name = typeof encoding === 'string' ? encoding.toLowerCase() : encoding;
  if (!Buffer.isEncoding(name)) throw ERR_UNKNOWN_ENCODING(name);
  this._writableState.defaultEncoding = name;
  return this;
};

/**
 * @param {unknown} chunk
 * @param {string} encoding
 * @param {Done} callback
 */
methods._write = function _write(chunk, encoding, callback) {
  if (!this._writev) throw ERR_METHOD_NOT_IMPLEMENTED('_write()');
  this._writev([{ chunk, encoding }], callback);
};

/** @type {{ _writev: unknown }} */ (methods)._writev = null;

/**
 * @param {unknown} [chunk]
 * @param {string | Callback | null} [encoding]
 * @param {Callback | null} [callback]
 */
methods.end = function end(chunk, encoding, callback) {
  if (typeof chunk === 'function')
    [chunk, encoding, callback] = [null, null, /** @type {Callback} */ (chunk)];
  else if (typeof encoding === 'function') [encoding, callback] = [null, encoding];

  const state = this._writableState;
  const outcome =
    chunk == null ? true : offer(this, chunk, /** @type {string} */ (encoding), ignore);
  const refusal = typeof outcome === 'boolean' ? undefined : outcome;
  if (state.corked > 0) {
    state.corked = 1;
    this.uncork();
  }

  const before = state.flags;
  const begins = refusal === undefined && (before & (ENDING | ERRORED)) === 0;
  if (begins) {
    state.flags |= ENDING;
    writer.advanceEnd(this, state, true);
    state.flags |= ENDED;
  }
  if (typeof callback !== 'function') return this;

  const error = refusal ?? (begins ? undefined : whyNotEnd(before)) ?? state.error;
  if (error || state.flags & FINISHED) nextTick(callback, error);
  else (state.endCallbacks ??= []).push(callback);
  return this;
};

/** @param {number} flags */
function whyNotEnd(flags) {
  if (flags & FINISHED) return errors.ERR_STREAM_ALREADY_FINISHED('end');
  return flags & DESTROYED ? errors.ERR_STREAM_DESTROYED('end') : undefined;
}

/**
 * @param {unknown} [error]
 * @param {Callback} [callback]
 */
methods.destroy = function destroy(error, callback) {
  const state = this._writableState;
  if ((state.flags & DESTROYED) === 0 && (state.backlog !== null || state.endCallbacks !== null)) {
    nextTick(writer.abandon, state);
  }
  return /** @type {Instance} */ (destroyStream.call(this, error, callback));
};
addLifecycle(methods, (stream) => stream.writableFinished);

defineAccessors(methods, {
  get writable() {
    const state = this._writableState;
    return !!state && (state.flags & (DISABLED | DESTROYED | ERRORED | ENDING | ENDED)) === 0;
  },
  set writable(value) {
    if (this._writableState) this._writableState.writable = !!value;
  },
  get writableFinished() {
    return (this._writableState?.flags & FINISHED) !== 0;
  },
  get writableObjectMode() {
    return (this._writableState?.flags & OBJECT_MODE) !== 0;
  },
  get writableBuffer() {
    return this._writableState?.getBuffer();
  },
  get writableEnded() {
    return (this._writableState?.flags & ENDING) !== 0;
  },
  get writableNeedDrain() {
    return (this._writableState?.flags & (NEED_DRAIN | ENDING | DESTROYED)) === NEED_DRAIN;
  },
  get writableHighWaterMark() {
    return this._writableState?.highWaterMark;
  },
  get writableCorked() {
    return this._writableState?.corked ?? 0;
  },
  get writableLength() {
    return this._writableState?.length;
  },
  get writableAborted() {
    const { flags } = this._writableState;
    return (flags & (DISABLED | FINISHED)) === 0 && (flags & (DESTROYED | ERRORED)) !== 0;
  },
  get errored() {
    return this._writableState?.errored ?? null;
  },
  get closed() {
    return (this._writableState?.flags & CLOSED) !== 0;
  },
  get destroyed() {
    return (this._writableState?.flags & DESTROYED) !== 0;
  },
  set destroyed(value) {
    if (this._writableState) this._writableState.destroyed = value;
  },
});

Writable.WritableState = WritableState;

/** @type {typeof Instance.fromWeb} */
Writable.fromWeb = function fromWeb(stream, options) {
  return seams.fromWeb().writableFromWeb(stream, options);
};

/** @param {Instance} stream */
Writable.toWeb = function toWeb(stream) {
  return seams.toWeb().writableToWeb(stream);
};

module.exports = /** @type {typeof Instance} */ (/** @type {unknown} */ (Writable));
