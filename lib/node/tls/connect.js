'use strict';

// `tls.connect`, and the client's check of the server.

const { ERR_INVALID_ARG_VALUE } = require('../../core/errors');
const { checkFunction, checkNumber } = require('../../core/errors/check');
const { normalizeArguments } = require('../net/arguments');
const { isIP } = require('../../core/ip');
const process = require('../../core/process');
const { ERR_TLS_DH_PARAM_SIZE, connectionReset } = require('./errors');
const { checkServerIdentity } = require('./identity');
const { defaultRoots } = require('./roots');
const { CONTEXT_OPTIONS, createSecureContext } = require('./secure-context');
const settings = require('./settings');
const { TLSSocket } = require('./socket');
const { kConnectOptions } = require('./symbols');
const { onSave } = require('../../core/snapshot');

/** @import { CodedError } from '../../core/errors/define' */
/** @import * as tls from './types' */

let hasWarned = false;

/** @type {{ inputs: unknown[], context: tls.SecureContext } | undefined} */
let lastMade;
onSave(() => (lastMade = undefined));

function rejectsByDefault() {
  if (process.env.NODE_TLS_REJECT_UNAUTHORIZED !== '0') return true;
  if (!hasWarned) {
    hasWarned = true;
    process.emitWarning(
      "Setting the NODE_TLS_REJECT_UNAUTHORIZED environment variable to '0' makes TLS " +
        'connections and HTTPS requests insecure by disabling certificate verification.',
    );
  }
  return false;
}

/**
 * A context takes as long to make as a resumed handshake, and a program's connections mostly have
 * the same options. The last one is used again if nothing that went into it can have changed.
 * @param {tls.SecureContextOptions} options
 */
function contextFor(options) {
  const values = CONTEXT_OPTIONS.map((name) => options[name]);
  const isFixed = values.every((value) => Object(value) !== value);
  if (!isFixed || options.key || settings.createSecureContext !== createSecureContext) {
    return settings.createSecureContext(options);
  }
  const {
    DEFAULT_MIN_VERSION: min,
    DEFAULT_MAX_VERSION: max,
    DEFAULT_ECDH_CURVE: curve,
  } = settings;
  const inputs = [...values, min, max, curve, settings.DEFAULT_CIPHERS, defaultRoots()];
  if (!lastMade?.inputs.every((input, index) => input === inputs[index])) {
    lastMade = { inputs, context: createSecureContext(options) };
  }
  return lastMade.context;
}

/**
 * @param {tls.OpenSocket} socket
 * @returns {Error | undefined} Why the server is not the one that was asked for.
 */
function checkIdentity(socket) {
  const options = /** @type {Required<tls.ConnectOptions>} */ (socket[kConnectOptions]);
  const host = options.servername || options.host || socket._parent?._host || 'localhost';
  const check = options.checkServerIdentity;
  // A resumed session has no chain to give a program's own check. It passed when it was made.
  if (check !== checkServerIdentity && socket.isSessionReused()) return undefined;
  // The whole chain is costly to describe, and the usual check only needs it for its error.
  if (check === checkServerIdentity && !check(host, socket.getPeerCertificate())) return undefined;
  return check(host, socket.getPeerCertificate(true));
}

/** @this {tls.OpenSocket} */
function verifyServer() {
  const { type, size } = /** @type {{ type?: string, size: number }} */ (
    this.getEphemeralKeyInfo()
  );
  if (type === 'DH' && size < /** @type {number} */ (this._tlsOptions.minDHSize)) {
    this.destroy(ERR_TLS_DH_PARAM_SIZE(size));
    return;
  }
  /** @type {Error & Partial<CodedError> | undefined} */
  let error;
  try {
    error = this._handle.verifyError() ?? checkIdentity(this);
  } catch (thrown) {
    // If the process lives on, what waits to be written must still not reach this server.
    this.destroy();
    throw thrown;
  }
  this.authorized = !error;
  this.authorizationError = error ? error.code || error.message : null;
  if (error && this._rejectUnauthorized) {
    this.destroy(error);
    return;
  }
  this.secureConnecting = false;
  this.emit('secureConnect');
}

/** @this {tls.TLSSocket} */
function onEnd() {
  if (!this.secureConnecting) return;
  const { path, host, port, localAddress } = this._tlsOptions;
  const error = connectionReset(
    'Client network socket disconnected before secure TLS connection was established',
  );
  this._hadError = true;
  this.destroy(Object.assign(error, { path, host, port, localAddress }));
}

/**
 * Options may follow a port, a port and a host, or a path.
 * @param {unknown[]} args
 */
function readOptions(args) {
  const [place, callback] = normalizeArguments(args);
  const given = args.slice(1, 3).find((it) => typeof it === 'object' && it !== null);
  /** @type {tls.ConnectOptions} */
  const options = { ...place, ...given, isServer: false };
  options.rejectUnauthorized = (options.rejectUnauthorized ?? rejectsByDefault()) !== false;
  options.ciphers ??= settings.DEFAULT_CIPHERS;
  options.checkServerIdentity ??= settings.checkServerIdentity;
  options.minDHSize ??= 1024;
  checkFunction(options.checkServerIdentity, 'options.checkServerIdentity');
  checkNumber(options.minDHSize, 'options.minDHSize', 1);
  if (options.servername && isIP(options.servername)) {
    const reason = 'Setting the TLS ServerName to an IP address is not permitted.';
    throw ERR_INVALID_ARG_VALUE('options.servername', options.servername, reason);
  }
  options.secureContext ||= contextFor(options);
  return { options, callback };
}

/** @param {unknown[]} args */
function connect(...args) {
  const { options, callback } = readOptions(args);
  const socket = new TLSSocket(options.socket, options);
  socket[kConnectOptions] = options;
  socket._releaseControl();
  socket.on('secure', verifyServer).prependListener('end', onEnd);
  if (callback) socket.once('secureConnect', callback);
  socket._start();
  if (options.socket) return socket;
  try {
    if (options.timeout) socket.setTimeout(options.timeout);
    return socket.connect(options);
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

module.exports = { connect };
