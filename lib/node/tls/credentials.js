'use strict';

// `secureContext.context`: the native context, by the method names that programs know it by.

const native = require('native:tls');
const { Buffer } = require('../buffer');
const { ERR_INVALID_ARG_TYPE } = require('../../core/errors');
const process = require('../../core/process');
const { markAsHostObject, refuseCloning } = require('../../core/cloneable');
const { defaultRoots } = require('./roots');

const SAFE_DH_BITS = 2048;

/**
 * @param {unknown} value
 * @param {string} name
 * @returns {ArrayBufferView}
 */
function bytesOf(value, name) {
  if (typeof value === 'string') return Buffer.from(value);
  if (ArrayBuffer.isView(value)) return value;
  throw ERR_INVALID_ARG_TYPE(name, ['string', 'Buffer', 'TypedArray', 'DataView'], value);
}

class Credentials {
  /** @type {object} */
  #native;
  #asksForTicketKeys = false;

  /**
   * @param {number} minVersion
   * @param {number} maxVersion
   */
  constructor(minVersion, maxVersion) {
    this.#native = native.createContext(minVersion, maxVersion);
  }

  get _external() {
    return this.#native;
  }

  /** @param {number} bits */
  setOptions(bits) {
    if (!(#native in this)) throw new TypeError('Illegal invocation');
    native.setOptions(this.#native, bits);
  }

  /** @param {string} list */
  setCiphers(list) {
    native.setCiphers(this.#native, list);
  }

  /** @param {string} list */
  setCipherSuites(list) {
    native.setCipherSuites(this.#native, list);
  }

  /** @param {string} list */
  setSigalgs(list) {
    native.setSignatureAlgorithms(this.#native, list);
  }

  /** @param {string} list */
  setECDHCurve(list) {
    if (list !== 'auto') native.setGroups(this.#native, list);
  }

  /** @param {unknown} parameters */
  setDHParam(parameters) {
    if (parameters === 'auto') {
      native.chooseDhParameters(this.#native);
      return;
    }
    const bits = native.setDhParameters(this.#native, bytesOf(parameters, 'options.dhparam'));
    if (bits !== undefined && bits < SAFE_DH_BITS) {
      process.emitWarning('DH parameter is less than 2048 bits', 'SecurityWarning');
    }
  }

  addRootCerts() {
    native.trustRoots(this.#native, defaultRoots());
  }

  /** @param {unknown} text */
  addCACert(text) {
    native.trustAuthorities(this.#native, bytesOf(text, 'options.ca'));
  }

  setAllowPartialTrustChain() {
    native.allowPartialChains(this.#native);
  }

  /** @param {unknown} text */
  addCRL(text) {
    native.addRevocationLists(this.#native, bytesOf(text, 'options.crl'));
  }

  /** @param {unknown} text */
  setCert(text) {
    native.addCertificate(this.#native, bytesOf(text, 'options.cert'));
  }

  /**
   * @param {unknown} text
   * @param {string} [passphrase]
   */
  setKey(text, passphrase) {
    native.addKey(this.#native, bytesOf(text, 'options.key'), passphrase ?? '');
  }

  /**
   * @param {unknown} archive
   * @param {unknown} [passphrase]
   */
  loadPKCS12(archive, passphrase) {
    native.addArchive(this.#native, bytesOf(archive, 'options.pfx'), `${passphrase ?? ''}`);
  }

  /** @returns {Uint8Array | null} */
  getCertificate() {
    return native.certificateAndIssuer(this.#native)[0] ?? null;
  }

  /** @returns {Uint8Array | null} */
  getIssuer() {
    return native.certificateAndIssuer(this.#native)[1] ?? null;
  }

  /** @param {string} id */
  setSessionIdContext(id) {
    native.setSessionIdContext(this.#native, id);
  }

  /** @param {number} seconds */
  setSessionTimeout(seconds) {
    native.setSessionTimeout(this.#native, seconds);
  }

  /** @returns {Buffer} */
  getTicketKeys() {
    return native.ticketKeys(this.#native);
  }

  /** @param {ArrayBufferView} keys */
  setTicketKeys(keys) {
    native.setTicketKeys(this.#native, keys);
  }

  /** Later connections get the keys of each ticket from `onticketkeycallback`. */
  enableTicketKeyCallback() {
    this.#asksForTicketKeys = true;
  }

  /** @param {Credentials} context */
  static asksForTicketKeys(context) {
    return context.#asksForTicketKeys;
  }
}

refuseCloning(Credentials);
markAsHostObject(Credentials);

module.exports = { Credentials };
