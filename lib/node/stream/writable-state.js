'use strict';

// The writable side: one write in flight, a backlog behind it, and the steps from `end` to 'finish'.

const { defineAccessors } = require('../../core/members');
const { nextTick } = require('../../core/ticks');
const { ERR_MULTIPLE_CALLBACK, ERR_STREAM_DESTROYED } = require('./errors');
const { fail, recordError } = require('./lifecycle');
const { Queue } = require('../../core/queue');
const side = require('./side');

/** @import { Callback, Data, Done, DuplexOptions, StateClass, Traits, Write } from './types' */
/** @import { Writable, WritableState as State } from './types' */

const { AUTO_DESTROY, CLOSE_EMITTED, CONSTRUCTING, DESTROYED, DISABLED, ERRORED } = side;
const { ERROR_EMITTED, OBJECT_MODE, OWN_FLAGS, SYNC, setFlag } = side;

const DECODE_STRINGS = OWN_FLAGS;
/** `_write` or `_writev` has not called back yet. */
const WRITING = OWN_FLAGS << 1;
const CORKED = OWN_FLAGS << 2;
/** The backlog is being fed to `_write`. */
const FLUSHING = OWN_FLAGS << 3;
const NEED_DRAIN = OWN_FLAGS << 4;
/** A tick is queued for writes that completed at once and have no callback. */
const SETTLE_DUE = OWN_FLAGS << 5;
/** The steps of ending, in order. */
const ENDING = OWN_FLAGS << 6;
const ENDED = OWN_FLAGS << 7;
const FINAL_CALLED = OWN_FLAGS << 8;
const PREFINISHED = OWN_FLAGS << 9;
const FINISHED = OWN_FLAGS << 10;

const CANNOT_WRITE = WRITING | CORKED | ERRORED | CONSTRUCTING;
const CANNOT_FINISH =
  WRITING | FINISHED | CONSTRUCTING | DESTROYED | ERRORED | ERROR_EMITTED | CLOSE_EMITTED;

/** Stands for the callback of a write that was given none. */
function ignore() {}

/**
 * @constructor
 * @this {State}
 * @param {DuplexOptions} [options]
 * @param {object} [_stream]
 * @param {boolean} [isDuplex]
 */
function WritableState(options, _stream, isDuplex) {
  const flags = side.initialFlags(options, isDuplex && options?.writableObjectMode);
  this.flags = options?.decodeStrings === false ? flags : flags | DECODE_STRINGS;
  const ownMark = isDuplex ? 'writableHighWaterMark' : undefined;
  this.highWaterMark = side.initialMark(options, flags, ownMark);
  this.length = 0;
  this.corked = 0;
  this.pendingcb = 0;
  this.writelen = 0;
  this.writecb = null;
  this.onwrite = null;
  this.backlog = null;
  this.batch = null;
  this.endCallbacks = null;
  this.error = null;
  this.defaultEncoding = side.initialEncoding(options);
}

/**
 * @param {Writable} stream
 * @param {DuplexOptions | undefined} options
 * @param {boolean} isDuplex
 */
function addWritableSide(stream, options, isDuplex) {
  stream._writableState = /** @type {State} */ (
    /** @type {unknown} */ (new WritableState(options, stream, isDuplex))
  );
  if (!options) return;
  if (typeof options.write === 'function') stream._write = options.write;
  if (typeof options.writev === 'function') stream._writev = options.writev;
  if (typeof options.final === 'function') stream._final = options.final;
}

/**
 * @param {State} state
 * @param {unknown} chunk
 * @returns {number}
 */
function sizeOf(state, chunk) {
  return state.flags & OBJECT_MODE ? 1 : /** @type {Data} */ (chunk).length;
}

/**
 * @param {Writable} stream
 * @param {State} state
 * @param {unknown} chunk
 * @param {string} encoding
 * @param {Callback} callback
 * @returns {boolean} Whether the producer may go on.
 */
