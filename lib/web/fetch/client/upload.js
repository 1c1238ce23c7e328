'use strict';

// Writes a request to its socket, or its body to an HTTP/2 stream.

const { UTF8 } = require('../../../node/buffer/encodings');
const { fromText } = require('../../../node/buffer/text');
const { isUint8Array } = require('../../../node/buffer/views');
const { CHUNK_END, chunkStart, lastChunk } = require('../../../node/http/outgoing/chunked');
const wire = require('../../../node/http/outgoing/wire');
const { chunksOf } = require('../body');
const channels = require('./channels');
const { expectsBody, framingOf, headOf } = require('./message');

/** @import { Socket } from '../../../node/net/types' */

/** @typedef {import('./exchange').Exchange} Exchange */
/** @typedef {import('../body').Content} Content */

/**
 * Writes both with one system call, past the socket's buffer where that is safe.
 * @param {Socket} socket
 * @param {string} head
 * @param {Content} content
 * @param {number} size Of the content.
 */
function writeWhole(socket, head, content, size) {
  const key = size <= wire.MAX_GATHERED ? wire.streamKeyOf(socket) : undefined;
  const isDirect = key !== undefined && wire.isClear(socket);
  let unsent;
  if (isDirect && typeof content === 'string') {
    unsent = wire.sendFramed(key, head, content, UTF8, '');
  } else {
    /** @type {{ data: string | Uint8Array, encoding: string }[]} */
    const pieces = [{ data: head, encoding: 'latin1' }];
    for (const data of typeof content === 'string' ? [content] : content) {
      pieces.push({ data, encoding: 'utf8' });
    }
    if (isDirect) {
      unsent = wire.sendPieces(key, pieces);
    } else {
      socket.cork();
      for (const { data, encoding } of pieces) socket.write(data, encoding);
      socket.uncork();
    }
  }
  if (unsent !== undefined) socket.write(unsent);
}

/**
 * @param {import('../../../node/stream/types').Duplex} socket
 * @param {Uint8Array} chunk
 * @param {boolean} isFramed
 * @returns {Promise<unknown>} Settles when the chunk has left, and its producer may reuse it.
 */
function writeChunk(socket, chunk, isFramed) {
  return new Promise((resolve) => {
    if (!isFramed) return socket.write(chunk, resolve);
    socket.cork();
    socket.write(chunkStart(chunk.length), 'latin1');
    socket.write(chunk);
    socket.write(CHUNK_END, 'latin1', resolve);
    socket.uncork();
  });
}

/** @param {unknown} value */
function toChunk(value) {
  if (isUint8Array(value)) return value;
  if (typeof value === 'string') return fromText(value, UTF8);
  throw new TypeError('Received non-Uint8Array chunk');
}

/**
 * @param {Exchange} exchange
 * @param {(chunk: Uint8Array) => Promise<unknown>} write
 * @param {() => void} end
 */
async function pump(exchange, write, end) {
  const { message } = exchange;
  const body = /** @type {import('../body').Body} */ (exchange.body);
  const expected = exchange.route.settings.strictContentLength ? message.contentLength : null;
  // A redirect may need a source again, so each attempt gets a stream of its own.
  const reader = (body.source === null ? body : body.clone()).toStream().getReader();
  exchange.upload = reader;
  let sent = 0;
  for (;;) {
    const { done, value } = await reader.read();
    if (exchange.upload !== reader) return;
    if (done) break;
    const chunk = toChunk(value);
    sent += chunk.length;
    if (sent > (expected ?? Infinity)) throw require('./errors').lengthMismatch();
    if (chunk.length === 0) continue;
    const written = write(chunk);
    exchange.onChunkSent(chunk);
    await written;
  }
  if (sent !== (expected ?? sent)) throw require('./errors').lengthMismatch();
  message.reset ||= sent !== (message.contentLength ?? sent);
  end();
  exchange.upload = null;
  exchange.onSent();
}

/**
 * The body, if it is all at hand.
 * @param {Exchange} exchange
 * @returns {Content | undefined}
 */
function contentOf({ body }) {
  const source = body === null ? '' : body.source;
  return typeof source === 'string' || Array.isArray(source) ? source : undefined;
}

/**
 * @param {Exchange} exchange
 * @param {Content} content
 */
function reportWhole(exchange, content) {
  if (exchange.reportsChunks && exchange.message.contentLength !== 0) {
    for (const chunk of chunksOf(content)) exchange.onChunkSent(chunk);
  }
  exchange.onSent();
}

/**
 * @param {Socket} socket
 * @param {Exchange} exchange
 */
function writeRequest(socket, exchange) {
  const request = exchange.message;
  const headers = headOf(request, exchange.route);
  exchange.handler.onSending?.();
  if (channels.sendHeaders.hasSubscribers) {
    channels.sendHeaders.publish({ request, headers, socket });
  }
  if (exchange.carrier === null) return;
  const head = headers + framingOf(request);
  const content = contentOf(exchange);
  if (content !== undefined) {
    writeWhole(socket, head, content, /** @type {number} */ (request.contentLength));
    return reportWhole(exchange, content);
  }
  const isFramed = request.contentLength === null;
  // A proxy gives a stream with every GET, and servers may refuse one that announces a body.
  let isHeadDue = isFramed && !expectsBody(request);
  if (!isHeadDue) writeWhole(socket, head, '', 0);
  const write = (/** @type {Uint8Array} */ chunk) => {
    if (isHeadDue) writeWhole(socket, head, '', 0);
    isHeadDue = false;
    return writeChunk(socket, chunk, isFramed);
  };
  const end = () =>
    isFramed && socket.write(isHeadDue ? `${headers}\r\n` : lastChunk(''), 'latin1');
  pump(exchange, write, end).catch((error) => exchange.fail(error));
}

/**
 * @param {import('../../../node/stream/types').Duplex} stream
 * @param {Exchange} exchange
 * @param {() => void} onProgress
 */
function writeToStream(stream, exchange, onProgress) {
  const content = contentOf(exchange);
  if (content === undefined) {
    const write = (/** @type {Uint8Array} */ chunk) =>
      writeChunk(stream, chunk, false).then(onProgress);
    pump(exchange, write, () => stream.end()).catch((error) => exchange.fail(error));
    return;
  }
  if (exchange.body !== null) {
    for (const chunk of [content].flat()) stream.write(chunk, onProgress);
    stream.end();
  }
  reportWhole(exchange, content);
}

module.exports = { writeRequest, writeToStream };
