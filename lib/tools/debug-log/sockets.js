'use strict';

const { errorMonitor } = require('../../core/events');
const { listen } = require('./listen');

/** @import { Log } from './index' */
/**
 * @typedef {object} Socket
 * @property {(event: string | symbol, listener: Function) => void} on
 * @property {string} [remoteAddress]
 * @property {number} [remotePort]
 * @property {number} bytesRead
 * @property {number} bytesWritten
 * @property {boolean} [encrypted]
 * @property {string} [servername]
 * @property {string | false} [alpnProtocol]
 * @property {unknown} [authorizationError]
 * @property {() => string} getProtocol
 * @property {() => { name: string }} getCipher
 * @property {() => boolean} isSessionReused
 *
 * @typedef {{ socket: Socket, server: Socket & { address(): unknown }, error: Error }} Message
 */

/** @param {Socket} socket */
const peerOf = ({ remoteAddress, remotePort }) =>
  remoteAddress ? `${remoteAddress}:${remotePort}` : 'a local peer';

/** @param {Log} log */
function logSockets(log) {
  let count = 0;

  /** @param {Socket} socket */
  function follow(socket) {
    const number = ++count;
    /** @type {(event: string | symbol, describe: (...details: never[]) => string) => void} */
    const on = (event, describe) =>
      socket.on(event, (/** @type {never[]} */ ...details) =>
        log('socket %d %s', number, describe(...details)),
      );
    on('lookup', (error, address, _family, host) => `looked up ${host}: ${error ?? address}`);
    on('connectionAttempt', (address, port) => `attempting to connect to ${address}:${port}`);
    on(
      'connectionAttemptFailed',
      (address, port, _family, error) => `${address}:${port}: ${error}`,
    );
    on('connect', () => `connected to ${peerOf(socket)}`);
    on('timeout', () => 'timed out');
    on('end', () => 'was ended by its peer');
    on('finish', () => 'has ended');
    on(errorMonitor, (error) => `failed: ${error}`);
    on('close', () => `closed: ${socket.bytesRead} bytes read, ${socket.bytesWritten} written`);
    return number;
  }

  listen('net.', {
    'client.socket': (/** @type {Message} */ { socket }) =>
      log('socket %d created', follow(socket)),
    'server.socket': ({ socket }) =>
      log('socket %d accepted from %s', follow(socket), peerOf(socket)),
  });
  listen('tracing:net.server.listen:', {
    asyncEnd: (/** @type {Message} */ { server }) => log('listening on %j', server.address()),
    error: ({ error }) => log('cannot listen: %s', error.message),
  });
}

/** @param {Log} log */
function logHandshakes(log) {
  /** @type {(side: string, socket: Socket) => void} */
  function describe(side, socket) {
    log('%s handshake with %s: %j', side, peerOf(socket), {
      protocol: socket.getProtocol(),
      cipher: socket.getCipher().name,
      servername: socket.servername,
      alpn: socket.alpnProtocol,
      resumed: socket.isSessionReused(),
      authorizationError: socket.authorizationError,
    });
  }
  listen('net.client.', {
    socket(/** @type {Message} */ { socket }) {
      socket.on('secureConnect', () => describe('client', socket));
      socket.on(errorMonitor, (/** @type {Error} */ error) => {
        if (socket.encrypted) log('client failed: %s', error.message);
      });
    },
  });
  const servers = new WeakSet();
  listen('tracing:net.server.listen:', {
    asyncEnd(/** @type {Message} */ { server }) {
      if (servers.has(server)) return;
      servers.add(server);
      server.on('secureConnection', (/** @type {Socket} */ socket) => describe('server', socket));
      server.on('tlsClientError', (/** @type {Error} */ it) =>
        log('server failed: %s', it.message),
      );
    },
  });
}

module.exports = { logHandshakes, logSockets };
