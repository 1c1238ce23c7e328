'use strict';

// One client of a server: turns its input into requests, and lets their responses take turns
// (RFC 9112, section 9.3.2).
//
// Input comes two ways. While the socket flows and nobody else listens to it, a read that starts a
// request is parsed in Rust, which calls `onTappedHead`. Every other read goes through the
// socket's own buffer to `onData`, so back-pressure and the program's listeners work as usual.
//
// A connection that stays idle goes to sleep: it gives up its reader until its next read.

const native = require('native:http');
const { Resource, getContext, kContext, run, setContext } = require('../../../core/callback-scope');
const { Buffer } = require('../../buffer');
const { setTimeoutContext } = require('../../net/idle-timeout');
const { nextTick } = require('../../../core/ticks');
const errors = require('../errors');
const incoming = require('../incoming');
const { channels, isTimed, startTiming } = require('../observers');
const { closeMessage } = require('../outgoing/message');
const { streamKeyOf } = require('../outgoing/wire');
const packed = require('../parser/packed');
const { Reader, pool } = require('../parser/reader');
const { STATUS_CODES } = require('../status-codes');
const {
  kConnection,
  kConnections,
  kIncomingMessage,
  kInput,
  kOutput,
  kServerResponse,
  kSettings,
  kUniqueHeaders,
} = require('../symbols');
const { STRICT, maxFieldsOf, strictnessOf } = require('../validation');
const { attachSocket } = require('./response');

/** @import * as http from '../types' */
/** @import { Connections } from './connections' */
/** @import { Tunnel } from './tunnel' */
/** @typedef {import('../outgoing/output').Output<http.ServerResponse>} Output */

const { EXPECT, FRAMED, HOST, KEEP_ALIVE, METHODS, UPGRADE } = packed;
const { receiveBody, receiveEnd, receiveHead, resumeSocket } = incoming;

/** The value of a time stamp whose clock is not running. */
const NEVER = -1;
/** Stands in for the reader of every sleeping connection. It is never opened. */
const ASLEEP = new Reader({});

/** @type {Record<string, number>} */
const STATUS_OF_ERROR = {
  ERR_HTTP_REQUEST_TIMEOUT: 408,
  HPE_CHUNK_EXTENSIONS_OVERFLOW: 413,
  HPE_HEADER_OVERFLOW: 431,
};

class Connection extends Resource {
  /**
   * @param {http.Server} server
   * @param {http.HttpSocket} socket
   */
  constructor(server, socket) {
    super('HTTPINCOMINGMESSAGE', socket._handle?.getAsyncId?.());
    this.server = server;
    this.socket = socket;
    this.relaxed = strictnessOf(server) !== STRICT;
    /** Null once the socket has closed or left HTTP, after which no input comes. */
    this.reader = ASLEEP;

    /** @type {Output | null} The response that has the socket. The others follow by `next`. */
    this.first = null;
    /** @type {Output | null} */
    this.last = null;
    this.queuedLength = 0;
    this.requestCount = 0;
    /** @type {http.ServerRequest | null} The request whose body is still coming. */
    this.receiving = null;
    /** @type {Tunnel | null} Takes the bytes after an upgrade, once the program has been told. */
    this.tunnel = null;

    /** When the request that is coming in began, or the connection if none has yet. */
    this.requestSince = native.now();
    this.midRequest = false;
    /** When the connection last had something to do. */
    this.idleSince = NEVER;
    /** `Connections` is to look whether it is still idle. */
    this.isSleepCandidate = false;
    this.failed = false;
  }

  /** Tracing packages read this off the resource. */
  get type() {
    return 'HTTPINCOMINGMESSAGE';
  }

  /** @returns {Connections} */
  get siblings() {
    return this.server[kConnections];
  }

  /** The client has connected, and has sent nothing yet. */
  get awaitsFirstRequest() {
    return this.requestSince !== NEVER && !this.midRequest && this.receiving === null;
  }

  start() {
    const { socket, server } = this;
    socket.server = server;
    this.wake();
    socket._httpMessage ??= null;
    socket._paused = false;
    socket.setEncoding = setEncodingAfterHttp;
    socket[kConnection] = this;
    if (server.timeout) socket.setTimeout?.(server.timeout);
    for (const [name, listener] of SOCKET_LISTENERS) socket.on(name, listener);
    this.siblings.add(this);
    this.tapIfUnwatched();
  }

  wake() {
    const { server } = this;
    this.reader = this.socket.parser = pool.alloc();
    this.reader.open(this, true, server.maxHeaderSize, maxFieldsOf(server), strictnessOf(server));
  }

