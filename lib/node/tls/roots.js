'use strict';

// The authorities that are trusted unless a context is given its own.

const native = require('native:tls');
const { Buffer } = require('../buffer');
const { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } = require('../../core/errors');
const { checkArray, checkString } = require('../../core/errors/check');
const { option } = require('../../core/options');
const { ERR_CRYPTO_OPERATION_FAILED } = require('./errors');
const { nowAndOnRestore, onSave } = require('../../core/snapshot');

nowAndOnRestore(native.readExtraCertificates);

/** @type {Record<string, readonly string[]>} The lists that have been asked for, in PEM. */
const lists = { __proto__: /** @type {never} */ (null) };
/** @type {object | undefined} */
let roots;
/** @type {readonly string[] | undefined} What the program has made the default. */
let chosen;

// Another process may be told to trust others.
onSave(() => {
  roots = undefined;
  for (const type in lists) delete lists[type];
});

/** @type {Record<string, () => string[]>} */
const sources = {
  bundled() {
    return native.bundledRoots().map((/** @type {Buffer} */ der) => {
      const lines = der.toString('base64').replace(/.{72}(?!$)/g, '$&\n');
      return `-----BEGIN CERTIFICATE-----\n${lines}\n-----END CERTIFICATE-----`;
    });
  },

  system: () => native.systemCertificates(),
  extra: () => native.extraCertificates(),

  default() {
    if (chosen !== undefined) return [...chosen];
    const bundled = option('--use-openssl-ca') ? [] : getCACertificates('bundled');
    return [...bundled, ...native.unbundledCertificates()];
  },
};

/** @param {unknown} [type] */
function getCACertificates(type = 'default') {
  checkString(type, 'type');
  if (!Object.hasOwn(sources, type)) throw ERR_INVALID_ARG_VALUE('type', type);
  return (lists[type] ??= Object.freeze(sources[type]()));
}

/** @param {unknown} certs */
function setDefaultCACertificates(certs) {
  checkArray(certs, 'certs');
  const found = Array.from(certs, (text, index) => {
    if (typeof text !== 'string' && !ArrayBuffer.isView(text)) {
      throw ERR_INVALID_ARG_TYPE(`certs[${index}]`, ['string', 'ArrayBufferView'], text);
    }
    return native.splitCertificates(typeof text === 'string' ? Buffer.from(text) : text);
  }).flat();
  if (certs.length > 0 && found.length === 0) {
    throw ERR_CRYPTO_OPERATION_FAILED('No valid certificates found in the provided array');
  }
  lists.default = chosen = Object.freeze([...new Set(found)]);
  roots = undefined;
  defaultRoots();
}

/** The native form of the default list. */
function defaultRoots() {
  return (roots ??= native.createRoots(chosen && Buffer.from(chosen.join(''))));
}

module.exports = { defaultRoots, getCACertificates, setDefaultCACertificates };
