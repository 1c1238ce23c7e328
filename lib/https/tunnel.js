'use strict';

// The agent option `proxyEnv`: a connection to an origin, through a proxy's `CONNECT`.

const { defineErrors } = require('../errors/define');
const { ClientRequest } = require('../http/client/request');

const { ERR_PROXY_TUNNEL } = defineErrors({
  ERR_PROXY_TUNNEL: [Error, (target, why) => `Failed to establish tunnel to ${target}: ${why}`],
});

/**
 * @param {any} proxy
 * @param {any} options
 * @param {(error: Error | null, carrier?: any) => void} done
 * @returns {{ destroy: () => void }}
 */
function openTunnel(proxy, { host, port, timeout }, done) {
  const target = `${host.includes(':') ? `[${host}]` : host}:${port}`;
  /** @type {Record<string, string>} */
  const headers = { host: target };
  if (proxy.authorization) headers['proxy-authorization'] = proxy.authorization;
  const createConnection = () => proxy.connect({ timeout, noDelay: true });
  /** @type {any} */
  const request = new ClientRequest({ method: 'CONNECT', path: target, headers, createConnection });
  request.setTimeout(timeout ?? 0, () => request.destroy(ERR_PROXY_TUNNEL(target, 'timed out')));
  request.on('error', done);
  request.on('connect', (/** @type {any} */ response, /** @type {any} */ carrier) => {
    const { statusCode, statusMessage } = response;
    if (statusCode >= 200 && statusCode < 300) return done(null, carrier.setTimeout(0));
    carrier.destroy();
    const error = ERR_PROXY_TUNNEL(target, `${statusCode} ${statusMessage}`);
    return done(Object.assign(error, { statusCode }));
  });
  return request.end();
}

module.exports = { openTunnel };