  sleep() {
    const { reader } = this;
    if (reader === null || !reader.isIdle || this.failed) return;
    reader.free();
    this.reader = this.socket.parser = ASLEEP;
  }

  tapIfUnwatched() {
    const { socket, reader } = this;
    if (reader === null || reader.isTapped || reader.midMessage || reader.backlog !== null) return;
    if (socket._events?.data !== onSocketData || socket._events.readable !== undefined) return;
    const key = streamKeyOf(socket);
    if (key === undefined || socket.readableLength > 0 || !socket.readableFlowing) return;
    reader.tap(key, this);
  }

  untap() {
    this.reader.untap();
  }

  /**
   * Rust calls this.
   * @param {string} head
   * @param {ArrayBuffer} [rest]
   * @param {number} [at]
   */
  onTappedHead(head, rest, at) {
    this.reader.feedParsed(head, rest, at);
  }

  /** @param {Uint8Array | string} chunk */
  onData(chunk) {
    if (this.idleSince !== NEVER) this.idleSince = native.now();
    if (this.reader === ASLEEP) this.wake();
    this.reader.feed(chunk);
    this.tapIfUnwatched();
  }

  /** @param {string} head */
  onHead(head) {
    const { server, socket } = this;
    // The request before this one in the same read may have called `enterWith`.
    setContext(this[kContext]);
    const flags = packed.flagsOf(head);
    const request = /** @type {http.ServerRequest} */ (new server[kIncomingMessage](socket));
    receiveHead(request, head, server.joinDuplicateHeaders);
    request.method = METHODS[packed.codeOf(head)];
    request.url = packed.textOf(head);
    this.receiving = this.reader.incoming = request;
    if (this.idleSince !== NEVER) {
      this.idleSince = NEVER;
      if (server.timeout) socket.setTimeout?.(server.timeout);
    }

    request.upgrade = (flags & UPGRADE) !== 0;
    if (request.upgrade) {
      request.upgrade = request.method === 'CONNECT' || !!server.shouldUpgradeCallback(request);
      if (request.upgrade) return;
    }
    if (this.first !== null || socket.writableNeedDrain) {
      // It could get no answer, and its client may send it again only if it has had no effect
      // (RFC 9112, section 9.6).
      if (this.last?.isFinal) return incoming.dumpIfUnread(request);
      this.throttleIfBehind();
    }
    const response = this.createResponse(request, flags);
    if (server[kSettings].optimizeEmptyRequests && (flags & FRAMED) === 0) {
      incoming.closeQuietly(request);
    }
    if (channels.serverRequestStart.hasSubscribers) {
      channels.serverRequestStart.publish({ request, response, socket, server });
    }
    if (packed.versionOf(head) !== 11 || this.admit(request, response, flags)) {
      server.emit('request', request, response);
    }
  }

  /**
   * @param {http.ServerRequest} request
   * @param {number} flags
   */
  createResponse(request, flags) {
    const { server, socket } = this;
    const response = new server[kServerResponse](request, server[kSettings].responseOptions);
    response.shouldKeepAlive = (flags & KEEP_ALIVE) !== 0;
    const output = response[kOutput];
    output.owner = this;
    output.relaxed = this.relaxed;
    output.uniqueNames = server[kUniqueHeaders];
    output.keepAliveLines = this.siblings.keepAliveLines();
    if (isTimed()) {
      const { method, url, headers } = request;
      output.timing = startTiming('HttpRequest', { method, url, headers });
    }
    if (this.last === null) {
      this.first = this.last = output;
      attachSocket(response, socket);
    } else {
      output.highWaterMark = socket.writableHighWaterMark;
      this.last = this.last.next = output;
    }
    return response;
  }

  /**
   * Applies the rules of HTTP/1.1 that can keep a request from the 'request' listeners: those on
   * `Host` (RFC 9112, section 3.2) and on `Expect` (RFC 9110, section 10.1.1).
   * @param {http.ServerRequest} request
   * @param {http.ServerResponse} response
   * @param {number} flags
   */
  admit(request, response, flags) {
    const { server } = this;
    if ((flags & HOST) === 0 && server.requireHostHeader) {
      response.writeHead(400, ['Connection', 'close']).end();
      return false;
    }
    const limit = server.maxRequestsPerSocket;
    if (typeof limit === 'number' && limit > 0) {
      response.maxRequestsOnConnectionReached = ++this.requestCount >= limit;
      if (this.requestCount > limit) {
        server.emit('dropRequest', request, this.socket);
        response.writeHead(503).end();
        return false;
      }
    }
    if ((flags & EXPECT) === 0) return true;
    if (!/\b100-continue\b/i.test(/** @type {string} */ (request.headers.expect))) {
      if (!server.emit('checkExpectation', request, response)) response.writeHead(417).end();
      return false;
    }
    response._expect_continue = true;
    if (server.emit('checkContinue', request, response)) return false;
    response.writeContinue();
    return true;
  }

