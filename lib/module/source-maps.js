'use strict';

// The source-map settings. Maps are not read yet, so stack traces show generated positions.

const { notBuilt } = require('../errors');
const { checkBoolean, checkObject } = require('../errors/check');

const SUPPORT = Object.freeze({
  __proto__: null,
  enabled: false,
  nodeModules: false,
  generatedCode: false,
});

function getSourceMapsSupport() {
  return SUPPORT;
}

/**
 * @param {boolean} enabled
 * @param {any} [options]
 */
function setSourceMapsSupport(enabled, options = {}) {
  checkBoolean(enabled, 'enabled');
  checkObject(options, 'options');
  const { nodeModules = false, generatedCode = false } = options;
  checkBoolean(nodeModules, 'options.nodeModules');
  checkBoolean(generatedCode, 'options.generatedCode');
  if (enabled) throw notBuilt('Source map support');
}

/**
 * Maps are only collected while support is enabled, so there is never one to find.
 * @returns {undefined}
 */
function findSourceMap() {
  return undefined;
}

module.exports = { findSourceMap, getSourceMapsSupport, setSourceMapsSupport };
