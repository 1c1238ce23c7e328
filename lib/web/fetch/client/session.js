'use strict';

// An HTTP/2 connection, which carries many exchanges at once, each on a `stream`.

const { now } = require('native:http');
const { within } = require('../../../core/callback-scope/within');
const { unrefTimeout } = require('../../../core/timers/internal');
const { LONGEST } = require('../../../core/timers/timeout');
const { connect } = require('../../../node/http2/client');
const { claimContext } = require('../../../node/net/context');
const errors = require('./errors');
const { Stream } = require('./stream');

/** @import { Timeout } from '../../../core/timers/timeout' */
/** @import { Socket } from '../../../node/net/types' */
/** @import { Exchange } from './exchange' */

/** Servers are asked to allow at least so many (RFC 9113, section 6.5.2). */
const PRESUMED_MAX_STREAMS = 100;

/**
 * For a timer that serves many callers, and must not keep the async context of one.
 * @param {() => void} callback
 * @param {number} delay
 * @returns {Timeout}
 */
const sharedTimer = (callback, delay) =>
  within(undefined, unrefTimeout, undefined, callback, Math.min(delay, LONGEST));

class Session {
  /** @type {Set<Stream>} */
  #streams = new Set();
  #peerLimit = PRESUMED_MAX_STREAMS;
  #carried = 0;
  #openedAt = now();
  /** @type {Timeout | undefined} */
  #idleTimer;
  /** @type {Timeout | undefined} */
  #pingTimer;
  #awaitsPong = false;
  /** @type {unknown} Why it takes no more streams, unless that is our choice. */
  cause;
  /** The peer's first `SETTINGS` frame has come. */
  hasSettings = false;
  /** The peer has said that it will not act on streams after this one. */
  lastStream = Infinity;

  /**
   * @param {import('./route').Route} route
   * @param {Socket} socket
   */
  constructor(route, socket) {
    const { settings, connectionWindowSize, pingInterval } = route.settings.http2;
    this.route = route;
    this.socket = socket;
    claimContext(socket);
    this.http2 = connect(route.origin, {
      createConnection: () => socket,
      settings,
      connectionWindowSize,
    });
    this.http2.on('remoteSettings', (/** @type {{ maxConcurrentStreams: number }} */ remote) => {
      this.hasSettings = true;
      this.#peerLimit = remote.maxConcurrentStreams;
      route.noteRoom();
    });
    this.http2.on('goaway', (/** @type {number} */ code, /** @type {number} */ lastStream) => {
      this.lastStream = lastStream;
      this.cause = errors.informational(`HTTP/2: "GOAWAY" frame received with code ${code}`);
      this.#withdraw();
    });
    // Each stream hears of the end by itself.
    this.http2.on('error', (/** @type {Error} */ error) => (this.cause = error));
    this.http2.on('close', () => this.#close(this.cause ?? this.brokenSocket()));
    if (pingInterval > 0) this.#pingTimer = sharedTimer(() => this.#ping(), pingInterval);
    route.sessions.add(this);
  }

  get load() {
    return this.#streams.size;
  }

  get hasRoom() {
    const limit = Math.min(this.route.settings.http2.maxStreams, this.#peerLimit);
    return this.load < limit && !this.http2.destroyed && !this.http2.closed;
  }

  /** @param {Exchange} exchange */
  hasRoomFor({ body }) {
    if (now() - this.#openedAt >= this.route.settings.lifetime) {
      this.retire();
      return false;
    }
    // Until the peer's limit is known, only what can be sent again risks being refused.
    return this.hasRoom && (this.hasSettings || this.load === 0 || body?.source !== null);
  }

  /** @param {Exchange} exchange */
  carry(exchange) {
    const stream = new Stream(this, exchange);
    if (this.#streams.add(stream).size === 1) {
      this.#idleTimer?.close();
      this.http2.ref();
    }
    if (++this.#carried >= this.route.settings.maxRequests) this.#withdraw();
    stream.start();
  }

  /** The exchange that it was opened for is given up before it has a stream. */
  drop() {
    this.#rest();
  }

  /** @param {Stream} stream */
  release(stream) {
    this.#streams.delete(stream);
    this.#rest();
    this.route.noteRoom();
  }

  #rest() {
    if (this.load > 0) return;
    if (!this.route.sessions.has(this)) return this.#close(this.cause);
    this.http2.unref();
    this.#idleTimer = sharedTimer(() => this.retire(), this.route.settings.keepAlive);
  }

  /** Takes no more streams, and closes after the last. */
  retire() {
    this.#withdraw();
    this.#rest();
  }

  #withdraw() {
    this.route.sessions.delete(this);
    this.route.noteRoom();
  }

  #ping() {
    if (this.http2.destroyed || this.http2.closed) return;
    if (this.#awaitsPong) return this.fail(errors.informational('HTTP/2: PING was not answered'));
    this.#awaitsPong = true;
    this.http2.ping(() => (this.#awaitsPong = false));
    this.#pingTimer?.refresh();
  }

  brokenSocket() {
    return errors.brokenSocket('other side closed', this.socket);
  }

  /** @param {unknown} error */
  fail(error) {
    this.cause = error;
    this.#withdraw();
    for (const stream of this.#streams) stream.exchange.fail(error);
    this.#close(error);
  }

  /** @param {unknown} error */
  #close(error) {
    const { route } = this;
    if (!route.lines.has(this)) return;
    this.#idleTimer?.close();
    this.#pingTimer?.close();
    route.sessions.delete(this);
    route.disconnect(this, error);
    this.http2.destroy();
  }
}

module.exports = { Session };
