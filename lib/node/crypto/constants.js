'use strict';

// `crypto.constants`.

const { fixMembers } = require('../../core/members');
const { applyOption } = require('../../core/options');
const fixed = require('./fixed-constants');

const permanent = fixMembers({
  __proto__: null,
  OPENSSL_VERSION_NUMBER: require('native:crypto').opensslVersionNumber(),
  ...fixed,
});
const constants = Object.assign(permanent, {
  defaultCipherList: fixed.defaultCoreCipherList,
});

applyOption('--tls-cipher-list', (list) => (constants.defaultCipherList = list));

module.exports = { constants };
