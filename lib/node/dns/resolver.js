'use strict';

// Asking name servers, on the loop. Both interfaces build their Resolver on this.

const native = require('native:dns');
const { ERR_INVALID_ARG_VALUE, ERR_INVALID_IP_ADDRESS } = require('../../core/errors');
const {
  checkArray,
  checkInt32,
  checkPort,
  checkString,
  checkUint32,
} = require('../../core/errors/check');
const { ERRNO } = require('../../core/errors/system');
const { isIP, isIPv4, isIPv6 } = require('../../core/ip');
const { refuseCloning } = require('../../core/cloneable');
const { withLength } = require('../../core/members');
const { ERR_DNS_SET_SERVERS_FAILED, dnsError } = require('./errors');
const { operation, toAscii } = require('./operation');
const { TYPES, shapeRecords } = require('./records');
const { onSave, snapshot } = require('../../core/snapshot');

/** @import { Operation } from './operation' */
/** @import { Row } from './records' */

const PORT = 53;

/** The native resolver, made on first use, since that reads the system's configuration. */
class Channel {
  /** @type {object | undefined} */
  #native;
  #settings;
  /** @type {[ips: string[], ports: number[]] | undefined} What the program has chosen. */
  #servers;
  /** @type {string[] | undefined} */
  #localAddresses;

  /** @param {[tries: number, timeout?: number, maxTimeout?: number]} settings */
  constructor(settings) {
    this.#settings = settings;
  }

