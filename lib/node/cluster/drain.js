'use strict';

// Gets HTTP clients to leave a server without losing a request. To close a connection that is
// idle would race with the client's next request, so it is the client that is asked to.

const { channel } = require('../diagnostics_channel/channel');
const { NEVER } = require('../http/server/connection');
const { makeFinal } = require('../http/server/response');
const { kConnection, kConnections } = require('../http/symbols');
const { closeSession } = require('../http2/shutdown');
const { kSessions } = require('../http2/symbols');
const { hasInput } = require('../net/idle-input');
const { now } = require('../../core/clock');
const { setInterval, setTimeout } = require('../../core/timers/internal');

/**
 * @import { Connection } from '../http/server/connection'
 * @import { HttpSocket, ServerRequest, ServerResponse, Server as HttpServer } from '../http/types'
 * @import { Server as NetServer } from '../net/types'
 * @import { Server as Http2Server } from '../http2/types'
 * @typedef {NetServer & Partial<Pick<HttpServer, typeof kConnections> & Pick<Http2Server, typeof kSessions>>} Server
 * @typedef {{ socket: HttpSocket, request: ServerRequest, response: ServerResponse }} RequestStart
 */

/** Milliseconds that a client which has only just connected gets to send its request. */
const NEWCOMER_GRACE = 1000;
/** Milliseconds that a client gets to close a connection after its last response. */
const LINGER = 2000;

/**
 * @param {Server} server
 * @returns {Connection[]}
 */
const http1Connections = (server) => [...(server[kConnections] ?? [])];

/**
 * Makes a response the last of its connection, which then closes in stages (RFC 9112, section 9.6).
 * Closing at once would answer a request that is on its way with a reset, which destroys what the
 * client has not yet received of the response.
 * @param {Connection} connection
 * @param {ServerResponse} response
 */
function endWith(connection, response) {
  const { socket } = connection;
  const { destroySoon } = socket;
  makeFinal(response);
  if (destroySoon === undefined) return;
  socket.destroySoon = () => {
    // A request that the program is still reading has to hear that it is cut short.
    if (connection.first !== null || connection.receiving === response.req) {
      return destroySoon.call(socket);
    }
    connection.release();
    socket.end();
    socket.resume();
    socket.once('finish', () => setTimeout(() => socket.destroy(), LINGER).unref());
  };
}

/**
 * Whether the read that brought the head of this request goes on past its body.
 * @param {Connection} connection
 * @param {ServerRequest} request
 */
function isFollowed({ reader }, { headers }) {
  if (headers['transfer-encoding'] !== undefined) return false;
  return reader.chunk.length - reader.at > Number(headers['content-length'] ?? 0);
}

/**
 * Closes the connections that stay idle for a whole period, as a keep-alive timeout would.
 * @param {Server[]} servers
 * @param {number} period
 */
function closeSilentConnections(servers, period) {
  const listIdle = () => servers.flatMap(http1Connections).filter((it) => !it.socket._httpMessage);
  let idle = listIdle();
  // The server's own timer would close them without a look at their input.
  for (const connection of idle) connection.idleSince = NEVER;
  setInterval(() => {
    // Timers run before the poll, so a request may have come that has not been read.
    for (const connection of idle) if (!hasInput(connection.socket)) connection.closeIfIdle();
    idle = listIdle();
  }, period).unref();
}

/**
 * @param {Server[]} servers
 * @param {number} grace Milliseconds that an idle connection is kept for.
 */
function drainClients(servers, grace) {
  // Pipelined requests that have come are all answered, but no client keeps its place that way.
  const graceEnd = now() + grace;
  channel('http.server.request.start').subscribe(
    (/** @type {RequestStart} */ { socket, request, response }) => {
      const connection = /** @type {Connection} */ (socket[kConnection]);
      if (now() > graceEnd || !isFollowed(connection, request)) endWith(connection, response);
    },
  );
  for (const connection of servers.flatMap(http1Connections)) {
    const response = connection.last?.message;
    if (response && !response.headersSent) endWith(connection, response);
  }
  closeSilentConnections(servers, grace);
  for (const server of servers) {
    if (!server[kSessions]) continue;
    server[kSessions].forEach(closeSession);
    // Some are still in their handshake.
    server.on('session', closeSession);
  }
}

/**
 * `server.close()` takes a connection for idle until its first request has been read. That one is
 * on its way, and its client would not try again, so it is served, and is the last.
 * @param {HttpServer} server
 * @param {() => void} callback
 */
function closeAfterNewcomers(server, callback) {
  const newcomers = http1Connections(server).filter((it) => it.awaitsFirstRequest);
  for (const connection of newcomers) server[kConnections].delete(connection);
  try {
    server.close(callback);
  } finally {
    for (const connection of newcomers) server[kConnections].add(connection);
  }
  if (newcomers.length === 0) return;
  const sockets = new WeakSet(newcomers.map((connection) => connection.socket));
  channel('http.server.request.start').subscribe(
    (/** @type {RequestStart} */ { socket, response }) => {
      if (sockets.has(socket)) makeFinal(response);
    },
  );
  const closeSilent = () =>
    newcomers.filter((it) => it.awaitsFirstRequest).forEach((it) => it.closeIfIdle());
  setTimeout(closeSilent, NEWCOMER_GRACE).unref();
}

module.exports = { closeAfterNewcomers, drainClients };
