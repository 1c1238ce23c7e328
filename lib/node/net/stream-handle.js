'use strict';

// A byte stream of the event loop, as JavaScript holds it: `socket._handle`.

const sockets = require('native:net');
const streams = require('native:stream');
const { Request } = require('../../core/callback-scope');
const { encodingId } = require('../buffer/encodings');
const { Bytes } = require('../buffer/memory');
const { ERR_INVALID_FD_TYPE } = require('../../core/errors');
const { socketError } = require('../../core/errors/system');
const { CLOSING, Handle, NO_KEY, OWN_FLAGS } = require('./handle');
const { kOnData, kOnEnd } = require('./symbols');

/** @import { Socket } from './types' */

/** @typedef {(errno: number) => void} Done */
/** @typedef {'TCP' | 'PIPE' | 'TTY' | 'TLS' | 'DUPLEX'} Medium */

const TCP = OWN_FLAGS;
const READING = OWN_FLAGS << 1;
const NO_DELAY = OWN_FLAGS << 2;
const CLOSES_ON_INPUT = OWN_FLAGS << 3;
/** The socket's keep-alive probes have their usual interval and count. */
const USUAL_PROBES = OWN_FLAGS << 4;

/** Chunks that come to no more than this are copied together. */
const MAX_COPIED = 8 * 1024;

const NAMES = {
  TCP: ['TCPWRAP', 'TCPSocketWrap'],
  PIPE: ['PIPEWRAP', 'PipeWrap'],
  TTY: ['TTYWRAP', 'TTYWrap'],
  TLS: ['TLSWRAP', 'TLSWrap'],
  DUPLEX: ['JSSTREAM', 'JSStream'],
};

/** @type {(type: string, done: Done) => Request} */
function request(type, done) {
  return new Request(type, (/** @type {unknown} */ _, /** @type {number} */ errno) => done(errno));
}

/**
 * A subclass whose owner is no socket overrides `onRead` and `onEnd`.
 * @template [Owner=Socket]
 * @extends {Handle<Owner>}
 */
class StreamHandle extends Handle {
  /**
   * Makes a handle that has no descriptor yet.
   * @param {Medium} medium
   */
  constructor(medium) {
    super(NAMES[medium][0], NAMES[medium][1]);
    if (medium === 'TCP') this.flags |= TCP;
  }

  /**
   * Takes over a pipe or a stream socket. Closing the handle closes it, unless it is 0, 1 or 2.
   * A subclass gets an instance of its own.
   * @param {number} fd
   * @returns {StreamHandle}
   */
  static open(fd) {
    const medium = streams.classify(fd);
    if (medium !== 'TCP' && medium !== 'PIPE') throw ERR_INVALID_FD_TYPE(medium);
    const key = streams.open(fd);
    if (key < 0) throw socketError(key, 'open');
    return /** @type {StreamHandle} */ (new this(medium).attach(key));
  }

  get binding() {
    return streams;
  }

  get isTcp() {
    return (this.flags & TCP) !== 0;
  }

  get isOpen() {
    return this.key !== NO_KEY;
  }

  get isClosing() {
    return (this.flags & CLOSING) !== 0;
  }

  /**
   * Becomes the reader of a native stream.
   * @param {number} key
   * @param {boolean} [noDelay] Whether the socket is known to have Nagle's algorithm off.
   */
  attach(key, noDelay = false) {
    this.key = key;
    if (noDelay) this.flags |= NO_DELAY;
    streams.attach(key, this);
    if (!this.hasRef()) this.unref();
    return this;
  }

  /** Closes the descriptor but not the handle, which can then connect anew. */
  discard() {
    streams.close(this.key, undefined);
    this.key = NO_KEY;
    this.flags &= ~(READING | NO_DELAY | USUAL_PROBES);
  }

  get reading() {
    return (this.flags & READING) !== 0;
  }

  /** Packages set this around their own calls to `readStart` and `readStop`. */
  set reading(on) {
    this.flags = on ? this.flags | READING : this.flags & ~READING;
  }

  readStart() {
    this.flags |= READING;
    return streams.startReading(this.key);
  }

  readStop() {
    this.flags &= ~READING;
    streams.stopReading(this.key);
    return 0;
  }

  /** Whether bytes, the end or an error wait to be read. */
  hasInput() {
    return this.isOpen && streams.hasInput(this.key);
  }

  /** @param {boolean} enabled */
  closeOnInput(enabled) {
    this.flags = enabled ? this.flags | CLOSES_ON_INPUT : this.flags & ~CLOSES_ON_INPUT;
  }

  /**
   * Sends further reads into `buffer`: `onRead` then gets a count in place of a chunk.
   * @param {Uint8Array} buffer
   */
  readInto(buffer) {
    streams.attach(this.key, this, buffer);
  }

  /** Has `onDescriptor(fd)` called for each descriptor that arrives, before its bytes. */
  receiveDescriptors() {
    streams.receiveDescriptors(this.key);
  }

  /** @param {ArrayBuffer | number} bytes */
  onBytes(bytes) {
    this.onRead(typeof bytes === 'number' ? bytes : new Bytes(bytes));
  }

  /** @param {Uint8Array | number} chunk */
  onRead(chunk) {
    const socket = /** @type {Socket} */ (this.owner);
    if (this.flags & CLOSES_ON_INPUT) socket.destroy();
    else socket[kOnData](chunk);
  }

  /** @param {number} errno `EOF` or an error. Reading has stopped. */
  onEnd(errno) {
    this.flags &= ~READING;
    /** @type {Socket} */ (this.owner)[kOnEnd](errno);
  }

