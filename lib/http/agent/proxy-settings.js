'use strict';

// The proxy variables that the global agents and `fetch` follow, if they follow any.

const process = require('../../process');
const { option } = require('../../process/options');

const usesProxy = option('--use-env-proxy') ?? process.env.NODE_USE_ENV_PROXY === '1';

/** @type {{ env: object | undefined }} `http.setGlobalProxyFromEnv` changes it. */
const proxySettings = { env: usesProxy ? process.env : undefined };

module.exports = { proxySettings };
