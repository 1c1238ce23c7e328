'use strict';

// A socket that carries one exchange at a time, and waits with its route between them, if it
// persists (RFC 9112, section 9.3).

const { now } = require('native:http');
const { kAsyncId, kContext, kTriggerId } = require('../../../core/callback-scope/keys');
const { within } = require('../../../core/callback-scope/within');
const { LONGEST } = require('../../../core/timers/timeout');
const { streamKeyOf } = require('../../../node/http/outgoing/wire');
const packed = require('../../../node/http/parser/packed');
const { pool: readers } = require('../../../node/http/parser/reader');
const { STRICT } = require('../../../node/http/validation');
const { claimContext } = require('../../../node/net/context');
const { hasInput } = require('../../../node/net/idle-input');
const { unrefTimeout } = require('../../../core/timers/internal');
const channels = require('./channels');
const { RESPONSE_TIMEOUT } = require('./settings');
const { writeRequest } = require('./upload');
const { onSave } = require('../../../core/snapshot');

/** @import { ParseError, Reader } from '../../../node/http/parser/reader' */
/** @import { StreamHandle } from '../../../node/net/stream-handle' */
/** @import { Socket } from '../../../node/net/types' */

/** @typedef {import('./exchange').Exchange} Exchange */

const errors = () => require('./errors');

// In milliseconds.
const SWEEP_INTERVAL = 1000;

const KEEP_ALIVE_FIELD = packed.FIELD_NAMES.indexOf('keep-alive');
const SWITCHING_PROTOCOLS = 101;

/** @type {Set<Connection>} One timer serves the timeouts of all. */
const connections = new Set();
let isSweepDue = false;
onSave(() => connections.forEach((connection) => connection.drop()));

function scheduleSweep() {
  if (isSweepDue || connections.size === 0) return;
  isSweepDue = true;
  // The timer serves many callers, and must not keep the async context of the first.
  within(undefined, unrefTimeout, undefined, sweep, SWEEP_INTERVAL);
}

function sweep() {
  isSweepDue = false;
  for (const connection of connections) {
    within(connection.exchange?.context, connection.checkTime, connection);
  }
  scheduleSweep();
}

/**
 * @param {string | undefined} hint The value of `Keep-Alive`.
 * @param {import('./settings').Settings} settings
 */
function keepAliveFrom(hint, { keepAlive, keepAliveMargin, maxKeepAlive }) {
  const seconds = /timeout=(\d+)/.exec(hint ?? '')?.[1];
  if (seconds === undefined) return keepAlive;
  return Math.min(Number(seconds) * 1000 - keepAliveMargin, maxKeepAlive);
}

class Connection {
  /**
   * @param {import('./route').Route} route
   * @param {Socket} socket A program's connector may give any Duplex.
   */
  constructor(route, socket) {
    const { settings } = route;
    this.route = route;
    this.socket = socket;
    /** @type {Exchange | null} */
    this.exchange = null;
    /** @type {Reader} */
    this.reader = readers.alloc().open(this, false, settings.maxHeaderSize, Infinity, STRICT);
    /** @type {Record<string, Function>} */
    this.listeners = {
      data: (/** @type {Uint8Array} */ chunk) => this.onData(chunk),
      timeout: () => this.onSilence(),
      end: () => this.onPeerEnded(),
      error: (/** @type {Error} */ error) => this.fail(error),
      close: () => connections.has(this) && this.fail(errors().brokenSocket('closed', socket)),
    };
    /** The message being read is a 1xx response, and the real one is still to come. */
    this.isInterim = false;
    this.isPersistent = false;
    /** @type {string | undefined} */
    this.hint = undefined;
    this.keepAlive = settings.keepAlive;
    this.expiresAt = now() + settings.lifetime;
    /** When it will have been idle for too long. */
    this.staleAt = Infinity;
    this.carried = 0;
    this.typeOfService = 0;
    /** For how long the peer has kept an exchange waiting, as the sweeps have counted. */
    this.stalled = 0;

    for (const [event, listener] of Object.entries(this.listeners)) socket.on(event, listener);
    const isSeen = channels.connected.hasSubscribers || channels.sendHeaders.hasSubscribers;
    if (!isSeen && settings.hasOwnConnector) this.tap();
    connections.add(this);
    scheduleSweep();
  }

