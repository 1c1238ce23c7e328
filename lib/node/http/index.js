'use strict';

// HTTP/1.1 (RFC 9110 and RFC 9112). Rust parses each head into one packed string, and `parser/`
// hands heads, bodies and ends to a `server/connection` or a `client/exchange`. They make the
// `IncomingMessage`s, whose headers and stream state are built only if they are read. `outgoing/`
// checks and frames what is sent, and writes it past the socket's buffer when that is empty.
// `agent/` pools the client's sockets, and `legacy/` holds the `_http_*` modules.

const { checkInteger, checkObject } = require('../../core/errors/check');
const { withLength } = require('../../core/members');
const process = require('../../core/process');
const { IncomingMessage } = require('./incoming');
const { OutgoingMessage } = require('./outgoing/message');
const syntax = require('./outgoing/syntax');
const { HTTP_METHODS } = require('./parser/packed');
const { pool } = require('./parser/reader');
const { Agent } = require('./agent/agent');
const agents = require('./agent/global');
const { namesProxy, sendFetchByProxy, variableIn } = require('./agent/proxy-settings');
const { ClientRequest } = require('./client/request');
const { ServerResponse } = require('./server/response');
const { Server, connectionListener } = require('./server/server');
const { STATUS_CODES } = require('./status-codes');
const { defaultMaxHeaderSize } = require('./validation');
const { websocketMask, websocketUnmask } = require('./websocket-mask');
const seams = require('../../core/seams');

/** @import * as http from './types' */

if (process.env.NODE_DEBUG) require('./debug-log').logIfEnabled();

/**
 * @param {http.ServerOptions | http.RequestListener} [options]
 * @param {http.RequestListener} [requestListener]
 */
function createServer(options, requestListener) {
  return new Server(options, requestListener);
}

/**
 * @param {http.RequestTarget} [url]
 * @param {http.RequestOptions | http.ResponseListener} [options]
 * @param {http.ResponseListener} [listener]
 */
function request(url, options, listener) {
  return new ClientRequest(url, options, listener);
}

/**
 * @param {http.RequestTarget} [url]
 * @param {http.RequestOptions | http.ResponseListener} [options]
 * @param {http.ResponseListener} [listener]
 */
function get(url, options, listener) {
  return request(url, options, listener).end();
}

/** @param {number} max */
function setMaxIdleHTTPParsers(max) {
  checkInteger(max, 'max', 1);
  pool.max = max;
}

/**
 * @param {http.ProxyEnv} [proxyEnv]
 * @returns {() => void} Puts the previous global agents back.
 */
function setGlobalProxyFromEnv(proxyEnv = process.env) {
  checkObject(proxyEnv, 'proxyEnv');
  if (!namesProxy(proxyEnv)) return () => {};
  const https = seams.https();
  const previous = [agents.globalAgent, https.globalAgent];
  [agents.globalAgent, https.globalAgent] = [
    variableIn(proxyEnv, 'http_proxy') ? agents.createGlobalAgent(proxyEnv) : previous[0],
    variableIn(proxyEnv, 'https_proxy')
      ? agents.createGlobalAgent(proxyEnv, https.Agent)
      : previous[1],
  ];
  const restoreFetch = sendFetchByProxy(proxyEnv);
  return () => {
    [agents.globalAgent, https.globalAgent] = previous;
    restoreFetch();
  };
}

/**
 * In Node, a validator is a wrapper that hides its frames, and has the bare function as a member.
 * @template {unknown[]} Args
 * @param {(...args: Args) => void} validate
 */
function validator(validate) {
  const wrapper = (/** @type {Args} */ ...args) => validate(...args);
  Object.defineProperty(wrapper, 'name', { value: validate.name });
  return Object.assign(wrapper, { withoutStackTrace: validate });
}

/** @type {Record<string, unknown>} */
const globals = globalThis;

module.exports = {
  _connectionListener: connectionListener,
  METHODS: HTTP_METHODS.toSorted(),
  STATUS_CODES,
  Agent,
  ClientRequest,
  IncomingMessage,
  OutgoingMessage,
  Server,
  ServerResponse,
  createServer,
  isValidHeaderName: syntax.isValidHeaderName,
  isValidHeaderValue: withLength(syntax.isValidHeaderValue, 2),
  validateHeaderName: validator(syntax.validateHeaderName),
  validateHeaderValue: validator(syntax.validateHeaderValue),
  get,
  request,
  setMaxIdleHTTPParsers,
  setGlobalProxyFromEnv,
  websocketMask,
  websocketUnmask,
  get maxHeaderSize() {
    return defaultMaxHeaderSize();
  },
  get globalAgent() {
    return agents.globalAgent;
  },
  set globalAgent(agent) {
    agents.globalAgent = agent;
  },
  get WebSocket() {
    return globals.WebSocket;
  },
  get CloseEvent() {
    return globals.CloseEvent;
  },
  get MessageEvent() {
    return globals.MessageEvent;
  },
};
