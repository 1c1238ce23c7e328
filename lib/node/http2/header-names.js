'use strict';

// The fields that have rules of their own.

const { words } = require('../../core/words');

/** @param {string} names Separated by white space. */
const setOf = (names) => new Set(words(names));

/** RFC 9113, 8.3, and RFC 8441, 4. */
const PSEUDO = setOf(':status :method :authority :scheme :path :protocol');

const SINGLE_VALUED = setOf(`${[...PSEUDO].join(' ')} access-control-allow-credentials
  access-control-max-age access-control-request-method age authorization
  content-language content-length content-location content-md5 content-range content-type date dnt
  etag expires from host if-match if-modified-since if-none-match if-range if-unmodified-since
  last-modified location max-forwards proxy-authorization range referer retry-after tk
  upgrade-insecure-requests user-agent x-content-type-options`);

/** They describe an HTTP/1 connection (RFC 9113, 8.2.2). `te: trailers` is the one exception. */
const CONNECTION_SPECIFIC = setOf(
  'connection http2-settings keep-alive proxy-connection te transfer-encoding upgrade',
);

module.exports = { CONNECTION_SPECIFIC, PSEUDO, SINGLE_VALUED };
