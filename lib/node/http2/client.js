'use strict';

// `http2.connect`, its session and its streams.

const native = require('native:http2');
const { enter, leave } = require('../../core/callback-scope');
const { AbortError, ERR_INVALID_ARG_TYPE } = require('../../core/errors');
const {
  checkAbortSignal,
  checkBoolean,
  checkNumber,
  checkObject,
} = require('../../core/errors/check');
const { addAbortListener } = require('../../core/events');
const net = require('../net');
const { nextTick } = require('../../core/ticks');
const { URL } = require('../url/url');
const { deprecate } = require('../../core/deprecate');
const errors = require('./errors');
const { checkSessionOptions } = require('./options');
const { Allowed, OutgoingHeaders } = require('./outgoing-headers');
const { Http2Session } = require('./session');
const { Http2Stream, announce } = require('./stream');
const { kExchange, kLink } = require('./symbols');

/** @import { Acceptor } from './link' */
/** @import { AbortSignal } from '../../core/events/abort' */
/** @import { Authority, ClientOptions, GivenHeaders, RequestOptions, Transport } from './types' */

/** @typedef {(session: ClientHttp2Session, socket: Transport) => void} ConnectListener */

/**
 * Requests that have no body unless the program says so.
 * @type {Set<unknown>}
 */
const BODILESS = new Set(['GET', 'HEAD', 'DELETE']);

const warnOfWeight = deprecate(
  () => {},
  'Priority signaling has been deprecated as of RFC 9113.',
  'DEP0194',
);

class ClientHttp2Stream extends Http2Stream {}

/** @type {Acceptor} */
function acceptPush(link, id, headers, flags, raw) {
  const stream = new ClientHttp2Stream(link);
  const exchange = stream[kExchange];
  exchange.open(id);
  exchange.isHead = headers[':method'] === 'HEAD';
  announce(stream, 'created', () => headers);
  exchange.noteHeaders(undefined, false, false);
  announce(stream, 'start', () => headers);
  enter(exchange);
  stream.end();
  link.session.emit('stream', stream, headers, flags, raw);
  leave();
}

/** @param {unknown} options */
function checkRequestOptions(options) {
  checkObject(options, 'options');
  for (const name of ['endStream', 'exclusive', 'silent']) {
    if (options[name] !== undefined) checkBoolean(options[name], `options.${name}`);
  }
  if (options.parent !== undefined) checkNumber(options.parent, 'options.parent', 0);
  if (options.signal) checkAbortSignal(options.signal, 'options.signal');
  if ('weight' in options) warnOfWeight();
}

/**
 * @param {ClientHttp2Stream} stream
 * @param {AbortSignal} signal
 */
function abortOn(stream, signal) {
  const abort = () => stream.destroy(new AbortError(undefined, { cause: signal.reason }));
  if (signal.aborted) return abort();
  const subscription = addAbortListener(signal, abort);
  return stream.once('close', () => subscription[Symbol.dispose]());
}

/**
 * @param {ClientHttp2Stream} stream
 * @param {string} packed
 * @param {boolean} hasBody
 */
function sendRequest(stream, packed, hasBody) {
  const exchange = stream[kExchange];
  const { link } = exchange;
  if (link.isClosed) return stream.destroy(errors.ERR_HTTP2_GOAWAY_SESSION());
  const id = native.request(link.key, packed, hasBody);
  if (id < 0) return exchange.check(id);
  exchange.open(id);
  announce(stream, 'start', () => stream.sentHeaders);
  return stream.emit('ready');
}

class ClientHttp2Session extends Http2Session {
  #scheme;
  #authority;

  /**
   * @param {Transport} socket
   * @param {ClientOptions} options
   * @param {string} scheme
   * @param {string} authority
   */
  constructor(socket, options, scheme, authority) {
    super(socket, options, false, acceptPush);
    this.#scheme = scheme;
    this.#authority = authority;
  }

