'use strict';

// Carries a session's bytes: Rust does that for a native stream, and JavaScript for any other Duplex.

const native = require('native:http2');
const { Buffer } = require('../buffer');
const { streamKeyOf } = require('../http/outgoing/wire');
const { nextTick } = require('../../core/ticks');
const { clearTimeout, setImmediate, unrefTimeout } = require('../../core/timers/internal');
const { ERR_HTTP2_SOCKET_BOUND } = require('./errors');

/** @import { Link } from './link' */
/** @import { Transport } from './types' */
/** @import { StreamHandle } from '../net/stream-handle' */
/** @import { Socket } from '../net/types' */

/** How long a peer has to take a session's last bytes, and again to close its own side. */
const LINGER = 10_000;

/** @type {WeakMap<object, Link | null>} Null once the session is over. */
const links = new WeakMap();

/**
 * Reports the socket's errors and its close to `link`.
 * @param {Link} link
 * @param {Transport} socket
 */
function watch(link, socket) {
  if (links.has(socket)) throw ERR_HTTP2_SOCKET_BOUND();
  links.set(socket, link);
  socket.on('error', onError).on('end', onEnd).on('close', onClose);
}

/**
 * @this {Transport}
 * @param {Error} error
 */
function onError(error) {
  links.get(this)?.onSocketError(error);
}

/**
 * Without window updates and acknowledgements from the peer, a session cannot go on.
 * @this {Transport}
 */
function onEnd() {
  if (links.get(this) && this.allowHalfOpen) setImmediate(() => this.writable && this.end());
}

/** @this {Transport} */
function onClose() {
  links.get(this)?.onSocketClose();
}

/**
 * @this {Transport}
 * @param {Uint8Array | string} chunk
 */
function onData(chunk) {
  const bytes =
    typeof chunk === 'string'
      ? Buffer.from(chunk, /** @type {string} */ (this.readableEncoding))
      : chunk;
  native.feed(/** @type {Link} */ (links.get(this)).key, bytes);
}

/** @type {(fields: { key: number }) => void} */
const freeSession = ({ key }) => native.finish(key, 0);

/**
 * What Rust is to call: the link, unless nothing but the program keeps its socket alive.
 * @param {Link} link
 */
function listenerFor(link) {
  const handle = link.socket._handle;
  if (handle && !handle.isOverDuplex) return link;
  return require('../../core/stand-in').standInFor(link, ['key'], freeSession);
}

/**
 * Starts moving bytes, those that the socket has buffered first.
 * @param {Transport} socket
 * @param {number} key The session's.
 */
function start(socket, key) {
  socket.setNoDelay?.();
  socket.disableRenegotiation?.();
  const streamKey =
    socket.writableLength === 0 ? streamKeyOf(/** @type {Socket} */ (socket)) : undefined;
  if (streamKey === undefined) {
    socket.on('data', onData).resume();
    return;
  }
  while (socket.readableLength > 0) onData.call(socket, socket.read());
  native.attach(key, streamKey);
  /** @type {StreamHandle} */ (socket._handle).readStart();
}

/**
 * Sends a session's last bytes and closes the socket.
 * @param {Transport} socket
 * @param {Uint8Array | undefined} lastFrames Absent if the socket never connected.
 * @param {boolean} isGraceful If so, the peer closes first: a reset could cost it unread data.
 * @param {() => void} done
 */
function release(socket, lastFrames, isGraceful, done) {
  links.set(socket, null);
  socket.off('data', onData);
  if (socket.destroyed) return nextTick(done);

  const deadline = unrefTimeout(() => socket.destroy(), LINGER);
  socket.once('close', () => {
    clearTimeout(deadline);
    done();
  });
  if (lastFrames === undefined) return socket.destroy();
  if (socket.writable && lastFrames.length > 0) socket.write(lastFrames);
  return socket.resume().end(() => {
    if (isGraceful && !socket.readableEnded) deadline.refresh();
    else setImmediate(() => socket.destroy());
  });
}

module.exports = { listenerFor, release, start, watch };
