'use strict';

// Programs assign to `http.globalAgent`, so its users read it from this object each time.

const { Agent } = require('./agent');
const { proxySettings } = require('./proxy-settings');

/** @param {object} [proxyEnv] */
function createGlobalAgent(proxyEnv) {
  return new Agent({ keepAlive: true, scheduling: 'lifo', timeout: 5000, proxyEnv });
}

module.exports = {
  createGlobalAgent,
  globalAgent: createGlobalAgent(proxySettings.env),
};
