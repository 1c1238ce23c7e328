'use strict';

// From the options of `createSecureContext` to a native context.

const { constants } = require('../crypto/constants');
const { ERR_INVALID_ARG_VALUE, notBuilt } = require('../../core/errors');
const check = require('../../core/errors/check');
const { Credentials } = require('./credentials');
const { ERR_CRYPTO_CUSTOM_ENGINE_NOT_SUPPORTED } = require('./errors');
const settings = require('./settings');
const { TLS_1_3, versionRange } = require('./versions');
const { words } = require('../../core/words');

/** @import * as tls from './types' */

const TICKET_KEYS_LENGTH = 48;

/** Every option that shapes a context. */
const CONTEXT_OPTIONS = /** @type {(keyof tls.SecureContextOptions)[]} */ (
  words(`allowPartialTrustChain ca cert certificateCompression ciphers
  clientCertEngine crl dhparam ecdhCurve honorCipherOrder key maxVersion minVersion passphrase pfx
  privateKeyEngine privateKeyIdentifier secureOptions secureProtocol sessionIdContext
  sessionTimeout sigalgs ticketKeys`)
);

/**
 * @this {tls.SecureContext | undefined}
 * @param {string} [secureProtocol]
 * @param {number} [secureOptions]
 * @param {string} [minVersion]
 * @param {string} [maxVersion]
 * @returns {tls.SecureContext}
 */
function SecureContext(secureProtocol, secureOptions, minVersion, maxVersion) {
  const options = { secureProtocol, secureOptions, minVersion, maxVersion };
  return wrap(this instanceof SecureContext ? this : undefined, versionRange(options), options);
}

/**
 * @param {tls.SecureContext | undefined} target
 * @param {[number, number]} versions
 * @param {tls.SecureContextOptions} options
 */
function wrap(target, versions, { secureOptions }) {
  target ??= /** @type {tls.SecureContext} */ (Object.create(SecureContext.prototype));
  target.context = new Credentials(...versions);
  if (secureOptions) {
    check.checkInteger(secureOptions, 'secureOptions');
    // Flags joined with `|` are negative once they include bit 31.
    target.context.setOptions(secureOptions < 0 ? secureOptions >>> 0 : secureOptions);
  }
  return target;
}

/**
 * @template T
 * @param {T | T[] | undefined} value
 * @returns {T[]}
 */
function listOf(value) {
  if (Array.isArray(value)) return value;
  return value ? [value] : [];
}

/**
 * @param {tls.SecureContextOptions} options
 * @param {keyof tls.SecureContextOptions} name
 * @returns {string | undefined}
 */
function textOption(options, name) {
  const value = options[name] ?? undefined;
  if (value !== undefined) check.checkString(value, `options.${name}`);
  return value;
}

/**
 * OpenSSL takes the suites of TLS 1.3 apart from the older ciphers.
 * @param {tls.SecureContextOptions} options
 */
function splitCiphers(options) {
  const names = (textOption(options, 'ciphers') || settings.DEFAULT_CIPHERS).split(':');
  const isSuite = (/** @type {string} */ name) => /^!?TLS_/.test(name);
  const suites = names.filter(isSuite).join(':');
  const ciphers = names.filter((/** @type {string} */ it) => it && !isSuite(it)).join(':');
  if (!suites && !ciphers) throw ERR_INVALID_ARG_VALUE('options.ciphers', names);
  return { suites, ciphers };
}

/**
 * @param {Credentials} context
 * @param {tls.SecureContextOptions} options
 */
function setAlgorithms(context, options) {
  const sigalgs = textOption(options, 'sigalgs');
  if (sigalgs === '') throw ERR_INVALID_ARG_VALUE('options.sigalgs', sigalgs);
  if (sigalgs) context.setSigalgs(sigalgs);
  context.setECDHCurve(textOption(options, 'ecdhCurve') ?? settings.DEFAULT_ECDH_CURVE);
  if (options.dhparam) context.setDHParam(options.dhparam);
  if (options.honorCipherOrder) context.setOptions(constants.SSL_OP_CIPHER_SERVER_PREFERENCE);
  const { certificateCompression: algorithms } = options;
  if (algorithms != null) check.checkArray(algorithms, 'options.certificateCompression');
  if (algorithms?.length) throw notBuilt('options.certificateCompression');
}

