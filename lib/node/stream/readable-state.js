'use strict';

// The readable side: its buffer, when it asks `_read` for more, and when it tells the consumer.

const { ERR_OUT_OF_RANGE } = require('../../core/errors');
const { take } = require('./take');
const { emitData } = require('../../core/events/emit');
const { defineAccessors } = require('../../core/members');
const { nextTick } = require('../../core/ticks');
const { fail } = require('./lifecycle');
const { Queue } = require('../../core/queue');
const side = require('./side');

/** @import { Link } from './pipe' */
/** @import { Data, Decoder, Duplex, DuplexOptions, Readable, ReadableState as State, StateClass } from './types' */

const { AUTO_DESTROY, CLOSE_EMITTED, CONSTRUCTING, DESTROYED, DISABLED, ERRORED } = side;
const { ERROR_EMITTED, OBJECT_MODE, OWN_FLAGS, SYNC, setFlag } = side;

/** The producer pushed null. */
const ENDED = OWN_FLAGS;
const END_EMITTED = OWN_FLAGS << 1;
/** `_read` was called and has not pushed yet. */
const READING = OWN_FLAGS << 2;
/** A consumer found too little, and waits for 'readable'. */
const STARVED = OWN_FLAGS << 3;
/** 'readable' is on its way. */
const NOTIFIED = OWN_FLAGS << 4;
/** Someone listens for 'readable', which overrides flowing. */
const PULLED = OWN_FLAGS << 5;
/** `readableFlowing` is true with the first of these, false with the second, else null. */
const FLOWING = OWN_FLAGS << 6;
const HALTED = OWN_FLAGS << 7;
/** Which of `pause` and `resume` the program called last. */
const PAUSED = OWN_FLAGS << 8;
const RESUMED = OWN_FLAGS << 9;
const RESUME_DUE = OWN_FLAGS << 10;
const TOP_UP_DUE = OWN_FLAGS << 11;
const DATA_EMITTED = OWN_FLAGS << 12;
/** Some pipe waits for its target to drain. */
const BLOCKED = OWN_FLAGS << 13;
/** There has been more than one pipe at a time. */
const FORKED = OWN_FLAGS << 14;
/** The end came with no consumer there. The first to listen for 'readable' is told. */
const END_UNTOLD = OWN_FLAGS << 15;
/** The read under way leaves 'end' to the next one. */
const END_WAITS = OWN_FLAGS << 16;

const CANNOT_READ = ENDED | READING | DESTROYED | ERRORED | CONSTRUCTING;
/** The size of a read that takes whatever is next. A small integer keeps the comparisons cheap. */
const ANY_SIZE = -1;
const LARGEST_READ = 2 ** 30;

/**
 * Its methods take the stream, so that a state does not refer back to it and stays serialisable.
 * @constructor
 * @this {State}
 * @param {DuplexOptions} [options]
 * @param {object} [_stream]
 * @param {boolean} [isDuplex]
 */
function ReadableState(options, _stream, isDuplex) {
  this.flags = side.initialFlags(options, isDuplex && options?.readableObjectMode);
  const ownMark = isDuplex ? 'readableHighWaterMark' : undefined;
  this.highWaterMark = side.initialMark(options, this.flags, ownMark);
  this.length = 0;
  this.queue = null;
  this.links = null;
  this.error = null;
  this.defaultEncoding = side.initialEncoding(options);
  this.decoder = options?.encoding ? newDecoder(options.encoding) : null;
  this.encoding = options?.encoding || null;
}

/**
 * @param {string} encoding
 * @returns {Decoder}
 */
function newDecoder(encoding) {
  return new (require('../string_decoder').StringDecoder)(encoding);
}

/**
 * Takes a chunk from the producer: straight to the listeners if nothing is ahead of it.
 * @param {Readable} stream
 * @param {State} state
 * @param {unknown} chunk
 * @param {boolean} atFront
 */
function accept(stream, state, chunk, atFront) {
  const direct = (state.flags & (FLOWING | SYNC)) === FLOWING && state.length === 0;
  if (direct && stream._events?.data !== undefined) {
    if (state.flags & BLOCKED) unblock(state);
    deliver(stream, state, chunk);
  } else {
    enqueue(state, chunk, atFront);
    if (state.flags & STARVED) notify(stream, state);
  }
  planTopUp(stream, state);
}

/**
 * `stream.push`, except that the read stays outstanding while there is room. For a producer that
 * goes on reading anyway, this spares each chunk the tick in which the stream would ask for more.
 * @param {Readable} stream Whose `push` is Readable's own.
 * @param {Uint8Array} chunk A Buffer that is not empty.
 * @returns {boolean} Whether to go on reading.
 */