function submit(stream, state, chunk, encoding, callback) {
  const size = sizeOf(state, chunk);
  state.pendingcb++;
  state.length += size;
  if (state.flags & CANNOT_WRITE) {
    (state.backlog ??= new Queue()).push({ chunk, encoding, callback });
  } else {
    stream._write(chunk, encoding, beginWrite(stream, state, size, callback));
    state.flags &= ~SYNC;
  }
  if (state.length >= state.highWaterMark && state.length > 0) {
    state.flags |= NEED_DRAIN;
    return false;
  }
  return (state.flags & (DESTROYED | ERRORED)) === 0;
}

/**
 * @param {Writable} stream
 * @param {State} state
 * @param {number} size
 * @param {Callback} callback
 * @returns {Done} The callback for `_write` or `_writev`.
 */
function beginWrite(stream, state, size, callback) {
  state.writelen = size;
  if (callback !== ignore) state.writecb = callback;
  state.flags |= WRITING | SYNC;
  return state.onwrite ?? makeOnwrite(stream, state);
}

/**
 * Takes a write for done if V8 stopped the program inside it, so that it will never call back.
 * @param {Writable} stream
 */
function resumeAfterTermination(stream) {
  const state = stream._writableState;
  const wasCut = (state.flags & (WRITING | SYNC)) === (WRITING | SYNC);
  state.flags &= ~FLUSHING;
  if (wasCut) completeWrite(stream, state, null);
  state.flags &= ~SYNC;
}

/**
 * @param {Writable} stream
 * @param {State} state
 */
function makeOnwrite(stream, state) {
  state.onwrite = (error) => completeWrite(stream, state, error);
  return state.onwrite;
}

/**
 * @param {Writable} stream
 * @param {State} state
 * @param {unknown} error
 */
function completeWrite(stream, state, error) {
  const { flags } = state;
  if ((flags & WRITING) === 0) return fail(stream, ERR_MULTIPLE_CALLBACK());
  state.flags = flags & ~WRITING;
  state.length -= state.writelen;
  // The usual case: it took no time, and nobody waits for it.
  const unwatched = (flags & (SYNC | NEED_DRAIN | DESTROYED | ENDING)) === SYNC;
  if (!unwatched || error || state.writecb !== null || state.backlog !== null) {
    concludeWrite(stream, state, error, (flags & SYNC) !== 0);
  } else if (flags & OBJECT_MODE) {
    settleLater(stream, state, ignore);
  } else {
    state.pendingcb--;
  }
}

/**
 * @param {Writable} stream
 * @param {State} state
 * @param {unknown} error
 * @param {boolean} atOnce Whether `_write` called back before it returned.
 */
function concludeWrite(stream, state, error, atOnce) {
  const callback = state.writecb ?? ignore;
  state.writecb = null;
  if (error) {
    recordError(stream, error);
    if (atOnce) nextTick(settleFailure, stream, state, error, callback);
    else settleFailure(stream, state, /** @type {Error} */ (error), callback);
    return;
  }
  if (state.backlog !== null) flush(stream, state);
  if (atOnce) settleLater(stream, state, callback);
  else settle(stream, state, callback, 1);
}

/**
 * A write completed inside `write`, whose caller expects no callback or event just yet.
 * @param {Writable} stream
 * @param {State} state
 * @param {Callback} callback
 */
function settleLater(stream, state, callback) {
  const { flags, batch } = state;
  // In Node an object's write takes its tick even without a callback, which delays 'finish'.
  if (callback !== ignore || flags & OBJECT_MODE) {
    if (batch?.callback === callback) {
      batch.count++;
    } else {
      state.batch = { callback, count: 1 };
      state.flags |= SETTLE_DUE;
      nextTick(settleBatch, stream, state, state.batch);
    }
  } else if (
    !(flags & SETTLE_DUE) &&
    (flags & DESTROYED || (flags & NEED_DRAIN && !state.length))
  ) {
    state.flags |= SETTLE_DUE;
    nextTick(settle, stream, state, ignore, 1);
  } else {
    state.pendingcb--;
    advanceEnd(stream, state, true);
  }
}

/**
 * @param {Writable} stream
 * @param {State} state
 * @param {{ callback: Callback, count: number }} batch
 */
function settleBatch(stream, state, batch) {
  state.batch = null;
  settle(stream, state, batch.callback, batch.count);
}

