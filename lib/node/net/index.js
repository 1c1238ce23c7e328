'use strict';

// `node:net`. A `Socket` is a Duplex over a `StreamHandle`, which holds the key of a byte stream in
// Rust: TCP, a pipe, a terminal or TLS. A write is tried at once, and only one that had to be queued
// waits for the loop. `connect.js` finds a host's addresses and `dialer.js` tries them. A `Server`
// gets its `ListenerHandle` from `listen.js`, or in a cluster worker from the primary.

const { normalizeArguments } = require('./arguments');
const autoSelect = require('./auto-select');
const { isIP, isIPv4, isIPv6 } = require('../../core/ip');
const { defineLazy } = require('../../core/lazy');
const { Server } = require('./server');
const { Socket } = require('./socket');

/** @import { ConnectionListener, ServerOptions } from './types' */

/** @param {unknown[]} args */
function connect(...args) {
  const normalized = normalizeArguments(args);
  const [options] = normalized;
  const socket = new Socket(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(normalized);
}

/**
 * @param {ServerOptions | ConnectionListener} [options]
 * @param {ConnectionListener} [listener]
 */
function createServer(options, listener) {
  return new Server(options, listener);
}

module.exports = {
  _normalizeArgs: normalizeArguments,
  get BlockList() {
    return require('./block-list').BlockList;
  },
  get SocketAddress() {
    return require('./socket-address').SocketAddress;
  },
  connect,
  createConnection: connect,
  createServer,
  isIP,
  isIPv4,
  isIPv6,
  Server,
  Socket,
  Stream: Socket,
  getDefaultAutoSelectFamily: autoSelect.getDefaultAutoSelectFamily,
  setDefaultAutoSelectFamily: autoSelect.setDefaultAutoSelectFamily,
  getDefaultAutoSelectFamilyAttemptTimeout: autoSelect.getDefaultAutoSelectFamilyAttemptTimeout,
  setDefaultAutoSelectFamilyAttemptTimeout: autoSelect.setDefaultAutoSelectFamilyAttemptTimeout,
};
defineLazy(module.exports, 'BoundSocket', () => require('./bound-socket').BoundSocket);
