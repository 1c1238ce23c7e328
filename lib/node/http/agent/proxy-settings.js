'use strict';

// The proxies that the global agents and `fetch` follow, if they follow any.

const process = require('../../../core/process');
const seams = require('../../../core/seams');

/** @import * as http from '../types' */

/**
 * @typedef {object} FetchProxies
 * @property {string | undefined} http
 * @property {string | undefined} https
 * @property {string | undefined} exemptions If undefined, `NO_PROXY` is read for each request.
 */

const proxySettings = {
  /** @type {http.ProxyEnv | undefined} For the global agents, which are made on first use. */
  env: undefined,
  /** @type {FetchProxies | undefined} */
  fetch: undefined,
};

/**
 * A variable as the agents read it: an empty one counts as unset.
 * @param {http.ProxyEnv} env
 * @param {string} name In lower case, which wins.
 * @returns {string | undefined}
 */
const variableIn = (env, name) => env[name] || env[name.toUpperCase()];

/**
 * A variable of the process as `fetch` reads it: an empty one counts.
 * @param {string} name In lower case, which wins.
 * @returns {string | undefined}
 */
const processVariable = (name) => process.env[name] ?? process.env[name.toUpperCase()];

/** @param {http.ProxyEnv} env */
const namesProxy = (env) =>
  Boolean(variableIn(env, 'http_proxy') || variableIn(env, 'https_proxy'));

/**
 * @param {http.ProxyEnv} env The process's variables stand in for those that it lacks.
 * @returns {() => void} Puts back what was in force.
 */
function sendFetchByProxy(env) {
  const previous = proxySettings.fetch;
  const [http, https] = ['http_proxy', 'https_proxy'].map(
    (name) => variableIn(env, name) ?? processVariable(name),
  );
  proxySettings.fetch = { http, https, exemptions: variableIn(env, 'no_proxy') };
  const restoreDispatcher = seams.proxyDispatcher().installProxyDispatcher();
  return () => {
    proxySettings.fetch = previous;
    restoreDispatcher();
  };
}

/** For `--use-env-proxy`, at launch: a proxy that is named then cannot be changed by `process.env`. */
function followProxyVariables() {
  const isNamed = namesProxy(process.env);
  proxySettings.env = isNamed ? { ...process.env } : process.env;
  if (isNamed) sendFetchByProxy({});
}

module.exports = {
  followProxyVariables,
  namesProxy,
  processVariable,
  proxySettings,
  sendFetchByProxy,
  variableIn,
};
