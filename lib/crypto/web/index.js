'use strict';

// The global `crypto`.

const { unbuiltMembers } = require('../../boot/unbuilt');
const { exposeInterface } = require('../../encoding/interface');
const { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_THIS, ERR_MISSING_ARGS } = require('../../errors');
const random = require('../random');

const SUBTLE_METHODS = `decapsulateBits decapsulateKey decrypt deriveBits deriveKey digest
  encapsulateBits encapsulateKey encrypt exportKey generateKey getPublicKey importKey sign unwrapKey
  verify wrapKey`;

class SubtleCrypto {
  constructor() {
    throw ERR_ILLEGAL_CONSTRUCTOR();
  }
}

class CryptoKey {
  constructor() {
    throw ERR_ILLEGAL_CONSTRUCTOR();
  }
}

class Crypto {
  constructor() {
    throw ERR_ILLEGAL_CONSTRUCTOR();
  }

  get subtle() {
    checkThis(this);
    return subtle;
  }

  /** @param {any} array */
  getRandomValues(array) {
    checkThis(this);
    if (arguments.length === 0) throw ERR_MISSING_ARGS('array');
    return random.getRandomValues(array);
  }

  randomUUID() {
    checkThis(this);
    return random.randomUUID();
  }
}

Object.assign(SubtleCrypto.prototype, unbuiltMembers(SUBTLE_METHODS, 'crypto.subtle'));
for (const Class of [Crypto, CryptoKey, SubtleCrypto]) exposeInterface(Class);

/** @type {Crypto} */
const crypto = Object.create(Crypto.prototype);
/** @type {SubtleCrypto} */
const subtle = Object.create(SubtleCrypto.prototype);

/** @param {unknown} value */
function checkThis(value) {
  if (value !== crypto) throw ERR_INVALID_THIS('Crypto');
}

module.exports = { Crypto, CryptoKey, SubtleCrypto, crypto };
