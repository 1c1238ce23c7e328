'use strict';

// Reading and writing a whole file. That is one call, unless an option needs more.

const native = require('native:fs');
const { encodingId } = require('../../buffer/encodings');
const { ERR_UNKNOWN_ENCODING } = require('../../../core/errors');
const { checkBoolean, checkFileMode } = require('../../../core/errors/check');
const { throwIfAborted, toFlags, toOptions, toPathOrFd } = require('../arguments');
const { ERR_FS_FILE_TOO_LARGE } = require('../errors');
const { Call } = require('../plan');
const { PIECE, checkTextOrBytes } = require('./transfer');

/** @import { Plan, Steps } from '../plan' */
/** @import { Options } from '../types' */
/** @import { Calls, Chunks } from './piecewise' */

/**
 * @param {string | Buffer | number} contents The binding gives the size in place of contents that
 *   are too large.
 */
function refuseIfTooLarge(contents) {
  if (typeof contents === 'number') throw ERR_FS_FILE_TOO_LARGE(contents);
  return contents;
}

/**
 * @param {unknown} path
 * @param {unknown} options
 * @param {Calls} [calls] What to make it of, if not one call.
 * @returns {Plan<string | Buffer>}
 */
function load(path, options, calls) {
  const { buffer, encoding, flag, signal } = toOptions(options);
  const target = toPathOrFd(path);
  const flags = toFlags(flag, 'options.flag');
  if (encoding === 'buffer') throw ERR_UNKNOWN_ENCODING(encoding);
  if (signal !== undefined || buffer !== undefined || calls) {
    return require('./piecewise').readPiecewise(target, flags, { buffer, encoding, signal }, calls);
  }
  const id = encoding ? encodingId(encoding) : undefined;
  return new Call((request) => native.readFile(target, flags, id, request), refuseIfTooLarge);
}

/**
 * @param {unknown} path
 * @param {unknown} data
 * @param {unknown} options
 * @param {string} defaultFlag
 * @param {boolean} [isPromised] Only that form takes an iterable of chunks, and writes in pieces.
 * @param {Calls} [calls]
 * @returns {Plan<void>}
 */
function store(path, data, options, defaultFlag, isPromised = false, calls = undefined) {
  const { encoding, flag, flush, mode, signal } = toOptions(options);
  checkBoolean(flush ?? false, 'options.flush');
  const isWhole = typeof data === 'string' || ArrayBuffer.isView(data);
  const isIterable =
    !isWhole &&
    isPromised &&
    (/** @type {Chunks} */ (data)?.[Symbol.asyncIterator] ??
      /** @type {Chunks} */ (data)?.[Symbol.iterator]);
  if (!isIterable) checkTextOrBytes(data, 'data');
  const target = toPathOrFd(path);
  const flags = toFlags(flag || defaultFlag);
  const permissions = checkFileMode(mode, 'mode', 0o666);
  if (encoding === 'buffer' && typeof data === 'string') throw ERR_UNKNOWN_ENCODING(encoding);
  const mayStopMidway =
    signal !== undefined && isPromised && sizeOf(/** @type {string} */ (data)) > PIECE;
  if (flush || isIterable || mayStopMidway || calls) {
    const chunks = isWhole ? [data] : /** @type {Chunks} */ (data);
    const how = { encoding: encoding || 'utf8', flush, signal, isPromised };
    return require('./piecewise').writePiecewise(target, flags, permissions, chunks, how, calls);
  }
  const id = typeof data === 'string' ? encodingId(encoding || 'utf8') : undefined;
  /** @type {Call<void>} */
  const call = new Call((request) =>
    native.writeFile(target, data, id, flags, permissions, request, isPromised),
  );
  return signal === undefined ? call : unlessAborted(call, signal);
}

/** @param {{ byteLength?: number, length: number }} data Text or bytes. */
const sizeOf = (data) => data.byteLength ?? data.length;

/**
 * @param {Call} call
 * @param {Options['signal']} signal
 * @returns {Steps<void>}
 */
function* unlessAborted(call, signal) {
  throwIfAborted(signal);
  yield call;
  throwIfAborted(signal);
}

/** @type {(path: unknown, options: unknown) => Plan<string | Buffer>} */
const readFile = (path, options) => load(path, options);

/** @type {(path: unknown, data: unknown, options: unknown) => Plan} */
const writeFile = (path, data, options) => store(path, data, options, 'w');

/** @type {(path: unknown, data: unknown, options: unknown) => Plan} */
const appendFile = (path, data, options) => store(path, data, options, 'a');

module.exports = { appendFile, load, readFile, store, writeFile };
