'use strict';

// The global dispatcher while the proxy variables are followed.

const { processVariable, proxySettings } = require('../../../node/http/agent/proxy-settings');
const { Agent, followProxies } = require('./dispatchers/agent');
const { globalDispatcher, setGlobalDispatcher } = require('./dispatchers/global');

/** @typedef {{ httpProxy?: string, httpsProxy?: string, noProxy?: string }} ProxyOptions */

class EnvHttpProxyAgent extends Agent {
  /** @param {import('./types').AgentOptions & ProxyOptions} [options] */
  constructor({ httpProxy, httpsProxy, noProxy, ...options } = {}) {
    super(options);
    followProxies(this, {
      http: httpProxy ?? processVariable('http_proxy'),
      https: httpsProxy ?? processVariable('https_proxy'),
      exemptions: noProxy,
    });
  }
}

/** @returns {() => void} Puts back the dispatcher that it replaced. */
function installProxyDispatcher() {
  const previous = globalDispatcher();
  const { http: httpProxy, https: httpsProxy, exemptions: noProxy } = proxySettings.fetch ?? {};
  setGlobalDispatcher(new EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy }));
  return () => setGlobalDispatcher(previous);
}

module.exports = { installProxyDispatcher };
