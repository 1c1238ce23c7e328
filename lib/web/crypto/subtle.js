'use strict';

// `crypto.subtle`: the checks that the standard makes before it turns to an algorithm.

const { toDomString } = require('../../core/webidl/convert');
const { unsignedLong } = require('../../core/webidl/converters');
const { exposeClass } = require('../../core/webidl');
const { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_THIS } = require('../../core/errors');
const { codedError } = require('../../core/errors/define');
const { deferred } = require('../../core/members');
const { copyOf, toArrayBuffer, toBytes } = require('../../node/crypto/bytes');
const { Material } = require('../../node/crypto/keys/material');
const { toKeyState } = require('./crypto-key');
const { bufferSource } = require('./buffer-source');
const { dataError, invalidAccess, notSupported } = require('./exceptions');
const { algorithmOf, normalize, perform } = require('./registry');

/** @import { KeyState } from './crypto-key' */
/** @import { Converter } from '../../core/webidl/converters' */
/** @import { JsonWebKey, Params } from './types' */

/** @typedef {{ sharedKey: Uint8Array, ciphertext: Uint8Array }} Encapsulated */

// Many packages only test that the methods exist.
const keys = () => require('./keys');
const agreement = () => require('../../node/crypto/agreement');
const exportKey = deferred('exportKey', 2, keys);
const generateKey = deferred('generateKey', 3, keys);
const importKey = deferred('importKey', 5, keys);
const makeKey = deferred('makeKey', 4, keys);
const toFormat = deferred('toFormat', 2, keys);
const toJwk = deferred('toJwk', 2, keys);
const toUsages = deferred('toUsages', 2, keys);

class SubtleCrypto {
  constructor() {
    throw ERR_ILLEGAL_CONSTRUCTOR();
  }
}

/** @type {SubtleCrypto} */
const subtle = Object.create(SubtleCrypto.prototype);

/** @type {(params: Params, key: KeyState, usage: string, role?: string) => void} */
function checkKey(params, key, usage, role) {
  if (params.name !== key.algorithm.name) throw invalidAccess('Key algorithm mismatch');
  if (key.usages.includes(usage)) return;
  throw invalidAccess(
    role ? `${role} does not have ${usage} usage` : `Unable to use this key to ${usage}`,
  );
}

/** @type {(params: Params, key: KeyState, data: Uint8Array, usage: string) => Promise<Uint8Array>} */
function crypt(params, key, data, usage) {
  checkKey(params, key, usage);
  return algorithmOf(params).crypt(params, key, data, usage === 'encrypt' || usage === 'wrapKey');
}

/** @type {(params: Params, key: KeyState, data: Uint8Array, signature?: Uint8Array) => Promise<Uint8Array | boolean>} */
function sign(params, key, data, signature) {
  checkKey(params, key, signature ? 'verify' : 'sign');
  return algorithmOf(params).sign(params, key, data, signature);
}

/** @type {(params: Params, key: KeyState, bits: number | null, usage: string) => Promise<Uint8Array>} */
function derive(params, key, bits, usage) {
  if (!key.usages.includes(usage)) throw invalidAccess(`baseKey does not have ${usage} usage`);
  checkKey(params, key, usage);
  algorithmOf(params).checkLength?.(bits);
  return algorithmOf(params).derive(params, key, bits);
}

/** @type {(identifier: unknown) => number | null} */
function keyLengthOf(identifier) {
  const params = normalize(identifier, 'keyLength');
  return algorithmOf(params).keyLength(params);
}

/** @type {(params: Params, key: KeyState, usage: string) => Promise<Encapsulated>} */
function encapsulate(params, key, usage) {
  checkKey(params, key, usage, 'encapsulationKey');
  return /** @type {Promise<Encapsulated>} */ (perform(agreement().encapsulationJob(key.material)));
}

/** @type {(params: Params, key: KeyState, ciphertext: Uint8Array, usage: string) => Promise<Uint8Array>} */
function decapsulate(params, key, ciphertext, usage) {
  checkKey(params, key, usage, 'decapsulationKey');
  return /** @type {Promise<Uint8Array>} */ (
    perform(agreement().decapsulationJob(key.material, ciphertext))
  );
}

/** @type {(jwk: object, wrapping: Params) => Uint8Array} */
function serializeJwk(jwk, wrapping) {
  const json = JSON.stringify({ __proto__: null, ...jwk });
  // AES-KW takes whole blocks of 8 bytes, and JSON ignores spaces.
  return toBytes(
    wrapping.name === 'AES-KW' ? json.padEnd(Math.ceil(json.length / 8) * 8) : json,
    'jwk',
  );
}

/** @type {(bytes: Uint8Array) => JsonWebKey} */
function parseJwk(bytes) {
  try {
    return toJwk(JSON.parse(copyOf(bytes).toString()), 'The key');
  } catch {
    throw dataError('Invalid wrapped JWK key');
  }
}

