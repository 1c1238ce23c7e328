'use strict';

// `node:sea`. gyre builds no single executables, so no program runs as one.

const { checkString } = require('../../core/errors/check');
const { defineErrors } = require('../../core/errors/define');

const { ERR_NOT_IN_SINGLE_EXECUTABLE_APPLICATION } = defineErrors({
  ERR_NOT_IN_SINGLE_EXECUTABLE_APPLICATION: [
    Error,
    'Operation cannot be invoked when not in a single-executable application',
  ],
});

const isSea = () => false;

/** @type {(key: unknown) => never} */
function getRawAsset(key) {
  checkString(key, 'key');
  throw ERR_NOT_IN_SINGLE_EXECUTABLE_APPLICATION();
}

/** @type {(key: unknown, encoding?: unknown) => never} */
function getAsset(key, encoding) {
  if (encoding !== undefined) checkString(encoding, 'encoding');
  getRawAsset(key);
}

/** @type {(key: unknown, options?: object) => never} */
const getAssetAsBlob = (key, _options) => getRawAsset(key);

function getAssetKeys() {
  throw ERR_NOT_IN_SINGLE_EXECUTABLE_APPLICATION();
}

module.exports = { isSea, getAsset, getRawAsset, getAssetAsBlob, getAssetKeys };
