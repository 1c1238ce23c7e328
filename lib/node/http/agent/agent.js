'use strict';

// A pool of client sockets. Programs read `sockets`, `freeSockets` and `requests`, and subclasses
// replace any of the methods, so those tables are the state and every step is a method call.
// Many packages make an agent as they load, so what only a request needs loads on first use.

const { run } = require('../../../core/callback-scope');
const { checkNumber, checkOneOf, checkString } = require('../../../core/errors/check');
const EventEmitter = require('../../../core/events');
const { isIP } = require('../../../core/ip');
const { closeOnInput, hasInput } = require('../../net/idle-input');
const { nextTick } = require('../../../core/ticks');
const { mergeOptions } = require('../client/options');
const { kExchange, kProxy, kWaitingWith } = require('../symbols');

/** @import * as http from '../types' */

/**
 * @constructor
 * @this {http.Agent}
 * @param {http.AgentOptions} [given]
 */
function Agent(given) {
  if (!(this instanceof /** @type {Function} */ (Agent))) return new Agent(given);
  EventEmitter.call(this);
  const options = mergeOptions(given);
  if (options.noDelay === undefined) options.noDelay = true;
  // Laid over a request's options, this keeps `net` from taking its path for a Unix socket's.
  options.path = null;
  this.options = options;
  this.defaultPort = options.defaultPort || 80;
  this.protocol = options.protocol || 'http:';
  this.requests = /** @type {{}} */ ({ __proto__: null });
  this.sockets = /** @type {{}} */ ({ __proto__: null });
  this.freeSockets = /** @type {{}} */ ({ __proto__: null });
  this.keepAliveMsecs = options.keepAliveMsecs || 1000;
  this.keepAlive = options.keepAlive || false;
  this.maxSockets = options.maxSockets || Agent.defaultMaxSockets;
  this.maxFreeSockets = options.maxFreeSockets || 256;
  this.scheduling = options.scheduling || 'lifo';
  checkOneOf(this.scheduling, 'scheduling', ['fifo', 'lifo']);
  const { maxTotalSockets = Infinity } = options;
  const buffer = /** @type {number} */ (options.agentKeepAliveTimeoutBuffer);
  checkNumber(maxTotalSockets, 'maxTotalSockets', 1);
  this.maxTotalSockets = maxTotalSockets;
  this.totalSocketCount = 0;
  this.agentKeepAliveTimeoutBuffer = Number.isFinite(buffer) && buffer >= 0 ? buffer : 1000;
  if (options.proxyEnv) {
    this[kProxy] = require('./proxy').proxyFor(this.protocol, options.proxyEnv);
  }
  this.on('free', onFree);
}
Object.setPrototypeOf(Agent.prototype, EventEmitter.prototype);
Object.setPrototypeOf(Agent, EventEmitter);

Agent.defaultMaxSockets = Infinity;

/**
 * @template T
 * @param {http.Table<T>} table
 * @param {string} name
 * @param {T} item
 */
function add(table, name, item) {
  const list = table[name];
  if (list === undefined) table[name] = [item];
  else list.push(item);
}

/**
 * @template T
 * @param {http.Table<T>} table
 * @param {string} name
 * @param {T} item
 */
function remove(table, name, item) {
  const list = table[name];
  const index = list?.indexOf(item) ?? -1;
  if (index === -1) return;
  // `splice` would make an array of what it removes.
  for (let at = index + 1; at < list.length; at++) list[at - 1] = list[at];
  list.pop();
  if (list.length === 0) delete table[name];
}

/**
 * @template T
 * @param {http.Table<T>} table
 * @param {string} name
 * @param {boolean} oldest
 */
function take(table, name, oldest) {
  const list = table[name];
  if (list === undefined) return undefined;
  const item = oldest ? list.shift() : list.pop();
  if (list.length === 0) delete table[name];
  return item;
}

/**
 * @param {http.Agent} agent
 * @param {string} name
 */
function countSockets(agent, name) {
  return (agent.sockets[name]?.length ?? 0) + (agent.freeSockets[name]?.length ?? 0);
}

/**
 * The options to connect with: the request's, under the agent's.
 * @param {http.Agent} agent
 * @param {http.ClientRequest} request
 * @param {http.RequestOptions} given
 */
function connectOptions(agent, request, given) {
  const options = mergeOptions(given, agent.options);
  if (options.socketPath) options.path = options.socketPath;
  if (!options.servername && options.servername !== '') {
    options.servername = serverNameOf(request.getHeader('host'), options.host);
  }
  return options;
}

/** The last `Host` header that `serverNameOf` saw, and its answer. */
let lastAuthority = '';
let lastServerName = '';

/**
 * The name that TLS would announce: that of the `Host` header, and none for an address.
 * @param {unknown} authority
 * @param {string | undefined} host
 */
