'use strict';

// Making, importing and exporting keys, the same way for every algorithm.

const native = require('native:crypto');
const { toDomString } = require('../../core/webidl/convert');
const { dictionary, enumeration, sequence } = require('../../core/webidl/converters');
const { copyOf, toArrayBuffer, toBytes } = require('../../node/crypto/bytes');
const { writerFor } = require('../../node/crypto/keys/export');
const { nativeKeyJob } = require('../../node/crypto/keys/generate');
const { exportJwk, hasPrivatePart, importJwk } = require('../../node/crypto/keys/jwk');
const { Material } = require('../../node/crypto/keys/material');
const { exportRaw, importRaw, privateFormatOf } = require('../../node/crypto/keys/raw');
const { cryptoKeyFor, secretOf } = require('./crypto-key');
const { dataError, invalidAccess, notSupported, syntaxError } = require('./exceptions');
const { algorithmOf, perform } = require('./registry');
const { words } = require('../../core/words');

/** @import { KeyState } from './crypto-key' */
/** @import { Algorithm, JsonWebKey, Params } from './types' */
/** @import { KeyType, NativeKey } from '../../node/crypto/keys/material' */

const USAGES =
  words(`encrypt decrypt sign verify deriveKey deriveBits wrapKey unwrapKey encapsulateKey
  encapsulateBits decapsulateKey decapsulateBits`);
const FORMATS = 'raw raw-public raw-seed raw-secret raw-private pkcs8 spki jwk'.split(' ');
const JWK_TEXTS = 'kty use alg crv x y d n e p q dp dq qi k pub priv'.split(' ');

const toFormat = enumeration('KeyFormat', FORMATS);
const toUsageList = sequence(enumeration('KeyUsage', USAGES));
const toJwk = dictionary('JsonWebKey', {
  ...Object.fromEntries(JWK_TEXTS.map((name) => [`${name}?`, toDomString])),
  'key_ops?': sequence(toDomString),
  'ext?': Boolean,
});

/** @type {(value: unknown, what: string) => string[]} In the standard's order, without repeats. */
function toUsages(value, what) {
  const given = toUsageList(value, what);
  return USAGES.filter((usage) => given.includes(usage));
}

/** @type {(algorithm: Algorithm, usages: string[], allowed: string[]) => void} */
function checkUsages({ name }, usages, allowed) {
  if (usages.some((usage) => !allowed.includes(usage)))
    throw syntaxError(`Unsupported key usage for ${name} key`);
}

/** @type {(material: Material, params: Params, extractable: boolean, usages: string[]) => object} */
function makeKey(material, params, extractable, usages) {
  const { kind, type } = material;
  const algorithm = algorithmOf(params);
  if (kind !== algorithm.kind) throw dataError('Invalid key type');
  checkUsages(algorithm, usages, algorithm.usages[type]);
  if (extractable && !algorithm.accepts.exportKey)
    throw syntaxError(`${params.name} keys are not extractable`);
  if (
    type === 'private' &&
    privateFormatOf(/** @type {string} */ (kind)) === 'raw-seed' &&
    !native.keyOctets(material.handle, 'seed')
  ) {
    throw notSupported(`Importing an ${params.name} key without its seed is not supported`);
  }
  const description = /** @type {Params} */ ({
    name: params.name,
    ...algorithm.describe?.(params, material),
  });
  if (usages.length === 0 && type !== 'public')
    throw syntaxError(`Usages cannot be empty when importing a ${type} key.`);
  return cryptoKeyFor({ material, algorithm: description, extractable, usages });
}

/** @type {(params: Params, extractable: boolean, usages: string[]) => Promise<object>} */
async function generateKey(params, extractable, usages) {
  const algorithm = algorithmOf(params);
  checkUsages(algorithm, usages, Object.values(algorithm.usages).flat());
  // Bad parameters are reported before empty usages.
  const options = algorithm.keyOptions?.(params);
  /** @param {string} type */
  const usagesFor = (type) => usages.filter((usage) => algorithm.usages[type].includes(usage));
  if (usagesFor(algorithm.kind ? 'private' : 'secret').length === 0)
    throw syntaxError('Usages cannot be empty when creating a key.');
  if (algorithm.kind === undefined) {
    const size = /** @type {number} */ (algorithm.keyLength(params)) / 8;
    /** @type {Buffer} */
    const secret = await perform({
      type: 'KEYGENREQUEST',
      start: (request) => native.requestRandom(size, request),
    });
    return makeKey(new Material('secret', secret), params, extractable, usages);
  }
  const handle = /** @type {NativeKey} */ (await perform(nativeKeyJob(algorithm.kind, options)));
  return {
    publicKey: makeKey(new Material('public', handle), params, true, usagesFor('public')),
    privateKey: makeKey(new Material('private', handle), params, extractable, usagesFor('private')),
  };
}

/** @type {(algorithm: Algorithm, format: string) => string} */
function spellOut({ kind, lacksPlainRaw }, format) {
  if (format !== 'raw' || lacksPlainRaw) return format;
  return kind ? 'raw-public' : 'raw-secret';
}

