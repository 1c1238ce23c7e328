'use strict';

// `https.Agent`: the pool of `http`, over TLS, with a cache of sessions to resume.

const { Buffer } = require('../buffer');
const { Agent: HttpAgent } = require('../http/agent/agent');
const { kProxy } = require('../http/symbols');
const { inherit } = require('../stream/legacy');
const { words } = require('../../core/words');

/** @import * as http from '../http/types' */
/** @import * as https from './types' */

const DEFAULT_CACHED_SESSIONS = 100;

/** Requests share a socket, or a session, only if they agree on all of these. */
const TLS_OPTIONS = words(`ca cert key pfx crl allowPartialTrustChain rejectUnauthorized servername
  checkServerIdentity secureContext pskCallback minDHSize minVersion maxVersion secureProtocol
  secureOptions ciphers honorCipherOrder ecdhCurve dhparam sigalgs sessionIdContext`);

/** @type {WeakMap<object, number>} */
const identities = new WeakMap();
let lastIdentity = 0;

/**
 * @constructor
 * @this {https.Agent}
 * @param {https.AgentOptions} [options]
 */
function Agent(options) {
  if (!(this instanceof Agent)) return new Agent(options);
  const { defaultPort = 443, protocol = 'https:' } = options ?? {};
  HttpAgent.call(this, { ...options, defaultPort, protocol });
  /** @type {https.Agent['_sessionCache']} */
  this._sessionCache = { map: {}, list: [] };
  this.maxCachedSessions = options?.maxCachedSessions ?? DEFAULT_CACHED_SESSIONS;
}
inherit(Agent, HttpAgent);

/**
 * Text that is the same only for values that mean the same.
 * @param {unknown} value
 * @returns {string}
 */
function keyOf(value) {
  if (Object(value) !== value) return `${value}`;
  if (ArrayBuffer.isView(value)) {
    return Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('latin1');
  }
  if (Array.isArray(value)) return value.map(countedKeyOf).join(':');
  const entry = /** @type {{ pem?: unknown, buf?: unknown, passphrase?: unknown }} */ (value);
  if (entry.pem || entry.buf) return keyOf([entry.pem ?? entry.buf, entry.passphrase]);
  if (!identities.has(entry)) identities.set(entry, ++lastIdentity);
  return `#${identities.get(entry)}`;
}

/** @param {unknown} value */
function countedKeyOf(value) {
  const text = keyOf(value);
  return `${text.length}:${text}`;
}

/**
 * @param {https.Agent} agent
 * @param {https.SocketOptions} options
 */
function connect(agent, options) {
  const name = options._agentKey;
  if (name) options.session ??= agent._getSession(name);
  const socket = require('../tls').connect(options);
  if (agent?.listenerCount?.('keylog') > 0) {
    socket.on('keylog', (/** @type {Uint8Array} */ line) => agent.emit('keylog', line, socket));
  }
  if (name && agent.maxCachedSessions > 0) {
    socket.on('session', (/** @type {Uint8Array} */ it) => agent._cacheSession(name, it));
    socket.once('close', (/** @type {boolean} */ failed) => failed && agent._evictSession(name));
  }
  return socket;
}

/** @type {Partial<https.Agent> & ThisType<https.Agent>} */
const methods = {
  /** @param {https.SocketOptions} [options] */
  getName(options = {}) {
    let name = HttpAgent.prototype.getName.call(this, options);
    for (const option of TLS_OPTIONS) {
      const value = options[/** @type {keyof https.SocketOptions} */ (option)];
      if (value === undefined || (option === 'servername' && value === options.host)) continue;
      name += `:${option}:${countedKeyOf(value)}`;
    }
    return name;
  },

  /** @param {...unknown} args A port, a host and options, each optional. */
  createConnection(...args) {
    /** @type {https.SocketOptions} */
    const options = { ...args.slice(0, 3).find((it) => typeof it === 'object' && it !== null) };
    if (typeof args[0] === 'number') options.port = args[0];
    if (typeof args[1] === 'string') options.host = args[1];
    const proxy = this?.[kProxy];
    if (!proxy?.serves(options)) return connect(this, options);
    const done = /** @type {http.Connected} */ (args.at(-1));
    require('./tunnel').openTunnel(proxy, options, (error, tunnel) => {
      if (error) return done(error);
      let socket;
      try {
        socket = connect(this, { ...options, socket: tunnel }).setTimeout(options.timeout ?? 0);
      } catch (refusal) {
        /** @type {http.ClientSocket} */ (tunnel).destroy();
        return done(/** @type {Error} */ (refusal));
      }
      return done(null, socket);
    });
    return undefined;
  },

  // Packages wrap these two here, to see the requests of HTTPS alone.
  /** @param {Parameters<http.Agent['addRequest']>} args */
  addRequest(...args) {
    return HttpAgent.prototype.addRequest.apply(this, args);
  },

  /** @param {http.ClientSocket} socket */
  keepSocketAlive(socket) {
    return HttpAgent.prototype.keepSocketAlive.call(this, socket);
  },

  /** @param {string} name */
  _getSession(name) {
    return this._sessionCache?.map[name];
  },

  /**
   * @param {string} name
   * @param {Uint8Array} session
   */
  _cacheSession(name, session) {
    // Packages borrow these methods for agents that never ran our constructor.
    const { map, list } = (this._sessionCache ??= { map: {}, list: [] });
    if (map[name] === undefined) list.push(name);
    map[name] = session;
    if (list.length > this.maxCachedSessions) delete map[/** @type {string} */ (list.shift())];
  },

  /** @param {string} name */
  _evictSession(name) {
    const cache = this._sessionCache;
    const index = cache?.list.indexOf(name) ?? -1;
    if (cache === undefined || index === -1) return;
    cache.list.splice(index, 1);
    delete cache.map[name];
  },
};
Object.assign(Agent.prototype, methods);

module.exports = { Agent: /** @type {https.AgentConstructor} */ (/** @type {Function} */ (Agent)) };
