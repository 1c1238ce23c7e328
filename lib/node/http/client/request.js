'use strict';

const { Buffer } = require('../../buffer');
const { checkString } = require('../../../core/errors/check');
const { nextTick } = require('../../../core/ticks');
const { checkDuration } = require('../../../core/timers/internal');
const agents = require('../agent/global');
const errors = require('../errors');
const { channels } = require('../observers');
const { OutgoingMessage, outputOf, uniqueNamesOf, withSocket } = require('../outgoing/message');
const { kExchange, kPath, kProxy } = require('../symbols');
const { STRICT, storeValidationOptions, strictnessOf } = require('../validation');
const { Exchange } = require('./exchange');
const { agentOf, authorityOf, hostOf, mergeOptions, methodOf, optionsOfUrl } = require('./options');

/** @import * as http from '../types' */

const NOT_PATH = /[^!-\xff]/;
const NOT_ASCII_PATH = /[^!-~]/;
const USUALLY_BODILESS = new Set(['GET', 'HEAD', 'DELETE', 'OPTIONS', 'TRACE', 'CONNECT']);

/**
 * @constructor
 * @this {http.ClientRequest}
 * @param {http.RequestTarget} [input]
 * @param {http.RequestOptions | http.ResponseListener} [given]
 * @param {http.ResponseListener} [listener]
 */
function ClientRequest(input, given, listener) {
  OutgoingMessage.call(this);
  const fromUrl = optionsOfUrl(input);
  if (fromUrl === undefined) {
    listener = /** @type {http.ResponseListener | undefined} */ (given);
    given = /** @type {http.RequestOptions | undefined} */ (input);
  }
  if (typeof given === 'function') {
    listener = given;
    given = undefined;
  }
  const options = mergeOptions(fromUrl, given);

  const defaultAgent = options._defaultAgent || agents.globalAgent;
  const agent = agentOf(options, defaultAgent);
  this.agent = agent;
  this.path = options.path || '/';
  this.protocol = options.protocol || defaultAgent.protocol;
  const expected = agent?.protocol || defaultAgent.protocol;
  if (this.protocol !== expected) throw errors.ERR_INVALID_PROTOCOL(this.protocol, expected);

  const defaultPort = options.defaultPort || agent?.defaultPort;
  options.port = options.port || defaultPort || 80;
  this.host = options.host = hostOf(options);
  this.socketPath = options.socketPath;
  const { timeout } = options;
  this.timeout = timeout === undefined ? undefined : checkDuration(timeout, 'timeout');
  this.method = methodOf(options);
  storeValidationOptions(this, options);
  this.useChunkedEncodingByDefault = !USUALLY_BODILESS.has(this.method);
  // An agent that neither keeps sockets nor queues requests has no use for this one afterwards.
  if (agent) this.shouldKeepAlive = Boolean(agent.keepAlive) || Number.isFinite(agent.maxSockets);
  else this.shouldKeepAlive = false;
  this.res = null;
  this.aborted = false;
  this.parser = null;
  this.timeoutCb = null;
  this.upgradeOrConnect = false;
  this.maxHeadersCount = null;
  this.reusedSocket = false;

  const output = outputOf(this);
  output.relaxed = strictnessOf(this) !== STRICT;
  output.uniqueNames = uniqueNamesOf(options.uniqueHeaders);
  setHeaders(this, options, authorityOf(this.host, options.port, defaultPort));
  output.owner = this[kExchange] = new Exchange(this);
  if (listener) this.once('response', listener);
  // A list of headers is final, and an expectation has to leave before the body is ready.
  if (Array.isArray(options.headers)) this._storeHeader(requestLine(this), options.headers);
  else if (options.headers && this.getHeader('expect')) this._implicitHeader();

  if (options.signal) {
    require('../../stream/abort').addAbortSignal(options.signal, this);
    options.signal = undefined;
  }
  if (agent) agent.addRequest(this, options);
  else connectAlone(this, options);
  if (channels.clientRequestCreated.hasSubscribers) {
    channels.clientRequestCreated.publish({ request: this });
  }
}
Object.setPrototypeOf(ClientRequest.prototype, OutgoingMessage.prototype);
Object.setPrototypeOf(ClientRequest, OutgoingMessage);

/**
 * @param {http.ClientRequest} request
 * @param {http.RequestOptions} options
 * @param {string} authority
 */
