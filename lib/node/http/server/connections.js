'use strict';

// The connections of one server, and their deadlines. No connection has a timer: each has time
// stamps, which a few timers for the whole server look through.

const native = require('native:http');
const { run, setContext } = require('../../../core/callback-scope');
const {
  clearInterval,
  clearTimeout,
  setInterval,
  unrefTimeout,
} = require('../../../core/timers/internal');
const { ERR_HTTP_REQUEST_TIMEOUT } = require('../errors');
const { keepAliveLines } = require('../outgoing/head');
const { kConnectionsCheckingInterval } = require('../symbols');
const { NEVER } = require('./connection');

/** @import { Timeout } from '../../../core/timers/timeout' */
/** @import * as http from '../types' */
/** @import { Connection } from './connection' */

const MAX_DELAY = 2 ** 31 - 1;
/** Idle connections are looked through at most this often in one keep-alive period. */
const SWEEPS_PER_PERIOD = 16;
/** Waking costs a request about a microsecond, so only a connection idle for this long sleeps. */
const SLEEP_DELAY = 100;

/** @extends {Set<Connection>} */
class Connections extends Set {
  /** @param {http.Server} server */
  constructor(server) {
    super();
    this.server = server;
    /** @type {Timeout | null} */
    this.idleTimer = null;
    /** The `keepAliveTimeout` that `idleTimer` was set for. */
    this.watchedTimeout = 0;
    /** @type {Connection[]} Those that have become idle lately. */
    this.sleepCandidates = [];
    this.hint = { timeout: 0, maxRequests: 0, lines: keepAliveLines(0, 0) };
  }

  /** The lines that announce the server's limits, which a program may change at any time. */
  keepAliveLines() {
    const { keepAliveTimeout: timeout, maxRequestsPerSocket: maxRequests } = this.server;
    if (timeout !== this.hint.timeout || maxRequests !== this.hint.maxRequests) {
      this.hint = { timeout, maxRequests, lines: keepAliveLines(timeout, maxRequests) };
    }
    return this.hint.lines;
  }

  startChecking() {
    const { server } = this;
    this.stopChecking();
    const check = () => this.expireRequests();
    server[kConnectionsCheckingInterval] = setInterval(check, server.connectionsCheckingInterval);
    server[kConnectionsCheckingInterval].unref();
  }

  stopChecking() {
    clearInterval(this.server[kConnectionsCheckingInterval]);
  }

  /** Enforces `headersTimeout` and `requestTimeout`. */
  expireRequests() {
    const forRequest = this.server.requestTimeout || Infinity;
    const forHead = Math.min(this.server.headersTimeout || Infinity, forRequest);
    const now = native.now();
    for (const connection of this) {
      const allowed = connection.receiving === null ? forHead : forRequest;
      if (connection.requestSince === NEVER || now - connection.requestSince <= allowed) continue;
      connection.requestSince = NEVER;
      connection.onFault(ERR_HTTP_REQUEST_TIMEOUT());
    }
  }

  /** How long a connection may idle: a little longer than clients are told, to avoid a race. */
  idlePeriod() {
    const { keepAliveTimeout, keepAliveTimeoutBuffer: buffer } = this.server;
    if (!(keepAliveTimeout > 0)) return Infinity;
    return Number(keepAliveTimeout) + (Number.isFinite(buffer) && buffer >= 0 ? buffer : 1000);
  }

  /** @param {Connection} connection It has become idle. */
  watchIdle(connection) {
    if (!connection.isSleepCandidate) this.addSleepCandidate(connection);
    if (this.idleTimer === null) this.sweepAfter(this.idlePeriod());
    else if (this.watchedTimeout !== this.server.keepAliveTimeout) this.sweepAfter(1);
  }

  /** @param {Connection} connection */
  addSleepCandidate(connection) {
    connection.isSleepCandidate = true;
    if (this.sleepCandidates.push(connection) > 1) return;
    unrefTimeout(() => this.putToSleep(), SLEEP_DELAY);
  }

  putToSleep() {
    // As in `expireIdle`.
    setContext(undefined);
    const { sleepCandidates } = this;
    const now = native.now();
    this.sleepCandidates = [];
    for (const connection of sleepCandidates) {
      connection.isSleepCandidate = false;
      if (connection.idleSince === NEVER || connection.reader === null) continue;
      if (now - connection.idleSince >= SLEEP_DELAY) connection.sleep();
      else this.addSleepCandidate(connection);
    }
  }

  /** @param {number} delay */
  sweepAfter(delay) {
    clearTimeout(this.idleTimer);
    this.watchedTimeout = this.server.keepAliveTimeout;
    this.idleTimer = unrefTimeout(() => this.expireIdle(), Math.min(delay, MAX_DELAY));
  }

  expireIdle() {
    // The timer has the stores of whichever request set it, and must not pass them on.
    setContext(undefined);
    const period = this.idlePeriod();
    const now = native.now();
    const expired = [];
    let soonest = Infinity;
    for (const connection of this) {
      if (connection.idleSince === NEVER) continue;
      const left = connection.idleSince + period - now;
      if (left <= 0) expired.push(connection);
      else soonest = Math.min(soonest, left);
    }
    this.idleTimer = null;
    if (soonest < Infinity) this.sweepAfter(Math.max(soonest, period / SWEEPS_PER_PERIOD));
    for (const connection of expired) {
      connection.idleSince = NEVER;
      run(connection, () => connection.socket.emit('timeout'));
    }
  }

  /** @param {Connection} connection */
  delete(connection) {
    const deleted = super.delete(connection);
    if (this.size === 0) {
      // The timer would keep a closed server in memory.
      clearTimeout(this.idleTimer);
      this.idleTimer = null;
    }
    return deleted;
  }
}

module.exports = { Connections };
