'use strict';

// The private side of a session: its state, and the methods that Rust calls.

const native = require('native:http2');
const { Resource, enter, leave, run } = require('../../core/callback-scope');
const { Buffer } = require('../buffer');
const { ERR_SOCKET_CLOSED } = require('../net/errors');
const { kIdleTimer, stopIdleTimer } = require('../net/idle-timeout');
const { now } = require('../../core/clock');
const { nextTick } = require('../../core/ticks');
const { setImmediate } = require('../../core/timers/internal');
const { NGHTTP2_CANCEL, NGHTTP2_NO_ERROR } = require('./constants');
const { debug } = require('./debug');
const errors = require('./errors');
const { toHeaderObject } = require('./incoming-headers');
const { SessionMeter, channels } = require('./observers');
const { limit, nativeLimits } = require('./options');
const { initialSettings, toEntries, withEntries } = require('./settings');
const transport = require('./transport');

/** @import { Exchange } from './exchange' */
/** @import { IdleTimer } from '../net/idle-timeout' */
/** @import { Http2Session } from './session' */
/** @import { IncomingHeaders, SessionOptions, Settings, Transport } from './types' */

/**
 * Makes the stream that the peer has opened, and announces it.
 * @typedef {(link: Link, id: number, headers: IncomingHeaders, flags: number, raw: string[]) => void} Acceptor
 */

/** A ping or a change of settings that waits for its acknowledgement (RFC 9113, 6.5.3 and 6.7). */
class PendingAck extends Resource {
  startTime = now();

  /**
   * @param {string} type
   * @param {number[] | undefined} entries Those of a change of settings.
   * @param {Function | undefined} callback
   */
  constructor(type, entries, callback) {
    super(type);
    this.entries = entries;
    this.callback = callback;
  }

  /** @param {...unknown} results */
  settle(...results) {
    this.emitDestroy();
    if (this.callback) run(this, this.callback, undefined, ...results);
  }
}

class Link extends Resource {
  /** @type {number} Rust's session. Undefined until the socket is connected. */
  key = /** @type {never} */ (undefined);
  /** @type {Map<number, Exchange>} */
  exchanges = new Map();
  /** @type {Map<Exchange, () => void>} Requests that wait for the socket, and what sends each. */
  unsent = new Map();
  /** @type {(() => void)[]} Other work that does. */
  postponed = [];
  /** @type {PendingAck[]} */
  pings = [];
  /** @type {PendingAck[]} */
  settingsChanges = [];
  /** @type {Settings} */
  localSettings = initialSettings();
  /** @type {Settings} */
  remoteSettings = initialSettings();
  /** @type {IdleTimer | null} */
  [kIdleTimer] = null;
  /** @type {Set<string> | undefined} */
  #origins;
  /** @type {{ code: number, lastStream: number } | undefined} The peer's. */
  goAway;
  /** @type {boolean | undefined} */
  encrypted;
  /** @type {string | false | null | undefined} */
  alpnProtocol;
  meter = new SessionMeter();
  isClosed = false;
  isDestroyed = false;
  /** What the session was destroyed with. */
  code = NGHTTP2_NO_ERROR;

  /**
   * @param {Http2Session} session
   * @param {Transport} socket
   * @param {SessionOptions} options
   * @param {boolean} isServer
   * @param {Acceptor} accept
   */
  constructor(session, socket, options, isServer, accept) {
    super('HTTP2SESSION');
    this.session = session;
    /** Undefined once the session is destroyed. */
    this.socket = socket;
    this.options = options;
    this.isServer = isServer;
    this.accept = accept;
    this.isStrict = options.strictSingleValueFields !== false;
    this.channels = isServer ? channels.server : channels.client;
    transport.watch(this, socket);
    debug?.session(this, 'created');
  }

  get isConnecting() {
    return this.key === undefined && !this.isDestroyed;
  }

  start() {
    const { socket } = this;
    if (!socket.connecting && !socket.secureConnecting) return this.#connect();
    return socket.once(socket.encrypted ? 'secureConnect' : 'connect', () => {
      try {
        if (!this.isDestroyed) this.#connect();
      } catch (error) {
        this.session.destroy(error);
      }
    });
  }