/**
 * Tells the program that `count` writes are done.
 * @param {Writable} stream
 * @param {State} state
 * @param {Callback} callback
 * @param {number} count
 */
function settle(stream, state, callback, count) {
  state.flags &= ~SETTLE_DUE;
  if ((state.flags & (NEED_DRAIN | ENDING | DESTROYED)) === NEED_DRAIN && state.length === 0) {
    state.flags &= ~NEED_DRAIN;
    stream.emit('drain');
  }
  for (let left = count; left > 0; left--) {
    state.pendingcb--;
    callback(null);
  }
  if (state.flags & DESTROYED) abandon(state);
  advanceEnd(stream, state, true);
}

/**
 * @param {Writable} stream
 * @param {State} state
 * @param {Error} error
 * @param {Callback} callback
 */
function settleFailure(stream, state, error, callback) {
  state.pendingcb--;
  callback(error);
  abandon(state);
  fail(stream, error);
}

/**
 * Fails all that waits, unless a write is in flight: its callback comes first.
 * @param {State} state
 */
function abandon(state) {
  if (state.flags & WRITING) return;
  const { backlog } = state;
  state.backlog = null;
  while (backlog !== null && backlog.size > 0) {
    const { chunk, callback } = backlog.shift();
    state.length -= sizeOf(state, chunk);
    if (callback !== ignore) callback(state.error ?? ERR_STREAM_DESTROYED('write'));
  }
  if (state.endCallbacks !== null) answerEnd(state, state.error ?? ERR_STREAM_DESTROYED('end'));
}

/**
 * Calls the callbacks that were given to `end`.
 * @param {State} state
 * @param {Error | null} error
 */
function answerEnd(state, error) {
  const callbacks = state.endCallbacks;
  if (callbacks === null) return;
  state.endCallbacks = null;
  for (const callback of callbacks) callback(error);
}

/**
 * Writes as much of the backlog as can go now.
 * @param {Writable} stream
 * @param {State} state
 */
function flush(stream, state) {
  const { backlog } = state;
  if (backlog === null || state.flags & (FLUSHING | CORKED | DESTROYED | CONSTRUCTING)) return;
  state.flags |= FLUSHING;
  if (backlog.size > 1 && stream._writev) writeTogether(stream, state);
  while (state.backlog !== null && (state.flags & WRITING) === 0) {
    const { chunk, encoding, callback } = state.backlog.shift();
    const done = beginWrite(stream, state, sizeOf(state, chunk), callback);
    if (state.flags & DESTROYED) done(ERR_STREAM_DESTROYED('write'));
    else stream._write(chunk, encoding, done);
    state.flags &= ~SYNC;
    if (state.backlog?.size === 0) state.backlog = null;
  }
  state.flags &= ~FLUSHING;
}

/**
 * @param {Writable} stream
 * @param {State} state
 */
function writeTogether(stream, state) {
  /** @type {Write[] & { allBuffers?: boolean }} */
  const entries = /** @type {Queue<Write>} */ (state.backlog).toArray();
  state.backlog = null;
  state.pendingcb -= entries.length - 1;
  entries.allBuffers = true;
  /** @type {Callback[] | undefined} */
  let callbacks;
  for (const { encoding, callback } of entries) {
    if (encoding !== 'buffer') entries.allBuffers = false;
    if (callback !== ignore) (callbacks ??= []).push(callback);
  }
  /** @type {Callback} */
  const callback = callbacks ? (error) => callbacks.forEach((each) => each(error)) : ignore;
  /** @type {Required<Writable>} */ (stream)._writev(
    entries,
    beginWrite(stream, state, state.length, callback),
  );
  state.flags &= ~SYNC;
}

/** @param {State} state */
function canFinish(state) {
  return (
    (state.flags & (ENDING | CANNOT_FINISH)) === ENDING && !state.length && !state.backlog?.size
  );
}

/**
 * Takes the next step from `end` towards 'finish', if all writes are done.
 * @param {Writable} stream
 * @param {State} state
 * @param {boolean} later Whether 'finish' must wait for a tick.
 */
