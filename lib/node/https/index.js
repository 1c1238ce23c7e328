'use strict';

// HTTP over TLS. Many packages only make an agent as they load, so `tls` loads on first use.

const { defineLazy } = require('../../core/lazy');
const { createGlobalAgent, keepGlobalAgent } = require('../http/agent/global');
const { proxySettings } = require('../http/agent/proxy-settings');
const { mergeOptions, optionsOfUrl } = require('../http/client/options');
const { Agent } = require('./agent');

/** @import * as http from '../http/types' */
/** @import * as https from './types' */

/**
 * @param {...unknown} args A URL, options and a listener, each optional.
 * @returns {http.ClientRequest}
 */
function request(...args) {
  const fromUrl = optionsOfUrl(args[0]);
  if (fromUrl !== undefined) args.shift();
  const given = typeof args[0] === 'function' ? null : args.shift();
  const options = mergeOptions(fromUrl, /** @type {http.RequestOptions | null} */ (given));
  options._defaultAgent = module.exports.globalAgent;
  const { ClientRequest } = require('../http/client/request');
  return new ClientRequest(options, /** @type {http.ResponseListener | undefined} */ (args[0]));
}

/** @type {(url?: unknown, options?: unknown, listener?: unknown) => http.ClientRequest} */
function get(url, options, listener) {
  return request(url, options, listener).end();
}

/**
 * @param {https.ServerOptions | http.RequestListener} [options]
 * @param {http.RequestListener} [requestListener]
 */
function createServer(options, requestListener) {
  const { Server } = require('./server');
  return new Server(options, requestListener);
}

module.exports = {
  Agent,
  globalAgent: createGlobalAgent(proxySettings.env, Agent),
  createServer,
  get,
  request,
};
keepGlobalAgent(module.exports, Agent);
defineLazy(module.exports, 'Server', () => require('./server').Server);
