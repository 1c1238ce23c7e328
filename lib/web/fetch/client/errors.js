'use strict';

// The causes of a failed fetch, under the names and codes that programs know from Node.

/**
 * @param {string} name
 * @param {string} code
 * @param {string} [usualMessage]
 * @returns {(message?: string) => Error}
 */
function define(name, code, usualMessage) {
  const { [name]: Class } = { [name]: class extends Error {} };
  // By these marks, the error classes of the `undici` package recognise their instances.
  for (const mark of ['UND_ERR', code]) {
    Object.defineProperty(Class.prototype, Symbol.for(`undici.error.${mark}`), { value: true });
  }
  return (message = usualMessage) => Object.assign(new Class(message), { name, code });
}

const aborted = define('AbortError', 'UND_ERR_ABORTED', 'Request aborted');
const bodyTimeout = define('BodyTimeoutError', 'UND_ERR_BODY_TIMEOUT', 'Body Timeout Error');
const closed = define('ClientClosedError', 'UND_ERR_CLOSED', 'The client is closed');
const destroyed = define('ClientDestroyedError', 'UND_ERR_DESTROYED', 'The client is destroyed');
const informational = define('InformationalError', 'UND_ERR_INFO');
const invalidReturnValue = define('InvalidReturnValueError', 'UND_ERR_INVALID_RETURN_VALUE');
const maxOriginsReached = define(
  'MaxOriginsReachedError',
  'UND_ERR_MAX_ORIGINS_REACHED',
  'Maximum allowed origins reached',
);
const responseTooLarge = define(
  'ResponseExceededMaxSizeError',
  'UND_ERR_RES_EXCEEDED_MAX_SIZE',
  'Response content exceeded max size',
);
const connectTimeout = define('ConnectTimeoutError', 'UND_ERR_CONNECT_TIMEOUT');
const headersOverflow = define(
  'HeadersOverflowError',
  'UND_ERR_HEADERS_OVERFLOW',
  'Headers Overflow Error',
);
const headersTimeout = define(
  'HeadersTimeoutError',
  'UND_ERR_HEADERS_TIMEOUT',
  'Headers Timeout Error',
);
const invalidArgument = define('InvalidArgumentError', 'UND_ERR_INVALID_ARG');
const lengthMismatch = define(
  'RequestContentLengthMismatchError',
  'UND_ERR_REQ_CONTENT_LENGTH_MISMATCH',
  'Request body length does not match content-length header',
);
const notSupported = define('NotSupportedError', 'UND_ERR_NOT_SUPPORTED');
const parserError = define('HTTPParserError', 'HPE_INTERNAL');
const socketError = define('SocketError', 'UND_ERR_SOCKET');

/**
 * @param {string} message
 * @param {import('../../../node/net/types').Socket} socket
 */
function brokenSocket(message, socket) {
  const { localAddress, localPort, remoteAddress, remotePort, remoteFamily } = socket;
  const { bytesWritten, bytesRead } = socket;
  const ends = { localAddress, localPort, remoteAddress, remotePort, remoteFamily };
  return Object.assign(socketError(message), { socket: { ...ends, bytesWritten, bytesRead } });
}

/** @param {import('../../../node/http/parser/reader').ParseError} fault */
function badResponse({ code, reason }) {
  if (code === 'HPE_HEADER_OVERFLOW') return headersOverflow();
  const message = `Response does not match the HTTP/1.1 protocol (${reason})`;
  return Object.assign(parserError(message), { code });
}

module.exports = {
  aborted,
  badResponse,
  bodyTimeout,
  brokenSocket,
  closed,
  connectTimeout,
  destroyed,
  headersTimeout,
  informational,
  invalidArgument,
  invalidReturnValue,
  lengthMismatch,
  maxOriginsReached,
  notSupported,
  responseTooLarge,
  socketError,
};
