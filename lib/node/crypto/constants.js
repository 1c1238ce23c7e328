'use strict';

// `crypto.constants`.

const { fixMembers } = require('../../core/members');
const { option } = require('../../core/options');
const fixed = require('./fixed-constants');

const permanent = fixMembers({
  __proto__: null,
  OPENSSL_VERSION_NUMBER: require('native:crypto').opensslVersionNumber(),
  ...fixed,
});
const constants = Object.assign(permanent, {
  defaultCipherList: option('--tls-cipher-list') ?? fixed.defaultCoreCipherList,
});

module.exports = { constants };
