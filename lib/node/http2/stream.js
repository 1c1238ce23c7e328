'use strict';

// What the streams of clients and servers share.

const native = require('native:http2');
const { checkFunction, checkInteger } = require('../../core/errors/check');
const { backlogProbe, setIdleTimeout } = require('../net/idle-timeout');
const Duplex = require('../stream/duplex');
const { deprecate } = require('../../core/deprecate');
const { NGHTTP2_DEFAULT_WEIGHT, NGHTTP2_STREAM_STATE_IDLE } = require('./constants');
const { debug } = require('./debug');
const errors = require('./errors');
const { Ending, Exchange } = require('./exchange');
const { OutgoingHeaders } = require('./outgoing-headers');
const { kExchange } = require('./symbols');

/** @import { Callback, Data, Done, Writes } from '../stream/types' */
/** @import { Link } from './link' */
/** @import { ServerHttp2Stream } from './server-stream' */
/** @import { GivenHeaders } from './types' */

const DUPLEX_OPTIONS = { allowHalfOpen: true, decodeStrings: false, autoDestroy: false };

/**
 * Throws unless frames can still be sent on the stream.
 * @param {Http2Stream} stream
 */
function checkOpen(stream) {
  if (stream.destroyed || stream.closed) throw errors.ERR_HTTP2_INVALID_STREAM();
}

/**
 * Whether the body may be written now. A server that has not responded does so with defaults.
 * @param {Http2Stream} stream
 */
function prepareToWrite(stream) {
  const exchange = stream[kExchange];
  if (exchange.id === 0) return false;
  if (!exchange.hasHeadersSent && !exchange.isClosed)
    /** @type {ServerHttp2Stream} */ (stream).respond();
  return true;
}

/**
 * Keeps work until the request has been sent, and fails it if that never happens.
 * @param {Http2Stream} stream
 * @param {() => void} work
 * @param {Done} callback
 */
function whenReady(stream, work, callback) {
  const exchange = stream[kExchange];
  exchange.onceDrained = callback;
  stream.once('ready', () => {
    exchange.onceDrained = null;
    if (!stream.destroyed) work();
  });
}

class Http2Stream extends Duplex {
  /** @param {Link} link */
  constructor(link) {
    super(DUPLEX_OPTIONS);
    /** @type {Exchange} */
    this[kExchange] = new Exchange(link, this);
  }

  get aborted() {
    return this[kExchange].isAborted;
  }

  get bufferSize() {
    return this.writableLength;
  }

  get closed() {
    return this[kExchange].isClosed;
  }

  get endAfterHeaders() {
    return this[kExchange].endsAfterHeaders;
  }

  get headRequest() {
    return this[kExchange].isHead;
  }

  get headersSent() {
    return this[kExchange].hasHeadersSent;
  }

  get id() {
    return this[kExchange].id || undefined;
  }

  get pending() {
    return this[kExchange].id === 0;
  }

  get rstCode() {
    return this[kExchange].code;
  }

  get sentHeaders() {
    return this[kExchange].sentHeaders?.object;
  }

  get sentInfoHeaders() {
    return this[kExchange].sentInfoHeaders;
  }

  get sentTrailers() {
    return this[kExchange].sentTrailers?.object;
  }

  get session() {
    return this.destroyed ? undefined : this[kExchange].link.session;
  }

  get state() {
    const { id, link } = this[kExchange];
    if (id === 0 || this.destroyed) return {};
    const status = native.streamStatus(link.key, id) ?? [NGHTTP2_STREAM_STATE_IDLE, 0, 0, 0];
    const [state, localClose, remoteClose, localWindowSize] = status;
    const priority = { weight: NGHTTP2_DEFAULT_WEIGHT, sumDependencyWeight: 0 };
    return { state, ...priority, localClose, remoteClose, localWindowSize };
  }

  _read() {
    debug?.stream(this[kExchange], 'reading starting');
    this[kExchange].releaseWindow();
  }

  /**
   * @param {Data} chunk
   * @param {string} encoding
   * @param {Done} callback
   * @returns {void}
   */
  _write(chunk, encoding, callback) {
    if (!prepareToWrite(this)) {
      return whenReady(this, () => this._write(chunk, encoding, callback), callback);
    }
    const exchange = this[kExchange];
    exchange.send(chunk, encoding);
    exchange.awaitWrite(chunk.length, callback);
    const sent = exchange.link.channels.bodyChunkSent;
    if (sent?.hasSubscribers) sent.publish({ stream: this, writev: false, data: chunk, encoding });
  }