function pushAndKeepReading(stream, chunk) {
  const state = stream._readableState;
  if ((state.flags & READING) === 0 || state.decoder !== null) return stream.push(chunk);
  accept(stream, state, chunk, false);
  if (hasRoom(state)) return true;
  state.flags &= ~READING;
  return false;
}

/**
 * @param {State} state
 * @param {unknown} chunk
 * @param {boolean} atFront
 */
function enqueue(state, chunk, atFront) {
  // Packages empty the buffer by hand, and then set `length` to match.
  if (state.length === 0 && state.queue?.size !== 0) state.queue = new Queue();
  const queue = (state.queue ??= new Queue());
  if (atFront) queue.unshift(chunk);
  else queue.push(chunk);
  state.length += state.flags & OBJECT_MODE ? 1 : /** @type {Data} */ (chunk).length;
}

/**
 * @param {Readable} stream
 * @param {State} state
 * @param {unknown} chunk
 */
function deliver(stream, state, chunk) {
  state.flags |= DATA_EMITTED;
  emitData(stream, chunk);
}

/**
 * Every pipe is about to be written to, and says anew whether it must wait.
 * @param {State} state
 */
function unblock(state) {
  state.flags &= ~BLOCKED;
  for (const link of state.links ?? []) link.blocked = false;
}

/**
 * @param {Readable} stream
 * @param {State} state
 */
function acceptEnd(stream, state) {
  state.flags &= ~READING;
  if (state.flags & ENDED) return;
  const rest = state.decoder?.end();
  if (rest) enqueue(state, rest, false);
  state.flags |= ENDED;
  if (state.flags & SYNC) {
    if (state.flags & (PULLED | FLOWING | STARVED)) notify(stream, state);
    else state.flags |= END_UNTOLD;
  } else {
    state.flags = (state.flags & ~STARVED) | NOTIFIED;
    announceReadable(stream);
  }
}

/** @param {State} state */
function hasRoom(state) {
  return (state.flags & ENDED) === 0 && (state.length < state.highWaterMark || state.length === 0);
}

/**
 * How much a read can have now.
 * @param {State} state
 * @param {number} size
 */
function available(state, size) {
  const { flags, length } = state;
  if (length === 0 || size === 0) return 0;
  if (flags & OBJECT_MODE) return 1;
  if (size === ANY_SIZE) {
    return flags & FLOWING || state.decoder === null
      ? /** @type {Queue<Data>} */ (state.queue).first.length
      : length;
  }
  if (size <= length) return size;
  return flags & ENDED ? length : 0;
}

/**
 * @param {Readable} stream
 * @param {State} state
 * @param {number} size
 */
function read(stream, state, size) {
  if (size !== 0) state.flags &= ~NOTIFIED;
  if (size !== ANY_SIZE && settleSize(stream, state, size)) return null;

  let count = available(state, size);
  if (count === 0 && state.flags & ENDED) {
    if (state.length === 0) planEnd(stream, state);
    return null;
  }
  if ((state.flags & CANNOT_READ) === 0) {
    const { length } = state;
    if (state.flags & STARVED || length === 0 || length - count < state.highWaterMark) {
      askProducer(stream, state);
      if ((state.flags & READING) === 0) count = available(state, size);
    }
  }

  const endWaits = state.flags & END_WAITS;
  state.flags &= ~END_WAITS;
  let chunk = null;
  if (count > 0 && state.length > 0) {
    const queue = /** @type {Queue<Data>} */ (state.queue);
    chunk = state.flags & OBJECT_MODE ? queue.shift() : take(queue, count, state.decoder !== null);
    state.length -= count;
    if (state.flags & BLOCKED) unblock(state);
  } else if (state.length <= state.highWaterMark) {
    state.flags |= STARVED;
  }
  if (state.length === 0) {
    if ((state.flags & ENDED) === 0) state.flags |= STARVED;
    else if (size !== count && !endWaits) planEnd(stream, state);
  }
  if (chunk !== null && (state.flags & (ERROR_EMITTED | CLOSE_EMITTED)) === 0) {
    deliver(stream, state, chunk);
  }
  return chunk;
}

/**
 * Makes room for a large read, and answers `read(0)` on a buffer that can grow no more.
 * @param {Readable} stream
 * @param {State} state
 * @param {number} size
 * @returns {boolean} Whether the read is done with.
 */
