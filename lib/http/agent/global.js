'use strict';

// Programs assign to `http.globalAgent`, so its users read it from this object each time.

const process = require('../../process');
const { option } = require('../../process/options');
const { Agent } = require('./agent');

/** @param {object} [proxyEnv] */
function createGlobalAgent(proxyEnv) {
  return new Agent({ keepAlive: true, scheduling: 'lifo', timeout: 5000, proxyEnv });
}

const usesProxy = option('--use-env-proxy') ?? process.env.NODE_USE_ENV_PROXY === '1';

module.exports = {
  createGlobalAgent,
  globalAgent: createGlobalAgent(usesProxy ? process.env : undefined),
};
