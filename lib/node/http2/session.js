'use strict';

// What the sessions of clients and servers share.

const native = require('native:http2');
const { ERR_OUT_OF_RANGE } = require('../../core/errors');
const { checkBytes, checkFunction, checkInt32, checkNumber } = require('../../core/errors/check');
const EventEmitter = require('../../core/events');
const { backlogProbe, kIdleTimer, setIdleTimeout } = require('../net/idle-timeout');
const { nextTick } = require('../../core/ticks');
const constants = require('./constants');
const errors = require('./errors');
const { Link } = require('./link');
const { toEntries } = require('./settings');
const { sessionSocket } = require('./socket-views');
const { kLink } = require('./symbols');
const { words } = require('../../core/words');

const { NGHTTP2_INTERNAL_ERROR, NGHTTP2_NO_ERROR } = constants;

/** @import { Acceptor } from './link' */
/** @import { Http2Stream } from './stream' */
/** @import { SessionOptions, Transport } from './types' */

const STATE_NAMES =
  words(`effectiveLocalWindowSize effectiveRecvDataLength nextStreamID localWindowSize
  lastProcStreamID remoteWindowSize outboundQueueSize deflateDynamicTableSize
  inflateDynamicTableSize`);

const kSocketView = Symbol('socketView');

/**
 * The link of a session that can still send.
 * @param {Http2Session} session
 * @returns {Link}
 */
function liveLink(session) {
  const link = session[kLink];
  if (link.isDestroyed) throw errors.ERR_HTTP2_INVALID_SESSION();
  link[kIdleTimer]?.restart();
  return link;
}

/**
 * @param {unknown} value
 * @param {string} name
 * @returns {asserts value is ArrayBufferView | undefined}
 */
function checkOptionalBytes(value, name) {
  if (value !== undefined) checkBytes(value, name);
}

class Http2Session extends EventEmitter {
  /**
   * @param {Transport} socket
   * @param {SessionOptions} options
   * @param {boolean} isServer
   * @param {Acceptor} accept
   */
  constructor(socket, options, isServer, accept) {
    super();
    /** @type {Link} */
    this[kLink] = new Link(this, socket, options, isServer, accept);
    this[kLink].start();
  }

  get alpnProtocol() {
    return this[kLink].alpnProtocol;
  }

  get closed() {
    return this[kLink].isClosed;
  }

  get connecting() {
    return this[kLink].isConnecting;
  }

  get destroyed() {
    return this[kLink].isDestroyed;
  }

  get encrypted() {
    return this[kLink].encrypted;
  }

  get goawayCode() {
    return this[kLink].goAway?.code ?? NGHTTP2_NO_ERROR;
  }

  get goawayLastStreamID() {
    return this[kLink].goAway?.lastStream ?? 0;
  }

  get localSettings() {
    return this.connecting || this.destroyed ? {} : this[kLink].localSettings;
  }

  get remoteSettings() {
    return this.connecting || this.destroyed ? {} : this[kLink].remoteSettings;
  }

  get originSet() {
    return this.encrypted && !this.destroyed ? [...this[kLink].origins] : undefined;
  }

  get pendingSettingsAck() {
    return this.connecting || this[kLink].settingsChanges.length > 0;
  }

  /** @returns {Transport | undefined} */
  get socket() {
    if (this.destroyed) return undefined;
    const holder = /** @type {{ [kSocketView]?: Transport }} */ (this);
    return (holder[kSocketView] ??= sessionSocket(this[kLink]));
  }

  get state() {
    if (this.connecting || this.destroyed) return {};
    const status = /** @type {number[]} */ (native.sessionStatus(this[kLink].key));
    return Object.fromEntries(STATE_NAMES.map((name, index) => [name, status[index]]));
  }

  get type() {
    const { isServer } = this[kLink];
    return isServer ? constants.NGHTTP2_SESSION_SERVER : constants.NGHTTP2_SESSION_CLIENT;
  }

