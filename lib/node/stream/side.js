'use strict';

// A stream has a readable side, a writable side or both: `_readableState` and `_writableState`.
// This is what they have in common. Each keeps its booleans in one integer, `flags`, and shows
// them to packages as accessors under the names that Node gives them. The bits are private to
// this folder.

const { ERR_INVALID_ARG_VALUE, ERR_UNKNOWN_ENCODING } = require('../../core/errors');
const { defineAccessors } = require('../../core/members');
const { Buffer } = require('../buffer');
const { getDefaultHighWaterMark } = require('./high-water-mark');

/** @import { DuplexOptions, Side } from './types' */

const OBJECT_MODE = 1 << 0;
const AUTO_DESTROY = 1 << 1;
const EMIT_CLOSE = 1 << 2;
/** `_construct` has not called back yet. */
const CONSTRUCTING = 1 << 3;
/** Inside `_read` or `_write`, where no event may be emitted. */
const SYNC = 1 << 4;
const ERRORED = 1 << 5;
const ERROR_EMITTED = 1 << 6;
const DESTROYED = 1 << 7;
const CLOSED = 1 << 8;
const CLOSE_EMITTED = 1 << 9;
/** The stream was made without this side, or `readable` or `writable` was set to false. */
const DISABLED = 1 << 10;
/** The lowest bit that is free for each side's own use. */
const OWN_FLAGS = 1 << 11;

/**
 * The flags that a new side starts with.
 * @param {DuplexOptions | undefined} options
 * @param {unknown} ownObjectMode The option of a duplex stream for this side alone.
 */
function initialFlags(options, ownObjectMode) {
  let flags = SYNC;
  if (options?.objectMode || ownObjectMode) flags |= OBJECT_MODE;
  if (options?.autoDestroy !== false) flags |= AUTO_DESTROY;
  if (options?.emitClose !== false) flags |= EMIT_CLOSE;
  return flags;
}

/**
 * @param {DuplexOptions | undefined} options
 * @param {number} flags
 * @param {'readableHighWaterMark' | 'writableHighWaterMark' | undefined} ownName The option of a duplex stream for this side alone.
 * @returns {number}
 */
function initialMark(options, flags, ownName) {
  const name = options?.highWaterMark == null ? ownName : 'highWaterMark';
  const mark = name === undefined ? undefined : options?.[name];
  if (mark == null) return getDefaultHighWaterMark(flags & OBJECT_MODE);
  if (Number.isInteger(mark) && mark >= 0) return mark;
  throw ERR_INVALID_ARG_VALUE(`options.${name}`, mark);
}

/**
 * @param {DuplexOptions | undefined} options
 * @returns {string}
 */
function initialEncoding(options) {
  const encoding = options?.defaultEncoding;
  if (encoding == null || encoding === 'utf8' || encoding === 'utf-8') return 'utf8';
  if (Buffer.isEncoding(encoding)) return encoding;
  throw ERR_UNKNOWN_ENCODING(encoding);
}

/**
 * Shows flags as boolean properties, the common ones included.
 * @param {{ prototype: object }} State
 * @param {Record<string, number>} own
 */
function exposeFlags(State, own) {
  const common = {
    objectMode: OBJECT_MODE,
    autoDestroy: AUTO_DESTROY,
    emitClose: EMIT_CLOSE,
    sync: SYNC,
    errorEmitted: ERROR_EMITTED,
    destroyed: DESTROYED,
    closed: CLOSED,
    closeEmitted: CLOSE_EMITTED,
  };
  for (const [name, flag] of Object.entries({ ...common, ...own })) {
    Object.defineProperty(State.prototype, name, {
      get() {
        return (this.flags & flag) !== 0;
      },
      set(on) {
        setFlag(this, flag, on);
      },
    });
  }
  defineAccessors(/** @type {Side} */ (State.prototype), {
    get constructed() {
      return (this.flags & CONSTRUCTING) === 0;
    },
    set constructed(done) {
      setFlag(this, CONSTRUCTING, !done);
    },
    get errored() {
      return this.error;
    },
    set errored(error) {
      this.error = error || null;
      setFlag(this, ERRORED, error);
    },
  });
}

/**
 * @param {{ flags: number }} side
 * @param {number} flag
 * @param {unknown} on
 */
function setFlag(side, flag, on) {
  side.flags = on ? side.flags | flag : side.flags & ~flag;
}

module.exports = {
  AUTO_DESTROY,
  CLOSED,
  CLOSE_EMITTED,
  CONSTRUCTING,
  DESTROYED,
  DISABLED,
  EMIT_CLOSE,
  ERRORED,
  ERROR_EMITTED,
  OBJECT_MODE,
  OWN_FLAGS,
  SYNC,
  exposeFlags,
  initialEncoding,
  initialFlags,
  initialMark,
  setFlag,
};