  /**
   * @param {string | ArrayBufferView} data Bytes must stay unchanged until they have left.
   * @param {string} [encoding]
   * @returns {number} 0 if all has left, 1 if some is queued, or an errno.
   */
  write(data, encoding) {
    if (typeof data === 'string') {
      return streams.writeText(this.key, data, /** @type {number} */ (encodingId(encoding)));
    }
    const sent = streams.tryWrite(this.key, data);
    if (sent === data.byteLength) return 0;
    return sent < 0 ? sent : streams.enqueue(this.key, data, sent);
  }

  /**
   * Like `write`, for several chunks in one system call.
   * @param {{ chunk: string | ArrayBufferView, encoding: string }[]} entries
   */
  writev(entries) {
    if (isShort(entries)) {
      streams.startGathering();
      for (const { chunk, encoding } of entries) {
        if (typeof chunk !== 'string') streams.gatherBytes(chunk);
        else streams.gatherText(chunk, /** @type {number} */ (encodingId(encoding)));
      }
      return streams.writeGathered(this.key);
    }
    const parts = [];
    for (const { chunk, encoding } of entries) {
      parts.push(chunk, typeof chunk === 'string' ? encodingId(encoding) : 0);
    }
    return streams.writeMany(this.key, parts);
  }

  /**
   * Like `write`, and sends a duplicate of `fd` along. The caller may close its own at once.
   * @param {string | ArrayBufferView} data
   * @param {string | undefined} encoding
   * @param {number} fd
   */
  writeWithDescriptor(data, encoding, fd) {
    const id = typeof data === 'string' ? encodingId(encoding) : 0;
    return streams.writeWithDescriptor(this.key, data, id, fd);
  }

  /** @param {Done} done Called once everything written so far has left, or has failed to. */
  whenFlushed(done) {
    streams.whenFlushed(this.key, request('WRITEWRAP', done));
  }

  /**
   * @param {Done} done
   * @returns {number} 1 if there is nothing to shut down, and `done` will not be called.
   */
  shutdown(done) {
    streams.shutdown(this.key, request('SHUTDOWNWRAP', done));
    return 0;
  }

  /** @param {boolean} blocking */
  setBlocking(blocking) {
    return streams.setBlocking(this.key, blocking);
  }

  get bytesRead() {
    return streams.bytesRead(this.key);
  }

  get bytesWritten() {
    return streams.bytesWritten(this.key);
  }

  get writeQueueSize() {
    return streams.queuedBytes(this.key);
  }

  /** Milliseconds since bytes last moved, whoever moved them. */
  get idleTime() {
    return streams.idleTime(this.key);
  }

  /**
   * Gets a socket that is bound to a local address.
   * @param {string} address
   * @param {number} port
   */
  bind(address, port) {
    return this.#create(sockets.boundSocket(address, port));
  }

  /**
   * Starts connecting, with a new socket if the handle has none.
   * Libraries that mock the network replace this, and rely on the shape of its arguments.
   * @param {{ oncomplete: Done }} attempt Always completed, and never from inside this method.
   * @param {string} address An IP address, or a path if the handle is not for TCP.
   * @param {number} [port]
   * @returns {number} An errno if `attempt` is already known to get it.
   */
  connect(attempt, address, port) {
    const failure = this.isOpen ? 0 : this.#create(sockets.socketFor(address, port));
    const pending = request(this.isTcp ? 'TCPCONNECTWRAP' : 'PIPECONNECTWRAP', attempt.oncomplete);
    return sockets.connect(this.key, address, port, pending, failure);
  }

  /** @param {number} key Or an errno. */
  #create(key) {
    if (key < 0) return key;
    this.attach(key);
    return 0;
  }

  /** @param {boolean} enabled */
  setNoDelay(enabled) {
    if (!this.isTcp || !this.isOpen || (enabled && this.flags & NO_DELAY)) return 0;
    this.flags &= ~NO_DELAY;
    return sockets.setNoDelay(this.fd, enabled);
  }

  /**
   * @param {boolean} enabled
   * @param {number} idleSeconds Zero keeps the system's timing.
   * @param {number} [intervalSeconds]
   * @param {number} [probes]
   */
  setKeepAlive(enabled, idleSeconds, intervalSeconds, probes) {
    if (!this.isTcp || !this.isOpen) return 0;
    const timed = idleSeconds > 0;
    const isUsual = intervalSeconds === undefined && probes === undefined;
    // Zero leaves a setting as it is. Clients and their agents change the delay for each request.
    const isDue = timed && !(isUsual && this.flags & USUAL_PROBES);
    intervalSeconds ??= isDue ? 1 : 0;
    probes ??= isDue ? 10 : 0;
    const errno = sockets.setKeepAlive(this.fd, enabled, idleSeconds, intervalSeconds, probes);
    if (!isUsual) this.flags &= ~USUAL_PROBES;
    else if (enabled && timed && errno === 0) this.flags |= USUAL_PROBES;
    return errno;
  }

  /** @param {number} value */
  setTypeOfService(value) {
    return this.isTcp && this.isOpen ? sockets.setTypeOfService(this.fd, value) : 0;
  }

  /** @returns {number | undefined} The value or an errno; nothing without a TCP socket. */
  getTypeOfService() {
    return this.isTcp && this.isOpen ? sockets.typeOfService(this.fd) : undefined;
  }

  /** Makes `close` send a reset. */
  resetOnClose() {
    return this.isOpen ? sockets.resetOnClose(this.fd) : 0;
  }
}

/** @param {{ chunk: string | ArrayBufferView }[]} entries */
function isShort(entries) {
  let size = 0;
  for (const { chunk } of entries) size += /** @type {string | Uint8Array} */ (chunk).length;
  return size <= MAX_COPIED;
}

module.exports = { StreamHandle };