  /** @param {unknown} id */
  setNextStreamID(id) {
    const link = liveLink(this);
    checkNumber(id, 'id');
    if (!(id > 0 && id < 2 ** 32)) throw ERR_OUT_OF_RANGE('id', '> 0 and <= 4294967295', id);
    link.whenConnected(() => native.setNextStream(link.key, id | 0));
  }

  /** @param {unknown} windowSize */
  setLocalWindowSize(windowSize) {
    const link = liveLink(this);
    checkInt32(windowSize, 'windowSize', 0);
    link.whenConnected(() => link.check(native.setLocalWindow(link.key, windowSize)));
  }

  /**
   * @param {unknown} payload
   * @param {unknown} [callback]
   */
  ping(payload, callback) {
    const link = liveLink(this);
    if (typeof payload === 'function') [payload, callback] = [undefined, payload];
    payload ||= undefined;
    checkOptionalBytes(payload, 'payload');
    if (payload && payload.byteLength !== 8) throw errors.ERR_HTTP2_PING_LENGTH();
    checkFunction(callback, 'callback');
    if (!this.connecting && !this.closed) return link.sendPing(payload, callback);
    return nextTick(callback, errors.ERR_HTTP2_PING_CANCEL());
  }

  /**
   * @param {unknown} [settings]
   * @param {Function} [callback]
   */
  settings(settings, callback) {
    const link = liveLink(this);
    const entries = toEntries(settings);
    if (callback) checkFunction(callback, 'callback');
    link.whenConnected(() => link.sendSettings(entries, callback));
  }

  /**
   * @param {unknown} [code]
   * @param {unknown} [lastStreamID]
   * @param {unknown} [opaqueData]
   */
  goaway(code = NGHTTP2_NO_ERROR, lastStreamID = 0, opaqueData) {
    const link = liveLink(this);
    checkOptionalBytes(opaqueData, 'opaqueData');
    checkNumber(code, 'code');
    checkNumber(lastStreamID, 'lastStreamID');
    link.whenConnected(() => native.goAway(link.key, code >>> 0, lastStreamID | 0, opaqueData));
  }

  /** @param {() => void} [callback] */
  close(callback) {
    if (this.closed || this.destroyed) return;
    if (typeof callback === 'function') this.once('close', callback);
    this.goaway();
    this[kLink].isClosed = true;
    this[kLink].destroyIfIdle();
  }

  /**
   * @param {unknown} [error] Or the code.
   * @param {number} [code]
   */
  destroy(error, code) {
    if (this.destroyed) return;
    if (typeof error === 'number') {
      code = error;
      error = code === NGHTTP2_NO_ERROR ? undefined : errors.ERR_HTTP2_SESSION_ERROR(code);
    }
    code ??= error ? NGHTTP2_INTERNAL_ERROR : NGHTTP2_NO_ERROR;
    this[kLink].destroy(/** @type {Error | undefined} */ (error), code >>> 0);
  }

  ref() {
    this[kLink].socket?.ref?.();
  }

  unref() {
    this[kLink].socket?.unref?.();
  }

  /**
   * @param {unknown} milliseconds
   * @param {() => void} [callback]
   */
  setTimeout(milliseconds, callback) {
    return setIdleTimeout(this, this[kLink], backlogProbe(this[kLink]), milliseconds, callback);
  }

  _onTimeout() {
    this.emit('timeout');
  }

  /**
   * @param {Error} error
   * @param {string} event
   * @param {Http2Stream} stream
   */
  [Symbol.for('nodejs.rejection')](error, event, stream) {
    (event === 'stream' ? stream : this).destroy(error);
  }

  /**
   * @param {number} depth
   * @param {object} _options
   * @param {Function} inspect
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, _options, inspect) {
    if (depth < 0) return this;
    const { type, closed, destroyed, state, localSettings, remoteSettings } = this;
    return `Http2Session ${inspect({ type, closed, destroyed, state, localSettings, remoteSettings })}`;
  }
}

module.exports = { Http2Session, liveLink };