/** @type {(algorithm: Algorithm, type: string) => string[]} */
function formatsOf({ kind, accepts }, type) {
  if (type === 'secret') return kind ? [] : ['raw-secret', ...(accepts.exportKey ? ['jwk'] : [])];
  if (kind === undefined) return [];
  if (type === 'public') return ['spki', 'jwk', ...(kind === 'rsa' ? [] : ['raw-public'])];
  return ['pkcs8', 'jwk', ...(privateFormatOf(kind) === 'raw-seed' ? ['raw-seed'] : [])];
}

/** @type {(algorithm: Algorithm, jwk: JsonWebKey, extractable: boolean, usages: string[]) => void} */
function checkJwk(algorithm, { kty, use, key_ops: operations, ext }, extractable, usages) {
  const { kind, accepts } = algorithm;
  /** @type {Record<string, string>} */
  const types = { rsa: 'RSA', ec: 'EC' };
  const expected = kind ? (types[kind] ?? (kind.startsWith('ml-') ? 'AKP' : 'OKP')) : 'oct';
  if (kty !== expected) throw dataError(kty ? 'Invalid JWK "kty" Parameter' : 'Invalid keyData');
  if (usages.length > 0 && use !== undefined && use !== (accepts.sign ? 'sig' : 'enc'))
    throw dataError('Invalid JWK "use" Parameter');
  if (operations !== undefined) {
    if (new Set(operations).size < operations.length) throw dataError('Duplicate key operation');
    if (usages.some((usage) => !operations.includes(usage)))
      throw dataError('Key operations and usage mismatch');
  }
  if (ext === false && extractable) throw dataError('JWK "ext" Parameter and extractable mismatch');
}

/** @type {(format: string, data: JsonWebKey | Uint8Array, type: KeyType, params: Params) => Material} */
function readMaterial(format, data, type, params) {
  if (!ArrayBuffer.isView(data)) {
    return type === 'secret'
      ? new Material(type, toBytes(data.k, 'k', 'base64url'))
      : importJwk(data, type === 'private');
  }
  if (format === 'raw-secret') return Material.secret(data);
  if (format.startsWith('raw'))
    return importRaw(
      data,
      format,
      /** @type {string} */ (algorithmOf(params).kind),
      params.namedCurve,
    );
  const material = Material.fromPortable({ type, bytes: data });
  if (material.kind !== 'ec' || native.isKeySound(material.handle, type === 'private'))
    return material;
  throw new Error('The point is not that of a key');
}

/** @type {(format: string, data: JsonWebKey | Uint8Array, params: Params, extractable: boolean, usages: string[]) => object} */
function importKey(givenFormat, data, params, extractable, usages) {
  const algorithm = algorithmOf(params);
  const format = spellOut(algorithm, givenFormat);
  const jwk = ArrayBuffer.isView(data) ? undefined : data;
  /** @type {KeyType[]} */
  const types =
    jwk && hasPrivatePart(jwk) ? ['secret', 'private'] : ['secret', 'public', 'private'];
  const type = types.find((it) => formatsOf(algorithm, it).includes(format));
  if (type === undefined)
    throw notSupported(`Unable to import ${params.name} using ${givenFormat} format`);
  checkUsages(algorithm, usages, algorithm.usages[type]);
  if (jwk) checkJwk(algorithm, jwk, extractable, usages);
  let material;
  try {
    material = readMaterial(format, data, type, params);
  } catch (error) {
    throw dataError('Invalid keyData', error);
  }
  if (jwk?.alg !== undefined) {
    const names = algorithm.jwkNames?.({ ...params, length: material.bits }) ?? [];
    if (names.some(Boolean) && !names.includes(jwk.alg))
      throw dataError('JWK "alg" does not match the requested algorithm');
  }
  return makeKey(material, params, extractable, usages);
}

/** @type {(format: string, key: KeyState) => JsonWebKey | ArrayBuffer} */
function exportKey(givenFormat, { material, algorithm: description, extractable, usages }) {
  const algorithm = algorithmOf(description);
  const { type, kind } = material;
  if (!algorithm.accepts.exportKey)
    throw notSupported(`${algorithm.name} key export is not supported`);
  if (!extractable) throw invalidAccess('key is not extractable');
  const format = spellOut(algorithm, givenFormat);
  if (!formatsOf(algorithm, type).includes(format)) {
    const suitsOtherHalf = ['public', 'private'].some((it) =>
      formatsOf(algorithm, it).includes(format),
    );
    throw (suitsOtherHalf ? invalidAccess : notSupported)(
      `Unable to export ${algorithm.name} ${type} key using ${givenFormat} format`,
    );
  }
  if (format === 'jwk') {
    const alg = algorithm.jwkNames?.(description)[0];
    return { key_ops: [...usages], ext: true, ...(alg && { alg }), ...exportJwk(material) };
  }
  if (format === 'raw-secret') return toArrayBuffer(copyOf(secretOf({ material })));
  if (format.startsWith('raw')) return toArrayBuffer(exportRaw(material, format));
  // The standard asks for an uncompressed point, whichever form was imported.
  const source =
    kind === 'ec' && type === 'public'
      ? importRaw(exportRaw(material, 'raw-public'), 'raw-public', kind, description.namedCurve)
      : material;
  const write = writerFor({ format: 'der', type: format }, type, kind, 'options');
  return toArrayBuffer(/** @type {Buffer} */ (write(source)));
}

module.exports = { exportKey, generateKey, importKey, makeKey, toFormat, toJwk, toUsages };
