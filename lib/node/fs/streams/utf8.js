'use strict';

// `fs.Utf8Stream`: a light writer for logs, which gathers small writes into large ones.

const { Buffer } = require('../../buffer');
const {
  ERR_INVALID_ARG_TYPE,
  ERR_INVALID_ARG_VALUE,
  ERR_INVALID_STATE,
  ERR_OPERATION_FAILED,
} = require('../../../core/errors');
const {
  checkBoolean,
  checkFunction,
  checkObject,
  checkOneOf,
  checkString,
  checkUint32,
} = require('../../../core/errors/check');
const EventEmitter = require('../../../core/events');
const { dirname } = require('../../path');
const { nextTick } = require('../../../core/ticks');
const timers = require('../../../core/timers/internal');
const fs = require('../index');

/** @import { Done, Failure } from '../plan' */
/** @typedef {string | Buffer} Chunk */
/** @typedef {Pick<import('../types').Fs, (typeof CALLS)[number]>} Calls */

const DEFAULT_MAX_WRITE = 16 * 1024;
const LEAST_HIGH_WATER_MARK = 16387;
const RETRY_DELAY = 100;
const CALLS = /** @type {const} */ ([
  'open',
  'openSync',
  'write',
  'writeSync',
  'fsync',
  'fsyncSync',
  'close',
  'mkdir',
  'mkdirSync',
]);

/**
 * @typedef {Partial<
 *   Record<'append' | 'fsync' | 'mkdir' | 'sync', boolean> &
 *   Record<'maxLength' | 'maxWrite' | 'maxWriteRetries' | 'minLength' | 'periodicFlush', number> &
 *   Record<'contentMode' | 'dest' | 'fd' | 'fs' | 'mode' | 'retryEAGAIN', unknown>
 * >} Options
 */

/** @param {Options} options */
function toSettings(options) {
  checkObject(options, 'options');
  const {
    append = true,
    contentMode = 'utf8',
    fsync = false,
    mkdir = false,
    sync = false,
  } = options;
  const { maxLength = 0, maxWriteRetries = 0, minLength = 0, periodicFlush = 0 } = options;
  const { fs: overrides = {}, mode, retryEAGAIN = () => true } = options;
  const maxWrite = options.maxWrite || DEFAULT_MAX_WRITE;
  const switches = { append, fsync, mkdir, sync };
  const counts = { maxLength, maxWrite, maxWriteRetries, minLength, periodicFlush };
  for (const [name, value] of Object.entries(switches)) checkBoolean(value, `options.${name}`);
  for (const [name, value] of Object.entries(counts)) checkUint32(value, `options.${name}`);
  checkOneOf(contentMode, 'options.contentMode', ['buffer', 'utf8']);
  checkFunction(retryEAGAIN, 'options.retryEAGAIN');
  checkObject(overrides, 'options.fs');
  if (minLength >= maxWrite) {
    throw ERR_INVALID_ARG_VALUE(
      'minLength',
      minLength,
      `should be smaller than maxWrite (${maxWrite})`,
    );
  }
  const calls = /** @type {Calls & Record<string, unknown>} */ ({});
  for (const name of CALLS)
    checkFunction(
      (calls[/** @type {string} */ (name)] = overrides[name] ?? fs[name]),
      `options.fs.${name}`,
    );
  const takesOnlyText = Boolean(overrides.write ?? overrides.writeSync) && contentMode === 'utf8';
  return { ...switches, ...counts, calls, contentMode, mode, retryEAGAIN, takesOnlyText };
}

/**
 * What is left of a chunk after a write.
 * @param {Chunk} chunk
 * @param {number} count In bytes.
 * @param {boolean} asText A program's own `write` is given text, so a split character goes again.
 * @returns {Chunk}
 */
function remainder(chunk, count, asText) {
  if (!(count < Buffer.byteLength(chunk))) return '';
  const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
  let start = count;
  if (!asText) return bytes.subarray(start);
  while ((bytes[start] & 0xc0) === 0x80) start--;
  return bytes.toString('utf8', start);
}

