'use strict';

// `tls.TLSSocket`: a `net.Socket` whose handle encrypts. Reading and writing are the same code.

const native = require('native:tls');
const { Buffer } = require('../buffer');
const { ERR_INVALID_ARG_TYPE, notBuilt } = require('../../core/errors');
const check = require('../../core/errors/check');
const { redefine } = require('../../core/members');
const { normalizeArguments } = require('../net/arguments');
const { Socket, useHandle } = require('../net/socket');
const { StreamHandle } = require('../net/stream-handle');
const { option } = require('../../core/options');
const { nextTick } = require('../../core/ticks');
const { inherit } = require('../stream/legacy');
const { Credentials } = require('./credentials');
const errors = require('./errors');
const { TlsHandle } = require('./handle');
const { clearDeadline, kNoRenegotiation, setDeadline } = require('./handshake');
const { isOverDuplex } = require('./layer-handle');
const { encodeProtocols } = require('./protocols');
const { credentialsOf, toSecureContext } = require('./secure-context');
const settings = require('./settings');
const { detailMembers } = require('./socket-details');
const { kCredentials } = require('./symbols');

/** @import { Done } from '../stream/types' */
/** @import { Callback, Members } from '../net/types' */
/** @import * as tls from './types' */

const CARRIER_METHODS = /** @type {const} */ (['on', 'write', 'destroy']);
const CALLBACK_OPTIONS = /** @type {const} */ (['SNICallback', 'ALPNCallback', 'pskCallback']);

/**
 * @this {tls.TLSSocket}
 * @param {tls.Carrier | null} [carrier] Without one, the socket makes its own connection.
 * @param {tls.TLSSocketOptions} [given]
 */
function TLSSocket(carrier, given) {
  const options = { ...given };
  if (carrier && CARRIER_METHODS.some((name) => typeof carrier[name] !== 'function')) {
    throw ERR_INVALID_ARG_TYPE('socket', ['net.Socket', 'stream.Duplex'], carrier);
  }
  checkSocketOptions(options);
  options.ALPNProtocols = encodeProtocols(options.ALPNProtocols);
  const context = credentialsOf(options.secureContext || settings.createSecureContext(options));
  if (!context) throw errors.ERR_TLS_INVALID_CONTEXT('context');

  Socket.call(this, {
    allowHalfOpen: (carrier || options).allowHalfOpen,
    highWaterMark: options.highWaterMark,
    onread: options.onread,
    blockList: options.blockList,
    noDelay: options.noDelay,
    keepAlive: options.keepAlive,
    keepAliveInitialDelay: options.keepAliveInitialDelay,
  });
  initSocket(this, carrier, context, options);
}
inherit(TLSSocket, Socket);

/** @param {tls.TlsOptions} options */
function checkSocketOptions(options) {
  for (const name of CALLBACK_OPTIONS) {
    if (options[name]) check.checkFunction(options[name], `options.${name}`);
  }
  if (options.ALPNCallback && options.ALPNProtocols) {
    throw errors.ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS();
  }
  const { pskIdentityHint: hint, enableTrace } = options;
  if (hint) check.checkString(hint, 'options.pskIdentityHint');
  if (enableTrace != null) check.checkBoolean(enableTrace, 'options.enableTrace');
  if (enableTrace) throw notBuilt('options.enableTrace');
}

/**
 * @param {tls.TLSSocket} socket
 * @param {tls.Carrier | null | undefined} carrier
 * @param {Credentials} context
 * @param {tls.TLSSocketOptions} options
 */
function initSocket(socket, carrier, context, options) {
  socket._tlsOptions = options;
  socket._controlReleased = false;
  socket._SNICallback = (options.isServer && options.SNICallback) || null;
  socket._requestCert = !options.isServer || Boolean(options.requestCert);
  socket._rejectUnauthorized = Boolean(options.rejectUnauthorized);
  socket._parent = carrier instanceof Socket ? carrier : null;
  socket.encrypted = true;
  socket.server = options.server;
  socket[kCredentials] = context;
  socket.on('error', reportEarlyError).on('newListener', onNewListener);
  openSession(socket, carrier);
  if (option('--tls-keylog')) require('./key-log').logKeysOf(socket);
  if (options.pauseOnConnect) socket.readableFlowing = false;
  socket.read(0);
  if (options.signal) require('../stream/abort').addAbortSignal(options.signal, socket);
}

/**
 * @param {tls.TLSSocket} socket
 * @param {tls.Carrier | null | undefined} carrier
 */
