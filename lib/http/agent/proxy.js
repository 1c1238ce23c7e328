'use strict';

// The `proxyEnv` option: plain HTTP requests go to a forward proxy, with their whole URL as target.
// HTTPS requests go through a tunnel that it opens.

const { Buffer } = require('../../buffer');
const net = require('../../net');
const { URL } = require('../../url/url');
const { ERR_PROXY_INVALID_CONFIG } = require('../errors');

/** @param {string} address */
function ipv4Number(address) {
  return address.split('.').reduce((sum, part) => sum * 256 + Number(part), 0);
}

/**
 * Whether one entry of `NO_PROXY` covers a destination.
 * @param {string} entry
 * @param {string} host
 * @param {any} port
 */
function exempts(entry, host, port) {
  if (entry === '*' || entry === host || entry === `${host}:${port}`) return true;
  if (entry.startsWith('*.')) return host.endsWith(entry.slice(1));
  if (entry.startsWith('.')) return `.${host}`.endsWith(entry);
  const range = entry.split('-').map((end) => end.trim());
  if (range.length !== 2 || ![host, ...range].every(net.isIPv4)) return false;
  return ipv4Number(range[0]) <= ipv4Number(host) && ipv4Number(host) <= ipv4Number(range[1]);
}

class ForwardProxy {
  /**
   * @param {any} url
   * @param {string} exemptions
   */
  constructor(url, exemptions) {
    this.isSecure = url.protocol === 'https:';
    this.host = url.hostname.replace(/^\[(.*)\]$/, '$1');
    this.port = Number(url.port || (this.isSecure ? 443 : 80));
    const login = decodeURIComponent(`${url.username}:${url.password}`);
    this.authorization = login === ':' ? '' : `Basic ${Buffer.from(login).toString('base64')}`;
    this.exemptions = exemptions.split(',').map((entry) => entry.trim().toLowerCase());
  }

  /** @param {any} options */
  serves({ host, port, socketPath }) {
    if (socketPath || typeof host !== 'string') return false;
    return !this.exemptions.some((entry) => exempts(entry, host.toLowerCase(), port));
  }

  /**
   * @param {any} request
   * @param {any} options
   * @param {string} authority
   */
  prepare(request, options, authority) {
    if (request.agent.protocol !== 'http:' || !this.serves(options)) return;
    if (request.path.startsWith('/')) request.path = `http://${authority}${request.path}`;
    const fields = [['proxy-connection', request.shouldKeepAlive ? 'keep-alive' : 'close']];
    if (this.authorization) fields.push(['proxy-authorization', this.authorization]);
    if (Array.isArray(options.headers)) {
      const arePairs = Array.isArray(options.headers[0]);
      options.headers = options.headers.concat(arePairs ? fields : fields.flat());
    } else {
      for (const [name, value] of fields) request.setHeader(name, value);
    }
  }

  /**
   * @param {any} options
   * @param {Function} [listener]
   */
  connect({ timeout, noDelay }, listener) {
    const { host, port } = this;
    if (!this.isSecure) return net.connect({ host, port, timeout, noDelay }, listener);
    const servername = net.isIP(host) ? undefined : host;
    return require('../../tls').connect({ host, port, servername, timeout, noDelay }, listener);
  }
}

/**
 * @param {string} protocol
 * @param {any} env
 * @returns {ForwardProxy | undefined}
 */
function proxyFor(protocol, env) {
  const name = `${protocol.slice(0, -1)}_proxy`;
  const address = env[name] || env[name.toUpperCase()];
  if (!address) return undefined;
  const url = /[\r\n]/.test(address) ? null : URL.parse(address);
  // The message may be logged, so it leaves the password out.
  if (url === null) throw ERR_PROXY_INVALID_CONFIG(address.replace(/\/\/.*@/s, '//'));
  if (url.protocol !== 'http:' && url.protocol !== 'https:') return undefined;
  return new ForwardProxy(url, env.no_proxy || env.NO_PROXY || '');
}

module.exports = { proxyFor };