  get load() {
    return this.exchange === null ? 0 : 1;
  }

  /** For a socket that the program has not seen, and so does not listen to. */
  tap() {
    const key = streamKeyOf(this.socket);
    if (key === undefined) return;
    // Heads come in the handle's async scope, as the socket's events do.
    const handle = /** @type {StreamHandle} */ (this.socket._handle);
    this.reader.tap(key, {
      [kAsyncId]: handle[kAsyncId],
      [kTriggerId]: handle[kTriggerId],
      get [kContext]() {
        return handle[kContext];
      },
      onTappedHead: (/** @type {[string, ArrayBuffer?, number?]} */ ...parsed) =>
        this.exchange === null ? this.close() : this.reader.feedParsed(...parsed),
    });
  }

  /** @param {Exchange} exchange */
  carry(exchange) {
    const { socket } = this;
    this.exchange = exchange;
    this.stalled = 0;
    this.carried++;
    exchange.carrier = this;
    within(exchange.context, claimContext, undefined, socket);
    socket.ref?.();
    if (exchange.isPaused) socket.pause();
    const typeOfService = exchange.particulars?.typeOfService ?? 0;
    if (typeOfService !== this.typeOfService) this.setTypeOfService(typeOfService);
    this.limitSilence(exchange.headersTimeout);
    writeRequest(socket, exchange);
  }

  /** @param {number} typeOfService */
  setTypeOfService(typeOfService) {
    this.typeOfService = typeOfService;
    // Only an IP socket has one.
    if (this.socket.remoteFamily) this.socket.setTypeOfService(typeOfService);
  }

  pause() {
    this.socket.pause();
  }

  resume() {
    this.socket.resume();
  }

  drop() {
    this.close();
  }

  /**
   * A request's own timeout may be far shorter than the sweeps can tell.
   * @param {number} [timeout]
   */
  limitSilence(timeout) {
    if (timeout || this.socket.timeout) this.socket.setTimeout?.(Math.min(timeout ?? 0, LONGEST));
  }

  /** Whether a silence is the program's doing, and not the peer's. */
  get awaitsProgram() {
    const { socket } = this;
    const exchange = /** @type {Exchange} */ (this.exchange);
    return socket.isPaused() || (exchange.upload !== null && socket.writableLength === 0);
  }

  onSilence() {
    const { exchange } = this;
    if (exchange === null) return this.close();
    if (!exchange.ownTimeout) return;
    if (this.awaitsProgram) this.limitSilence(exchange.ownTimeout);
    else this.timeOut();
  }

  timeOut() {
    const { hasHead } = /** @type {Exchange} */ (this.exchange);
    this.fail(hasHead ? errors().bodyTimeout() : errors().headersTimeout());
  }

  get isFresh() {
    return now() < this.staleAt && !hasInput(this.socket);
  }

  /** @param {Uint8Array} chunk */
  onData(chunk) {
    if (this.exchange === null) this.close();
    else this.reader.feed(chunk);
  }

  /** @param {string} section */
  onHead(section) {
    const exchange = /** @type {Exchange} */ (this.exchange);
    const { method, upgrade } = exchange.message;
    const status = packed.codeOf(section);
    const flags = packed.flagsOf(section);
    if ((upgrade !== null && flags & packed.UPGRADE) || (method === 'CONNECT' && status >= 200)) {
      return this.handOver(section);
    }
    if (status === SWITCHING_PROTOCOLS || status < 100) {
      return this.fail(
        errors().brokenSocket(status < 100 ? 'bad response' : 'bad upgrade', this.socket),
      );
    }
    this.isInterim = status < 200;
    if (this.isInterim)
      return exchange.handler.onInterim?.(status, packed.textOf(section), section);
    this.limitSilence(exchange.bodyTimeout);
    if (method === 'HEAD') this.reader.skipBody();
    const hint = packed.findField(section, KEEP_ALIVE_FIELD);
    if (hint !== this.hint) this.keepAlive = keepAliveFrom((this.hint = hint), this.route.settings);
    // A server that wrongly sends a body after a HEAD would have it taken for the next response.
    this.isPersistent = (flags & packed.KEEP_ALIVE) !== 0 && method !== 'HEAD';
    exchange.onHead(status, packed.textOf(section), section);
  }