function setHeaders(request, options, authority) {
  const { headers, auth, setHost, setDefaultHeaders } = options;
  if (setDefaultHeaders === false) {
    for (const name of ['connection', 'content-length', 'transfer-encoding']) {
      request.removeHeader(name);
    }
  }
  if (!Array.isArray(headers)) {
    let hasHost = false;
    if (headers) {
      for (const name of Object.keys(headers)) request.setHeader(name, headers[name]);
      hasHost = Boolean(request.getHeader('host'));
      if (hasHost) checkString(request.getHeader('host'), 'options.headers.host');
    }
    const wantsHost = setHost === undefined ? setDefaultHeaders !== false : setHost;
    if (wantsHost && !hasHost) request.setHeader('Host', authority);
    if (auth && !request.getHeader('authorization')) {
      request.setHeader('Authorization', `Basic ${Buffer.from(auth).toString('base64')}`);
    }
  }
  request.agent?.[kProxy]?.prepare(request, options, authority);
}

/**
 * Gets the socket of a request without an agent from its `createConnection` option.
 * @param {http.ClientRequest} request
 * @param {http.RequestOptions} options
 */
function connectAlone(request, options) {
  let isSettled = false;
  /** @type {http.Connected} */
  const settle = (error, socket) => {
    if (isSettled) return;
    isSettled = true;
    request.onSocket(error ? undefined : socket, error ?? undefined);
  };
  // To `net`, a path is that of a Unix socket.
  options.path = options.socketPath;
  try {
    const connector = /** @type {Pick<http.Agent, 'createConnection'>} */ (options);
    const socket = connector.createConnection(options, settle);
    if (socket) settle(null, socket);
  } catch (error) {
    settle(/** @type {Error} */ (error));
  }
}

/**
 * RFC 9112, section 3.
 * @param {http.ClientRequest} request
 */
function requestLine(request) {
  const { method, path } = request;
  if (NOT_ASCII_PATH.test(path)) outputOf(request).asciiHead = false;
  return `${method} ${path} HTTP/1.1\r\n`;
}

/** @type {http.Prototype<http.ClientRequest>} */
const methods = ClientRequest.prototype;

Object.defineProperty(methods, 'path', {
  configurable: true,
  enumerable: true,
  get() {
    return this[kPath];
  },
  set(value) {
    const path = String(value);
    if (NOT_PATH.test(path)) throw errors.ERR_UNESCAPED_CHARACTERS('Request path');
    this[kPath] = path;
  },
});

methods._implicitHeader = function _implicitHeader() {
  if (this._header) throw errors.ERR_HTTP_HEADERS_SENT('render');
  this._storeHeader(requestLine(this));
};

/**
 * An agent calls this with the request's socket, or with why there is none.
 * @param {http.ClientSocket | undefined} socket
 * @param {Error} [error]
 */
methods.onSocket = function onSocket(socket, error) {
  this[kExchange].offer(socket, error);
};

/** @param {http.ClientRequest} request */
function emitAbort(request) {
  request.emit('abort');
}

/** @this {http.ClientRequest} */
methods.abort = function abort() {
  if (!this.aborted) nextTick(emitAbort, this);
  this.aborted = true;
  this.destroy();
};

/**
 * @this {http.ClientRequest}
 * @param {Error} [error]
 */
methods.destroy = function destroy(error) {
  if (this.destroyed) return this;
  this.destroyed = true;
  const { res } = this;
  res?._dump();
  if (res?.complete && !res.upgrade && this.writableFinished) {
    // Nothing is left to cut short, and the socket is freed as the response ends, if it flows.
    if (res.listenerCount('readable') > 0) this.socket?.destroy();
  } else if (this.socket) this.socket.destroy(error);
  else if (this[kExchange]) this[kExchange].reason = error;
  return this;
};

/**
 * @param {http.ClientRequest} request
 * @param {(socket: http.HttpSocket) => void} action
 */
function whenConnected(request, action) {
  withSocket(request, (socket) => {
    if (socket.connecting) socket.once('connect', () => action(socket));
    else action(socket);
  });
}

/**
 * @param {number} ms
 * @param {() => void} [listener]
 */
methods.setTimeout = function setTimeout(ms, listener) {
  // The socket may be serving another request by now.
  if (this.res?.readableEnded) return this;
  const duration = checkDuration(ms, 'msecs');
  this[kExchange].relayTimeout();
  if (listener) this.once('timeout', listener);
  whenConnected(this, (socket) => socket.setTimeout(duration));
  return this;
};

/** @param {() => void} [listener] */
methods.clearTimeout = function clearTimeout(listener) {
  this.setTimeout(0, listener);
};

/** @param {boolean} [noDelay] */
methods.setNoDelay = function setNoDelay(noDelay) {
  whenConnected(this, (socket) => socket.setNoDelay(noDelay));
};

/**
 * @param {boolean} [enable]
 * @param {number} [initialDelay]
 */
methods.setSocketKeepAlive = function setSocketKeepAlive(enable, initialDelay) {
  whenConnected(this, (socket) => socket.setKeepAlive(enable, initialDelay));
};

module.exports = {
  ClientRequest: /** @type {http.ClientRequestConstructor} */ (
    /** @type {Function} */ (ClientRequest)
  ),
};
