'use strict';

// The way to one origin, direct or by a proxy: what is open along it, and who waits for room.

const { within } = require('../../../core/callback-scope/within');
const { ownTick } = require('../../../core/ticks');
const { Connection } = require('./connection');
const { Dial } = require('./dial');

/** @import { ForwardProxy } from '../../../node/http/agent/proxy' */
/** @import { Socket } from '../../../node/net/types' */
/** @import { Exchange } from './exchange' */
/** @import { Session } from './session' */

/** @typedef {import('../../../node/url/url').URL} URL */
/** @typedef {Dial | Connection | Session} Line Each counts against the limit of connections. */

class Route {
  /** @type {Set<Line>} */
  lines = new Set();
  /** @type {Connection[]} The one used last comes last. */
  idle = [];
  /** @type {Set<Session>} Those that take new streams. */
  sessions = new Set();
  /** @type {Set<Exchange>} */
  queue = new Set();
  /** A caller of `dispatch` was told to wait for `'drain'`. */
  owesDrain = false;
  #dials = 0;
  #isReviewDue = false;

  /**
   * @param {import('./pool').Pool} pool
   * @param {string} key
   * @param {URL} url
   * @param {{ proxy?: ForwardProxy, servername?: string, isHttp1Only: boolean }} way
   */
  constructor(pool, key, url, { proxy, servername, isHttp1Only }) {
    const { origin, protocol, host, port } = url;
    const hostname = url.hostname.replace(/^\[(.*)\]$/, '$1');
    const { settings } = pool;
    const { localAddress, socketPath } = settings;
    const allowH2 = settings.allowH2 && !isHttp1Only;
    this.pool = pool;
    this.settings = settings;
    this.key = key;
    this.origin = origin;
    this.isSecure = protocol === 'https:';
    this.port = Number(port || (this.isSecure ? 443 : 80));
    this.proxy = proxy?.serves({ host: hostname, port: this.port, socketPath }) ? proxy : undefined;
    /** @type {import('./types').ConnectTarget} */
    this.target = { host, hostname, protocol, port, servername: servername ?? null, localAddress };
    if (socketPath !== undefined) this.target.socketPath = socketPath;
    if (!allowH2) this.target.allowH2 = false;
    this.isCleartextHttp2 = allowH2 && settings.http2.useH2c && !this.isSecure && !this.proxy;
    /** While it holds, one connection may do for all, so there is one attempt at a time. */
    this.expectsHttp2 = this.isCleartextHttp2 || (allowH2 && this.isSecure);
    // What each request's head has before its path, as its host, and after that.
    this.targetPrefix = '';
    this.authority = host;
    this.fixedFields = '';
    if (this.proxy && !this.isSecure) {
      this.targetPrefix = origin;
      const { authorization } = this.proxy;
      if (authorization) this.fixedFields += `proxy-authorization: ${authorization}\r\n`;
    }
  }

  /** @param {Exchange} exchange */
  carry(exchange) {
    if (this.queue.size > 0 || !this.#place(exchange)) this.enqueue(exchange);
  }

  /** @param {Exchange} exchange */
  enqueue(exchange) {
    exchange.carrier = this;
    this.queue.add(exchange);
    this.review();
  }

  /** @param {Exchange} exchange One that waits. */
  drop(exchange) {
    this.queue.delete(exchange);
    this.review();
  }

  /**
   * @param {Exchange} exchange
   * @returns {boolean} Whether there was room.
   */
  #place(exchange) {
    for (let connection; (connection = this.idle.pop()) !== undefined; connection.close()) {
      if (!connection.isFresh) continue;
      connection.carry(exchange);
      return true;
    }
    for (const session of this.sessions) {
      if (!session.hasRoomFor(exchange)) continue;
      session.carry(exchange);
      return true;
    }
    if (!this.#mayDial) return false;
    const dial = new Dial(this, exchange);
    this.lines.add(dial);
    this.#dials++;
    dial.start();
    return true;
  }

  get #mayDial() {
    if (this.lines.size >= this.settings.connections) return false;
    if (!this.expectsHttp2) return true;
    return this.#dials === 0 && [...this.sessions].every((session) => session.hasSettings);
  }

  /** Whether a further request would have to wait for the limit of connections, or behind others. */
  get isBusy() {
    if (this.queue.size > 0) return true;
    if (this.idle.length > 0 || this.lines.size < this.settings.connections) return false;
    return ![...this.sessions].some((session) => session.hasRoom);
  }

  /**
   * Puts a connected socket in the place of its attempt.
   * @param {Dial} dial
   * @param {Socket} socket
   * @param {boolean} isHttp2
   */
  adopt(dial, socket, isHttp2) {
    const line = isHttp2
      ? within(undefined, () => new (require('./session').Session)(this, socket))
      : new Connection(this, socket);
    this.lines.add(line);
    this.expectsHttp2 = isHttp2;
    this.forget(dial);
    this.tell('connect');
    return line;
  }

  /** @param {Connection} connection It is free for another exchange. */
  keep(connection) {
    this.idle.push(connection);
    this.noteRoom();
  }

  noteRoom() {
    if (this.queue.size > 0 || this.owesDrain || this.pool.isClosed) this.review();
  }

  /** @param {Line} line */
  forget(line) {
    if (!this.lines.delete(line)) return;
    if (line instanceof Dial) this.#dials--;
    const at = this.idle.indexOf(/** @type {Connection} */ (line));
    if (at !== -1) this.idle.splice(at, 1);
    this.review();
  }

  /** Acts on what has changed, outside the callbacks that changed it. */
  review() {
    if (this.#isReviewDue) return;
    this.#isReviewDue = true;
    within(undefined, ownTick, undefined, () => this.#advance());
  }

  #advance() {
    const { pool, queue } = this;
    this.#isReviewDue = false;
    if (pool.failure !== null) this.#fail(pool.failure.error);
    for (const exchange of queue) {
      if (!within(exchange.context, this.#place, this, exchange)) break;
      queue.delete(exchange);
    }
    if (pool.isClosed && queue.size === 0) {
      for (const connection of this.idle.splice(0)) connection.close();
      for (const session of this.sessions) session.retire();
    }
    if (this.owesDrain && !this.isBusy) {
      this.owesDrain = false;
      this.tell('drain');
    }
    if (this.lines.size === 0 && queue.size === 0) pool.forget(this);
  }

  /** @param {unknown} error */
  #fail(error) {
    for (const line of this.lines) line.fail(error);
    for (const exchange of this.queue) {
      this.queue.delete(exchange);
      exchange.onError(error);
    }
  }

  /**
   * Has the agent emit an event about this origin.
   * @param {string} event
   * @param {() => unknown} [getError]
   */
  tell(event, getError) {
    const { agent } = this.pool;
    if (agent.listenerCount(event) === 0) return;
    const origin = new (require('../../../node/url/url').URL)(this.origin);
    const errors = getError ? [getError()] : [];
    ownTick(() => agent.emit(event, origin, [agent], ...errors));
  }

  /**
   * @param {Connection | Session} line
   * @param {unknown} [error] Why it has closed, unless that was our choice.
   */
  disconnect(line, error) {
    const errors = () => require('./errors');
    const usual = () =>
      this.pool.isClosed ? errors().destroyed() : errors().informational('reset');
    this.tell('disconnect', () => error ?? usual());
    this.forget(line);
  }
}

module.exports = { Route };