function openSession(socket, carrier) {
  const options = socket._tlsOptions;
  const handle = socket._wrapHandle(
    carrier ?? null,
    carrier ? (carrier._handle ?? null) : undefined,
  );
  useHandle(socket, handle);
  socket._secureEstablished = socket.authorized = false;
  socket.servername = socket.alpnProtocol = socket.authorizationError = null;
  socket.secureConnecting = true;
  try {
    configure(socket, handle, options);
  } catch (error) {
    socket.destroy();
    throw error;
  }
  if (carrier) follow(socket, carrier);
}

/**
 * @param {tls.TLSSocket} socket
 * @param {TlsHandle} handle
 * @param {tls.TLSSocketOptions} options
 */
function configure(socket, handle, options) {
  const { link } = handle;
  native.requestCertificate(link, socket._requestCert, socket._rejectUnauthorized);
  const protocols = /** @type {Uint8Array | undefined} */ (options.ALPNProtocols);
  if (protocols?.length) native.setProtocols(link, protocols);
  if (options.pskCallback) native.usePreSharedKeys(link, handle);
  if (options.isServer) {
    const { pskCallback, pskIdentityHint: hint, handshakeTimeout = 0 } = options;
    if (pskCallback && hint && !native.setIdentityHint(link, hint)) {
      nextTick(() => socket.destroy(errors.ERR_TLS_PSK_SET_IDENTITY_HINT_FAILED()));
    }
    if (Credentials.asksForTicketKeys(handle.context))
      require('./ticket-keys').useTicketKeys(handle);
    if (handshakeTimeout > 0) setDeadline(socket, handshakeTimeout);
  } else {
    if (options.requestOCSP) native.requestStatus(link);
    if (options.session) socket.setSession(options.session);
    if (options.servername) socket.setServername(options.servername);
  }
  declareInterests(socket);
}

/**
 * Runs over a stream of the program's, once that is connected, and ends with it.
 * @param {tls.TLSSocket} socket
 * @param {tls.Carrier} carrier
 */
function follow(socket, carrier) {
  if (!(carrier instanceof Socket && carrier.pending)) {
    runOver(socket, carrier);
    return;
  }
  /** @param {Error} [error] */
  const giveUp = (error) => socket.connecting && socket.destroy(error);
  socket.connecting = true;
  carrier.on('error', giveUp).on('close', () => giveUp(undefined));
  if (carrier.destroyed) nextTick(giveUp);
  carrier.once('connect', () => {
    if (socket.destroyed || carrier.destroyed) return;
    socket.connecting = false;
    runOver(socket, carrier);
    socket.emit('connect');
  });
}

/**
 * A socket's native stream is used directly, unless that would overtake what it has yet to write.
 * @param {tls.TLSSocket} socket
 * @param {tls.Carrier} given
 */
function runOver(socket, given) {
  const isClear = given.writableLength === 0 && given.writableCorked === 0;
  const isNative = isClear && given._handle instanceof StreamHandle;
  const handle = /** @type {TlsHandle} */ (socket._handle);
  const { ownsParent } = handle;
  const carrier = isNative || ownsParent ? given : new (require('./relay').RelaySocket)(given);
  carrier.on('error', (/** @type {Error} */ error) => socket.destroy(error));
  carrier.on('close', () => socket.destroy());
  handle._parentWrap = carrier;
  if (!ownsParent) handle.takeOver();
}

/**
 * Events that nobody listens to are not made.
 * @param {tls.TLSSocket} socket
 * @param {string} [added] An event that is about to have a listener.
 */
function declareInterests(socket, added) {
  const { isServer, ALPNCallback } = socket._tlsOptions;
  const wants = (/** @type {string} */ name) => name === added || socket.listenerCount(name) > 0;
  const serverWants = (/** @type {string} */ name) => Boolean(socket.server?.listenerCount(name));
  const asks = socket._SNICallback || ALPNCallback;
  const hello = Boolean(asks) || serverWants('resumeSession') || serverWants('OCSPRequest');
  const sessions = isServer ? serverWants('newSession') : wants('session');
  const { link } = /** @type {TlsHandle} */ (socket._handle);
  native.setInterests(link, hello, sessions, wants('keylog'));
}

/**
 * @this {tls.TLSSocket}
 * @param {unknown} name
 */
function onNewListener(name) {
  if ((name === 'session' || name === 'keylog') && this._handle) declareInterests(this, name);
}

/**
 * Until the program has the socket, a failure is for whoever made it to report.
 * @this {tls.TLSSocket}
 * @param {Error} error
 */