function pause() {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_DELAY);
}

class Utf8Stream extends EventEmitter {
  #settings;
  #fd = -1;
  /** @type {string | null} */
  #file = null;
  /** @type {Chunk} Taken from the queue, and not yet all written. */
  #current = '';
  /** @type {Chunk[]} */
  #queue = [];
  /** The length of the current and the queued chunks together. */
  #length = 0;
  /** An open, a write or a flush is under way. */
  #busy = false;
  #retries = 0;
  #mustOpen = false;
  #mustDrain = false;
  #drainScheduled = false;
  /** @type {Function[] | undefined} Set while a flush is wanted. */
  #flushes;
  #ending = false;
  #destroyed = false;
  #closing = false;
  /** @type {import('../../../core/timers/timeout').Timeout | undefined} */
  #timer;

  /** @param {Options} options */
  constructor(options = {}) {
    super();
    this.#settings = toSettings(options);
    const target = options.fd ?? options.dest;
    if (typeof target === 'number') {
      this.#fd = target;
      nextTick(() => this.emit('ready'));
    } else if (typeof target === 'string') {
      this.#file = target;
      this.#open();
    } else {
      throw ERR_INVALID_ARG_TYPE('fd', ['number', 'string'], target);
    }
    const { periodicFlush } = this.#settings;
    if (periodicFlush > 0)
      this.#timer = timers.setInterval(() => this.flush(), periodicFlush).unref();
  }

