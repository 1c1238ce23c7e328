'use strict';

// Opens the sockets of an agent that has no connector of the program's.

const net = require('../../../node/net');

/** @import { Socket } from '../../../node/net/types' */
/** @import { Connector, ConnectorOptions } from './types' */

/** The TLS sessions of the peers that were used last. */
class SessionCache {
  /** @type {Map<string, Uint8Array>} */
  sessions = new Map();

  /** @param {number} capacity */
  constructor(capacity) {
    if (!Number.isInteger(capacity) || capacity < 0) {
      throw require('./errors').invalidArgument(
        'maxCachedSessions must be a positive integer or zero',
      );
    }
    this.capacity = capacity;
  }

  /**
   * @param {string} peer
   * @param {Socket} socket
   */
  watch(peer, socket) {
    const { sessions } = this;
    socket.on('session', (/** @type {Uint8Array} */ session) => {
      sessions.delete(peer);
      sessions.set(peer, session);
      if (sessions.size > this.capacity) sessions.delete([...sessions.keys()][0]);
    });
  }
}

/**
 * @param {ConnectorOptions} options Those that are not named here go to `net` or `tls`.
 * @returns {Connector}
 */
function createConnector(options) {
  const { socketPath, maxCachedSessions, allowH2, preferH2, ...others } = options;
  const { keepAlive, keepAliveInitialDelay, ...passed } = others;
  const cache = new SessionCache(maxCachedSessions ?? 100);
  const protocols = preferH2 ? ['h2', 'http/1.1'] : ['http/1.1', 'h2'];

  return function connect(target, done) {
    const { hostname: host, localAddress } = target;
    const isSecure = target.protocol === 'https:';
    const port = target.port || (isSecure ? 443 : 80);
    const address = { host, port, path: socketPath, localAddress: localAddress ?? undefined };
    address.localAddress ??= passed.localAddress;
    /** @type {Socket} */
    let socket;
    if (isSecure) {
      const servername =
        target.servername || passed.servername || (net.isIP(host) ? undefined : host);
      const peer = `${host} ${port} ${servername}`;
      socket = require('../../../node/tls').connect({
        session: cache.sessions.get(peer),
        ...passed,
        ...address,
        servername,
        socket: target.httpSocket,
        ALPNProtocols: allowH2 === false || target.allowH2 === false ? ['http/1.1'] : protocols,
      });
      cache.watch(peer, socket);
    } else {
      socket = net.connect({ ...passed, ...address });
    }
    if (keepAlive !== false) socket.setKeepAlive(true, keepAliveInitialDelay ?? 60_000);
    socket.setNoDelay(true).on('error', done);
    return socket.once(isSecure ? 'secureConnect' : 'connect', () =>
      done(null, socket.off('error', done)),
    );
  };
}

module.exports = { createConnector };
