'use strict';

// Whole files in several calls: to be stopped by a signal, flushed, or fed from an iterable.

const native = require('native:fs');
const { Buffer } = require('../../buffer');
const { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } = require('../../../core/errors');
const { checkBytes } = require('../../../core/errors/check');
const fs = require('../index');
const { throwIfAborted } = require('../arguments');
const { ERR_FS_FILE_TOO_LARGE } = require('../errors');
const { Call } = require('../plan');
const { fstat } = require('./metadata').metadata;
const { PIECE, bytesOf, transfer } = require('./transfer');

const { isView } = ArrayBuffer;

const LARGEST_FILE = 2 ** 31 - 1;

/** @import { AbortSignal } from '../../../core/events/abort' */
/** @import { Steps } from '../plan' */
/** @import { Stats } from '../types' */
/** @typedef {string | ArrayBufferView} Chunk */
/**
 * It may be iterable in either way alone.
 * @typedef {Iterable<Chunk | Promise<Chunk>> & Partial<AsyncIterable<Chunk>>} Chunks
 */
/** @typedef {import('../arguments').Path | number} Target */

/**
 * @typedef {(fd: number, bytes: Uint8Array, at: number, size: number) => Call} Transfer Gives the count.
 * @typedef {object} Calls
 * @property {(path: Target, flags: number, mode: number) => Call} open
 * @property {(fd: number) => Call} close
 * @property {Transfer} read
 * @property {Transfer} write
 */

/** @type {Calls} */
const DIRECT = {
  open: transfer.open,
  close: transfer.close,
  read: transfer.read,
  write: (fd, bytes, at, size) =>
    new Call(
      (request) => native.writeFile(fd, bytes.subarray(at, at + size), undefined, 0, 0, request),
      () => size,
    ),
};

/**
 * Runs steps on a descriptor, which is opened and closed if the target is a path.
 * @template T
 * @param {Calls} calls
 * @param {Target} target
 * @param {number} flags
 * @param {number} mode
 * @param {AbortSignal | undefined} signal
 * @param {(fd: number) => Steps<T>} use
 * @returns {Steps<T>}
 */
function* withFile(calls, target, flags, mode, signal, use) {
  throwIfAborted(signal);
  if (typeof target === 'number') return yield* use(target);
  const fd = yield calls.open(target, flags, mode);
  try {
    return yield* use(fd);
  } finally {
    yield calls.close(fd);
  }
}

/**
 * The buffer that the `buffer` option names.
 * @param {unknown} option A buffer, or a function from the file's size to one.
 * @param {number} size
 */
function destination(option, size) {
  const view = typeof option === 'function' ? option(size) : option;
  checkBytes(view, 'options.buffer()');
  if (view.byteLength < size) throw tooSmall(view, `the file size of ${size} bytes`);
  return bytesOf(view);
}

/**
 * @param {ArrayBufferView} view
 * @param {string} what
 */
function tooSmall(view, what) {
  return ERR_INVALID_ARG_VALUE(
    'options.buffer.byteLength',
    view.byteLength,
    `is smaller than ${what}`,
  );
}

/**
 * @param {Target} target
 * @param {number} flags
 * @param {{ buffer?: unknown, encoding?: string, signal?: AbortSignal }} options
 */
function readPiecewise(target, flags, { buffer, encoding, signal }, calls = DIRECT) {
  if (buffer !== undefined && typeof buffer !== 'function' && !isView(buffer)) {
    const expected = ['function', 'Buffer', 'TypedArray', 'DataView'];
    throw ERR_INVALID_ARG_TYPE('options.buffer', expected, buffer);
  }
  return withFile(calls, target, flags, 0o666, signal, function* (fd) {
    /** @type {Stats} */
    const stats = yield fstat(fd);
    const size = stats.isFile() ? stats.size : 0;
    if (size > LARGEST_FILE) throw ERR_FS_FILE_TOO_LARGE(size);
    let into = buffer === undefined ? Buffer.allocUnsafeSlow(size) : destination(buffer, size);
    let filled = 0;
    for (let count = -1; count !== 0 && (size === 0 || filled < size); filled += count) {
      throwIfAborted(signal);
      if (filled === into.length) {
        if (buffer !== undefined) {
          if ((yield calls.read(fd, Buffer.alloc(1), 0, 1)) === 0) break;
          throw tooSmall(into, 'the file');
        }
        if (filled > LARGEST_FILE) throw ERR_FS_FILE_TOO_LARGE(filled);
        into = Buffer.concat([into], Math.max(2 * filled, PIECE / 8));
      }
      count = yield calls.read(fd, into, filled, Math.min(into.length - filled, PIECE));
    }
    throwIfAborted(signal);
    return encoding ? into.toString(encoding, 0, filled) : into.subarray(0, filled);
  });
}

/**
 * A call of a public function or its synchronous form, which a program may have replaced.
 * @param {string} name
 * @param {...unknown} args
 */
function publicCall(name, ...args) {
  return new Call((request) => {
    if (!request) return Reflect.apply(Reflect.get(fs, `${name}Sync`), fs, args);
    return Reflect.apply(Reflect.get(fs, name), fs, [...args, request.complete.bind(request)]);
  });
}

/**
 * @param {Target} target
 * @param {number} flags
 * @param {number} mode
 * @param {Chunks} chunks
 * @param {{ encoding: string, flush?: unknown, signal?: AbortSignal, isPromised: boolean }} options
 */
function writePiecewise(
  target,
  flags,
  mode,
  chunks,
  { encoding, flush, signal, isPromised },
  calls = DIRECT,
) {
  const most = isPromised ? PIECE : Infinity;

  /**
   * @param {number} fd
   * @param {Chunk} chunk
   * @returns {Steps}
   */
  function* writeChunk(fd, chunk) {
    const bytes = isView(chunk) ? bytesOf(chunk) : Buffer.from(chunk, encoding);
    for (let at = 0; at < bytes.length;) {
      throwIfAborted(signal);
      at += yield calls.write(fd, bytes, at, Math.min(bytes.length - at, most));
    }
    throwIfAborted(signal);
  }

  return withFile(calls, target, flags, mode, signal, function* (fd) {
    const source = chunks[Symbol.asyncIterator]?.();
    if (source === undefined) {
      for (const chunk of chunks) {
        yield* writeChunk(
          fd,
          typeof (/** @type {Promise<Chunk>} */ (chunk)?.then) === 'function' ? yield chunk : chunk,
        );
      }
    } else {
      for (let next; !(next = yield source.next()).done;) {
        try {
          yield* writeChunk(fd, next.value);
        } catch (error) {
          yield source.return?.();
          throw error;
        }
      }
    }
    throwIfAborted(signal);
    if (flush) yield publicCall('fsync', fd);
  });
}

module.exports = { publicCall, readPiecewise, withFile, writePiecewise };
