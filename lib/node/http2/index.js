'use strict';

// `node:http2`, on nghttp2. A session's private side is a `Link`, and a stream's an `Exchange`.
// `crates/formats/http2` has the protocol, and `compat/` the interface of `node:http` on top.
//
// Many packages load this module only for its constants, so the rest loads on first use.

const { fixedConstants } = require('../../core/fixed-constants');
const { defineLazy } = require('../../core/lazy');
const constants = require('./constants');
const { getDefaultSettings, getPackedSettings, getUnpackedSettings } = require('./settings');
const { sensitiveHeaders } = require('./symbols');

/** @import { ConnectListener } from './client' */
/** @import * as http2 from './types' */

const UNLISTED_CONSTANTS = {
  NGHTTP2_HCAT_REQUEST: 0,
  NGHTTP2_HCAT_RESPONSE: 1,
  NGHTTP2_HCAT_PUSH_RESPONSE: 2,
  NGHTTP2_HCAT_HEADERS: 3,
  NGHTTP2_NV_FLAG_NONE: 0,
  NGHTTP2_NV_FLAG_NO_INDEX: 1,
  NGHTTP2_ERR_DEFERRED: -508,
  NGHTTP2_ERR_STREAM_ID_NOT_AVAILABLE: -509,
  NGHTTP2_ERR_INVALID_ARGUMENT: -501,
  NGHTTP2_ERR_STREAM_CLOSED: -510,
  NGHTTP2_ERR_NOMEM: -901,
  STREAM_OPTION_EMPTY_PAYLOAD: 1,
  STREAM_OPTION_GET_TRAILERS: 2,
};

/**
 * @param {string | http2.Authority} authority
 * @param {http2.ClientOptions | ConnectListener} [options]
 * @param {ConnectListener} [listener]
 */
function connect(authority, options, listener) {
  return require('./client').connect(authority, options, listener);
}

const promised = {
  /** @type {(authority: string | http2.Authority, options?: http2.ClientOptions) => Promise<unknown>} */
  connect: (authority, options) =>
    new Promise((resolve, reject) => {
      const session = connect(authority, options, () => resolve(session.off('error', reject)));
      session.once('error', reject);
    }),
};

Object.defineProperty(connect, Symbol.for('nodejs.util.promisify.custom'), {
  value: promised.connect,
});

/**
 * @param {http2.ServerOptions | http2.RequestListener} [options]
 * @param {http2.RequestListener} [requestListener]
 */
function createServer(options, requestListener) {
  return require('./server').createServer(options, requestListener);
}

/**
 * @param {http2.ServerOptions} [options]
 * @param {http2.RequestListener} [requestListener]
 */
function createSecureServer(options, requestListener) {
  return require('./secure-server').createSecureServer(options, requestListener);
}

/**
 * @param {http2.Transport} socket
 * @param {http2.SessionOptions} [options]
 */
function performServerHandshake(socket, options = undefined) {
  return require('./server-session').performServerHandshake(socket, options);
}

module.exports = {
  connect,
  constants: fixedConstants(constants, UNLISTED_CONSTANTS),
  createServer,
  createSecureServer,
  getDefaultSettings,
  getPackedSettings,
  getUnpackedSettings,
  performServerHandshake,
  sensitiveHeaders,
};
defineLazy(
  module.exports,
  'Http2ServerRequest',
  () => require('./compat/request').Http2ServerRequest,
);
defineLazy(
  module.exports,
  'Http2ServerResponse',
  () => require('./compat/response').Http2ServerResponse,
);