  /** @param {Chunk} data */
  write(data) {
    this.#checkUsable();
    const { contentMode, maxLength, maxWrite, minLength } = this.#settings;
    const isText = contentMode === 'utf8';
    if (isText) checkString(data, 'data');
    else if (!Buffer.isBuffer(data)) throw ERR_INVALID_ARG_TYPE('data', 'Buffer', data);
    if (maxLength > 0 && this.#length + data.length > maxLength) {
      this.emit('drop', data);
    } else if (data.length > 0) {
      const last = this.#queue.length - 1;
      const fits = isText && last >= 0 && this.#queue[last].length + data.length <= maxWrite;
      if (fits) /** @type {string} */ (this.#queue[last]) += data;
      else this.#queue.push(data);
      this.#length += data.length;
      if (this.#length >= minLength || this.#ending) this.#advance();
    }
    return this.#length < Math.max(minLength, LEAST_HIGH_WATER_MARK);
  }

  /** @param {(error?: unknown) => void} [callback] Called once the data is on the disk. */
  flush(callback) {
    if (callback !== undefined && callback !== null) checkFunction(callback, 'cb');
    if (this.#destroyed) {
      if (!callback) return this.#checkUsable();
      callback(ERR_INVALID_STATE('Utf8Stream is destroyed'));
      return;
    }
    this.#flushes ??= [];
    if (callback) this.#flushes.push(callback);
    this.#mustDrain = true;
    this.#advance();
  }

  flushSync() {
    this.#checkUsable();
    if (this.#fd < 0) throw ERR_INVALID_STATE('Invalid file descriptor');
    if (!this.#busy && this.#current.length > 0) {
      this.#queue.unshift(this.#current);
      this.#current = '';
    }
    while (this.#queue.length > 0) {
      const chunk = this.#queue[0];
      try {
        const rest = this.#account(chunk, this.#settings.calls.writeSync(this.#fd, chunk));
        if (rest.length > 0) this.#queue[0] = rest;
        else this.#queue.shift();
      } catch (error) {
        if (!this.#mayRetry(/** @type {Failure} */ (error), chunk)) throw error;
        pause();
      }
    }
    this.#syncQuietly();
  }

  /** @param {string} [file] */
  reopen(file) {
    this.#checkUsable();
    if (this.#ending) return;
    this.#file = file || this.#file;
    if (!this.#file) {
      throw ERR_OPERATION_FAILED(
        'Unable to reopen a file descriptor, you must pass a file to Utf8Stream',
      );
    }
    this.#mustOpen = true;
    this.#advance();
  }

  end() {
    this.#checkUsable();
    this.#ending = true;
    this.#advance();
  }

  destroy() {
    this.#ending &&= this.#destroyed;
    this.#destroyed = true;
    this.#advance();
  }

  [Symbol.dispose]() {
    this.destroy();
  }

  get writing() {
    return this.#busy;
  }

  get fd() {
    return this.#fd;
  }

  get file() {
    return this.#file;
  }

  static {
    const names = [
      'append',
      'contentMode',
      'fsync',
      'maxLength',
      'minLength',
      'mkdir',
      'mode',
      'periodicFlush',
      'sync',
    ];
    for (const name of names) {
      Object.defineProperty(this.prototype, name, {
        configurable: true,
        get() {
          return this.#settings[name];
        },
      });
    }
  }

  #checkUsable() {
    if (this.#destroyed) throw ERR_INVALID_STATE('Utf8Stream is destroyed');
  }

  /** Starts the next thing that there is to do. After an error, that waits for the next call. */
  #advance() {
    while (!this.#busy && !this.#closing) {
      const isDue =
        this.#flushes ||
        (!this.#destroyed && (this.#ending || this.#length >= this.#settings.minLength));
      if (this.#mustOpen && !this.#destroyed) this.#open();
      else if (this.#length > 0 && this.#fd >= 0 && isDue) {
        if (!this.#writeNext()) return;
      } else if (this.#flushes) this.#finishFlush();
      else if (this.#destroyed || this.#ending) this.#close();
      else return this.#scheduleDrain();
    }
  }

  #open() {
    const { append, calls, mkdir, mode, sync } = this.#settings;
    const file = /** @type {string} */ (this.#file);
    const flags = append ? 'a' : 'w';
    this.#mustOpen = false;
    if (sync) {
      try {
        if (mkdir) calls.mkdirSync(dirname(file), { recursive: true });
        this.#adopt(calls.openSync(file, flags, mode));
      } catch (error) {
        if (this.#fd >= 0) this.emit('error', error);
        throw error;
      }
      nextTick(() => this.emit('ready'));
      return;
    }
    /** @type {Done<number>} */
    const onOpened = (error, fd) => {
      this.#busy = false;
      if (error) this.#fail(error);
      else {
        this.#adopt(fd);
        this.emit('ready');
      }
      this.#advance();
    };
    /** @type {(error: Failure | null) => void} */
    const open = (error) => (error ? onOpened(error, -1) : calls.open(file, flags, mode, onOpened));
    this.#busy = true;
    if (mkdir) calls.mkdir(dirname(file), { recursive: true }, open);
    else open(null);
  }

  /** @param {number} fd */
  #adopt(fd) {
    if (this.#fd >= 0) {
      this.#settings.calls.close(this.#fd, (error) => error && this.emit('error', error));
      this.#mustDrain = true;
    }
    this.#fd = fd;
  }

  /** @returns {Chunk} */
  #takeChunk() {
    const queue = this.#queue;
    if (this.#settings.contentMode === 'utf8') return /** @type {Chunk} */ (queue.shift());
    let size = 0;
    const over = queue.findIndex((buffer) => (size += buffer.length) > this.#settings.maxWrite);
    return Buffer.concat(
      /** @type {Buffer[]} */ (queue.splice(0, over < 0 ? queue.length : Math.max(over, 1))),
    );
  }

  /** @returns {boolean} Whether a synchronous write has gone well, or is to be tried again. */
  #writeNext() {
    const { calls, sync } = this.#settings;
    if (this.#current.length === 0) this.#current = this.#takeChunk();
    this.#busy = true;
    if (!sync) {
      calls.write(this.#fd, this.#current, (error, count) => {
        if (this.#finishWrite(error, count)) this.#advance();
      });
      return false;
    }
    let count;
    try {
      count = calls.writeSync(this.#fd, this.#current);
    } catch (error) {
      return this.#finishWrite(/** @type {Failure} */ (error), 0);
    }
    return this.#finishWrite(null, count);
  }

  /**
   * @param {Failure | null} error
   * @param {number} count
   * @returns {boolean} Whether to go on at once.
   */
  #finishWrite(error, count) {
    const { fsync, sync } = this.#settings;
    if (!error) {
      this.#current = this.#account(this.#current, count);
      if (fsync) this.#syncQuietly();
      this.#mustDrain = true;
      this.#busy = false;
      this.emit('write', count);
      return true;
    }
    if (!this.#mayRetry(error, this.#current)) {
      this.#busy = false;
      this.#fail(error);
      return this.#destroyed;
    }
    if (sync) {
      pause();
      this.#busy = false;
    } else {
      timers.setTimeout(() => this.#writeNext(), RETRY_DELAY);
    }
    return sync;
  }

  /** @param {unknown} error */
  #fail(error) {
    const flushes = this.#flushes ?? [];
    this.#flushes = undefined;
    for (const callback of flushes) callback(error);
    this.emit('error', error);
  }

  /**
   * @param {Chunk} chunk
   * @param {number} count
   * @returns {Chunk} What is left of it.
   */
  #account(chunk, count) {
    const rest = remainder(chunk, count, this.#settings.takesOnlyText);
    this.#length += rest.length - chunk.length;
    this.#retries = 0;
    return rest;
  }

  /**
   * @param {Failure} error
   * @param {Chunk} chunk
   */
  #mayRetry(error, chunk) {
    const { maxWriteRetries, retryEAGAIN } = this.#settings;
    if (error.code !== 'EAGAIN' && error.code !== 'EBUSY') return false;
    if (maxWriteRetries > 0 && ++this.#retries > maxWriteRetries) return false;
    return retryEAGAIN(error, chunk.length, this.#length - chunk.length);
  }

  #syncQuietly() {
    try {
      this.#settings.calls.fsyncSync(this.#fd);
    } catch (error) {
      if (isRealFailure(/** @type {Failure} */ (error))) this.emit('error', error);
    }
  }

  /** @param {(error?: unknown) => void} done */
  #syncFile(done) {
    const { calls, fsync } = this.#settings;
    if (this.#fd < 0) nextTick(done, ERR_INVALID_STATE('Invalid file descriptor'));
    // With the option, each write has been synced already.
    else if (fsync) nextTick(done);
    else calls.fsync(this.#fd, (error) => done(isRealFailure(error) ? error : undefined));
  }

  #finishFlush() {
    const flushes = /** @type {Function[]} */ (this.#flushes);
    this.#flushes = undefined;
    if (flushes.length === 0) return;
    this.#busy = true;
    this.#syncFile((error) => {
      this.#busy = false;
      for (const callback of flushes) callback(error);
      this.#advance();
    });
  }

  #scheduleDrain() {
    if (!this.#mustDrain || this.#drainScheduled) return;
    this.#drainScheduled = true;
    nextTick(() => {
      this.#drainScheduled = false;
      if (this.#busy || this.#destroyed) return;
      this.#mustDrain = false;
      this.emit('drain');
    });
  }

  #close() {
    const isComplete = this.#ending && this.#length === 0;
    this.#closing = this.#destroyed = true;
    this.#queue = [];
    timers.clearInterval(this.#timer);
    const onClosed = (/** @type {unknown} */ error) => {
      if (error) return this.emit('error', error);
      if (isComplete) this.emit('finish');
      return this.emit('close');
    };
    this.#syncFile(() => {
      const isStandardOutput = this.#fd === 1 || this.#fd === 2;
      if (isStandardOutput || this.#fd < 0) onClosed(null);
      else this.#settings.calls.close(this.#fd, onClosed);
    });
  }
}

/**
 * Pipes and terminals cannot be synced, and need not be.
 * @param {Failure | null} error
 */
function isRealFailure(error) {
  return error && error.code !== 'EINVAL' && error.code !== 'EROFS';
}

module.exports = { Utf8Stream };
