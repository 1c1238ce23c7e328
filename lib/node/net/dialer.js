'use strict';

// One call of `socket.connect`, from knowing the addresses to being connected or giving up.

const { ERRNO, socketError } = require('../../core/errors/system');
const { observed, report } = require('../../core/probes/performance');
const { now } = require('../../core/clock');
const { clearTimeout, setTimeout } = require('../../core/timers/internal');
const { ERR_IP_BLOCKED } = require('./errors');
const { causedBy } = require('./handle');
const { applySettings } = require('./tcp-settings');

/** @import { Timeout } from '../../core/timers/timeout' */
/** @import { StreamHandle } from './stream-handle' */
/** @import { AddressInfo, LookupAddress, Socket } from './types' */

/**
 * Where a TCP socket connects to. That of a Unix socket is empty.
 * @typedef {object} Route
 * @property {string} host
 * @property {number | string} [family]
 * @property {number} port
 * @property {string} [localAddress]
 * @property {number} [localPort]
 * @property {boolean} triesAll Whether to try every address of the host.
 * @property {number} attemptTimeout How long each address but the last is given.
 */

class Dialer {
  /**
   * @param {Socket} socket
   * @param {Route} route
   */
  constructor(socket, route) {
    this.socket = socket;
    this.handle = /** @type {StreamHandle} */ (socket._handle);
    this.route = route;
    /** @type {LookupAddress[]} */
    this.candidates = [];
    /** @type {(Error & { code?: string })[]} One for each address that has failed. */
    this.failures = [];
  }

  /** False once the socket is destroyed, even if it is connecting again by now. */
  get isWanted() {
    return this.socket.connecting && this.socket._handle === this.handle;
  }

  /** @param {string} path */
  dialPath(path) {
    const oncomplete = (/** @type {number} */ errno) => {
      if (errno < 0) this.fail(socketError(errno, 'connect', path));
      else this.succeed();
    };
    this.handle.connect({ oncomplete }, path);
  }

  /** @param {LookupAddress[]} candidates Tried in turn, and not raced as RFC 8305 has it. */
  dial(candidates) {
    this.candidates = candidates;
    if (candidates.length > 1) this.socket.autoSelectFamilyAttemptedAddresses = [];
    this.tryNext();
  }

  /** @returns {void} */
  tryNext() {
    if (!this.isWanted) return;
    const { socket, route, candidates, failures } = this;
    const candidate = candidates[failures.length];
    const { address, family } = candidate;
    const error = this.prepare(candidate);
    if (error) return this.moveOn(error);

    socket.emit('connectionAttempt', address, route.port, family);
    if (!this.isWanted) return;
    if (candidates.length > 1) {
      /** @type {string[]} */ (socket.autoSelectFamilyAttemptedAddresses).push(
        `${address}:${route.port}`,
      );
    }
    causedBy(this.handle, () => this.attempt(candidate));
  }

  /**
   * @param {LookupAddress} candidate
   * @returns {Error | undefined} Why it cannot be tried.
   */
  prepare({ address, family }) {
    if (this.socket.blockList?.check(address, `ipv${family}`)) return ERR_IP_BLOCKED(address);
    const { localAddress, localPort } = this.route;
    if (!localAddress && !localPort) return undefined;
    const local = localAddress ?? (family === 4 ? '0.0.0.0' : '::');
    const errno = this.handle.bind(local, localPort ?? 0);
    return errno < 0 ? socketError(errno, 'bind', local, localPort) : undefined;
  }

  /** @param {LookupAddress} candidate */
  attempt({ address, family }) {
    const { socket, handle, route, failures } = this;
    const number = failures.length;
    const isCurrent = () => failures.length === number && this.isWanted;
    const startTime = observed.net > 0 ? now() : undefined;
    /** @type {Timeout | null} */
    let timer = null;
    const oncomplete = (/** @type {number} */ errno) => {
      clearTimeout(timer);
      if (!isCurrent()) return;
      if (errno === 0) {
        if (startTime !== undefined) {
          report('net', 'connect', startTime, { host: address, port: route.port });
        }
        return this.succeed();
      }
      const error = this.connectError(errno, address, failedAtOnce < 0);
      socket.emit('connectionAttemptFailed', address, route.port, family, error);
      this.moveOn(error);
    };
    /** @type {number} */
    const failedAtOnce = handle.connect({ oncomplete }, address, route.port);
    if (number === this.candidates.length - 1 || failedAtOnce < 0) return;
    timer = setTimeout(() => {
      // After a busy spell, timers run before the loop has seen that the socket did connect.
      if (!isCurrent() || handle.getpeername({}) === 0) return;
      socket.emit('connectionAttemptTimeout', address, route.port, family);
      this.moveOn(socketError(ERRNO.ETIMEDOUT, 'connect', address, route.port));
    }, route.attemptTimeout);
  }

  /**
   * The message names the local end where that may be the cause.
   * @param {number} errno
   * @param {string} address
   * @param {boolean} atOnce
   */
  connectError(errno, address, atOnce) {
    const { port, localAddress, localPort } = this.route;
    const error = socketError(errno, 'connect', address, port);
    const chosen = localAddress && localPort;
    if (!chosen && !atOnce) return error;
    /** @type {AddressInfo} */
    const local = { address: localAddress, port: localPort };
    if (chosen) Object.assign(error, { localAddress, localPort });
    else this.handle.getsockname(local);
    const detailed = `${error.message} - Local (${local.address}:${local.port})`;
    error.stack = `${error.stack}`.replace(error.message, detailed);
    error.message = detailed;
    return error;
  }

  /**
   * @param {Error} error Of the current address.
   * @returns {void}
   */
  moveOn(error) {
    const { candidates, failures } = this;
    failures.push(error);
    if (candidates.length === 1) return this.fail(error);
    if (failures.length === candidates.length) {
      return this.fail(Object.assign(new AggregateError(failures), { code: failures[0].code }));
    }
    if (this.isWanted) this.handle.discard();
    return this.tryNext();
  }

  /** @param {Error} error */
  fail(error) {
    if (this.isWanted) this.socket.destroy(error);
  }

  succeed() {
    if (!this.isWanted) return;
    const { socket } = this;
    socket.connecting = false;
    if (socket._sockname !== null) socket._sockname = null;
    socket._unrefTimer();
    applySettings(socket);
    socket.emit('connect');
    socket.emit('ready');
    // Reading at once lets a socket that nobody reads notice that the peer has left.
    if (socket.readable && !socket.isPaused()) socket.read(0);
  }
}

module.exports = { Dialer };
