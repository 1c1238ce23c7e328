'use strict';

// Ciphers by name.

const native = require('native:crypto');
const { ERR_INVALID_ARG_TYPE } = require('../../core/errors');
const { checkInt32, checkObject, checkUint32 } = require('../../core/errors/check');
const { ERR_CRYPTO_UNKNOWN_CIPHER } = require('./errors');

/**
 * @typedef {object} Cipher
 * @property {object} handle
 * @property {boolean} isAuthenticated
 * @property {string} mode
 * @property {string} name
 * @property {number} nid
 * @property {number} blockSize
 * @property {number} ivLength
 * @property {number} keyLength
 */

/** @type {Map<string | number, Cipher>} By name in lower case, or by number. */
const ciphers = new Map();

/** @type {(id: string | number) => Cipher | undefined} */
function findCipher(id) {
  const key = typeof id === 'string' && !ciphers.has(id) ? id.toLowerCase() : id;
  if (ciphers.has(key)) return ciphers.get(key);
  if (typeof key === 'string' && key.includes('\0')) return undefined;
  const found =
    typeof key === 'string' ? native.findCipher(key) : native.findCipher(undefined, key);
  if (found === undefined) return undefined;
  const [handle, isAuthenticated, [mode, name, nid, blockSize, ivLength, keyLength]] = found;
  const cipher = {
    handle,
    isAuthenticated,
    mode,
    name: name.toLowerCase(),
    nid,
    blockSize,
    ivLength,
    keyLength,
  };
  ciphers.set(key, cipher);
  return cipher;
}

/** @type {(name: string) => Cipher} */
function requireCipher(name) {
  const cipher = findCipher(name);
  if (cipher !== undefined) return cipher;
  if (!name.includes('\0')) native.checkCipherProvided(name);
  throw ERR_CRYPTO_UNKNOWN_CIPHER();
}

/** @type {string[] | undefined} */
let names;

function getCiphers() {
  names ??= [
    ...new Set(native.cipherNames().map((/** @type {string} */ name) => name.toLowerCase())),
  ].sort();
  return [...names];
}

/** @type {Record<string, [number, number]>} */
const IV_RANGES = { ccm: [7, 13], gcm: [1, 128], ocb: [1, 15] };

/** @type {(nameOrNid: unknown, options?: unknown) => object | undefined} */
function getCipherInfo(nameOrNid, options = {}) {
  if (typeof nameOrNid === 'number') checkInt32(nameOrNid, 'nameOrNid');
  else if (typeof nameOrNid !== 'string')
    throw ERR_INVALID_ARG_TYPE('nameOrNid', ['string', 'number'], nameOrNid);
  checkObject(options, 'options');
  const { keyLength: wantedKey, ivLength: wantedIv } = options;
  if (wantedKey !== undefined) checkUint32(wantedKey, 'options.keyLength');
  if (wantedIv !== undefined) checkUint32(wantedIv, 'options.ivLength');
  const cipher = findCipher(nameOrNid);
  if (cipher === undefined) return undefined;
  const { mode, name, nid, keyLength } = cipher;
  const ivLength = wantedIv ?? cipher.ivLength;
  const [shortest, longest] = IV_RANGES[mode] ?? [cipher.ivLength, cipher.ivLength];
  if ((wantedKey ?? keyLength) !== keyLength || ivLength < shortest || ivLength > longest)
    return undefined;
  const blockSize = mode === 'stream' ? undefined : cipher.blockSize;
  return {
    __proto__: null,
    mode,
    name,
    nid: nid || undefined,
    keyLength,
    blockSize,
    ivLength: ivLength || undefined,
  };
}

module.exports = { getCipherInfo, getCiphers, requireCipher };
