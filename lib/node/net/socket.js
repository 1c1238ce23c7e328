'use strict';

// `net.Socket`: a Duplex over a stream handle.

const { ERR_INVALID_ARG_VALUE } = require('../../core/errors');
const { checkInt32 } = require('../../core/errors/check');
const { ERRNO, socketError } = require('../../core/errors/system');
const { redefine } = require('../../core/members');
const { nextTick } = require('../../core/ticks');
const Duplex = require('../stream/duplex');
const { inherit } = require('../stream/legacy');
const { pushAndKeepReading } = require('../stream/readable-state');
const { checkBlockList } = require('./arguments');
const errors = require('./errors');
const { causedBy } = require('./handle');
const { kIdleTimer, stopIdleTimer, timeoutMethods } = require('./idle-timeout');
const { kFinalCounts, kHeldChunks, statusMembers } = require('./socket-status');
const { StreamHandle } = require('./stream-handle');
const { kAdopt, kOnData, kOnEnd } = require('./symbols');
const { readSettings, settingMembers } = require('./tcp-settings');

/** @import { Done } from '../stream/types' */
/** @import * as net from './types' */

/** The `onread` option, with `current`, the buffer that the next read fills. */
const kOnRead = Symbol('onread');
const kResetOnClose = Symbol('resetOnClose');

/**
 * @typedef {{ callback: net.OnRead['callback'], next: (() => Uint8Array) | null, current: Uint8Array }} Reader
 * @typedef {{ [kOnRead]?: Reader, [kResetOnClose]?: boolean }} ReadFields
 */

const duplex = /** @type {net.Socket} */ (Duplex.prototype);
const { push } = duplex;

/**
 * @this {net.Socket}
 * @param {net.SocketOptions | number} [options]
 * @returns {net.Socket | void}
 */
function Socket(options) {
  if (!(this instanceof Socket)) return new /** @type {net.SocketConstructor} */ (Socket)(options);
  initSocket(this, typeof options === 'number' ? { fd: options } : (options ?? {}));
}
inherit(Socket, Duplex);

/**
 * @param {net.Socket} socket
 * @param {net.SocketOptions} options
 */
function initSocket(socket, options) {
  if (options.objectMode) throw unsupported(options, 'objectMode');
  if (options.readableObjectMode) throw unsupported(options, 'readableObjectMode');
  if (options.writableObjectMode) throw unsupported(options, 'writableObjectMode');
  socket.connecting = false;
  socket._handle = null;
  socket.server = null;
  socket._server = null;
  socket[kIdleTimer] = null;
  // Spelled out, since spreading the many shapes of `options` costs each connection more.
  Duplex.call(socket, {
    allowHalfOpen: Boolean(options.allowHalfOpen),
    decodeStrings: false,
    emitClose: false,
    captureRejections: options.captureRejections,
    defaultEncoding: options.defaultEncoding,
    encoding: options.encoding,
    highWaterMark: options.highWaterMark,
    readable: options.readable,
    readableHighWaterMark: options.readableHighWaterMark,
    writable: options.writable,
    writableHighWaterMark: options.writableHighWaterMark,
    construct: options.construct,
    destroy: options.destroy,
    final: options.final,
    read: options.read,
    write: options.write,
    writev: options.writev,
  });
  socket.on('end', onPeerEnded);
  readSettings(socket, options);
  if (options.blockList) socket.blockList = checkBlockList(options.blockList);
  if (options.onread) readOnRead(socket, options.onread);

  const handle = handleFrom(options);
  if (handle) useHandle(socket, handle);
  if (options.signal) require('../stream/abort').addAbortSignal(options.signal, socket);
  // A bound socket has nothing to read until it has connected.
  if (!handle || handle !== (options.handle ?? handle) || options.readable === false) return;
  if (options.pauseOnCreate) socket.readableFlowing = false;
  else if (!options.manualStart) socket.read(0);
}

/**
 * @param {net.SocketOptions} options
 * @param {keyof net.SocketOptions} name
 */
function unsupported(options, name) {
  return ERR_INVALID_ARG_VALUE(`options.${name}`, options[name], 'is not supported');
}

/** @param {net.SocketOptions} options */
function handleFrom({ handle, fd }) {
  if (handle?.[kAdopt]) {
    const stream = handle[kAdopt]().toStream();
    if (typeof stream === 'number') throw socketError(stream, 'open');
    return stream;
  }
  if (handle || fd === undefined) return handle;
  checkInt32(fd, 'fd', 0);
  return StreamHandle.open(fd);
}

/**
 * @param {net.Socket} socket
 * @param {StreamHandle} handle
 */
function useHandle(socket, handle) {
  socket._handle = handle;
  handle.owner = socket;
}