  get native() {
    if (this.#native !== undefined) return this.#native;
    const resolver = (this.#native = native.createResolver(...this.#settings));
    // A process that starts from the snapshot makes another, for its own system.
    if (snapshot.isBuilding) onSave(() => (this.#native = undefined));
    if (this.#servers) native.setServers(resolver, ...this.#servers);
    if (this.#localAddresses) native.setLocalAddresses(resolver, this.#localAddresses);
    return resolver;
  }

  /** @type {(ips: string[], ports: number[]) => boolean} */
  setServers(ips, ports) {
    const isSet = native.setServers(this.native, ips, ports);
    if (isSet) this.#servers = [ips, ports];
    return isSet;
  }

  /** @param {string[]} addresses */
  setLocalAddresses(addresses) {
    native.setLocalAddresses(this.native, addresses);
    this.#localAddresses = addresses;
  }

  /** @returns {[string, number][]} */
  getServers() {
    return native.getServers(this.native);
  }
}
refuseCloning(Channel);

class ResolverBase {
  /** @param {{ timeout?: unknown, tries?: unknown, maxTimeout?: unknown }} [options] */
  constructor(options) {
    const { timeout = -1, tries = 4, maxTimeout = 0 } = { ...options };
    checkInt32(timeout, 'options.timeout', -1);
    checkInt32(tries, 'options.tries', 1);
    checkUint32(maxTimeout, 'options.maxTimeout');
    this._handle = new Channel([tries, timeout < 0 ? undefined : timeout, maxTimeout || undefined]);
  }

  cancel() {
    native.cancel(this._handle.native);
  }

  getServers() {
    return (this._handle.getServers() ?? []).map(([ip, port]) => {
      if (port === PORT) return ip;
      return ip.includes(':') ? `[${ip}]:${port}` : `${ip}:${port}`;
    });
  }

  /** @param {unknown} servers */
  setServers(servers) {
    checkArray(servers, 'servers');
    const parsed = servers.flatMap((server, index) => {
      checkString(server, `servers[${index}]`);
      return [parseServer(server)];
    });
    const ips = parsed.map(({ ip }) => ip);
    const ports = parsed.map(({ port }) => port);
    if (!this._handle.setServers(ips, ports)) throw ERR_DNS_SET_SERVERS_FAILED(servers);
  }

  /** @type {(ipv4: unknown, ipv6?: unknown) => void} */
  setLocalAddress(ipv4, ipv6) {
    checkString(ipv4, 'ipv4');
    if (ipv6 !== undefined) checkString(ipv6, 'ipv6');
    if (isIP(ipv4) && isIP(ipv4) === isIP(ipv6)) {
      throw ERR_INVALID_ARG_VALUE(
        'ipv6',
        ipv6,
        'must be of the other family than the first address',
      );
    }
    this._handle.setLocalAddresses(ipv6 === undefined ? [ipv4] : [ipv4, ipv6]);
  }
}

/**
 * Reads `ip`, `ipv4:port`, `[ipv6]` or `[ipv6]:port`.
 * @param {string} text
 */
function parseServer(text) {
  if (isIP(text)) return { ip: text, port: PORT };
  const [, ipv6, ipv4, port = PORT] = /^(?:\[([^\]]+)\]|([^:]+))(?::(\d+))?$/.exec(text) ?? [];
  if (!isIPv6(ipv6) && !isIPv4(ipv4)) throw ERR_INVALID_IP_ADDRESS(text);
  return { ip: ipv6 ?? ipv4, port: checkPort(Number(port)) || PORT };
}

/** @type {(resolver: ResolverBase, type: string, name: unknown, options?: unknown) => Operation} */
function queryOperation(resolver, type, name, options) {
  checkString(name, 'name');
  const { number, suffix } = TYPES[type];
  const ttl = Boolean(/** @type {{ ttl?: unknown } | undefined} */ (options)?.ttl);
  return operation({
    type: 'QUERYWRAP',
    syscall: `query${type === 'A' ? 'A' : type === 'AAAA' ? 'Aaaa' : suffix}`,
    subject: name,
    start: (request) => native.query(resolver._handle.native, toAscii(name), number, request),
    shape: (/** @type {Row[]} */ rows) => shapeRecords(type, rows, ttl),
    detail: (result) => ({ host: name, ttl, result }),
  });
}

/** @type {(resolver: ResolverBase, ip: unknown) => Operation} */
function reverseOperation(resolver, ip) {
  checkString(ip, 'name');
  const syscall = 'getHostByAddr';
  if (!isIP(ip)) {
    return () => {
      throw dnsError(ERRNO.EINVAL, syscall, ip);
    };
  }
  return operation({
    type: 'QUERYWRAP',
    syscall,
    subject: ip,
    start: (request) => native.reverse(resolver._handle.native, ip, request),
    shape: (/** @type {Row[]} */ rows) => shapeRecords('PTR', rows, false),
    detail: (result) => ({ host: ip, ttl: false, result }),
  });
}

/**
 * Gives a Resolver class its query methods.
 * @param {typeof ResolverBase} Resolver
 * @param {(prepare: (options: unknown) => Operation, rest: unknown[]) => unknown} perform
 *   Takes the arguments after the name, and starts the operation.
 */
function defineQueries(Resolver, perform) {
  /** @type {Record<string, (this: ResolverBase, name: unknown, ...rest: unknown[]) => unknown>} */
  const methods = {
    resolve(name, ...rest) {
      const named = typeof rest[0] !== 'function' && rest.length > 0;
      const type = (named ? rest.shift() : undefined) ?? 'A';
      checkString(type, 'rrtype');
      if (!Object.hasOwn(TYPES, type)) throw ERR_INVALID_ARG_VALUE('rrtype', type);
      return perform(() => queryOperation(this, type, name), rest);
    },
    reverse(ip, ...rest) {
      return perform(() => reverseOperation(this, ip), rest);
    },
  };
  for (const [type, { suffix }] of Object.entries(TYPES)) {
    methods[`resolve${suffix}`] = function (name, ...rest) {
      return perform((options) => queryOperation(this, type, name, options), rest);
    };
  }
  for (const method of Object.values(methods)) withLength(method, 2);
  Object.assign(Resolver.prototype, methods);
}

/** What the module's own functions use, in both interfaces. */
const shared = new ResolverBase();

/**
 * The methods of a Resolver class as functions on the shared resolver.
 * @param {typeof ResolverBase} Resolver
 * @returns {Record<string, Function>}
 */
function sharedFunctions({ prototype }) {
  const names = ['getServers', ...Object.keys(prototype)];
  return Object.fromEntries(names.map((name) => [name, Reflect.get(prototype, name).bind(shared)]));
}

/**
 * Queries that are out end with the servers that they started with.
 * @param {unknown} servers
 */
function setServers(servers) {
  const replacement = new ResolverBase();
  replacement.setServers(servers);
  shared._handle = replacement._handle;
}

module.exports = { ResolverBase, defineQueries, setServers, sharedFunctions };
