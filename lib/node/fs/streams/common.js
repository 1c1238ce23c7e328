'use strict';

// What file streams of both directions do: opening, closing, and choosing what to call.
//
// They call the functions of the public `fs` object, or of the `fs` option, at the time of use:
// programs replace those. Subclasses from before `_construct` replace `open` instead.

const {
  ERR_INVALID_ARG_TYPE,
  ERR_INVALID_THIS,
  ERR_METHOD_NOT_IMPLEMENTED,
} = require('../../../core/errors');
const { checkFunction, checkInteger } = require('../../../core/errors/check');
const fs = require('../index');
const { toFd, toOptions, toPath } = require('../arguments');

/** @import { Done } from '../../stream/types' */
/** @import { FileHandle } from '../file-handle' */
/** @import { Calls, FileStream, StreamOptions } from './types' */
/** @typedef {File} FileState */

const kFile = Symbol('kFile');

/** A stream's private state. */
class File {
  /** Whether a read or a write is under way, during which the descriptor must stay open. */
  busy = false;
  /** @type {((error: unknown) => void) | undefined} */
  onIdle;
  /** @type {boolean | undefined} */
  flush = false;
  /** @type {Buffer | undefined} A buffer whose contents were copied out. */
  spare;

  /** @param {Calls} calls The object whose `open`, `read` and so on are used. */
  constructor(calls) {
    this.calls = calls;
  }

  /**
   * @param {unknown} error
   * @returns {boolean} Whether the stream was destroyed meanwhile.
   */
  finishCall(error) {
    this.busy = false;
    this.onIdle?.(error);
    return this.onIdle !== undefined;
  }
}

/**
 * The calls of a stream on a FileHandle, which stays open until the stream lets go.
 * @param {FileStream} stream
 * @param {FileHandle} handle
 */
function callsOfHandle(stream, handle) {
  const release = require('../file-handle').hold(handle);
  handle.once('close', () => stream.close());
  /**
   * @param {Promise<Record<string, number> | void>} promise
   * @param {Function} done
   * @param {string} [count]
   */
  const settle = (promise, done, count) => {
    const { nextTick } = require('../../../core/ticks');
    promise.then(
      (result) => nextTick(done, null, result?.[/** @type {string} */ (count)]),
      (error) => nextTick(done, error),
    );
  };
  /**
   * @type {(method: 'read' | 'write' | 'writev' | 'sync', count?: string) =>
   *   (...args: unknown[]) => void}
   */
  const relay =
    (method, count) =>
    (_fd, ...args) => {
      const done = /** @type {Function} */ (args.pop());
      settle(/** @type {Function} */ (handle[method])(...args), done, count);
    };
  return {
    read: relay('read', 'bytesRead'),
    write: relay('write', 'bytesWritten'),
    writev: relay('writev', 'bytesWritten'),
    fsync: relay('sync'),
    close(/** @type {number} */ _fd, /** @type {Done} */ done) {
      release();
      settle(handle.close(), done);
    },
  };
}

/**
 * Checks the options that both directions have, and sets the stream's public fields.
 * @param {FileStream} stream
 * @param {unknown} path
 * @param {unknown} given
 * @param {string} defaultFlags
 * @param {(options: StreamOptions, calls: Calls) => void} checkOwn Checks the rest, before a handle
 *   is held.
 * @returns {StreamOptions} The options for the stream's base class.
 */
function initialize(stream, path, given, defaultFlags, checkOwn) {
  /** @type {StreamOptions} */
  const options = {};
  const inherited = toOptions(given);
  for (const name in inherited) options[name] = inherited[name];
  const { autoClose = true, fd = null, flags = defaultFlags, mode = 0o666, start } = options;
  options.autoDestroy = autoClose;

  const calls = options.fs || fs;
  const isHandle = typeof fd === 'object' && fd instanceof require('../file-handle').FileHandle;
  if (fd === null) {
    checkFunction(calls.open, 'options.fs.open');
    const file = toPath(path);
    Object.assign(stream, { fd, path: typeof file === 'string' ? file : path, flags, mode });
  } else if (isHandle) {
    if (options.fs) throw ERR_METHOD_NOT_IMPLEMENTED('FileHandle with fs');
    stream.fd = fd.fd;
  } else if (typeof fd === 'number') {
    stream.fd = toFd(fd);
  } else {
    throw ERR_INVALID_ARG_TYPE('options.fd', ['number', 'FileHandle'], fd);
  }
  if (autoClose) checkFunction(calls.close, 'options.fs.close');
  if (start !== undefined) checkInteger(start, 'start', 0);
  stream.start = start;
  stream.pos = start;
  checkOwn(options, calls);
  stream[kFile] = new File(isHandle ? /** @type {Calls} */ (callsOfHandle(stream, fd)) : calls);
  return options;
}

/**
 * Lets a replaced `open` do the opening, and learns the outcome from what that emits.
 * @param {FileStream} stream
 * @param {Done} done
 */
function openByOverride(stream, done) {
  const { emit } = stream;
  stream.emit = function (/** @type {string} */ event, /** @type {unknown[]} */ ...args) {
    if (event === 'open' || event === 'error') {
      stream.emit = emit;
      done(event === 'error' ? args[0] : null);
      if (event === 'error') return true;
    }
    return emit.call(this, event, ...args);
  };
  /** @type {Required<FileStream>} */ (stream).open();
}

/**
 * @this {FileStream}
 * @param {Done} done
 */
function _construct(done) {
  if (typeof this.fd === 'number') return done(null);
  if (typeof this.open === 'function') return openByOverride(this, done);
  this[kFile].calls.open(this.path, this.flags, this.mode, (error, fd) => {
    if (error) return done(error);
    this.fd = fd;
    done(null);
    this.emit('open', fd);
    this.emit('ready');
  });
}

/**
 * @param {FileStream} stream
 * @param {unknown} reason
 * @param {Done} done
 */
function closeFile(stream, reason, done) {
  const { fd } = stream;
  const { calls, flush } = stream[kFile];
  if (fd === null) return done(reason);
  const close = (/** @type {unknown} */ flushError) => {
    calls.close(fd, (/** @type {unknown} */ error) => done(error || flushError || reason));
    stream.fd = null;
  };
  if (flush) calls.fsync(fd, close);
  else close(null);
}

/**
 * @this {FileStream}
 * @param {unknown} reason
 * @param {Done} done
 */
function _destroy(reason, done) {
  const file = this[kFile];
  if (file.busy)
    file.onIdle = (/** @type {unknown} */ error) => closeFile(this, reason || error, done);
  else closeFile(this, reason, done);
}

/**
 * Makes a function a subclass of a stream, with the members that both directions share.
 * @param {Function} Stream
 * @param {Function} Base
 * @param {string} stateName
 * @param {object} methods
 */
function defineStream(Stream, Base, stateName, methods) {
  Object.setPrototypeOf(Stream, Base);
  Object.setPrototypeOf(Stream.prototype, Base.prototype);
  /** @param {object} stream */
  const stateOf = (stream) => {
    if (!(stream instanceof Stream)) throw ERR_INVALID_THIS(Stream.name);
    return Reflect.get(stream, stateName);
  };
  Object.defineProperties(Object.assign(Stream.prototype, { _construct, _destroy }, methods), {
    autoClose: {
      get() {
        return stateOf(this).autoDestroy;
      },
      set(value) {
        stateOf(this).autoDestroy = value;
      },
    },
    pending: {
      configurable: true,
      get() {
        return this.fd === null;
      },
    },
  });
}

module.exports = { defineStream, initialize, kFile };
