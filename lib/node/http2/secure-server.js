'use strict';

// `http2.createSecureServer`. ALPN chooses between HTTP/2 and HTTP/1 (RFC 9113, 3.2).

const { clearTimeout, unrefTimeout } = require('../../core/timers/internal');
const tls = require('../tls');
const { checkSessionOptions } = require('./options');
const { speakingHttp2, startSession } = require('./server');
const { kOptions } = require('./symbols');

/** @import { TLSSocket } from '../tls/types' */
/** @import { Server, ServerOptions } from './types' */
/** @import { Server as HttpServer } from '../http/types' */

const REFUSAL =
  'HTTP/1.0 403 Forbidden\r\nContent-Type: text/plain\r\n\r\n' +
  'Missing ALPN Protocol, expected `h2` to be available.\n' +
  'This server speaks HTTP/1 only with the `allowHTTP1` option.\n';

const http1 = () => require('../http/server/server');

/**
 * `initServer` of `node:http` has given a server that allows HTTP/1 all that it needs for that.
 * @param {object} server
 */
const asHttp1 = (server) => /** @type {HttpServer} */ (server);

/** @param {Server} server */
const allowsHttp1 = (server) => server[kOptions].allowHTTP1 === true;

/**
 * @this {Server}
 * @param {TLSSocket} socket
 */
function onSecureConnection(socket) {
  const { unknownProtocolTimeout = 10_000 } = this[kOptions];
  if (socket.alpnProtocol !== false && socket.alpnProtocol !== 'http/1.1') {
    startSession.call(this, socket);
  } else if (allowsHttp1(this)) {
    http1().connectionListener.call(asHttp1(this), socket);
  } else if (!this.emit('unknownProtocol', socket)) {
    const deadline = unrefTimeout(() => socket.destroy(), unknownProtocolTimeout);
    // The client was turned away, so how its connection ends concerns nobody.
    socket.on('error', () => {}).once('close', () => clearTimeout(deadline));
    socket.resume().end(REFUSAL);
  }
}

class Http2SecureServer extends speakingHttp2(tls.Server) {
  /**
   * @param {ServerOptions} options Checked.
   * @param {unknown} requestListener
   */
  constructor(options, requestListener) {
    super(options, onSecureConnection, requestListener);
    this.on('tlsClientError', (/** @type {Error} */ error, /** @type {TLSSocket} */ socket) => {
      this.emit('clientError', error, socket);
    });
    if (options.allowHTTP1 !== true) return;
    const { Http1IncomingMessage: IncomingMessage, Http1ServerResponse: ServerResponse } = options;
    const http1Options = { ...options, IncomingMessage, ServerResponse, ...options.http1Options };
    http1().storeHTTPOptions.call(asHttp1(this), http1Options);
    http1().initServer(asHttp1(this));
  }

  closeIdleConnections() {
    if (allowsHttp1(this)) http1().Server.prototype.closeIdleConnections.call(this);
  }

  /** @param {(error?: Error) => void} [callback] */
  close(callback) {
    if (allowsHttp1(this)) http1().prepareToClose(asHttp1(this));
    return super.close(callback);
  }
}

/**
 * @param {ServerOptions | undefined} options
 * @param {unknown} requestListener
 */
function createSecureServer(options, requestListener) {
  options = checkSessionOptions(options);
  if (!options.ALPNCallback) {
    options.ALPNProtocols = options.allowHTTP1 === true ? ['h2', 'http/1.1'] : ['h2'];
  }
  return new Http2SecureServer(options, requestListener);
}

module.exports = { createSecureServer };