function reportEarlyError(error) {
  this.emit('_tlsError', error);
}

/** @type {Members<tls.TLSSocket>} */
const members = {
  get ssl() {
    return this._handle;
  },

  /** @param {unknown[]} args */
  connect(...args) {
    const normalized = normalizeArguments(args);
    // `net` would give a socket that connects again a handle that does not encrypt.
    if (this.destroyed && !normalized[0].signal?.aborted) {
      this._undestroy();
      this._peername = null;
      openSession(this, undefined);
      this._start();
    }
    return /** @type {tls.TLSSocket} */ (Socket.prototype.connect.call(this, normalized));
  },

  /**
   * Makes the handle. Libraries that mock the network wrap this, to keep TLS off a mock carrier.
   * @param {tls.Carrier | null} carrier
   * @param {tls.Carrier['_handle']} transport The carrier's handle or null. If undefined, the records bypass it.
   */
  _wrapHandle(carrier, transport) {
    const { path, isServer } = this._tlsOptions;
    const parent = transport === undefined ? new StreamHandle(path ? 'PIPE' : 'TCP') : null;
    if (parent) parent.owner = this;
    // A socket that has yet to connect has no handle.
    const isWeak = parent === null && !carrier?.connecting && isOverDuplex(carrier ?? {});
    const handle = new TlsHandle(this[kCredentials], Boolean(isServer), isWeak);
    handle._parent = parent;
    handle.ownsParent = parent !== null;
    handle._parentWrap = carrier;
    return handle;
  },

  /** Starts a client's handshake. Its first write does that too. */
  _start() {
    if (this._handle) native.proceed(this._handle.link);
  },

  /** Leaves errors to the program from now on. Returns false if that was so already. */
  _releaseControl() {
    if (this._controlReleased) return false;
    this._controlReleased = true;
    this.removeListener('error', reportEarlyError);
    return true;
  },

  /**
   * @param {Error | null} error
   * @param {Done} callback
   */
  _destroy(error, callback) {
    clearDeadline(this);
    Socket.prototype._destroy.call(this, error, callback);
  },

  _destroySSL() {
    this.destroy();
  },

  /** @param {unknown} name */
  setServername(name) {
    check.checkString(name, 'name');
    if (this._tlsOptions.isServer) throw errors.ERR_TLS_SNI_FROM_SERVER();
    if (this._handle) native.setServerName(this._handle.link, name);
  },

  /** @param {unknown} session */
  setSession(session) {
    if (typeof session === 'string') session = Buffer.from(session, 'latin1');
    check.checkBytes(session, 'session');
    if (this._handle) native.setSession(this._handle.link, session);
  },

  /** @param {tls.SecureContext | tls.SecureContextOptions} context A secure context, or the options for one. */
  setKeyCert(context) {
    const credentials = /** @type {Credentials} */ (credentialsOf(toSecureContext(context)));
    if (this._handle) native.adoptIdentities(this._handle.link, credentials._external);
  },

  /** @param {unknown} size */
  setMaxSendFragment(size) {
    check.checkInt32(size, 'size');
    return !!this._handle && native.setMaxRecord(this._handle.link, size);
  },

  disableRenegotiation() {
    this[kNoRenegotiation] = true;
  },

  /**
   * @param {tls.TlsOptions} options
   * @param {Callback} [callback]
   */
  renegotiate(options, callback) {
    check.checkObject(options, 'options');
    if (callback !== undefined) check.checkFunction(callback, 'callback');
    if (this.destroyed) return undefined;
    const { link } = /** @type {TlsHandle} */ (this._handle);
    this._requestCert = Boolean(options.requestCert ?? this._requestCert);
    this._rejectUnauthorized = Boolean(options.rejectUnauthorized ?? this._rejectUnauthorized);
    native.requestCertificate(link, this._requestCert, this._rejectUnauthorized);
    try {
      native.renegotiate(link);
    } catch (error) {
      if (callback) nextTick(callback, error);
      return false;
    }
    native.proceed(link);
    if (callback) this.once('secure', () => this.destroyed || callback(null));
    return true;
  },

  enableTrace() {
    throw notBuilt('tlsSocket.enableTrace');
  },
};

for (const group of [members, detailMembers]) {
  Object.defineProperties(TLSSocket.prototype, Object.getOwnPropertyDescriptors(group));
}
redefine(TLSSocket.prototype, '_destroy connect ssl', { enumerable: false });

module.exports = {
  TLSSocket: /** @type {tls.TLSSocketConstructor} */ (TLSSocket),
  checkSocketOptions,
};
