'use strict';

// The streams. All but Zstandard's are plain functions, since programs call them without `new` and
// inherit from them by `call`. Their underscored names are the ones that packages reach for.

const native = require('native:zlib');
const { Bytes, allocateAlone } = require('../buffer/memory');
const { ERR_INVALID_STATE } = require('../../core/errors');
const { nextTick } = require('../../core/ticks');
const { finished } = require('../stream/finished');
const { inherit } = require('../stream/legacy');
const Transform = require('../stream/transform');
const { constants: C } = require('./constants');
const { Handle } = require('./handle');
const { FLATE, Settings, numberIn, readLevel, readStrategy } = require('./settings');
const { faultOf } = require('./whole');

/** @import { Engine, Methods, Options, ZlibStream } from './types' */
/** @typedef {{ [kSettings]: Settings, [kOutBuffer]?: Buffer }} Hidden */

const kSettings = Symbol('settings');
const kOutBuffer = Symbol('outBuffer');

/** @type {object} */
const BYTES_ONLY = {
  encoding: null,
  decodeStrings: true,
  objectMode: false,
  writableObjectMode: false,
};

/** An empty chunk for each kind of flush, so that a flush waits its turn among the writes. */
const FLUSHES = Array.from({ length: C.Z_BLOCK + 1 }, () => new Bytes(0));

/**
 * @constructor
 * @this {ZlibStream}
 * @param {Options | undefined} options
 * @param {number} mode
 */
function ZlibBase(options, mode) {
  const settings = new Settings(mode, options);
  // No write is called back after a fault: programs take any callback of a flush for success.
  const handle = new Handle(this, settings, (error) => this.destroy(error));
  Transform.call(this, options ? { ...options, ...BYTES_ONLY } : undefined);
  this.bytesWritten = 0;
  this._handle = handle;
  this._writeState = [0, 0];
  this._outOffset = 0;
  this._chunkSize = settings.chunkSize;
  this._defaultFlushFlag = settings.flush;
  this._finishFlushFlag = settings.finishFlush;
  this._maxOutputLength = settings.maxOutput;
  this[kSettings] = settings;
  if (settings.family === FLATE) ({ 1: this._level, 3: this._strategy } = settings.params);
}
inherit(ZlibBase, Transform);

/**
 * A class between `ZlibBase` and the streams of some formats. Packages patch it for them all.
 * @param {string} name
 * @param {Function} Parent
 */
function defineFamily(name, Parent) {
  const { [name]: Family } = {
    /** @type {(this: ZlibStream, options: Options | undefined, mode: number) => void} */
    [name]: function (options, mode) {
      ZlibBase.call(this, options, mode);
    },
  };
  inherit(Family, Parent);
  return Family;
}

const Zlib = defineFamily('Zlib', ZlibBase);
const Brotli = defineFamily('Brotli', Zlib);
const Zstd = defineFamily('Zstd', ZlibBase);

/**
 * @param {ZlibStream} stream
 * @returns {Handle}
 */
function handleOf(stream) {
  if (!stream._handle) throw ERR_INVALID_STATE('the zlib stream is closed');
  return stream._handle;
}

/** @param {ZlibStream} stream */
function closeHandle(stream) {
  const handle = stream._handle;
  stream._handle = null;
  handle?.close();
}

/** @type {(stream: ZlibStream, chunk: Buffer) => number} */
function flushFor(stream, chunk) {
  // So input that is cut short fails its last write, and the stream does not finish.
  const isLast = stream.writableEnded && stream.writableLength === chunk.length;
  if (isLast) return stream._finishFlushFlag;
  const flush = chunk.length === 0 ? FLUSHES.indexOf(chunk) : -1;
  return flush === -1 ? stream._defaultFlushFlag : flush;
}

