'use strict';

// The short way from a message to the kernel. When a plain socket has nothing else to send, bytes
// skip its Writable and go to the Rust stream. Whatever that does not take at once is handed back,
// to go through `socket.write` with its back-pressure and its errors.

const native = require('native:stream');
const { LATIN1, UTF8, checkEncoding } = require('../../buffer/encodings');
const { Socket } = require('../../net');

/** @import { Socket as NetSocket } from '../../net/types' */

/** Larger pieces are not worth copying to save a call. */
const MAX_GATHERED = 64 * 1024;

const { write, _write, _writeGeneric } = Socket.prototype;

/**
 * Whether it is a `net.Socket` whose writes the program has not put itself in front of.
 * @param {NetSocket} socket
 */
function isPlain(socket) {
  return (
    socket.write === write && socket._write === _write && socket._writeGeneric === _writeGeneric
  );
}

/**
 * The key of the Rust stream under a plain socket.
 * @param {NetSocket} socket
 * @returns {number | undefined}
 */
function streamKeyOf(socket) {
  return isPlain(socket) ? socket._handle?.key : undefined;
}

/**
 * Whether bytes written past the socket's buffer would keep their order.
 * @param {NetSocket} socket
 */
function isClear(socket) {
  return socket.writableLength === 0 && socket.writableCorked === 0 && !socket.connecting;
}

/**
 * Sends a body between two pieces of Latin-1. A long one is not copied.
 * @param {number} key
 * @param {string} before
 * @param {string | Uint8Array} body
 * @param {number} encodingId
 * @param {string} after
 * @returns {Uint8Array | undefined} What did not leave.
 */
function sendFramed(key, before, body, encodingId, after) {
  const hasLeft =
    typeof body === 'string'
      ? native.sendFramedText(key, before, body, encodingId, after)
      : native.sendFramedBytes(key, before, body, after);
  return hasLeft ? undefined : native.takeUnsent();
}

/**
 * Like `sendFramed`, for a body of bytes and UTF-8 text.
 * @param {number} key
 * @param {string} before
 * @param {(string | Uint8Array)[]} parts
 * @param {string} after
 * @returns {Uint8Array | undefined}
 */
function sendParts(key, before, parts, after) {
  native.startGathering();
  native.gatherText(before, LATIN1);
  for (const part of parts) {
    if (typeof part === 'string') native.gatherText(part, UTF8);
    else native.gatherBytes(part);
  }
  native.gatherText(after, LATIN1);
  return native.sendGathered(key) ? undefined : native.takeUnsent();
}

/**
 * Like `sendFramed`, for any pieces.
 * @param {number} key
 * @param {{ data: string | Uint8Array, encoding?: string }[]} pieces
 * @returns {Uint8Array | undefined}
 */
function sendPieces(key, pieces) {
  native.startGathering();
  for (const { data, encoding } of pieces) {
    if (typeof data === 'string') native.gatherText(data, checkEncoding(encoding));
    else native.gatherBytes(data);
  }
  return native.sendGathered(key) ? undefined : native.takeUnsent();
}

module.exports = { MAX_GATHERED, isClear, isPlain, sendFramed, sendParts, sendPieces, streamKeyOf };
