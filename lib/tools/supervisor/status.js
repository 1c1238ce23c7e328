'use strict';

// `--cluster-status`: the supervisor's own HTTP server. It answers from what the processes last
// reported, so a blocked one delays no answer.

const { once } = require('../../core/events');
const { createServer } = require('../../node/http');

/**
 * @import { AddressInfo } from '../../node/net/types'
 * @import { ServerRequest, ServerResponse } from '../../node/http/types'
 * @typedef {{ isReady(): boolean, formatMetrics(): string }} Source
 */

/** The program's connections need the supervisor's descriptors too. */
const MOST_CONNECTIONS = 128;
/** Milliseconds that a client may be silent for. */
const TIMEOUT = 5000;

/**
 * @param {string} text `PORT`, `HOST:PORT` or `[IPV6]:PORT`.
 * @returns {{ host: string, port: number } | undefined}
 */
function parseAddress(text) {
  const [, ipv6, host, port] = /^(?:(?:\[([^\]]+)\]|([\w.-]+)):)?(\d+)$/.exec(text) ?? [];
  if (port === undefined || Number(port) > 65535) return undefined;
  return { host: ipv6 ?? host ?? '127.0.0.1', port: Number(port) };
}

/**
 * @param {Source} source
 * @param {ServerRequest} request
 * @returns {[status: number, body: string, headers?: Record<string, string>]}
 */
function answer(source, { method, url }) {
  if (method !== 'GET' && method !== 'HEAD') return [405, 'use GET\n', { Allow: 'GET, HEAD' }];
  switch (url.split('?')[0]) {
    case '/livez':
      return [200, 'live\n'];
    case '/readyz':
      return source.isReady() ? [200, 'ready\n'] : [503, 'not ready\n'];
    case '/metrics':
      return [200, source.formatMetrics(), { 'Content-Type': 'text/plain; version=0.0.4' }];
    default:
      return [404, 'there are /livez, /readyz and /metrics\n'];
  }
}

/**
 * @param {{ host: string, port: number }} address
 * @param {Source} source
 * @returns {Promise<string>} Its URL.
 */
async function serveStatus(address, source) {
  const server = createServer();
  server.on('request', (/** @type {ServerRequest} */ request, /** @type {ServerResponse} */ to) => {
    const [status, body, headers] = answer(source, request);
    to.writeHead(status, { 'Content-Type': 'text/plain', ...headers }).end(body);
  });
  server.maxConnections = MOST_CONNECTIONS;
  server.timeout = TIMEOUT;
  await once(server.listen(address), 'listening');
  // A failed accept is no reason to stop the cluster.
  server.on('error', () => {});
  const { address: host, port } = /** @type {Required<AddressInfo>} */ (server.address());
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
}

module.exports = { parseAddress, serveStatus };