  /**
   * Adds the default pseudo-headers, and returns the method (RFC 9113, 8.3.1 and 8.5).
   * @param {OutgoingHeaders} headers
   */
  #complete(headers) {
    const method = headers.ensure(':method', 'GET');
    if (method === 'CONNECT' && headers.get(':protocol') === undefined) {
      if (headers.get(':authority') === undefined) throw errors.ERR_HTTP2_CONNECT_AUTHORITY();
      if (headers.get(':scheme') !== undefined) throw errors.ERR_HTTP2_CONNECT_SCHEME();
      if (headers.get(':path') !== undefined) throw errors.ERR_HTTP2_CONNECT_PATH();
    } else {
      if (headers.get('host') === undefined) headers.ensure(':authority', this.#authority);
      headers.ensure(':scheme', this.#scheme);
      headers.ensure(':path', '/');
    }
    return method;
  }

  /**
   * @param {GivenHeaders | null} [headers]
   * @param {RequestOptions} [options]
   */
  request(headers, options) {
    const link = this[kLink];
    const block = new OutgoingHeaders(headers ?? undefined);
    const method = this.#complete(block);
    if (options !== undefined) checkRequestOptions(options);
    const packed = block.pack(Allowed.REQUEST, link.isStrict);
    const hasBody = !(options?.endStream ?? BODILESS.has(method));

    const stream = new ClientHttp2Stream(link);
    const exchange = stream[kExchange];
    exchange.isHead = method === 'HEAD';
    exchange.noteHeaders(block, hasBody, Boolean(options?.waitForTrailers));
    announce(stream, 'created', () => block.object);
    if (options?.signal) abortOn(stream, options.signal);
    if (stream.destroyed) return stream;
    if (link.isClosed || link.isDestroyed) {
      const error = link.isClosed
        ? errors.ERR_HTTP2_GOAWAY_SESSION()
        : errors.ERR_HTTP2_INVALID_SESSION();
      nextTick(() => stream.destroy(error));
    } else if (link.isConnecting || link.unsent.size > 0) {
      // What is written in the meantime leaves as one write.
      stream.cork();
      link.unsent.set(exchange, () => {
        sendRequest(stream, packed, hasBody);
        stream.uncork();
      });
    } else {
      sendRequest(stream, packed, hasBody);
    }
    if (!hasBody) stream.end();
    return stream;
  }
}

/**
 * @param {string} protocol
 * @param {string} host
 * @param {string} port
 * @param {ClientOptions} options
 */
function openSocket(protocol, host, port, options) {
  if (protocol === 'http:') return net.connect({ port, host, ...options });
  if (protocol !== 'https:') throw errors.ERR_HTTP2_UNSUPPORTED_PROTOCOL(protocol);
  const ALPNProtocols = options.allowHTTP1 === true ? ['h2', 'http/1.1'] : ['h2'];
  const servername = options.servername ?? (net.isIP(host) ? undefined : host);
  return require('../tls').connect({ port, host, ...options, ALPNProtocols, servername });
}

/**
 * @param {string | Authority} authority
 * @param {ClientOptions | ConnectListener} [options]
 * @param {ConnectListener} [listener]
 */
function connect(authority, options, listener) {
  if (typeof options === 'function') [options, listener] = [undefined, options];
  options = checkSessionOptions(options);
  if (typeof authority === 'string') authority = new URL(authority);
  if (typeof authority !== 'object' || authority === null) {
    throw ERR_INVALID_ARG_TYPE('authority', ['string', 'Object', 'URL'], authority);
  }
  const protocol = authority.protocol || options.protocol || 'https:';
  const port = String(authority.port || (protocol === 'http:' ? 80 : 443));
  const host = (authority.hostname || authority.host || 'localhost').replace(/^\[(.*)\]$/, '$1');
  const socket =
    typeof options.createConnection === 'function'
      ? options.createConnection(authority, options)
      : openSocket(protocol, host, port, options);

  const name = options.servername || (net.isIPv6(host) ? `[${host}]` : host);
  const session = new ClientHttp2Session(socket, options, protocol.slice(0, -1), `${name}:${port}`);
  return typeof listener === 'function' ? session.once('connect', listener) : session;
}

module.exports = { connect };
