'use strict';

const { codedError, defineErrors } = require('../../core/errors/define');
const { words } = require('../../core/words');

/** The error codes of RFC 9113, by number. */
const CODE_NAMES = words(`NO_ERROR PROTOCOL_ERROR INTERNAL_ERROR FLOW_CONTROL_ERROR SETTINGS_TIMEOUT
  STREAM_CLOSED FRAME_SIZE_ERROR REFUSED_STREAM CANCEL COMPRESSION_ERROR CONNECT_ERROR
  ENHANCE_YOUR_CALM INADEQUATE_SECURITY HTTP_1_1_REQUIRED`);

const errors = defineErrors({
  ERR_HTTP2_ALTSVC_INVALID_ORIGIN: [TypeError, 'HTTP/2 ALTSVC frames require a valid origin'],
  ERR_HTTP2_ALTSVC_LENGTH: [TypeError, 'HTTP/2 ALTSVC frames are limited to 16382 bytes'],
  ERR_HTTP2_CONNECT_AUTHORITY: [Error, ':authority header is required for CONNECT requests'],
  ERR_HTTP2_CONNECT_PATH: [Error, 'The :path header is forbidden for CONNECT requests'],
  ERR_HTTP2_CONNECT_SCHEME: [Error, 'The :scheme header is forbidden for CONNECT requests'],
  ERR_HTTP2_GOAWAY_SESSION: [Error, 'New streams cannot be created after receiving a GOAWAY'],
  ERR_HTTP2_HEADERS_AFTER_RESPOND: [
    Error,
    'Cannot specify additional headers after response initiated',
  ],
  ERR_HTTP2_HEADERS_SENT: [Error, 'Response has already been initiated.'],
  ERR_HTTP2_HEADER_SINGLE_VALUE: [
    TypeError,
    (name) => `Header field "${name}" must only have a single value`,
  ],
  ERR_HTTP2_INFO_STATUS_NOT_ALLOWED: [RangeError, 'Informational status codes cannot be used'],
  ERR_HTTP2_INVALID_CONNECTION_HEADERS: [
    TypeError,
    (name) => `HTTP/1 Connection specific headers are forbidden: "${name}"`,
  ],
  ERR_HTTP2_INVALID_HEADER_VALUE: [
    TypeError,
    (value, name) => `Invalid value "${value}" for header "${name}"`,
  ],
  ERR_HTTP2_INVALID_INFO_STATUS: [
    RangeError,
    (code) => `Invalid informational status code: ${code}`,
  ],
  ERR_HTTP2_INVALID_ORIGIN: [TypeError, 'HTTP/2 ORIGIN frames require a valid origin'],
  ERR_HTTP2_INVALID_PACKED_SETTINGS_LENGTH: [
    RangeError,
    'Packed settings length must be a multiple of six',
  ],
  ERR_HTTP2_INVALID_PSEUDOHEADER: [
    TypeError,
    (name) => `"${name}" is an invalid pseudoheader or is used incorrectly`,
  ],
  ERR_HTTP2_INVALID_SESSION: [Error, 'The session has been destroyed'],
  ERR_HTTP2_INVALID_STREAM: [Error, 'The stream has been destroyed'],
  ERR_HTTP2_MAX_PENDING_SETTINGS_ACK: [
    Error,
    'Maximum number of pending settings acknowledgements',
  ],
  ERR_HTTP2_NESTED_PUSH: [Error, 'A push stream cannot initiate another push stream.'],
  ERR_HTTP2_NO_SOCKET_MANIPULATION: [
    Error,
    'HTTP/2 sockets should not be directly manipulated (e.g. read and written)',
  ],
  ERR_HTTP2_ORIGIN_LENGTH: [TypeError, 'HTTP/2 ORIGIN frames are limited to 16382 bytes'],
  ERR_HTTP2_OUT_OF_STREAMS: [
    Error,
    'No stream ID is available because maximum stream ID has been reached',
  ],
  ERR_HTTP2_PAYLOAD_FORBIDDEN: [
    Error,
    (code) => `Responses with ${code} status must not have a payload`,
  ],
  ERR_HTTP2_PING_CANCEL: [Error, 'HTTP2 ping cancelled'],
  ERR_HTTP2_PING_LENGTH: [RangeError, 'HTTP2 ping payload must be 8 bytes'],
  ERR_HTTP2_PSEUDOHEADER_NOT_ALLOWED: [TypeError, 'Cannot set HTTP/2 pseudo-headers'],
  ERR_HTTP2_PUSH_DISABLED: [Error, 'HTTP/2 client has disabled push streams'],
  ERR_HTTP2_SEND_FILE: [Error, 'Directories cannot be sent'],
  ERR_HTTP2_SEND_FILE_NOSEEK: [Error, 'Offset or length can only be specified for regular files'],
  ERR_HTTP2_SESSION_ERROR: [Error, (code) => `Session closed with error code ${code}`],
  ERR_HTTP2_SOCKET_BOUND: [Error, 'The socket is already bound to an Http2Session'],
  ERR_HTTP2_SOCKET_UNBOUND: [Error, 'The socket has been disconnected from the Http2Session'],
  ERR_HTTP2_STATUS_101: [
    Error,
    'HTTP status code 101 (Switching Protocols) is forbidden in HTTP/2',
  ],
  ERR_HTTP2_STATUS_INVALID: [RangeError, (code) => `Invalid status code: ${code}`],
  ERR_HTTP2_STREAM_CANCEL: [
    Error,
    (cause) => `The pending stream has been canceled${cause ? ` (caused by: ${cause})` : ''}`,
  ],
  ERR_HTTP2_STREAM_ERROR: [
    Error,
    (code) =>
      `Stream closed with error code ${code in CODE_NAMES ? `NGHTTP2_${CODE_NAMES[code]}` : code}`,
  ],
  ERR_HTTP2_TOO_MANY_CUSTOM_SETTINGS: [
    Error,
    'Number of custom settings exceeds MAX_ADDITIONAL_SETTINGS',
  ],
  ERR_HTTP2_TOO_MANY_INVALID_FRAMES: [Error, 'Too many invalid HTTP/2 frames'],
  ERR_HTTP2_TOO_MANY_ORIGINS: [
    Error,
    (max) => `The server sent more ORIGIN frames than the allowed number of ${max}`,
  ],
  ERR_HTTP2_TRAILERS_ALREADY_SENT: [Error, 'Trailing headers have already been sent'],
  ERR_HTTP2_TRAILERS_NOT_READY: [
    Error,
    'Trailing headers cannot be sent until after the wantTrailers event is emitted',
  ],
  ERR_HTTP2_UNSUPPORTED_PROTOCOL: [Error, (protocol) => `protocol "${protocol}" is unsupported.`],
});

/** nghttp2's error numbers that are told apart here. */
const LibraryError = { PROTOCOL: -505, OUT_OF_STREAMS: -509, STREAM_CLOSED: -510 };

/** @param {number} errno One of nghttp2's. */
function libraryError(errno) {
  if (errno === LibraryError.OUT_OF_STREAMS) return errors.ERR_HTTP2_OUT_OF_STREAMS();
  if (errno === LibraryError.STREAM_CLOSED) return errors.ERR_HTTP2_INVALID_STREAM();
  const message = require('native:http2').errorMessage(errno);
  return Object.assign(codedError('ERR_HTTP2_ERROR', Error, message), { errno });
}

/**
 * @param {ErrorConstructor} Kind
 * @param {string} name
 * @param {unknown} actual
 */
function invalidSetting(Kind, name, actual) {
  const message = `Invalid value for setting "${name}": ${String(actual)}`;
  return Object.assign(codedError('ERR_HTTP2_INVALID_SETTING_VALUE', Kind, message), { actual });
}

module.exports = { ...errors, LibraryError, invalidSetting, libraryError };
