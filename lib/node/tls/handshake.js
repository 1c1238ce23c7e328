'use strict';

// What either end of a connection does as a handshake goes on.

const native = require('native:tls');
const { now } = require('../../core/clock');
const { clearTimeout, unrefTimeout } = require('../../core/timers/internal');
const errors = require('./errors');
const settings = require('./settings');

/** @import { Timeout } from '../../core/timers/timeout' */
/** @import { OpenSocket, Server, TLSSocket } from './types' */

const kDeadline = Symbol('deadline');
const kEarlySession = Symbol('earlySession');
const kNoRenegotiation = Symbol('noRenegotiation');
const kWindowStart = Symbol('windowStart');

/**
 * @typedef {{
 *   [kDeadline]?: Timeout,
 *   [kEarlySession]?: Uint8Array,
 *   [kNoRenegotiation]?: boolean,
 *   [kWindowStart]?: number,
 * }} HandshakeFields
 */

/**
 * @param {TLSSocket} socket
 * @param {number} milliseconds
 */
function setDeadline(socket, milliseconds) {
  const expire = () => socket.destroy(errors.ERR_TLS_HANDSHAKE_TIMEOUT());
  socket[kDeadline] = unrefTimeout(expire, milliseconds);
}

/** @param {TLSSocket} socket */
function clearDeadline(socket) {
  clearTimeout(socket[kDeadline]);
  socket[kDeadline] = undefined;
}

/**
 * Writes that have waited leave after this, unless a listener of 'secure' destroys the socket.
 * @param {OpenSocket} socket
 */
function onEstablished(socket) {
  const { link } = socket._handle;
  clearDeadline(socket);
  socket.alpnProtocol = socket._handle.getALPNNegotiatedProtocol();
  socket.servername ??= native.serverName(link) ?? false;
  socket._secureEstablished = true;
  socket.emit('secure');
  const session = socket[kEarlySession];
  if (session === undefined) return;
  socket[kEarlySession] = undefined;
  if (!socket.destroyed) socket.emit('session', session);
}

/**
 * A handshake costs a server far more than it costs the client that asks for it.
 * @param {OpenSocket} socket
 */
function onRenegotiating(socket) {
  const handle = socket._handle;
  if (!socket._tlsOptions.isServer) return;
  if (!(now() - (socket[kWindowStart] ?? -Infinity) < settings.CLIENT_RENEG_WINDOW * 1000)) {
    socket[kWindowStart] = now();
    handle.handshakes = 0;
  }
  if (++handle.handshakes > settings.CLIENT_RENEG_LIMIT) {
    socket.destroy(errors.ERR_TLS_SESSION_ATTACK());
  } else if (socket[kNoRenegotiation]) {
    socket.destroy(errors.ERR_TLS_RENEGOTIATION_DISABLED());
  }
}

/**
 * @param {OpenSocket} socket
 * @param {Uint8Array} id
 * @param {Uint8Array} session
 */
function onSession(socket, id, session) {
  const { link } = socket._handle;
  if (socket._tlsOptions.isServer) {
    // The client must not be able to come back before the session is stored.
    native.hold(link);
    const proceed = () => native.proceed(link);
    const server = /** @type {Server} */ (socket.server);
    if (!server.emit('newSession', id, session, proceed)) proceed();
  } else if (socket._secureEstablished) {
    socket.emit('session', session);
  } else {
    // The session of a server that turns out not to be trusted must not be kept.
    socket[kEarlySession] = session;
  }
}

module.exports = {
  clearDeadline,
  kNoRenegotiation,
  onEstablished,
  onRenegotiating,
  onSession,
  setDeadline,
};