  /** @param {Uint8Array} chunk */
  onBody(chunk) {
    receiveBody(/** @type {http.ServerRequest} */ (this.receiving), chunk, this.socket);
  }

  /** @param {string} trailers */
  onEnd(trailers) {
    const request = /** @type {http.ServerRequest} */ (this.receiving);
    this.receiving = null;
    this.requestSince = NEVER;
    this.midRequest = false;
    receiveEnd(request, trailers);
    if (!this.reader?.isTapped) resumeSocket(this.socket);
    if (request.upgrade) this.leaveHttp(request);
    else if (this.first === null) this.becomeIdle();
  }

  onDrained() {
    if (!this.reader.midMessage) return;
    if (!this.midRequest) {
      this.midRequest = true;
      this.requestSince = native.now();
    }
    if (this.receiving?.upgrade && this.tunnel === null) {
      this.tunnel = new (require('./tunnel').Tunnel)(this.socket, this.receiving);
      this.announceUpgrade(this.receiving, this.tunnel, Buffer.alloc(0));
    }
  }

  /**
   * Hands the socket to the program, with the bytes that followed the request: for an upgrade
   * or a tunnel (RFC 9110, sections 7.8 and 9.3.6).
   * @param {http.ServerRequest} request
   */
  leaveHttp(request) {
    const { socket, tunnel } = this;
    const rest = this.reader.rest();
    this.release();
    for (const [name, listener] of SOCKET_LISTENERS) socket.removeListener(name, listener);
    socket[kConnection] = undefined;
    socket.readableFlowing = null;
    if (tunnel === null) this.announceUpgrade(request, socket, rest);
    else tunnel.open(rest);
  }

  /**
   * @param {http.ServerRequest} request
   * @param {http.HttpSocket | Tunnel} socket
   * @param {Uint8Array} rest
   */
  announceUpgrade(request, socket, rest) {
    const event = request.method === 'CONNECT' ? 'connect' : 'upgrade';
    if (!this.server.emit(event, request, socket, rest)) socket.destroy();
  }

  /** Stops reading while responses pile up, so that a client that does not read costs little. */
  throttleIfBehind() {
    const { socket } = this;
    if (socket._paused || !this.isBehind()) return;
    socket._paused = true;
    socket.pause();
  }

  isBehind() {
    const { socket } = this;
    return socket.writableNeedDrain || this.queuedLength >= socket.writableHighWaterMark;
  }

  unthrottle() {
    const { socket } = this;
    if (!socket._paused || this.isBehind()) return;
    socket._paused = false;
    socket.resume();
  }

  /** @param {number} change */
  onQueued(change) {
    this.queuedLength += change;
    if (change < 0) this.unthrottle();
  }

  onSubmitted() {}

  /** @param {Output} output */
  onFinished(output) {
    if (output !== this.first) return;
    const { socket, server } = this;
    const response = output.message;
    const request = response.req;
    output.timing?.(response, response.getHeaders());
    if (channels.serverResponseFinish.hasSubscribers) {
      channels.serverResponseFinish.publish({ request, response, socket, server });
    }

    const { next } = output;
    this.first = next;
    if (next === null) this.last = null;
    output.next = socket._httpMessage = response.socket = null;
    request[kInput].answered = true;
    if (incoming.isIgnored(request)) {
      this.forget(request);
      nextTick(closeBoth, request, response);
    } else {
      incoming.dumpIfUnread(request);
      if (request.readableEnded) this.forget(request);
      else request.once('end', () => this.forget(request));
      nextTick(closeMessage, response);
    }
    // A time-out that this request has set stays for the next one.
    if (socket.timeout) setTimeoutContext(socket, this[kContext]);

    if (response._last) {
      // RFC 9112, section 9.6.
      if (socket.destroySoon) socket.destroySoon();
      else socket.end();
    } else if (next !== null) {
      const context = getContext();
      setContext(next.context);
      attachSocket(next.message, socket);
      setContext(context);
    } else if (this.receiving === null) {
      this.becomeIdle();
    }
  }

  /**
   * An idle connection must not keep its last request alive.
   * @param {http.ServerRequest} request
   */
  forget(request) {
    if (this.reader?.incoming === request) this.reader.incoming = null;
  }