function advanceEnd(stream, state, later) {
  if (!canFinish(state)) return;
  if ((state.flags & (FINAL_CALLED | PREFINISHED)) === 0) {
    state.flags |= FINAL_CALLED;
    if (typeof stream._final === 'function') callFinal(stream, state);
    else announcePrefinish(stream, state);
  }
  if (state.pendingcb !== 0) return;
  state.pendingcb++;
  if (later) nextTick(finishIfStillDue, stream, state);
  else finishIfStillDue(stream, state);
}

/**
 * @param {Writable} stream
 * @param {State} state
 */
function callFinal(stream, state) {
  let answered = false;
  /** @type {Done} */
  const done = (error) => {
    if (answered) return fail(stream, error ?? ERR_MULTIPLE_CALLBACK());
    answered = true;
    state.pendingcb--;
    if (error) {
      answerEnd(state, /** @type {Error} */ (error));
      fail(stream, error, (state.flags & SYNC) !== 0);
    } else if (canFinish(state)) {
      announcePrefinish(stream, state);
      state.pendingcb++;
      nextTick(announceFinish, stream, state);
    }
  };
  state.flags |= SYNC;
  state.pendingcb++;
  try {
    /** @type {Required<Writable>} */ (stream)._final(done);
  } catch (error) {
    done(error);
  }
  state.flags &= ~SYNC;
}

/**
 * @param {Writable} stream
 * @param {State} state
 */
function announcePrefinish(stream, state) {
  state.flags |= PREFINISHED;
  stream.emit('prefinish');
}

/**
 * @param {Writable} stream
 * @param {State} state
 */
function finishIfStillDue(stream, state) {
  if (canFinish(state)) announceFinish(stream, state);
  else state.pendingcb--;
}

/**
 * @param {Writable & Traits} stream
 * @param {State} state
 */
function announceFinish(stream, state) {
  state.pendingcb--;
  state.flags |= FINISHED;
  answerEnd(state, null);
  stream.emit('finish');
  if ((state.flags & AUTO_DESTROY) === 0) return;
  const reader = stream._readableState;
  const done = !reader || (reader.autoDestroy && (reader.endEmitted || reader.readable === false));
  if (done) stream.destroy();
}

/**
 * @this {State}
 * @param {Writable} stream
 */
WritableState.prototype.onConstructed = function (stream) {
  // Writes that complete at once must not put 'finish' off to another tick.
  this.pendingcb++;
  if ((this.flags & WRITING) === 0) flush(stream, this);
  this.pendingcb--;
  advanceEnd(stream, this, false);
};

/** @this {State} */
WritableState.prototype.reopen = function () {
  this.flags &= ~(FINAL_CALLED | PREFINISHED);
  setFlag(this, ENDING | ENDED | FINISHED, this.flags & DISABLED);
};

/** @this {State} */
WritableState.prototype.getBuffer = function getBuffer() {
  return this.backlog?.toArray() ?? [];
};

side.exposeFlags(WritableState, {
  decodeStrings: DECODE_STRINGS,
  writing: WRITING,
  bufferProcessing: FLUSHING,
  needDrain: NEED_DRAIN,
  ending: ENDING,
  ended: ENDED,
  finalCalled: FINAL_CALLED,
  prefinished: PREFINISHED,
  finished: FINISHED,
});

defineAccessors(/** @type {State} */ (/** @type {unknown} */ (WritableState.prototype)), {
  get writable() {
    return this.flags & DISABLED ? false : undefined;
  },
  set writable(value) {
    setFlag(this, DISABLED, value != null && !value);
  },
  get buffered() {
    return this.getBuffer();
  },
  get bufferedRequestCount() {
    return this.backlog?.size ?? 0;
  },
});

module.exports = {
  CORKED,
  DECODE_STRINGS,
  ENDED,
  ENDING,
  FINISHED,
  NEED_DRAIN,
  WRITING,
  WritableState: /** @type {StateClass<State>} */ (/** @type {unknown} */ (WritableState)),
  abandon,
  addWritableSide,
  advanceEnd,
  flush,
  ignore,
  resumeAfterTermination,
  submit,
};