/**
 * @param {net.Socket} socket
 * @param {net.OnRead} onread
 */
function readOnRead(socket, { buffer, callback }) {
  const generated = typeof buffer === 'function';
  if (typeof callback !== 'function' || !(generated || buffer instanceof Uint8Array)) return;
  const next = generated ? buffer : null;
  socket[kOnRead] = { callback, next, current: generated ? buffer() : buffer };
}

/** @this {net.Socket} */
function onPeerEnded() {
  if (!this.allowHalfOpen) this.write = writeAfterPeerEnded;
}

/**
 * "Write after end" would blame the program for an `end` that it never called.
 * @this {net.Socket}
 * @param {unknown[]} args
 */
function writeAfterPeerEnded(...args) {
  if (!this.writableEnded) return Object.getPrototypeOf(this).write.apply(this, args);
  const message = 'This socket has been ended by the other party';
  const error = Object.assign(new Error(message), { code: 'EPIPE' });
  const callback = args.findLast((argument) => typeof argument === 'function');
  if (callback) nextTick(callback, error);
  this.destroy(error);
  return false;
}

/** @param {net.Socket} socket */
function startReading(socket) {
  const handle = socket._handle;
  if (!handle || handle.reading || socket.connecting) return;
  if (socket[kOnRead]?.current instanceof Uint8Array) handle.readInto(socket[kOnRead].current);
  const errno = handle.readStart();
  if (errno < 0) socket.destroy(socketError(errno, 'read'));
}

/**
 * The handle goes on reading anyway, so the read stays outstanding, unless `push` was replaced.
 * @param {net.Socket} socket
 * @param {Uint8Array} chunk
 * @returns {boolean} Whether to go on reading.
 */
function take(socket, chunk) {
  return socket.push === push ? pushAndKeepReading(socket, chunk) : socket.push(chunk);
}

/**
 * @param {net.Socket} socket
 * @param {number} count
 * @returns {boolean} Whether to go on reading.
 */
function deliverToOnRead(socket, count) {
  const onread = /** @type {Reader} */ (socket[kOnRead]);
  const more = onread.callback.call(socket, count, onread.current) !== false;
  const next = onread.next?.();
  if (next instanceof Uint8Array) {
    onread.current = next;
    socket._handle?.readInto(next);
  }
  return more;
}

/**
 * Answers `callback` for a write that the handle has taken.
 * @param {net.Socket} socket
 * @param {number} outcome
 * @param {Done} callback
 */
function finishWrite(socket, outcome, callback) {
  socket[kIdleTimer]?.restart();
  if (outcome === 0) callback();
  else if (outcome < 0) callback(writeError(outcome, socket._handle?.failure));
  else awaitFlush(socket, callback);
}

/**
 * @param {number} errno
 * @param {string | undefined} detail It follows the code in the message.
 */
function writeError(errno, detail) {
  const error = socketError(errno, 'write', detail);
  if (detail !== undefined) delete error.address;
  return error;
}

/**
 * @param {net.Socket} socket
 * @param {Done} callback
 */
function awaitFlush(socket, callback) {
  const handle = /** @type {StreamHandle} */ (socket._handle);
  causedBy(handle, () => {
    handle.whenFlushed((errno) => finishWrite(socket, errno, callback));
  });
}

/**
 * Keeps a write until the socket has connected.
 * @param {net.Socket} socket
 * @param {net.WriteEntry[]} entries
 * @param {Done} callback
 */
function holdWrite(socket, entries, callback) {
  if (!socket.connecting) return callback(errors.ERR_SOCKET_CLOSED());
  const stopWaiting = () => {
    socket[kHeldChunks] = null;
    socket.removeListener('connect', send).removeListener('close', giveUp);
  };
  const send = () => {
    stopWaiting();
    /** @type {net.Socket} */ (members)._writeGeneric.call(socket, true, entries, '', callback);
  };
  const giveUp = () => {
    stopWaiting();
    callback(errors.ERR_SOCKET_CLOSED_BEFORE_CONNECTION());
  };
  socket[kHeldChunks] = entries;
  return socket.on('connect', send).on('close', giveUp);
}

