'use strict';

// Asking the system's resolver, on the thread pool.

const native = require('native:dns');
const { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } = require('../../core/errors');
const {
  checkBoolean,
  checkNumber,
  checkOneOf,
  checkPort,
  checkString,
} = require('../../core/errors/check');
const { isIP } = require('../../core/ip');
const { applyOption } = require('../../core/options');
const { ownTick } = require('../../core/ticks');
const { operation, toAscii } = require('./operation');

/** @import { LookupAddress } from '../net/types' */
/** @import { Operation } from './operation' */

/**
 * @typedef {{ family: number, hints: number, all: boolean, order: string }} LookupOptions
 */

const HINTS = { ADDRCONFIG: 32, ALL: 16, V4MAPPED: 8 };
const ORDERS = ['verbatim', 'ipv4first', 'ipv6first'];

/** @type {string} */
let defaultOrder = 'verbatim';
applyOption('--dns-result-order', (order) => (defaultOrder = order));

function getDefaultResultOrder() {
  return defaultOrder;
}

/** @param {unknown} order */
function setDefaultResultOrder(order) {
  checkOneOf(order, 'dnsOrder', ORDERS);
  defaultOrder = order;
}

/**
 * @param {unknown} hostname
 * @param {unknown} options A family, an object or nothing.
 * @returns {LookupOptions}
 */
function readLookupOptions(hostname, options) {
  if (hostname) checkString(hostname, 'hostname');
  const read = { family: 0, hints: 0, all: false, order: defaultOrder };
  if (typeof options === 'number') {
    checkOneOf(options, 'family', [0, 4, 6]);
    return { ...read, family: options };
  }
  if (options == null) return read;
  if (typeof options !== 'object') {
    throw ERR_INVALID_ARG_TYPE('options', ['integer', 'object'], options);
  }
  const { hints, family, all, verbatim, order } = /** @type {Record<string, unknown>} */ (options);
  if (hints != null) {
    checkNumber(hints, 'options.hints');
    read.hints = hints >>> 0;
    const unknown = read.hints & ~(HINTS.ADDRCONFIG | HINTS.ALL | HINTS.V4MAPPED);
    if (unknown) throw ERR_INVALID_ARG_VALUE('hints', read.hints);
  }
  if (family != null) {
    const number = family === 'IPv4' ? 4 : family === 'IPv6' ? 6 : family;
    checkOneOf(number, 'options.family', [0, 4, 6]);
    read.family = number;
  }
  if (all != null) {
    checkBoolean(all, 'options.all');
    read.all = all;
  }
  if (verbatim != null) {
    checkBoolean(verbatim, 'options.verbatim');
    read.order = verbatim ? 'verbatim' : 'ipv4first';
  }
  if (order != null) {
    checkOneOf(order, 'options.order', ORDERS);
    read.order = order;
  }
  return read;
}

/**
 * Finds a list of `{ address, family }`, which is never empty.
 * @type {(hostname: string | undefined, options: LookupOptions) => Operation<LookupAddress[]>}
 */
function lookupOperation(hostname, { family, hints, order }) {
  if (!hostname) throw ERR_INVALID_ARG_VALUE('hostname', hostname, 'must be a non-empty string');
  if (hostname.includes('\0')) {
    throw ERR_INVALID_ARG_VALUE('hostname', hostname, 'must be a string without null bytes');
  }
  const literal = isIP(hostname);
  if (literal) return (done) => ownTick(done, null, [{ address: hostname, family: literal }]);
  return operation({
    type: 'GETADDRINFOREQWRAP',
    syscall: 'getaddrinfo',
    entryName: 'lookup',
    subject: hostname,
    start: (request) => native.lookup(toAscii(hostname), family, hints, request),
    shape: (/** @type {string[]} */ addresses) => arrange(addresses, order),
    detail: (found) => {
      const addresses = found.map(({ address }) => address);
      return { hostname, family, hints, verbatim: order === 'verbatim', order, addresses };
    },
  });
}

/** @type {(addresses: string[], order: string) => LookupAddress[]} */
function arrange(addresses, order) {
  const found = addresses.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));
  if (order === 'verbatim') return found;
  return found.sort((a, b) => (order === 'ipv4first' ? a.family - b.family : b.family - a.family));
}

/**
 * Finds `{ hostname, service }`.
 * @type {(address: string, port: unknown) => Operation<{ hostname: string, service: string }>}
 */
function lookupServiceOperation(address, port) {
  if (!isIP(address)) throw ERR_INVALID_ARG_VALUE('address', address);
  const number = checkPort(port);
  return operation({
    type: 'GETNAMEINFOREQWRAP',
    syscall: 'getnameinfo',
    entryName: 'lookupService',
    subject: address,
    start: (request) => native.lookupService(`${address}`, number, request),
    shape: (/** @type {string[]} */ [hostname, service]) => ({ hostname, service }),
    detail: (names) => ({ host: address, port: number, ...names }),
  });
}

module.exports = {
  HINTS,
  getDefaultResultOrder,
  lookupOperation,
  lookupServiceOperation,
  readLookupOptions,
  setDefaultResultOrder,
};