/**
 * @param {Credentials} context
 * @param {tls.SecureContextOptions} options
 */
function setTrust(context, options) {
  if (!options.ca) context.addRootCerts();
  for (const text of listOf(options.ca)) context.addCACert(text);
  for (const text of listOf(options.crl)) context.addCRL(text);
  if (options.allowPartialTrustChain) context.setAllowPartialTrustChain();
}

/**
 * @param {Credentials} context
 * @param {tls.SecureContextOptions} options
 */
function setIdentities(context, options) {
  const passphrase = options.key ? textOption(options, 'passphrase') : options.passphrase;
  for (const text of listOf(options.cert)) context.setCert(text);
  for (const key of /** @type {Partial<tls.KeyEntry>[]} */ (listOf(options.key))) {
    const isEntry = Array.isArray(options.key) && key?.pem !== undefined;
    context.setKey(isEntry ? key.pem : key, (isEntry && key.passphrase) || passphrase);
  }
  for (const entry of /** @type {Partial<tls.ArchiveEntry>[]} */ (listOf(options.pfx))) {
    context.loadPKCS12(entry?.buf ?? entry, entry?.passphrase || passphrase);
  }
  const client = textOption(options, 'clientCertEngine');
  textOption(options, 'privateKeyEngine');
  const identifier = textOption(options, 'privateKeyIdentifier');
  if (client || identifier) throw ERR_CRYPTO_CUSTOM_ENGINE_NOT_SUPPORTED();
}

/**
 * @param {Credentials} context
 * @param {tls.SecureContextOptions} options
 */
function setSessionRules(context, options) {
  const { ticketKeys, sessionTimeout } = options;
  const id = textOption(options, 'sessionIdContext');
  if (id !== undefined) context.setSessionIdContext(id);
  if (ticketKeys != null) {
    check.checkBytes(ticketKeys, 'options.ticketKeys');
    if (ticketKeys.byteLength !== TICKET_KEYS_LENGTH) {
      const reason = `must be exactly ${TICKET_KEYS_LENGTH} bytes`;
      throw ERR_INVALID_ARG_VALUE('options.ticketKeys', ticketKeys.byteLength, reason);
    }
    context.setTicketKeys(ticketKeys);
  }
  if (sessionTimeout != null) {
    check.checkInt32(sessionTimeout, 'options.sessionTimeout', 0);
    context.setSessionTimeout(sessionTimeout);
  }
}

/** @param {tls.SecureContextOptions} [options] */
function createSecureContext(options) {
  options ||= {};
  const [min, max] = versionRange(options);
  const { suites, ciphers } = splitCiphers(options);
  const result = wrap(undefined, [!ciphers && max === TLS_1_3 ? max : min, max], options);
  const { context } = result;
  // The ciphers come first, since they may lower the security level that keys are held to.
  if (suites) context.setCipherSuites(suites);
  context.setCiphers(ciphers);
  setAlgorithms(context, options);
  setTrust(context, options);
  setIdentities(context, options);
  setSessionRules(context, options);
  return result;
}

/**
 * @param {unknown} value A secure context, or its `context`.
 * @returns {Credentials | undefined}
 */
function credentialsOf(value) {
  const context = /** @type {Partial<tls.SecureContext> | undefined} */ (value)?.context ?? value;
  return context instanceof Credentials ? context : undefined;
}

/**
 * @param {tls.SecureContext | tls.SecureContextOptions} value A secure context, or the options for one.
 * @returns {tls.SecureContext}
 */
function toSecureContext(value) {
  if (value instanceof SecureContext) return /** @type {tls.SecureContext} */ (value);
  return settings.createSecureContext(/** @type {tls.SecureContextOptions} */ (value));
}

module.exports = {
  CONTEXT_OPTIONS,
  SecureContext: /** @type {tls.SecureContextConstructor} */ (SecureContext),
  TICKET_KEYS_LENGTH,
  createSecureContext,
  credentialsOf,
  toSecureContext,
};