/** @type {net.Members<net.Socket>} */
const members = {
  _hadError: false,
  _host: null,
  _parent: null,

  /** @param {unknown[]} args */
  connect(...args) {
    // A destroyed socket may connect again.
    if (this.write === writeAfterPeerEnded)
      delete (/** @type {Partial<net.Socket>} */ (this).write);
    require('./connect').connect(this, args);
    return this;
  },

  _read() {
    if (this._handle && !this.connecting) startReading(this);
    else this.once('connect', () => startReading(this));
  },

  /** @param {Uint8Array | number} chunk Or a count, with the `onread` option. */
  [kOnData](chunk) {
    this[kIdleTimer]?.restart();
    const more = typeof chunk === 'number' ? deliverToOnRead(this, chunk) : take(this, chunk);
    if (!more) this._handle?.readStop();
  },

  /** @param {number} errno */
  [kOnEnd](errno) {
    if (errno !== ERRNO.EOF) {
      this.destroy(socketError(errno, 'read'));
      return;
    }
    this[kIdleTimer]?.restart();
    this.push(null);
    // With nothing buffered, 'end' is due even if nobody reads.
    this.read(0);
  },

  /** @type {(...args: Parameters<net.Socket['end']>) => net.Socket} */
  end(chunk, encoding, callback) {
    duplex.end.call(this, chunk, encoding, callback);
    return this;
  },

  pause() {
    if (this[kOnRead] && this._handle?.reading) this._handle.readStop();
    return duplex.pause.call(this);
  },

  resume() {
    if (this[kOnRead]) startReading(this);
    return duplex.resume.call(this);
  },

  /** @param {number} [size] */
  read(size) {
    if (this[kOnRead]) startReading(this);
    return duplex.read.call(this, size);
  },

  /**
   * @param {net.Chunk} chunk
   * @param {string} encoding
   * @param {Done} callback
   */
  _write(chunk, encoding, callback) {
    this._writeGeneric(false, chunk, encoding, callback);
  },

  /**
   * @param {net.WriteEntry[]} entries
   * @param {Done} callback
   */
  _writev(entries, callback) {
    this._writeGeneric(true, entries, '', callback);
  },

  /**
   * Libraries that mock the network replace this, to see every write.
   * @param {boolean} isList Whether `data` is a list of entries, not one chunk.
   * @param {net.Chunk | net.WriteEntry[]} data
   * @param {string} encoding
   * @param {Done} callback
   */
  _writeGeneric(isList, data, encoding, callback) {
    const handle = this._handle;
    const entries = /** @type {net.WriteEntry[]} */ (data);
    const chunk = /** @type {net.Chunk} */ (data);
    if (this.connecting || !handle) {
      holdWrite(this, isList ? entries : [{ chunk, encoding }], callback);
    } else {
      finishWrite(this, isList ? handle.writev(entries) : handle.write(chunk, encoding), callback);
    }
  },

  /** @param {Done} callback */
  _final(callback) {
    const handle = this._handle;
    if (this.connecting) this.once('connect', () => this._final(callback));
    else if (!handle) callback();
    // A failure is no news: a pipe has no shutdown, and a broken connection fails its next read.
    else if (causedBy(handle, () => handle.shutdown(() => callback())) === 1) callback();
  },

  /**
   * @param {Error | null} error
   * @param {Done} callback
   */
  _destroy(error, callback) {
    const handle = this._handle;
    this.connecting = false;
    stopIdleTimer(this);
    if (handle) {
      const hadError = Boolean(error);
      this[kFinalCounts] = { bytesRead: handle.bytesRead, bytesWritten: handle.bytesWritten };
      if (this[kResetOnClose]) handle.resetOnClose();
      handle.close(() => this.emit('close', hadError));
      this._handle = null;
      if (this._sockname !== null) this._sockname = null;
      callback(error);
    } else {
      callback(error);
      nextTick(() => this.emit('close'));
    }
    const server = this._server;
    if (server) {
      this._server = null;
      server._connections--;
      server._emitCloseIfDrained?.();
    }
  },

  destroySoon() {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once('finish', this.destroy);
  },

  resetAndDestroy() {
    if (!this._handle) return this.destroy(errors.ERR_SOCKET_CLOSED());
    if (!this._handle.isTcp) throw errors.ERR_INVALID_HANDLE_TYPE();
    if (this.connecting) return this.once('connect', this.resetAndDestroy);
    this[kResetOnClose] = true;
    this.destroy();
    this[kResetOnClose] = false;
    return this;
  },

  ref() {
    if (this._handle) this._handle.ref?.();
    else this.once('connect', this.ref);
    return this;
  },

  unref() {
    if (this._handle) this._handle.unref?.();
    else this.once('connect', this.unref);
    return this;
  },
};

const UNLISTED = '_connecting bufferSize pending readyState';
const PERMANENT = `_bytesDispatched _connecting bufferSize bytesRead bytesWritten readyState
  localAddress localFamily localPort remoteAddress remoteFamily remotePort`;

for (const group of [members, settingMembers, statusMembers, timeoutMethods]) {
  Object.defineProperties(Socket.prototype, Object.getOwnPropertyDescriptors(group));
}
redefine(Socket.prototype, UNLISTED, { enumerable: false });
redefine(Socket.prototype, PERMANENT, { configurable: false });

module.exports = { Socket: /** @type {net.SocketConstructor} */ (Socket), useHandle };