  #connect() {
    const { socket, session, options } = this;
    const entries = toEntries(options.settings);
    this.encrypted = Boolean(socket.encrypted);
    this.alpnProtocol = this.encrypted ? socket.alpnProtocol : 'h2c';
    this.key = native.create(
      transport.listenerFor(this),
      this.isServer,
      nativeLimits(options, this.isServer),
    );
    transport.start(socket, this.key);
    this.sendSettings(entries, undefined);
    const { connectionWindowSize: window } = options;
    if (window !== undefined) this.check(native.setLocalWindow(this.key, window));
    for (const work of this.postponed.splice(0)) if (!this.isDestroyed) work();
    nextTick(() => {
      for (const [exchange, send] of this.unsent) {
        this.unsent.delete(exchange);
        run(exchange, send);
      }
      if (!this.isDestroyed) session.emit('connect', session, socket);
    });
    // It will emit nothing more.
    if (socket.destroyed) nextTick(() => this.onSocketClose());
  }

  /** @param {() => void} work */
  whenConnected(work) {
    if (this.isConnecting) this.postponed.push(work);
    else work();
  }

  /** @param {number} status Of a call into Rust that the session cannot do without. */
  check(status) {
    if (status < 0) this.session.destroy(errors.libraryError(status));
  }

  queuedBytes() {
    return this.key === undefined ? 0 : native.queuedBytes(this.key, 0);
  }

  /** The origins that a secure session speaks for (RFC 8336). */
  get origins() {
    if (this.#origins !== undefined) return this.#origins;
    const { servername, remoteAddress, remoteFamily, remotePort } = this.socket;
    const host = servername || (remoteFamily === 'IPv6' ? `[${remoteAddress}]` : remoteAddress);
    const url = require('../url/url').URL.parse(`https://${host}:${remotePort ?? 443}`);
    return (this.#origins = new Set(host && url ? [url.origin] : []));
  }

  /**
   * @param {number[]} entries
   * @param {Function | undefined} callback
   */
  sendSettings(entries, callback) {
    if (this.settingsChanges.length >= limit(this.options.maxOutstandingSettings, 10, 1)) {
      this.session.destroy(errors.ERR_HTTP2_MAX_PENDING_SETTINGS_ACK());
      return;
    }
    debug?.session(this, 'sending settings');
    this.settingsChanges.push(new PendingAck('HTTP2SETTINGS', entries, callback));
    // Only the settings that have an effect wait for the acknowledgement.
    this.localSettings = withEntries(this.localSettings, entries, (_, isCustom) => isCustom);
    this.check(native.sendSettings(this.key, entries));
  }

  /**
   * @param {ArrayBufferView | undefined} payload
   * @param {Function} callback
   */
  sendPing(payload, callback) {
    const ping = new PendingAck('HTTP2PING', undefined, callback);
    if (this.pings.length >= limit(this.options.maxOutstandingPings, 10)) {
      ping.settle(errors.ERR_HTTP2_PING_CANCEL());
      return false;
    }
    this.pings.push(ping);
    this.check(native.ping(this.key, payload ?? Float64Array.of(ping.startTime)));
    return true;
  }

  /** @param {Exchange} exchange */
  adopt(exchange) {
    this.exchanges.set(exchange.id, exchange);
    this.meter.countStream(this.exchanges.size);
  }

  /** @param {Exchange} exchange */
  forget(exchange) {
    if (!this.exchanges.delete(exchange.id)) this.unsent.delete(exchange);
    // After the stream's own last events.
    if (this.isClosed && !this.isDestroyed) setImmediate(() => this.destroyIfIdle());
  }

  destroyIfIdle() {
    if (this.exchanges.size === 0 && this.unsent.size === 0) this.session.destroy();
  }

  /**
   * @param {Error | null | undefined} error
   * @param {number} code
   */
  destroy(error, code) {
    const { session, socket, key } = this;
    debug?.session(this, `destroying with code ${code}`);
    this.isDestroyed = true;
    this.code = code;
    stopIdleTimer(this);
    // Whoever ends the session, each stream's last events come in its own context.
    for (const exchange of this.unsent.keys()) {
      const canceled = errors.ERR_HTTP2_STREAM_CANCEL(error?.message);
      if (error) canceled.cause = error;
      run(exchange, () => exchange.stream.destroy(canceled));
    }
    for (const exchange of this.exchanges.values()) {
      run(exchange, () => exchange.stream.destroy(error));
    }
    for (const ping of this.pings.splice(0)) {
      nextTick(() => ping.settle(errors.ERR_HTTP2_PING_CANCEL()));
    }
    for (const change of this.settingsChanges) change.emitDestroy();

    if (key !== undefined) this.meter.finish(key, this.isServer);
    /** @type {Uint8Array | undefined} */
    const lastFrames = key === undefined ? undefined : native.finish(key, code);
    this.socket = /** @type {never} */ (undefined);
    transport.release(socket, lastFrames, this.isClosed && !error, () => {
      this.emitDestroy();
      if (error) session.emit('error', error);
      session.emit('close');
    });
  }

  /** @param {Error & { code?: string }} error */
  onSocketError(error) {
    // A peer that has sent `GOAWAY` may close the connection as it likes.
    if (error.code === 'ECONNRESET' && this.goAway !== undefined) this.#abandon(undefined);
    else this.#abandon(error);
  }

  onSocketClose() {
    if (this.isConnecting) this.#abandon(ERR_SOCKET_CLOSED());
    else if (!native.awaitBacklog(this.key)) this.onBacklogDone();
  }

  onBacklogDone() {
    if (this.isDestroyed) return;
    this.isClosed = true;
    this.#abandon(undefined);
  }

  /**
   * Ends a session whose socket is gone. A body that has arrived whole can still be read.
   * @param {Error | undefined} error
   */
  #abandon(error) {
    for (const exchange of this.exchanges.values()) {
      if (exchange.hasUnreadBody) this.exchanges.delete(exchange.id);
      else if (!error) run(exchange, () => exchange.markClosed(NGHTTP2_CANCEL));
    }
    this.session.destroy(error);
  }

  /** @param {Uint8Array} bytes */
  onOutput(bytes) {
    if (!this.socket.writable) return;
    // A Duplex in this process may call back before its reader has seen the bytes.
    this.socket.write(bytes, () => setImmediate(() => native.unblock(this.key)));
  }

  /**
   * Notes the activity, and enters the scope of the stream, if it is still there. Like any scope of
   * a callback from the loop, it stays open if an exception passes.
   * @param {number} id
   */
  #enter(id) {
    this[kIdleTimer]?.restart();
    const exchange = this.exchanges.get(id);
    if (exchange === undefined) return undefined;
    exchange[kIdleTimer]?.restart();
    enter(exchange);
    return exchange;
  }

  /**
   * @param {number} id
   * @param {number} flags
   * @param {string[]} raw
   * @param {string[] | undefined} sensitive
   */
  onHeaders(id, flags, raw, sensitive) {
    debug?.session(this, `handling headers frame for stream ${id}`);
    const headers = toHeaderObject(raw, sensitive);
    const exchange = this.#enter(id);
    if (exchange !== undefined) {
      exchange.onHeaders(headers, flags, raw);
      leave();
    } else if (':method' in headers) {
      this.#admit(id, headers, flags, raw);
    }
  }

  /** @type {Link['onHeaders']} */
  onPromise(id, flags, raw, sensitive) {
    this[kIdleTimer]?.restart();
    this.#admit(id, toHeaderObject(raw, sensitive), flags, raw);
  }

  /** @type {(id: number, headers: IncomingHeaders, flags: number, raw: string[]) => void} */
  #admit(id, headers, flags, raw) {
    // A server's `GOAWAY` names every request that Rust had taken, so those are owed an answer
    // (RFC 9113, 6.8).
    if (this.isClosed && !this.isServer) native.reset(this.key, id, NGHTTP2_CANCEL);
    else this.accept(this, id, headers, flags, raw);
  }

  /**
   * @param {number} id
   * @param {Uint8Array} chunk
   */
  onData(id, chunk) {
    debug?.session(this, `handling data frame for stream ${id}`);
    const exchange = this.#enter(id);
    if (exchange === undefined) return;
    exchange.onData(chunk);
    leave();
  }

  /** @param {number} id */
  onEnd(id) {
    debug?.session(this, `handling data frame for stream ${id}`);
    const exchange = this.#enter(id);
    if (exchange === undefined) return;
    exchange.onEnd();
    leave();
  }

  /** @param {number} id */
  onDrained(id) {
    const exchange = this.#enter(id);
    if (exchange === undefined) return;
    exchange.onDrained();
    leave();
  }

  /**
   * @param {number} id
   * @param {number} code
   */
  onClosed(id, code) {
    const exchange = this.#enter(id);
    if (exchange === undefined) return;
    exchange.onClosed(code);
    leave();
  }

  /**
   * @param {number} id
   * @param {number} frameType
   * @param {number} code
   */
  onNotSent(id, frameType, code) {
    const stream = this.#enter(id)?.stream;
    // The peer would wait for the frame forever.
    setImmediate(() => {
      stream?.close(code);
      this.session.close();
    });
    (stream ?? this.session).emit('frameError', frameType, code, id);
    if (stream !== undefined) leave();
  }

  /** @param {[number, number][]} pairs */
  onSettings(pairs) {
    debug?.session(this, 'settings received');
    this[kIdleTimer]?.restart();
    /** @type {(id: number, isCustom: boolean) => boolean | undefined} */
    const isWanted = (id, isCustom) => !isCustom || this.options.remoteCustomSettings?.includes(id);
    this.remoteSettings = withEntries(this.remoteSettings, pairs.flat(), isWanted);
    this.session.emit('remoteSettings', this.remoteSettings);
  }

  onSettingsAcknowledged() {
    this[kIdleTimer]?.restart();
    const change = /** @type {PendingAck} */ (this.settingsChanges.shift());
    this.localSettings = withEntries(this.localSettings, /** @type {number[]} */ (change.entries));
    change.settle(null, this.localSettings, now() - change.startTime);
    this.session.emit('localSettings', this.localSettings);
  }

  /**
   * @param {Uint8Array} payload
   * @param {boolean} isReply
   */
  onPing(payload, isReply) {
    this[kIdleTimer]?.restart();
    if (!isReply) return this.session.emit('ping', payload);
    const ping = this.pings.shift();
    if (ping === undefined) return this.onFailed(errors.LibraryError.PROTOCOL);
    this.meter.pingRTT = now() - ping.startTime;
    // Programs read the payload through its `buffer`, which must hold nothing else.
    return ping.settle(null, this.meter.pingRTT, Buffer.from(new Uint8Array(payload).buffer));
  }

  /**
   * @param {number} code
   * @param {number} lastStream
   * @param {Uint8Array} data
   */
  onGoAway(code, lastStream, data) {
    const { session } = this;
    debug?.session(this, `goaway ${code} received [last stream id: ${lastStream}]`);
    this.goAway = { code, lastStream };
    session.emit('goaway', code, lastStream, data.length > 0 ? data : undefined);
    if (code === NGHTTP2_NO_ERROR) session.close();
    else session.destroy(errors.ERR_HTTP2_SESSION_ERROR(code), NGHTTP2_NO_ERROR);
  }

  /**
   * @param {string} value
   * @param {string} origin
   * @param {number} id
   */
  onAltSvc(value, origin, id) {
    this.session.emit('altsvc', value, origin, id);
  }

  /** @param {string[]} origins */
  onOrigins(origins) {
    if (!this.encrypted) return;
    const max = limit(this.options.maxOriginSetSize, 128);
    for (const origin of origins) this.origins.add(origin);
    if (this.origins.size > max) this.session.destroy(errors.ERR_HTTP2_TOO_MANY_ORIGINS(max));
    else this.session.emit('origin', origins);
  }

  /** @param {number} errno */
  onFailed(errno) {
    this.check(errno);
  }

  onTooManyInvalidFrames() {
    this.session.destroy(errors.ERR_HTTP2_TOO_MANY_INVALID_FRAMES());
  }
}

module.exports = { Link };