  /** @param {Uint8Array} chunk */
  onBody(chunk) {
    /** @type {Exchange} */ (this.exchange).onBody(chunk);
  }

  /** @param {string} trailers */
  onEnd(trailers) {
    if (this.isInterim) return;
    const { socket, reader } = this;
    const exchange = /** @type {Exchange} */ (this.detach());
    const isSent = exchange.upload === null && socket.writableLength === 0;
    const isRead = reader.at === reader.chunk.length && reader.backlog === null;
    const isWanted =
      this.isPersistent &&
      !exchange.message.reset &&
      this.carried < this.route.settings.maxRequests;
    if (isWanted && isSent && isRead && this.keepAlive > 0) {
      this.staleAt = Math.min(now() + this.keepAlive, this.expiresAt);
      if (socket.isPaused()) socket.resume();
      socket.unref?.();
      if (this.keepAlive < SWEEP_INTERVAL) this.limitSilence(this.keepAlive);
      within(undefined, claimContext, undefined, socket);
      this.route.keep(this);
    } else {
      this.close();
    }
    exchange.onEnd(trailers === packed.EMPTY_SECTION ? undefined : trailers);
  }

  /** @param {ParseError} fault */
  onFault(fault) {
    this.fail(errors().badResponse(fault));
  }

  onDrained() {}

  onPeerEnded() {
    this.isPersistent = false;
    if (this.exchange?.hasHead) this.reader.finish();
    if (connections.has(this)) this.fail(errors().brokenSocket('other side closed', this.socket));
  }

  checkTime() {
    const { exchange, socket } = this;
    if (exchange === null) {
      if (now() >= this.staleAt) this.close();
    } else if (exchange.ownTimeout === undefined) {
      const isStill =
        !this.awaitsProgram && /** @type {number} */ (socket._handle?.idleTime) >= SWEEP_INTERVAL;
      this.stalled = isStill ? this.stalled + SWEEP_INTERVAL : 0;
      if (this.stalled >= RESPONSE_TIMEOUT) this.timeOut();
    }
  }

  /**
   * Hands the socket over to the exchange, with the bytes that came after the head.
   * @param {string} section
   */
  handOver(section) {
    const { socket } = this;
    const rest = this.reader.rest();
    for (const [event, listener] of Object.entries(this.listeners)) socket.off(event, listener);
    socket.readableFlowing = null;
    if (rest.length > 0) socket.unshift(rest);
    const exchange = /** @type {Exchange} */ (this.detach());
    this.retire(undefined);
    exchange.onUpgrade(packed.codeOf(section), packed.textOf(section), section, socket);
  }

  /** @param {unknown} error */
  fail(error) {
    const { exchange } = this;
    this.close(error);
    exchange?.onError(error);
  }

  /**
   * Does not tell the exchange.
   * @param {unknown} [cause]
   */
  close(cause) {
    if (!connections.has(this)) return;
    this.detach();
    this.retire(cause);
    this.socket.off('data', this.listeners.data).destroy();
  }

  detach() {
    const { exchange } = this;
    if (exchange !== null) exchange.carrier = null;
    this.exchange = null;
    this.limitSilence(0);
    return exchange;
  }

  /** @param {unknown} cause */
  retire(cause) {
    connections.delete(this);
    this.reader.free();
    this.route.disconnect(this, cause);
  }
}

module.exports = { Connection };
