'use strict';

// RSA, the elliptic curves, ML-DSA and ML-KEM.

const native = require('native:crypto');
const { toDomString } = require('../../core/webidl/convert');
const { dictionary, restricted, unsignedLong } = require('../../core/webidl/converters');
const { agreementJob } = require('../../node/crypto/agreement');
const { toBigInt } = require('../../node/crypto/bytes');
const { constants } = require('../../node/crypto/constants');
const { requireCurve } = require('../../node/crypto/curves');
const { oaepParams } = require('../../node/crypto/rsa');
const { signatureJob } = require('../../node/crypto/sign');
const { toKeyState } = require('./crypto-key');
const { hash, hashOf } = require('./hashes');
const { bigInteger, bufferSource } = require('./buffer-source');
const { dataError, invalidAccess, notSupported, operationError } = require('./exceptions');
const { noParams, perform, register } = require('./registry');

/** @import { Members } from '../../core/webidl/convert' */

/** @import { Converter } from '../../core/webidl/converters' */
/** @import { Algorithm, Steps } from './types' */

const SIGNING = { public: ['verify'], private: ['sign'] };
/** @type {Record<string, string[]>} */
const AGREEING = { public: [], private: ['deriveKey', 'deriveBits'] };

/** @type {(params: Converter<Members>) => Algorithm['accepts']} */
const signing = (params) => ({ sign: params, verify: params });

/** @param {Parameters<typeof signatureJob>} args */
const signOrVerify = (...args) =>
  /** @type {Promise<Uint8Array | boolean>} */ (perform(signatureJob(...args)));

const rsaKeys = {
  generateKey: dictionary('RsaHashedKeyGenParams', {
    hash,
    modulusLength: unsignedLong,
    publicExponent: bigInteger,
  }),
  importKey: dictionary('RsaHashedImportParams', { hash }),
};

/** @type {(name: string, accepts: Algorithm['accepts'], jwkName: (suffix: string) => string, rest: Partial<Algorithm>) => void} */
function registerRsa(name, accepts, jwkName, rest) {
  register({
    name,
    kind: 'rsa',
    accepts: { ...rsaKeys, ...accepts },
    usages: SIGNING,
    describe: (params, { bits, handle }) => ({
      modulusLength: bits,
      publicExponent: new Uint8Array(native.keyNumber(handle, 'e')),
      hash: params.hash,
    }),
    jwkNames(algorithm) {
      const { jwkSuffix } = hashOf(algorithm);
      return [jwkSuffix && jwkName(jwkSuffix)];
    },
    keyOptions({ modulusLength, publicExponent }) {
      if (modulusLength < 512) throw operationError('algorithm.modulusLength must be at least 512');
      if (publicExponent.subarray(0, -4).some(Boolean))
        throw operationError('The publicExponent must be equivalent to an unsigned 32-bit value');
      const exponent = Number(toBigInt(publicExponent.subarray(-4)));
      if (exponent < 3) throw operationError('algorithm.publicExponent must be at least 3');
      if (exponent % 2 === 0) throw operationError('algorithm.publicExponent must be odd');
      return { modulusLength, publicExponent: exponent };
    },
    ...rest,
  });
}

registerRsa('RSASSA-PKCS1-v1_5', signing(noParams), (suffix) => `RS${suffix}`, {
  sign: (_, key, data, signature) =>
    signOrVerify(key.material, hashOf(key.algorithm).id, {}, data, signature),
});

registerRsa(
  'RSA-PSS',
  signing(dictionary('RsaPssParams', { saltLength: unsignedLong })),
  (suffix) => `PS${suffix}`,
  {
    sign({ saltLength }, key, data, signature) {
      if (saltLength > key.material.bits / 8)
        throw operationError('algorithm.saltLength is too large for the key');
      const options = { padding: constants.RSA_PKCS1_PSS_PADDING, saltLength };
      return signOrVerify(key.material, hashOf(key.algorithm).id, options, data, signature);
    },
  },
);

const labelParams = dictionary('RsaOaepParams', { 'label?': bufferSource });