/** @type {Converter} Converted later, when the other arguments have told how. */
const asGiven = (value) => value;

/** @type {Converter<number | null>} */
const toLength = (value, what) =>
  value === undefined || value === null ? null : unsignedLong(value, what);

/** What describes a key that is to be made: its algorithm, whether it is extractable, its usages. */
const NEW_KEY = /** @type {const} */ ([asGiven, Boolean, toUsages]);

/**
 * A method: the converters of its arguments, and the steps that take what they make.
 * @template {unknown[]} Args
 * @param {{ readonly [At in keyof Args]: Converter<Args[At]> }} converters
 * @param {(...args: NoInfer<Args>) => unknown} steps
 */
const method = (converters, steps) =>
  /** @type {[readonly Converter[], (...args: unknown[]) => unknown]} */ ([converters, steps]);

const METHODS = {
  encrypt: method([asGiven, toKeyState, bufferSource], async (algorithm, key, data) =>
    toArrayBuffer(await crypt(normalize(algorithm, 'encrypt'), key, data, 'encrypt')),
  ),
  decrypt: method([asGiven, toKeyState, bufferSource], async (algorithm, key, data) =>
    toArrayBuffer(await crypt(normalize(algorithm, 'decrypt'), key, data, 'decrypt')),
  ),
  sign: method([asGiven, toKeyState, bufferSource], async (algorithm, key, data) =>
    toArrayBuffer(/** @type {Uint8Array} */ (await sign(normalize(algorithm, 'sign'), key, data))),
  ),
  verify: method(
    [asGiven, toKeyState, bufferSource, bufferSource],
    (algorithm, key, signature, data) => sign(normalize(algorithm, 'verify'), key, data, signature),
  ),
  digest: method([asGiven, bufferSource], async (algorithm, data) => {
    const params = normalize(algorithm, 'digest');
    return toArrayBuffer(await algorithmOf(params).digest(params, data));
  }),
  generateKey: method([...NEW_KEY], (algorithm, extractable, usages) =>
    generateKey(normalize(algorithm, 'generateKey'), extractable, usages),
  ),
  deriveKey: method(
    [asGiven, toKeyState, ...NEW_KEY],
    async (algorithm, key, keyType, extractable, usages) => {
      const [params, keyParams] = [
        normalize(algorithm, 'deriveBits'),
        normalize(keyType, 'importKey'),
      ];
      const secret = await derive(params, key, keyLengthOf(keyType), 'deriveKey');
      return importKey('raw-secret', secret, keyParams, extractable, usages);
    },
  ),
  deriveBits: method([asGiven, toKeyState, toLength], async (algorithm, key, bits) =>
    toArrayBuffer(await derive(normalize(algorithm, 'deriveBits'), key, bits, 'deriveBits')),
  ),
  importKey: method(
    [toFormat, asGiven, ...NEW_KEY],
    (format, keyData, algorithm, extractable, usages) => {
      const data = (format === 'jwk' ? toJwk : bufferSource)(
        keyData,
        argumentLabel('importKey', 1),
      );
      return importKey(format, data, normalize(algorithm, 'importKey'), extractable, usages);
    },
  ),
  exportKey: method([toFormat, toKeyState], exportKey),
  wrapKey: method(
    [toFormat, toKeyState, toKeyState, asGiven],
    async (format, key, wrappingKey, algorithm) => {
      const params = normalize(algorithm, 'wrapKey', 'encrypt');
      checkKey(params, wrappingKey, 'wrapKey');
      const exported = exportKey(format, key);
      const data =
        format === 'jwk'
          ? serializeJwk(exported, params)
          : new Uint8Array(/** @type {ArrayBuffer} */ (exported));
      return toArrayBuffer(await crypt(params, wrappingKey, data, 'wrapKey'));
    },
  ),
  unwrapKey: method(
    [toFormat, bufferSource, toKeyState, asGiven, ...NEW_KEY],
    async (format, wrapped, key, algorithm, keyType, extractable, usages) => {
      const [params, keyParams] = [
        normalize(algorithm, 'unwrapKey', 'decrypt'),
        normalize(keyType, 'importKey'),
      ];
      const bytes = await crypt(params, key, wrapped, 'unwrapKey');
      return importKey(
        format,
        format === 'jwk' ? parseJwk(bytes) : bytes,
        keyParams,
        extractable,
        usages,
      );
    },
  ),
  getPublicKey: method([toKeyState, toUsages], ({ material, algorithm }, usages) => {
    if (material.type === 'private')
      return makeKey(new Material('public', material.handle), algorithm, true, usages);
    throw (material.type === 'secret' ? notSupported : invalidAccess)('key must be a private key');
  }),
  encapsulateBits: method([asGiven, toKeyState], async (algorithm, key) => {
    const { sharedKey, ciphertext } = await encapsulate(
      normalize(algorithm, 'encapsulate'),
      key,
      'encapsulateBits',
    );
    return { sharedKey: toArrayBuffer(sharedKey), ciphertext: toArrayBuffer(ciphertext) };
  }),
  encapsulateKey: method(
    [asGiven, toKeyState, ...NEW_KEY],
    async (algorithm, key, keyType, extractable, usages) => {
      const [params, keyParams] = [
        normalize(algorithm, 'encapsulate'),
        normalize(keyType, 'importKey'),
      ];
      const { sharedKey, ciphertext } = await encapsulate(params, key, 'encapsulateKey');
      return {
        ciphertext: toArrayBuffer(ciphertext),
        sharedKey: importKey('raw-secret', sharedKey, keyParams, extractable, usages),
      };
    },
  ),
  decapsulateBits: method([asGiven, toKeyState, bufferSource], async (algorithm, key, ciphertext) =>
    toArrayBuffer(
      await decapsulate(normalize(algorithm, 'decapsulate'), key, ciphertext, 'decapsulateBits'),
    ),
  ),
  decapsulateKey: method(
    [asGiven, toKeyState, bufferSource, ...NEW_KEY],
    async (algorithm, key, ciphertext, keyType, extractable, usages) => {
      const [params, keyParams] = [
        normalize(algorithm, 'decapsulate'),
        normalize(keyType, 'importKey'),
      ];
      const secret = await decapsulate(params, key, ciphertext, 'decapsulateKey');
      return importKey('raw-secret', secret, keyParams, extractable, usages);
    },
  ),
};