/** @type {Methods & ThisType<ZlibStream>} */
const methods = {
  reset() {
    handleOf(this).reset();
  },

  flush(kind, callback) {
    const { family } = this[kSettings];
    const isOmitted = typeof kind === 'function';
    const done = isOmitted ? kind : callback;
    const flush = numberIn(
      isOmitted ? undefined : kind,
      'kind',
      0,
      family.maxFlush,
      family.fullFlush,
    );
    if (!this.writableEnded) this.write(FLUSHES[flush], done);
    else if (done && this.writableFinished) nextTick(done);
    else if (done) this.once('end', done);
  },

  params(level, strategy, callback) {
    const newLevel = readLevel(level, 'level', this._level);
    const newStrategy = readStrategy(strategy, 'strategy', this._strategy);
    const isSame = newLevel === this._level && newStrategy === this._strategy;
    if (isSame || this[kSettings].family !== FLATE) {
      if (callback) nextTick(callback);
      return;
    }
    this.flush(C.Z_SYNC_FLUSH, () => {
      if (this.destroyed) return;
      handleOf(this).params(newLevel, newStrategy);
      this._level = newLevel;
      this._strategy = newStrategy;
      callback?.();
    });
  },

  close(callback) {
    if (callback) finished(this, callback);
    this.destroy();
  },

  _transform(chunk, _encoding, done) {
    if (!this._handle) nextTick(done);
    else this._handle.convert(chunk, flushFor(this, chunk), done);
  },

  // With this, 'finish' does not wait for the last of the output to be read.
  _final(done) {
    done();
  },

  _flush(done) {
    this._transform(FLUSHES[this._finishFlushFlag], '', done);
  },

  _read(size) {
    if (!this._handle?.resume()) Transform.prototype._read.call(this, size);
  },

  _destroy(error, done) {
    closeHandle(this);
    done(error);
  },

  // Without a callback it returns the output, and closes the handle.
  _processChunk(chunk, flush, done) {
    const handle = handleOf(this);
    if (typeof done === 'function') return handle.convert(chunk, flush, done);
    const settings = this[kSettings];
    const outcome = native.run(handle.codec, chunk, flush, settings.maxOutput + 1, false);
    this.bytesWritten = outcome[1];
    closeHandle(this);
    const fault = faultOf(outcome, chunk.byteLength, settings);
    if (fault !== undefined) throw fault;
    return new Bytes(outcome[0]);
  },
};

const { params, ...common } = methods;
Object.assign(ZlibBase.prototype, common);
Object.assign(Zlib.prototype, { params });

/** @type {PropertyDescriptorMap & ThisType<ZlibStream>} */
const accessors = {
  _closed: {
    configurable: true,
    enumerable: true,
    get() {
      return !this._handle;
    },
  },
  // Only callers of `_handle.writeSync` need one.
  _outBuffer: {
    configurable: true,
    get() {
      return (this[kOutBuffer] ??= allocateAlone(this._chunkSize ?? 0));
    },
    set(buffer) {
      this[kOutBuffer] = buffer;
    },
  },
};

Object.defineProperties(ZlibBase.prototype, accessors);

/** @type {(Engine: Engine, options?: Options) => ZlibStream} */
function constructWithoutNew(Engine, options) {
  const message = `Instantiating ${Engine.name} without the 'new' keyword has been deprecated.`;
  return require('../../core/deprecate').deprecate(() => new Engine(options), message, 'DEP0184')();
}

/**
 * @param {string} name
 * @param {number} mode
 * @returns {Engine}
 */
function defineStream(name, mode) {
  if (name.startsWith('Zstd')) return defineZstdStream(name, mode);
  const Engine = /** @type {Engine} */ (
    /** @type {Function} */ (
      {
        /** @type {(this: unknown, options?: Options) => ZlibStream | undefined} */
        [name]: function (options) {
          if (!(this instanceof Engine)) return constructWithoutNew(Engine, options);
          ZlibBase.call(this, options, mode);
        },
      }[name]
    )
  );
  inherit(Engine, name.startsWith('Brotli') ? Brotli : Zlib);
  return Engine;
}

/** @type {typeof defineStream} */
function defineZstdStream(name, mode) {
  const Parent = /** @type {new (options: Options | undefined, mode: number) => object} */ (
    /** @type {unknown} */ (Zstd)
  );
  const { [name]: Engine } = {
    [name]: class extends Parent {
      /** @param {Options} [options] */
      constructor(options) {
        super(options, mode);
      }
    },
  };
  return /** @type {Engine} */ (Engine);
}

module.exports = { defineStream };
