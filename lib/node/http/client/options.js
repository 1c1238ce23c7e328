'use strict';

// Reads the arguments of `http.request`.

const { ERR_INVALID_ARG_TYPE } = require('../../../core/errors');
const { ERR_INVALID_HTTP_TOKEN } = require('../errors');
const { isToken } = require('../outgoing/syntax');

/** @import * as http from '../types' */

const { assign: assignAll, getOwnPropertySymbols, keys } = Object;
const { propertyIsEnumerable } = Object.prototype;

/** An object with more is likely to be a dictionary. */
const FEW_OPTIONS = 16;

/** An options object that inherits nothing. Unlike `{ __proto__: null }`, it is quick to copy. */
class Options {}
Object.setPrototypeOf(Options.prototype, null);
Reflect.deleteProperty(Options.prototype, 'constructor');

/**
 * @param {http.SocketOptions | undefined} base
 * @param {http.SocketOptions | null} [overrides]
 * @returns {http.SocketOptions}
 */
function mergeOptions(base, overrides) {
  const options = new Options();
  if (base) assign(options, base);
  if (overrides) assign(options, overrides);
  return options;
}

/**
 * `Object.assign`, which takes three times as long when V8 keeps the source as a dictionary.
 * @param {object} target
 * @param {object} source
 */
function assign(target, source) {
  const names = keys(source);
  if (names.length <= FEW_OPTIONS) {
    assignAll(target, source);
    return;
  }
  const to = /** @type {Record<PropertyKey, unknown>} */ (target);
  const from = /** @type {Record<PropertyKey, unknown>} */ (source);
  for (const name of names) to[name] = from[name];
  for (const symbol of getOwnPropertySymbols(source)) {
    if (propertyIsEnumerable.call(source, symbol)) to[symbol] = from[symbol];
  }
}

/**
 * The options that a URL stands for, or undefined if `input` is none.
 * @param {unknown} input
 * @returns {http.RequestOptions | undefined}
 */
function optionsOfUrl(input) {
  if (typeof input !== 'string' && !(/** @type {{ href?: unknown }} */ (input)?.href))
    return undefined;
  const { URL, isURL } = require('../../url/url');
  const url = typeof input === 'string' ? new URL(input) : input;
  return isURL(url) ? require('../../url/http-options').urlToHttpOptions(url) : undefined;
}

/**
 * @param {unknown} value
 * @param {string} name
 * @returns {string | null | undefined}
 */
function checkHost(value, name) {
  if (value == null || typeof value === 'string') return value;
  throw ERR_INVALID_ARG_TYPE(name, ['string', 'undefined', 'null'], value);
}

/** @param {http.RequestOptions} options */
function hostOf(options) {
  return (
    checkHost(options.hostname, 'options.hostname') ||
    checkHost(options.host, 'options.host') ||
    'localhost'
  );
}

/** @param {http.RequestOptions} options */
function methodOf({ method }) {
  if (method == null || method === '' || method === 'GET') return 'GET';
  if (method === 'POST') return method;
  if (typeof method !== 'string') throw ERR_INVALID_ARG_TYPE('options.method', 'string', method);
  if (!isToken(method)) throw ERR_INVALID_HTTP_TOKEN('Method', method);
  return method.toUpperCase();
}

/**
 * @param {http.RequestOptions} options
 * @param {http.Agent} defaultAgent
 * @returns {http.Agent | null | undefined} None if the request makes its own connection.
 */
function agentOf({ agent, createConnection }, defaultAgent) {
  if (agent === false) return new /** @type {new () => http.Agent} */ (defaultAgent.constructor)();
  if (agent == null) return typeof createConnection === 'function' ? agent : defaultAgent;
  if (typeof agent.addRequest === 'function') return agent;
  throw ERR_INVALID_ARG_TYPE('options.agent', ['Agent-like Object', 'undefined', 'false'], agent);
}

/**
 * The value of the `Host` header (RFC 9110, section 7.2).
 * @param {string} host
 * @param {number | string} port
 * @param {number | string | undefined} defaultPort
 */
function authorityOf(host, port, defaultPort) {
  const colon = host.indexOf(':');
  const isBareIPv6 = colon !== -1 && host.includes(':', colon + 1) && host[0] !== '[';
  const name = isBareIPv6 ? `[${host}]` : host;
  return Number(port) === defaultPort ? name : `${name}:${port}`;
}

module.exports = { agentOf, authorityOf, hostOf, mergeOptions, methodOf, optionsOfUrl };