function serverNameOf(authority, host) {
  if (!authority) return isIP(host) ? '' : host;
  if (authority !== lastAuthority) {
    checkString(authority, 'options.headers.host');
    const name = /^\[(.*?)\]/.exec(authority)?.[1] ?? authority.split(':', 1)[0];
    lastServerName = isIP(name) ? '' : name;
    lastAuthority = authority;
  }
  return lastServerName;
}

/**
 * @param {http.Agent} agent
 * @param {http.ClientRequest} request
 * @param {http.ClientSocket} socket
 */
function assign(agent, request, socket) {
  request.onSocket(socket);
  const timeout = request.timeout ?? agent.options.timeout;
  if (timeout !== undefined && timeout !== socket.timeout) socket.setTimeout?.(timeout);
}

/**
 * Passes a socket that a request is done with to the next one, or keeps it, or closes it.
 * @this {http.Agent}
 * @param {http.ClientSocket} socket
 * @param {http.SocketOptions} options
 */
function onFree(socket, options) {
  const name = this.getName(options);
  // A new socket has nothing from the past, and replacing it might never end.
  const isHandedOn = this.requests[name] !== undefined && socket._httpMessage !== undefined;
  if (!socket.writable || (isHandedOn ? hasInput(socket) : socket.readableLength > 0)) {
    socket.destroy();
    return;
  }
  const waiting = take(this.requests, name, true);
  if (waiting !== undefined) {
    assign(this, waiting, socket);
    return;
  }
  const isWanted =
    this.keepAlive &&
    socket._httpMessage?.shouldKeepAlive &&
    this.totalSocketCount <= this.maxTotalSockets &&
    countSockets(this, name) <= this.maxSockets &&
    (this.freeSockets[name]?.length ?? 0) < this.maxFreeSockets &&
    // At the total limit, only closing a socket lets a request for another origin go on.
    (this.totalSocketCount < this.maxTotalSockets || Object.keys(this.requests).length === 0);
  if (!isWanted || !this.keepSocketAlive(socket)) {
    socket.destroy();
    return;
  }
  socket._httpMessage = null;
  this.removeSocket(socket, options);
  socket.on('error', onIdleError);
  closeOnInput(socket, true);
  add(this.freeSockets, name, socket);
}

/** @this {http.ClientSocket} */
function onIdleError() {
  this.removeListener('error', onIdleError);
  this.destroy();
  this.emit('agentRemove');
}

/**
 * Follows a new socket for as long as it is the agent's.
 * @param {http.Agent} agent
 * @param {http.ClientSocket} socket
 * @param {http.SocketOptions} options
 */
function adopt(agent, socket, options) {
  const name = agent.getName(options);
  const listeners = Object.entries({
    free: () => agent.emit('free', socket, options),
    close: leave,
    timeout: () => agent.freeSockets[name]?.includes(socket) && socket.destroy(),
    agentRemove() {
      for (const [event, listener] of listeners) socket.removeListener(event, listener);
      closeOnInput(socket, false);
      leave();
    },
  });
  function leave() {
    agent.totalSocketCount--;
    agent.removeSocket(socket, options);
  }
  add(agent.sockets, name, socket);
  agent.totalSocketCount++;
  for (const [event, listener] of listeners) socket.on(event, listener);
}

/** @type {http.Prototype<http.Agent>} */
const methods = Agent.prototype;

/** @param {[http.SocketOptions, http.Connected]} args Or any others of `net.createConnection`. */
methods.createConnection = function createConnection(...args) {
  const proxy = this?.[kProxy];
  if (proxy?.serves(args[0])) return proxy.connect(args[0], args[1]);
  return require('../../net').createConnection(...args);
};

/**
 * A name that is used again is quick as a key, where a new one has to be hashed.
 * @type {{ host: unknown, port: unknown, local: unknown, name: string }}
 */
let lastOrigin = { host: '', port: '', local: '', name: 'localhost::' };

/** @param {http.SocketOptions} [options] */
methods.getName = function getName(options = {}) {
  const { host, port, localAddress, family, socketPath } = options;
  if (host !== lastOrigin.host || port !== lastOrigin.port || localAddress !== lastOrigin.local) {
    const name = `${host || 'localhost'}:${port || ''}:${localAddress || ''}`;
    lastOrigin = { host, port, local: localAddress, name };
  }
  const name = family === 4 || family === 6 ? `${lastOrigin.name}:${family}` : lastOrigin.name;
  return socketPath ? `${name}:${socketPath}` : name;
};

/**
 * @param {http.ClientRequest} request
 * @param {http.RequestOptions | string} given The options, or in the old form the host.
 * @param {number} [port]
 * @param {string} [localAddress]
 */
