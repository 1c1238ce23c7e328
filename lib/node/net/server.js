'use strict';

// `net.Server`: taking in connections, counting them, and closing.

const { channel } = require('../diagnostics_channel/channel');
const { checkNumber } = require('../../core/errors/check');
const { socketError } = require('../../core/errors/system');
const EventEmitter = require('../../core/events');
const { nextTick } = require('../../core/ticks');
const { inherit } = require('../stream/legacy');
const { getDefaultHighWaterMark } = require('../stream/high-water-mark');
const { checkBlockList, serverArguments } = require('./arguments');
const { ERR_SERVER_NOT_RUNNING } = require('./errors');
const { bindAndListen, listen } = require('./listen');
const { Socket } = require('./socket');
const { readKeepAliveDelay } = require('./tcp-settings');
const seams = require('../../core/seams');

/** @import { BlockList } from './block-list' */
/** @import { StreamHandle } from './stream-handle' */
/** @import * as net from './types' */

const serverSockets = channel('net.server.socket');

/**
 * @this {net.Server}
 * @param {net.ServerOptions | net.ConnectionListener} [options]
 * @param {net.ConnectionListener} [listener]
 * @returns {net.Server | void}
 */
function Server(options, listener) {
  if (!(this instanceof Server))
    return new /** @type {net.ServerConstructor} */ (Server)(options, listener);
  initServer(this, ...serverArguments(options, listener));
}
inherit(Server, EventEmitter);

/**
 * @param {net.Server} server
 * @param {net.ServerOptions} options
 * @param {net.ConnectionListener | undefined} listener
 */
function initServer(server, options, listener) {
  EventEmitter.call(server);
  const { highWaterMark = -1 } = options;
  checkNumber(highWaterMark, 'options.highWaterMark');
  server._connections = 0;
  server._handle = null;
  server._unref = false;
  // Tells a `listen` that is still under way that a later call has overtaken it.
  server._listeningId = 1;
  server.allowHalfOpen = options.allowHalfOpen || false;
  server.pauseOnConnect = Boolean(options.pauseOnConnect);
  server.noDelay = Boolean(options.noDelay);
  server.keepAlive = Boolean(options.keepAlive);
  server.keepAliveInitialDelay = readKeepAliveDelay(options);
  server.highWaterMark = highWaterMark < 0 ? getDefaultHighWaterMark(false) : highWaterMark;
  if (options.blockList) server.blockList = checkBlockList(options.blockList);
  if (typeof listener === 'function') server.on('connection', listener);
}

/**
 * A listening handle's `onconnection`.
 * @this {net.Listener}
 * @param {number} errno
 * @param {StreamHandle} [accepted] Unless there is an errno.
 */
function onConnection(errno, accepted) {
  const server = /** @type {net.Server} */ (this.owner);
  const handle = /** @type {StreamHandle} */ (accepted);
  if (errno) {
    server.emit('error', socketError(errno, 'accept'));
  } else if (server.maxConnections != null && server._connections >= server.maxConnections) {
    const details = describeConnection(handle);
    handle.close();
    server.emit('drop', details);
  } else if (server.blockList && isBlocked(server.blockList, handle)) {
    handle.close();
  } else {
    admit(server, handle);
  }
}

/** @param {StreamHandle} handle */
function describeConnection(handle) {
  if (!handle.isTcp) return undefined;
  /** @type {net.AddressInfo[]} */
  const [local, remote] = [{}, {}];
  handle.getsockname(local);
  handle.getpeername(remote);
  return {
    __proto__: /** @type {null} */ (null),
    localAddress: local.address,
    localPort: local.port,
    localFamily: local.family,
    remoteAddress: remote.address,
    remotePort: remote.port,
    remoteFamily: remote.family,
  };
}

/**
 * A peer that has already reset its connection has no address, but its bytes may still be there to
 * read, so it counts as blocked.
 * @param {BlockList} blockList
 * @param {StreamHandle} handle
 */
function isBlocked(blockList, handle) {
  if (!handle.isTcp) return false;
  /** @type {net.AddressInfo} */
  const peer = {};
  return handle.getpeername(peer) < 0 || blockList.check(peer.address, peer.family);
}

/**
 * @param {net.Server} server
 * @param {StreamHandle} handle
 */
function admit(server, handle) {
  const socket = new Socket({
    handle,
    allowHalfOpen: server.allowHalfOpen,
    pauseOnCreate: server.pauseOnConnect,
    highWaterMark: server.highWaterMark,
  });
  if (server.noDelay) socket.setNoDelay(true);
  if (server.keepAlive) socket.setKeepAlive(true, server.keepAliveInitialDelay * 1000);
  server._connections++;
  socket.server = server;
  socket._server = server;
  server.emit('connection', socket);
  if (serverSockets.hasSubscribers) serverSockets.publish({ socket });
}

/** @type {net.Members<net.Server>} */
const members = {
  /** @param {unknown[]} args */
  listen(...args) {
    listen(this, args, onConnection);
    return this;
  },

  /** @param {Parameters<net.Server['_listen2']>} args */
  _listen2(...args) {
    bindAndListen(this, args, onConnection);
  },

  get listening() {
    return Boolean(this._handle);
  },

  address() {
    const handle = this._handle;
    if (!handle?.getsockname || handle.isTcp === false) return this._pipeName ?? null;
    const address = {};
    const errno = handle.getsockname(address);
    if (errno) throw socketError(errno, 'address');
    return address;
  },

  /** @param {(error: Error | null, count: number) => void} callback */
  getConnections(callback) {
    if (this._workers?.length) seams.sentSockets().countAll(this, callback);
    else nextTick(callback, null, this._connections);
    return this;
  },

  /** @param {(error?: Error) => void} [callback] */
  close(callback) {
    const handle = this._handle;
    this._listeningId++;
    if (typeof callback === 'function') {
      this.once('close', handle ? callback : () => callback(ERR_SERVER_NOT_RUNNING()));
    }
    this._handle = null;
    handle?.close();
    if (this._workers?.length) seams.sentSockets().awaitAll(this);
    this._emitCloseIfDrained();
    return this;
  },

  _emitCloseIfDrained() {
    if (!this._handle && this._connections === 0) nextTick(() => this.emit('close'));
  },

  ref() {
    this._unref = false;
    this._handle?.ref();
    return this;
  },

  unref() {
    this._unref = true;
    this._handle?.unref();
    return this;
  },

  async [Symbol.asyncDispose]() {
    if (!this._handle) return;
    const error = await new Promise((resolve) => this.close(resolve));
    if (error) throw error;
  },

  /**
   * @param {Error} error
   * @param {string} event
   * @param {net.Socket} socket
   */
  [Symbol.for('nodejs.rejection')](error, event, socket) {
    if (event === 'connection') socket.destroy(error);
    else this.emit('error', error);
  },
};
Object.defineProperties(Server.prototype, Object.getOwnPropertyDescriptors(members));

module.exports = { Server: /** @type {net.ServerConstructor} */ (Server) };
