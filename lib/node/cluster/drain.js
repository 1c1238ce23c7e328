'use strict';

// Gets HTTP clients to leave a server without losing a request. To close a connection that is
// idle would race with the client's next request, so it is the client that is asked to.

const { channel } = require('../diagnostics_channel/channel');
const { makeFinal } = require('../http/server/response');
const { kConnections } = require('../http/symbols');
const { closeSession } = require('../http2/shutdown');
const { kSessions } = require('../http2/symbols');
const { setInterval, setTimeout } = require('../../core/timers/internal');

/**
 * @import { Connection } from '../http/server/connection'
 * @import { HttpSocket, OutgoingMessage, Server as HttpServer } from '../http/types'
 * @import { Server as NetServer } from '../net/types'
 * @import { Server as Http2Server } from '../http2/types'
 * @typedef {NetServer & Partial<Pick<HttpServer, typeof kConnections> & Pick<Http2Server, typeof kSessions>>} Server
 * @typedef {{ socket: HttpSocket, response: OutgoingMessage }} RequestStart
 */

/** Milliseconds that a client which has only just connected gets to send its request. */
const NEWCOMER_GRACE = 1000;

/**
 * @param {Server} server
 * @returns {Connection[]}
 */
const http1Connections = (server) => [...(server[kConnections] ?? [])];

/**
 * Closes the connections that stay idle for a whole period, as a keep-alive timeout would.
 * @param {Server[]} servers
 * @param {number} period
 */
function closeSilentConnections(servers, period) {
  const listIdle = () => servers.flatMap(http1Connections).filter((it) => !it.socket._httpMessage);
  let idle = listIdle();
  setInterval(() => {
    for (const connection of idle) connection.closeIfIdle();
    idle = listIdle();
  }, period).unref();
}

/**
 * @param {Server[]} servers
 * @param {number} grace Milliseconds that an idle connection is kept for.
 */
function drainClients(servers, grace) {
  channel('http.server.request.start').subscribe((/** @type {RequestStart} */ it) =>
    makeFinal(it.response),
  );
  for (const { socket } of servers.flatMap(http1Connections)) {
    if (socket._httpMessage) makeFinal(socket._httpMessage);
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