  becomeIdle() {
    const { socket } = this;
    if (this.reader === null || !this.server.keepAliveTimeout) return;
    // The keep-alive time-out takes the place of the socket's own.
    if (socket.timeout) socket.setTimeout(0);
    this.idleSince = native.now();
    this.siblings.watchIdle(this);
  }

  closeIfIdle() {
    if (this.midRequest || this.receiving !== null) return;
    const { first } = this;
    const last = /** @type {Output} */ (this.last);
    if (first === null) this.socket.destroy();
    // Responses that are whole still get to leave.
    else if (first.message.finished && last.message.finished) last.message._last = true;
  }

  onInputEnd() {
    const { socket } = this;
    const fault = this.reader.finish();
    if (fault !== undefined) this.onFault(fault);
    else if (this.server.httpAllowHalfOpen && this.last !== null) this.last.message._last = true;
    else socket.end();
  }

  onTimeout() {
    const { socket } = this;
    const heardByRequest = this.receiving?.emit('timeout', socket);
    const heardByResponse = socket._httpMessage?.emit('timeout', socket);
    const heardByServer = this.server.emit('timeout', socket);
    if (!heardByRequest && !heardByResponse && !heardByServer) socket.destroy();
  }

  /** @param {Error & { code?: string }} error */
  onFault(error) {
    const { socket } = this;
    this.failed = true;
    // The fault is in the next request, and the last one may have called `enterWith`.
    if (this.reader?.isReportingFault) setContext(this[kContext]);
    if (this.server.emit('clientError', error, socket)) return;
    // Once a response has begun, a status line would be taken for part of its body.
    if (socket.writable && !this.first?.headSent) {
      const status = STATUS_OF_ERROR[/** @type {string} */ (error.code)] ?? 400;
      socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
    }
    socket.destroy(error);
  }

  abortExchanges() {
    const unanswered = [];
    for (let output = this.first; output !== null; output = output.next) unanswered.push(output);
    this.first = this.last = null;
    this.receiving?.destroy(errors.connectionReset('aborted'));
    for (const { message } of unanswered) {
      if (!message.req.destroyed) message.req.destroy(errors.connectionReset('aborted'));
      incoming.abortSignal(message.req);
      closeMessage(message);
    }
  }

  release() {
    if (this.reader === null) return;
    this.reader.free();
    this.reader = this.socket.parser = /** @type {never} */ (null);
    this.siblings.delete(this);
    this.emitDestroy();
  }
}

/**
 * The response's listeners may have begun to watch a request that was ignored until it was answered.
 * @param {http.IncomingMessage} request
 * @param {http.ServerResponse} response
 */
function closeBoth(request, response) {
  closeMessage(response);
  if (incoming.isIgnored(request)) incoming.closeQuietly(request);
  else incoming.dumpIfUnread(request);
}

/**
 * @this {http.HttpSocket}
 * @param {string} encoding
 */
function setEncodingAfterHttp(encoding) {
  if (this[kConnection] !== undefined) throw errors.ERR_HTTP_SOCKET_ENCODING();
  return Object.getPrototypeOf(this).setEncoding.call(this, encoding);
}

/**
 * A socket listener that all connections share, and that is silent once its own is released.
 * @template T
 * @param {(this: Connection, argument: T) => void} action
 */
function forward(action) {
  /**
   * @this {http.HttpSocket}
   * @param {T} argument
   */
  return function onSocketEvent(argument) {
    const connection = this[kConnection];
    if (connection?.reader) action.call(connection, argument);
  };
}

const onSocketData = forward(function (/** @type {http.Chunk} */ chunk) {
  run(this, this.onData, this, chunk);
});

/** @type {[string, Function][]} */
const SOCKET_LISTENERS = [
  ['data', onSocketData],
  ['end', forward(Connection.prototype.onInputEnd)],
  ['timeout', forward(Connection.prototype.onTimeout)],
  ['pause', forward(Connection.prototype.untap)],
  ['close', forward(Connection.prototype.abortExchanges)],
  ['close', forward(Connection.prototype.release)],
  [
    'error',
    forward(function (/** @type {Error} */ error) {
      if (!this.failed) this.onFault(error);
    }),
  ],
  [
    'drain',
    forward(function () {
      this.unthrottle();
      this.first?.drained();
    }),
  ],
  [
    'newListener',
    forward(function (name) {
      if (name === 'data' || name === 'readable') this.untap();
    }),
  ],
];

module.exports = { Connection, NEVER };