  /**
   * @param {Writes<Data>} entries
   * @param {Done} callback
   * @returns {void}
   */
  _writev(entries, callback) {
    if (!prepareToWrite(this)) {
      return whenReady(this, () => this._writev(entries, callback), callback);
    }
    const exchange = this[kExchange];
    let length = 0;
    for (const { chunk, encoding } of entries) {
      exchange.send(chunk, encoding);
      length += chunk.length;
    }
    exchange.awaitWrite(length, callback);
    const sent = exchange.link.channels.bodyChunkSent;
    if (!sent?.hasSubscribers) return;
    const hasText = entries.some(({ chunk }) => typeof chunk === 'string');
    const data = entries.map(({ chunk, encoding }) => (hasText ? { chunk, encoding } : chunk));
    sent.publish({ stream: this, writev: true, data, encoding: '' });
  }

  /**
   * @param {unknown} [chunk]
   * @param {string | Callback | null} [encoding]
   * @param {Callback | null} [callback]
   */
  end(chunk, encoding, callback) {
    super.end(chunk, encoding, callback);
    if (!this.pending) this[kExchange].endWithLastWrite();
    return this;
  }

  /**
   * @param {Done} callback
   * @returns {void}
   */
  _final(callback) {
    if (this.pending) return whenReady(this, () => this._final(callback), callback);
    const exchange = this[kExchange];
    exchange.finishOutput(callback);
    const sent = exchange.link.channels.bodySent;
    if (sent?.hasSubscribers) sent.publish({ stream: this });
  }

  /**
   * @param {Error | null} error
   * @param {Done} callback
   */
  _destroy(error, callback) {
    callback(this[kExchange].destroy(error));
  }

  _onTimeout() {
    this.emit('timeout');
  }

  /**
   * @param {unknown} [code]
   * @param {() => void} [callback]
   */
  close(code = 0, callback) {
    checkInteger(code, 'code', 0, 2 ** 32 - 1);
    if (callback !== undefined) checkFunction(callback, 'callback');
    if (this.closed) return;
    if (callback !== undefined) this.once('close', callback);
    this[kExchange].close(code);
  }

  /** @param {GivenHeaders} [headers] */
  sendTrailers(headers) {
    const exchange = this[kExchange];
    checkOpen(this);
    if (exchange.sentTrailers) throw errors.ERR_HTTP2_TRAILERS_ALREADY_SENT();
    if (exchange.ending !== Ending.TRAILERS_DUE) throw errors.ERR_HTTP2_TRAILERS_NOT_READY();
    exchange.sendTrailers(new OutgoingHeaders(headers));
  }

  /**
   * @param {unknown} milliseconds
   * @param {() => void} [callback]
   */
  setTimeout(milliseconds, callback) {
    return setIdleTimeout(
      this,
      this[kExchange],
      backlogProbe(this[kExchange]),
      milliseconds,
      callback,
    );
  }

  /**
   * @param {number} depth
   * @param {object} _options
   * @param {Function} inspect
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, _options, inspect) {
    if (depth < 0) return this;
    const { id = '<pending>', closed, destroyed, state } = this;
    const sides = { readableState: this._readableState, writableState: this._writableState };
    return `Http2Stream ${inspect({ id, closed, destroyed, state, ...sides })}`;
  }
}

// RFC 9113, 5.3.2 has deprecated priorities, so it does nothing.
Http2Stream.prototype.priority = deprecate(
  /** @this {Http2Stream} */
  function priority() {
    if (this.destroyed) throw errors.ERR_HTTP2_INVALID_STREAM();
  },
  'http2Stream.priority is longer supported after priority signalling was deprecated in RFC 9113',
  'DEP0194',
);

/**
 * @param {Http2Stream} stream
 * @param {'created' | 'start'} name
 * @param {() => object | undefined} getHeaders
 */
function announce(stream, name, getHeaders) {
  const channel = stream[kExchange].link.channels[name];
  if (channel.hasSubscribers) channel.publish({ stream, headers: getHeaders() });
}

module.exports = { Http2Stream, announce, checkOpen };