registerRsa(
  'RSA-OAEP',
  { encrypt: labelParams, decrypt: labelParams },
  (suffix) => (suffix === '1' ? 'RSA-OAEP' : `RSA-OAEP-${suffix}`),
  {
    usages: { public: ['encrypt', 'wrapKey'], private: ['decrypt', 'unwrapKey'] },
    crypt({ label }, { algorithm, material }, data, isEncrypting) {
      const [operation, params] = [
        isEncrypting ? 'encrypt' : 'decrypt',
        oaepParams(hashOf(algorithm).id, label),
      ];
      return perform({
        type: 'CIPHERREQUEST',
        start: (request) => native.applyKey(operation, material.handle, params, data, request),
      });
    },
  },
);

/** @type {Record<string, string>} With the JWK name of ECDSA on each. */
const CURVES = { 'P-256': 'ES256', 'P-384': 'ES384', 'P-521': 'ES512' };

const curveParams = dictionary('EcKeyGenParams', {
  namedCurve: restricted(
    toDomString,
    (name) => Object.hasOwn(CURVES, name),
    () => notSupported('Unrecognized namedCurve'),
  ),
});
const ecKeys = { generateKey: curveParams, importKey: curveParams };

/** @type {Partial<Algorithm>} */
const onCurve = {
  kind: 'ec',
  keyOptions: (params) => params,
  describe({ namedCurve }, { details }) {
    if (details.namedCurve !== requireCurve(namedCurve).name)
      throw dataError('Named curve mismatch');
    return { namedCurve };
  },
};

register({
  ...onCurve,
  name: 'ECDSA',
  accepts: { ...ecKeys, ...signing(dictionary('EcdsaParams', { hash })) },
  usages: SIGNING,
  jwkNames: ({ namedCurve }) => [undefined, CURVES[namedCurve]],
  sign: (params, key, data, signature) =>
    signOrVerify(key.material, hashOf(params).id, { dsaEncoding: 'ieee-p1363' }, data, signature),
});

const peerParams = dictionary('EcdhKeyDeriveParams', {
  public: restricted(
    toKeyState,
    (key) => key.material.type === 'public',
    () => invalidAccess('algorithm.public must be a public key'),
  ),
});

/** @type {Steps['derive']} */
async function agree({ public: peer }, key, bits) {
  if (peer.algorithm.name !== key.algorithm.name) throw invalidAccess('key algorithm mismatch');
  if (peer.algorithm.namedCurve !== key.algorithm.namedCurve)
    throw invalidAccess('Named curve mismatch');
  const secret = /** @type {Buffer} */ (await perform(agreementJob(key.material, peer.material)));
  if (bits === null) return secret;
  if (bits > secret.length * 8) throw operationError('derived bit length is too small');
  if (bits % 8 !== 0) secret[bits >> 3] &= 0xff00 >> (bits % 8);
  return secret.subarray(0, Math.ceil(bits / 8));
}

register({
  ...onCurve,
  name: 'ECDH',
  accepts: { ...ecKeys, deriveBits: peerParams },
  usages: AGREEING,
  derive: agree,
});

/** @type {(name: string, accepts: Algorithm['accepts'], rest: Partial<Algorithm>) => void} */
function registerPlain(name, accepts, rest) {
  const kind = name.toLowerCase();
  register({
    name,
    kind,
    accepts: { generateKey: noParams, importKey: noParams, ...accepts },
    lacksPlainRaw: kind.startsWith('ml-'),
    ...rest,
  });
}

for (const name of ['X25519', 'X448'])
  registerPlain(name, { deriveBits: peerParams }, { usages: AGREEING, derive: agree });

const contextParams = dictionary('ContextParams', {
  'context?': restricted(
    bufferSource,
    ({ length }) => length <= 255,
    () => operationError('ContextParams.context must be at most 255 bytes'),
  ),
});

for (const name of ['Ed25519', 'Ed448', 'ML-DSA-44', 'ML-DSA-65', 'ML-DSA-87']) {
  registerPlain(name, signing(name === 'Ed25519' ? noParams : contextParams), {
    usages: SIGNING,
    jwkNames: () => (name.startsWith('Ed') ? [name, 'EdDSA'] : [name]),
    sign: (params, key, data, signature) =>
      signOrVerify(key.material, undefined, params, data, signature),
  });
}

for (const name of ['ML-KEM-512', 'ML-KEM-768', 'ML-KEM-1024']) {
  const usages = {
    public: ['encapsulateKey', 'encapsulateBits'],
    private: ['decapsulateKey', 'decapsulateBits'],
  };
  registerPlain(name, { encapsulate: noParams, decapsulate: noParams }, { usages });
}
