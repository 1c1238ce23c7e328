'use strict';

// The headers that begin a response.

const native = require('native:http2');
const { NGHTTP2_FLAG_END_STREAM } = require('./constants');
const { ERR_HTTP2_STATUS_INVALID } = require('./errors');
const { Allowed, OutgoingHeaders } = require('./outgoing-headers');
const { kExchange } = require('./symbols');

/** @import { Http2Stream } from './stream' */
/** @import { GivenHeaders, ResponseOptions } from './types' */

const { now } = Date;

let dateSecond = 0;
let dateText = '';

function currentDate() {
  const second = Math.floor(now() / 1000);
  if (second !== dateSecond) {
    dateSecond = second;
    dateText = new Date(second * 1000).toUTCString();
  }
  return dateText;
}

/** @param {unknown} status */
function hasNoBody(status) {
  const code = Number(status);
  return code === 204 || code === 205 || code === 304;
}

/**
 * Adds the defaults, and checks the status.
 * @param {GivenHeaders | undefined} headers
 * @param {ResponseOptions | undefined} options
 */
function responseHeaders(headers, options) {
  const block = new OutgoingHeaders(headers);
  const given = block.get(':status');
  const status = /** @type {number} */ (given) | 0 || 200;
  if (status < 200 || status > 599) throw ERR_HTTP2_STATUS_INVALID(status);
  // An array is sent as it stands.
  if (status !== given && (given === undefined || !Array.isArray(headers))) {
    block.set(':status', status);
  }
  if (options?.sendDate ?? true) block.ensure('date', currentDate());
  return block;
}

/**
 * @param {Http2Stream} stream
 * @param {OutgoingHeaders} block
 * @param {boolean} hasBody
 * @param {ResponseOptions | undefined} options
 */
function submitResponse(stream, block, hasBody, options) {
  const exchange = stream[kExchange];
  const { key, isStrict, channels } = exchange.link;
  const packed = block.pack(Allowed.RESPONSE, isStrict);
  exchange.noteHeaders(block, hasBody, Boolean(options?.waitForTrailers));
  exchange.check(native.respond(key, exchange.id, packed, hasBody));
  if (!hasBody) stream.end();
  if (channels.finish.hasSubscribers) {
    const flags = hasBody ? 0 : NGHTTP2_FLAG_END_STREAM;
    channels.finish.publish({ stream, headers: block.object, flags });
  }
}

module.exports = { hasNoBody, responseHeaders, submitResponse };
