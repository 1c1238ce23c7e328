'use strict';

// This object becomes the module `tls`. Programs assign to its members, and expect that to take
// effect, so they are read from here each time.

const { constants } = require('../crypto/constants');
const { applyOption } = require('../../core/options');

/** @import * as tls from './types' */

const settings = {
  CLIENT_RENEG_LIMIT: 3,
  CLIENT_RENEG_WINDOW: 600,
  DEFAULT_CIPHERS: constants.defaultCipherList,
  DEFAULT_ECDH_CURVE: 'auto',
  DEFAULT_MIN_VERSION: 'TLSv1.2',
  DEFAULT_MAX_VERSION: 'TLSv1.3',
};

// Of several, the most permissive counts.
applyOption('--tls-min-v1.3', () => (settings.DEFAULT_MIN_VERSION = 'TLSv1.3'));
applyOption('--tls-min-v1.2', () => (settings.DEFAULT_MIN_VERSION = 'TLSv1.2'));
applyOption('--tls-min-v1.1', () => (settings.DEFAULT_MIN_VERSION = 'TLSv1.1'));
applyOption('--tls-min-v1.0', () => (settings.DEFAULT_MIN_VERSION = 'TLSv1'));
applyOption('--tls-max-v1.2', () => (settings.DEFAULT_MAX_VERSION = 'TLSv1.2'));
applyOption('--tls-max-v1.3', () => (settings.DEFAULT_MAX_VERSION = 'TLSv1.3'));
applyOption('--tls-cipher-list', (list) => (settings.DEFAULT_CIPHERS = list));

/**
 * What `index.js` adds, and the library calls from here.
 * @typedef {object} Hooks
 * @property {(options?: tls.SecureContextOptions) => tls.SecureContext} createSecureContext
 * @property {tls.IdentityCheck} checkServerIdentity
 */

module.exports = /** @type {typeof settings & Hooks} */ (settings);
