'use strict';

// A server stream's request, with the interface of `http.IncomingMessage`.

const { ERR_INVALID_ARG_VALUE } = require('../../../core/errors');
const { checkString } = require('../../../core/errors/check');
const Readable = require('../../stream/readable');
const { streamSocket } = require('../socket-views');

/** @import { ReadableOptions } from '../../stream/types' */
/** @import { ServerHttp2Stream } from '../server-stream' */
/** @import { IncomingHeaders } from '../types' */

/** On the stream. */
const kRequest = Symbol('request');
// Symbols and not private fields, since frameworks put requests behind proxies and prototypes.
const kState = Symbol('state');

/**
 * @typedef {ServerHttp2Stream & { [kRequest]: Http2ServerRequest }} RequestStream
 *
 * @typedef {object} State
 * @property {ServerHttp2Stream} stream
 * @property {IncomingHeaders} headers
 * @property {string[] | undefined} rawHeaders
 * @property {IncomingHeaders | undefined} trailers
 * @property {string[] | undefined} rawTrailers
 * @property {boolean} isRead
 * @property {boolean} hasEnded
 * @property {boolean} isAborted
 * @property {boolean} isClosed
 */

const READABLE_OPTIONS = { autoDestroy: false };

/** @type {ThisType<RequestStream> & Record<string, Function>} */
const listeners = {
  /** @param {Uint8Array} chunk */
  data(chunk) {
    if (!this[kRequest].push(chunk)) this.pause();
  },

  end() {
    endBody(this[kRequest]);
  },

  /**
   * @param {IncomingHeaders} trailers
   * @param {number} _flags
   * @param {string[]} raw
   */
  trailers(trailers, _flags, raw) {
    const request = this[kRequest];
    Object.assign(request.trailers, trailers);
    request.rawTrailers.push(...raw);
  },

  aborted() {
    this[kRequest][kState].isAborted = true;
    this[kRequest].emit('aborted');
  },

  timeout() {
    this[kRequest].emit('timeout');
  },

  // HTTP/1 programs do not listen on the stream. For them, a failure is an abort.
  error() {},

  close() {
    const request = this[kRequest];
    request[kState].isClosed = true;
    endBody(request);
    if (!request[kState].isRead && request.readableFlowing === null) request.resume();
    request.emit('close');
  },
};

/** @param {Http2ServerRequest} request */
function endBody(request) {
  if (request[kState].hasEnded) return;
  request[kState].hasEnded = true;
  request.push(null);
}

class Http2ServerRequest extends Readable {
  /**
   * @param {ServerHttp2Stream} stream
   * @param {IncomingHeaders} headers
   * @param {ReadableOptions} [options]
   * @param {string[]} [rawHeaders]
   */
  constructor(stream, headers, options, rawHeaders) {
    super(options === undefined ? READABLE_OPTIONS : { ...READABLE_OPTIONS, ...options });
    /** @type {State} */
    this[kState] = {
      stream,
      headers,
      rawHeaders,
      trailers: undefined,
      rawTrailers: undefined,
      isRead: false,
      hasEnded: false,
      isAborted: false,
      isClosed: false,
    };
    /** @type {RequestStream} */ (stream)[kRequest] = this;
    stream.on('error', listeners.error).on('aborted', listeners.aborted);
    stream.on('close', listeners.close).on('timeout', listeners.timeout);
    if (!stream.endAfterHeaders) stream.on('trailers', listeners.trailers);
    stream.on('end', listeners.end);
  }

  get aborted() {
    return this[kState].isAborted;
  }

  get complete() {
    const { isAborted, isClosed, stream } = this[kState];
    return isAborted || isClosed || this.readableEnded || stream.destroyed;
  }

  get stream() {
    return this[kState].stream;
  }

  get headers() {
    return this[kState].headers;
  }

  get rawHeaders() {
    return this[kState].rawHeaders;
  }

  get trailers() {
    return (this[kState].trailers ??= {});
  }

  get rawTrailers() {
    return (this[kState].rawTrailers ??= []);
  }

  get httpVersionMajor() {
    return 2;
  }

  get httpVersionMinor() {
    return 0;
  }

  get httpVersion() {
    return '2.0';
  }

  get socket() {
    return streamSocket(this[kState].stream);
  }

  get connection() {
    return this.socket;
  }

  get method() {
    return this[kState].headers[':method'];
  }

  set method(method) {
    checkString(method, 'method');
    if (method.trim() === '') throw ERR_INVALID_ARG_VALUE('method', method);
    this[kState].headers[':method'] = method;
  }

  get authority() {
    const { headers } = this[kState];
    return headers[':authority'] ?? headers.host;
  }

  get scheme() {
    return this[kState].headers[':scheme'];
  }

  get url() {
    return this[kState].headers[':path'];
  }

  set url(url) {
    this[kState].headers[':path'] = url;
  }

  /** @param {number} [size] */
  read(size) {
    return super.read(size);
  }

  _read() {
    const state = this[kState];
    if (!state.isRead) state.stream.on('data', listeners.data);
    state.isRead = true;
    state.stream.resume();
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} [callback]
   */
  setTimeout(milliseconds, callback) {
    this[kState].stream.setTimeout(milliseconds, callback);
    return this;
  }
}

module.exports = { Http2ServerRequest, kRequest };
