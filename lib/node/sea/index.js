'use strict';

// `node:sea`: the assets of a single executable. `startup/application.js` runs its script.

const native = require('native:sea');
const { checkString } = require('../../core/errors/check');
const seams = require('../../core/seams');

function isSea() {
  return native.isSea();
}

/** @param {unknown} key */
function getRawAsset(key) {
  checkString(key, 'key');
  return native.rawAsset(key);
}

/** @type {(key: unknown, encoding?: unknown) => ArrayBuffer | string} */
function getAsset(key, encoding) {
  if (encoding === undefined) return getRawAsset(key).slice(0);
  checkString(encoding, 'encoding');
  const bytes = getRawAsset(key);
  return new (seams.encoding().TextDecoder)(encoding).decode(bytes);
}

/** @type {(key: unknown, options?: object) => object} */
function getAssetAsBlob(key, options) {
  const bytes = getRawAsset(key);
  return new (seams.blob().Blob)([bytes], options);
}

function getAssetKeys() {
  return native.assetKeys();
}

module.exports = { isSea, getAsset, getRawAsset, getAssetAsBlob, getAssetKeys };