function settleSize(stream, state, size) {
  if (size > state.highWaterMark) {
    if (size > LARGEST_READ) throw ERR_OUT_OF_RANGE('size', '<= 1GiB', size);
    state.highWaterMark = 2 ** (32 - Math.clz32(size - 1));
  }
  if (size !== 0 || (state.flags & STARVED) === 0 || hasRoom(state)) return false;
  if (state.length === 0) planEnd(stream, state);
  else notify(stream, state);
  return true;
}

/**
 * @param {Readable} stream
 * @param {State} state
 */
function askProducer(stream, state) {
  state.flags |= state.length === 0 ? READING | SYNC | STARVED : READING | SYNC;
  try {
    stream._read(state.highWaterMark);
  } catch (error) {
    fail(stream, error);
  }
  state.flags &= ~SYNC;
}

/**
 * @param {Readable} stream
 * @param {State} state
 */
function notify(stream, state) {
  const { flags } = state;
  state.flags = (flags & ~STARVED) | NOTIFIED;
  if ((flags & NOTIFIED) === 0) nextTick(announceReadable, stream);
}

/** @param {Readable} stream */
function announceReadable(stream) {
  const state = stream._readableState;
  if ((state.flags & (DESTROYED | ERRORED)) === 0 && (state.length > 0 || state.flags & ENDED)) {
    stream.emit('readable');
    state.flags &= ~NOTIFIED;
  }
  if ((state.flags & (FLOWING | ENDED)) === 0 && state.length <= state.highWaterMark) {
    state.flags |= STARVED;
  }
  pump(stream, state);
}

/**
 * @param {Readable} stream
 * @param {State} state
 */
function pump(stream, state) {
  // As in Node, a flow that starts with the only chunk at hand does not end in the same read.
  if ((state.flags & (FLOWING | OBJECT_MODE | ENDED)) === FLOWING && state.queue?.size === 1) {
    state.flags |= END_WAITS;
    stream.read();
    state.flags &= ~END_WAITS;
  }
  while (state.flags & FLOWING && stream.read() !== null);
}

/**
 * Reads ahead in the next tick.
 * @param {Readable} stream
 * @param {State} state
 */
function planTopUp(stream, state) {
  if (state.flags & (TOP_UP_DUE | READING | CONSTRUCTING)) return;
  state.flags |= TOP_UP_DUE;
  nextTick(topUp, stream, state);
}

/**
 * @param {Readable} stream
 * @param {State} state
 */
function topUp(stream, state) {
  let before = -1;
  while (state.length !== before && (state.flags & (ENDED | READING)) === 0) {
    before = state.length;
    if (before >= state.highWaterMark && !(before === 0 && state.flags & FLOWING)) break;
    stream.read(0);
  }
  state.flags &= ~TOP_UP_DUE;
}

/**
 * @param {Readable} stream
 * @param {State} state
 */
function resume(stream, state) {
  if (state.flags & DESTROYED) return;
  if ((state.flags & FLOWING) === 0) {
    state.flowing = (state.flags & PULLED) === 0;
    if ((state.flags & RESUME_DUE) === 0) nextTick(startFlow, stream, state);
    state.flags |= RESUME_DUE;
  }
  state.flags = (state.flags & ~PAUSED) | RESUMED;
}

/**
 * @param {Readable} stream
 * @param {State} state
 */
function startFlow(stream, state) {
  if ((state.flags & READING) === 0) stream.read(0);
  state.flags &= ~RESUME_DUE;
  stream.emit('resume');
  pump(stream, state);
  if ((state.flags & (FLOWING | READING)) === FLOWING) stream.read(0);
}

/**
 * @param {Readable} stream
 * @param {State} state
 */
function pause(stream, state) {
  if (state.flags & DESTROYED) return;
  if ((state.flags & HALTED) === 0) {
    state.flowing = false;
    stream.emit('pause');
  }
  state.flags = (state.flags & ~RESUMED) | PAUSED;
}

/**
 * The first 'readable' listener takes over from the flow.
 * @param {Readable} stream
 * @param {State} state
 */
function startPulling(stream, state) {
  if (state.flags & (END_EMITTED | PULLED)) return;
  state.flags = (state.flags & ~(FLOWING | NOTIFIED)) | PULLED | STARVED | HALTED;
  if (state.length > 0 || state.flags & END_UNTOLD) notify(stream, state);
  if (state.length === 0 && (state.flags & READING) === 0) nextTick(prime, stream);
}

/** @param {Readable} stream */
function prime(stream) {
  stream.read(0);
}

