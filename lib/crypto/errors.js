'use strict';

const { defineErrors } = require('../errors/define');

module.exports = defineErrors({
  ERR_CRYPTO_HASH_FINALIZED: [Error, 'Digest already called'],
  ERR_CRYPTO_INVALID_DIGEST: [TypeError, (name) => `Invalid digest: ${name}`],
  ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH: [RangeError, 'Input buffers must have the same byte length'],
  ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH: [
    Error,
    'error:030000B2:digital envelope routines::not XOF or invalid length',
  ],
});