/** @type {(method: string, index: number) => string} */
function argumentLabel(method, index) {
  return `Failed to execute '${method}' on 'SubtleCrypto': ${index + 1}${['st', 'nd', 'rd'][index] ?? 'th'} argument`;
}

/** @type {(method: string, required: number, given: number) => void} */
function checkCount(method, required, given) {
  if (given >= required) return;
  const fault = `${required} arguments required, but only ${given} present.`;
  throw codedError(
    'ERR_MISSING_ARGS',
    TypeError,
    `Failed to execute '${method}' on 'SubtleCrypto': ${fault}`,
  );
}

for (const [name, [converters, steps]] of Object.entries(METHODS)) {
  const required = converters.filter((convert) => convert !== toLength).length;
  const labels = converters.map((_, index) => argumentLabel(name, index));
  const { [name]: member } = {
    [name](/** @type {unknown[]} */ ...args) {
      try {
        if (this !== /** @type {object} */ (subtle)) throw ERR_INVALID_THIS('SubtleCrypto');
        checkCount(name, required, args.length);
        return Promise.resolve(
          steps(...converters.map((convert, index) => convert(args[index], labels[index]))),
        );
      } catch (error) {
        return Promise.reject(error);
      }
    },
  };
  Object.assign(SubtleCrypto.prototype, {
    [name]: Object.defineProperty(member, 'length', { value: required }),
  });
}

/** @type {(algorithm: unknown, bits: number | null) => void} */
const tryDeriving = (algorithm, bits) =>
  algorithmOf(normalize(algorithm, 'deriveBits')).checkLength?.(bits);

/**
 * Throws if the method would refuse these algorithms, whatever its other arguments.
 * @type {(operation: string, algorithm: unknown, extra: unknown) => void}
 */
function rehearse(operation, algorithm, extra) {
  const name = operation.replace(/(?<=capsulate)(Key|Bits)$/, '');
  if (!Object.hasOwn(METHODS, operation)) throw notSupported('Unrecognized operation');
  if (name === 'deriveBits') tryDeriving(algorithm, toLength(extra, 'length'));
  else if (name === 'deriveKey') tryDeriving(algorithm, keyLengthOf(extra));
  else if (name === 'wrapKey') normalize(algorithm, name, 'encrypt');
  else if (name === 'unwrapKey') normalize(algorithm, name, 'decrypt');
  else normalize(algorithm, name);
  if (name === 'wrapKey') normalize(extra, 'exportKey');
  else if (/^(derive|unwrap|..capsulate)Key$/.test(operation)) normalize(extra, 'importKey');
}

Object.assign(SubtleCrypto, {
  /** @type {(operation: unknown, algorithm: unknown, extra?: unknown) => boolean} */
  supports(operation, algorithm, extra = null) {
    checkCount('supports', 2, arguments.length);
    const name = toDomString(operation, argumentLabel('supports', 0));
    try {
      rehearse(name, algorithm, extra);
      return true;
    } catch {
      return false;
    }
  },
});
exposeClass(SubtleCrypto);

/** @type {(material: Material, algorithm: unknown, extractable: unknown, usages: unknown) => object} */
function adoptKey(material, algorithm, extractable, usages) {
  return makeKey(
    material,
    normalize(algorithm, 'importKey'),
    Boolean(extractable),
    toUsages(usages, 'keyUsages'),
  );
}

module.exports = { SubtleCrypto, adoptKey, subtle };
