'use strict';

// Programs assign to `http.globalAgent`, so its users read it from this object each time.

const { Agent } = require('./agent');
const { proxySettings } = require('./proxy-settings');
const { onRestore, onSave } = require('../../../core/snapshot');

/** @import * as http from '../types' */

/**
 * @param {http.ProxyEnv} [proxyEnv]
 * @param {new (options: http.AgentOptions) => http.Agent} [Kind]
 */
function createGlobalAgent(proxyEnv, Kind = Agent) {
  return new Kind({ keepAlive: true, scheduling: 'lifo', timeout: 5000, proxyEnv });
}

/**
 * Carries a global agent through a snapshot, without its idle sockets.
 * @param {{ globalAgent: http.Agent }} holder
 * @param {new (options: http.AgentOptions) => http.Agent} [Kind]
 */
function keepGlobalAgent(holder, Kind) {
  const original = holder.globalAgent;
  onSave(() => original.destroy());
  onRestore(() => {
    const { env } = proxySettings;
    if (env && holder.globalAgent === original) holder.globalAgent = createGlobalAgent(env, Kind);
  });
}

module.exports = {
  createGlobalAgent,
  globalAgent: createGlobalAgent(proxySettings.env),
  keepGlobalAgent,
};
keepGlobalAgent(module.exports);