methods.addRequest = function addRequest(request, given, port, localAddress) {
  if (typeof given === 'string') given = { host: given, port, localAddress };
  const options = connectOptions(this, request, given);
  const name = this.getName(options);

  let socket;
  do socket = take(this.freeSockets, name, this.scheduling === 'fifo');
  while (socket !== undefined && !isReusable(socket));
  if (socket !== undefined) {
    this.reuseSocket(socket, request);
    assign(this, request, socket);
    add(this.sockets, name, socket);
    return;
  }

  const hasRoomHere = countSockets(this, name) < this.maxSockets;
  if (hasRoomHere && this.totalSocketCount < this.maxTotalSockets) {
    this.createSocket(request, options, (error, created) => {
      if (error) request.onSocket(created, error);
      else assign(this, request, /** @type {http.ClientSocket} */ (created));
    });
    return;
  }
  request[kWaitingWith] = options;
  add(this.requests, name, request);
  // An idle socket to another origin must not hold the last place.
  if (hasRoomHere) Object.values(this.freeSockets)[0]?.[0].destroy();
};

/**
 * Closes an idle socket that is not fit for another request.
 * @param {http.ClientSocket} socket
 */
function isReusable(socket) {
  if (socket.writable !== false && !hasInput(socket)) return true;
  socket.destroy();
  return false;
}

/**
 * @param {http.ClientRequest} request
 * @param {http.RequestOptions} given
 * @param {http.Connected} callback
 */
methods.createSocket = function createSocket(request, given, callback) {
  const options = connectOptions(this, request, given);
  const timeout = request.timeout || this.options.timeout;
  if (timeout) options.timeout = timeout;
  options._agentKey = this.getName(options);
  options.encoding = null;
  if (this.keepAlive) {
    options.keepAlive = this.keepAlive;
    options.keepAliveInitialDelay = this.keepAliveMsecs;
  }
  let isSettled = false;
  /** @type {http.Connected} */
  const settle = (error, socket) => {
    if (isSettled) return;
    isSettled = true;
    if (!error) adopt(this, /** @type {http.ClientSocket} */ (socket), options);
    else if (error.proxyTunnelTimeout !== undefined) request.emit('timeout');
    callback(error ?? null, socket);
  };
  const socket = this.createConnection(options, settle);
  if (socket) settle(null, socket);
};

/**
 * Opens a socket for a waiting request, now that there is room. `name` has the first claim.
 * @param {http.Agent} agent
 * @param {string} name
 * @param {http.SocketOptions} options
 */
function admitWaiting(agent, name, options) {
  const origin =
    agent.requests[name] === undefined
      ? Object.keys(agent.requests).find((other) => countSockets(agent, other) < agent.maxSockets)
      : name;
  const request = origin === undefined ? undefined : take(agent.requests, origin, true);
  if (request === undefined) return;
  /** @type {http.Connected} */
  const settle = (error, socket) => {
    if (error) {
      request.onSocket(socket, error);
      // No socket will close to make room for the next in line.
      nextTick(admitWaiting, agent, name, options);
      return;
    }
    // Subclasses expect a waiting request to get its socket through 'free'.
    (agent.requests[/** @type {string} */ (origin)] ??= []).unshift(request);
    /** @type {http.ClientSocket} */ (socket).emit('free');
  };
  const connect = () => agent.createSocket(request, request[kWaitingWith] ?? options, settle);
  if (request[kExchange]) run(request[kExchange], connect);
  else connect();
}

/**
 * @param {http.ClientSocket} socket
 * @param {http.SocketOptions} options
 */
methods.removeSocket = function removeSocket(socket, options) {
  const name = this.getName(options);
  remove(this.sockets, name, socket);
  if (!socket.writable) remove(this.freeSockets, name, socket);
  // A socket that only goes idle makes no room.
  else if (socket._httpMessage === null) return;
  if (this.totalSocketCount < this.maxTotalSockets) admitWaiting(this, name, options);
};

/**
 * Readies a socket to wait for the next request.
 * @param {http.ClientSocket} socket
 * @returns {boolean} Whether it is worth keeping.
 */
methods.keepSocketAlive = function keepSocketAlive(socket) {
  socket.setKeepAlive(true, this.keepAliveMsecs);
  socket.unref();
  let timeout = this.options.timeout || 0;
  const response = socket._httpMessage?.res;
  const hint = response && require('../incoming').headerOf(response, 'keep-alive');
  if (hint?.startsWith('timeout=')) {
    // Give the socket up a little before the server does, or a request could cross its close.
    const allowed = Number.parseInt(hint.slice(8), 10) * 1000 - this.agentKeepAliveTimeoutBuffer;
    if (allowed <= 0) return false;
    if (allowed < timeout) timeout = allowed;
  }
  if (socket.timeout !== timeout) socket.setTimeout(timeout);
  return true;
};

/**
 * @param {http.ClientSocket} socket
 * @param {http.ClientRequest} request
 */
methods.reuseSocket = function reuseSocket(socket, request) {
  socket.removeListener('error', onIdleError);
  request.reusedSocket = true;
  socket.ref();
};

methods.destroy = function destroy() {
  const lists = [...Object.values(this.freeSockets), ...Object.values(this.sockets)];
  for (const socket of lists.flat()) socket.destroy();
};

module.exports = { Agent: /** @type {http.AgentConstructor} */ (/** @type {Function} */ (Agent)) };