/**
 * Settles the mode a tick after a 'readable' listener left, since `once` often adds another.
 * @param {Readable} stream
 */
function reviewPulling(stream) {
  const state = stream._readableState;
  setFlag(state, PULLED, stream.listenerCount('readable') > 0);
  if (state.flags & RESUME_DUE && state.flags & RESUMED) state.flowing = true;
  else if (stream.listenerCount('data') > 0) stream.resume();
  else if ((state.flags & PULLED) === 0) state.flowing = null;
}

/**
 * @param {Readable} stream
 * @param {State} state
 */
function planEnd(stream, state) {
  if ((state.flags & END_EMITTED) === 0) nextTick(announceEnd, stream, state);
}

/**
 * @param {Readable & Partial<Duplex>} stream
 * @param {State} state
 */
function announceEnd(stream, state) {
  // Something may have been put back with `unshift` since.
  if (state.flags & (ERRORED | CLOSE_EMITTED | END_EMITTED) || state.length > 0) return;
  state.flags |= END_EMITTED;
  stream.emit('end');

  if (stream.allowHalfOpen === false && stream.writable) {
    nextTick(endOtherSide, stream);
  } else if (state.flags & AUTO_DESTROY) {
    const writer = stream._writableState;
    const done = !writer || (writer.autoDestroy && (writer.finished || writer.writable === false));
    if (done) stream.destroy();
  }
}

/** @param {Duplex} stream */
function endOtherSide(stream) {
  if (stream.writable && !stream.writableEnded && !stream.destroyed) stream.end();
}

/**
 * @this {State}
 * @param {Readable} stream
 */
ReadableState.prototype.onConstructed = function (stream) {
  if ((this.flags & STARVED) === 0) return;
  if (this.highWaterMark === 0) nextTick(prime, stream);
  else planTopUp(stream, this);
};

/** @this {State} */
ReadableState.prototype.reopen = function () {
  this.flags &= ~READING;
  setFlag(this, ENDED | END_EMITTED, this.flags & DISABLED);
};

side.exposeFlags(ReadableState, {
  ended: ENDED,
  endEmitted: END_EMITTED,
  reading: READING,
  needReadable: STARVED,
  emittedReadable: NOTIFIED,
  readableListening: PULLED,
  resumeScheduled: RESUME_DUE,
  readingMore: TOP_UP_DUE,
  dataEmitted: DATA_EMITTED,
  multiAwaitDrain: FORKED,
  paused: PAUSED,
});

defineAccessors(/** @type {State} */ (/** @type {unknown} */ (ReadableState.prototype)), {
  get flowing() {
    return this.flags & (FLOWING | HALTED) ? (this.flags & FLOWING) !== 0 : null;
  },
  set flowing(value) {
    this.flags &= ~(FLOWING | HALTED);
    if (value != null) this.flags |= value ? FLOWING : HALTED;
  },
  get readable() {
    return this.flags & DISABLED ? false : undefined;
  },
  set readable(value) {
    setFlag(this, DISABLED, !value);
  },
  /** The buffered chunks are those from `bufferIndex` on. */
  get buffer() {
    const queue = (this.queue ??= new Queue());
    queue.items.length = queue.tail;
    return queue.items;
  },
  set buffer(chunks) {
    this.queue = new Queue();
    for (const chunk of chunks) this.queue.push(chunk);
  },
  get bufferIndex() {
    return this.queue?.head ?? 0;
  },
  get pipes() {
    return this.links?.map((/** @type {Link} */ link) => link.target) ?? [];
  },
  set pipes(targets) {
    const links = this.links?.filter((/** @type {Link} */ link) => targets.includes(link.target));
    this.links = links?.length ? links : null;
  },
  get pipesCount() {
    return this.links?.length ?? 0;
  },
  get awaitDrainWriters() {
    /** @type {Link[]} */
    const links = this.links ?? [];
    const targets = links.filter((link) => link.blocked).map((link) => link.target);
    return this.flags & FORKED ? new Set(targets) : (targets[0] ?? null);
  },
});

module.exports = {
  ANY_SIZE,
  BLOCKED,
  DATA_EMITTED,
  ENDED,
  END_EMITTED,
  FORKED,
  HALTED,
  PAUSED,
  PULLED,
  READING,
  ReadableState: /** @type {StateClass<State>} */ (/** @type {unknown} */ (ReadableState)),
  accept,
  acceptEnd,
  enqueue,
  hasRoom,
  newDecoder,
  pause,
  planTopUp,
  pushAndKeepReading,
  read,
  resume,
  reviewPulling,
  startPulling,
};
