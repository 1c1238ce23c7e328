'use strict';

// An agent's options, checked and with their defaults. Times are in milliseconds.

const { isIP } = require('../../../node/net');
const { createConnector } = require('./connector');

/** @import { AgentOptions, Http2Options } from './types' */

/** @typedef {ReturnType<typeof settingsFrom>} Settings */

/**
 * @param {number} least
 * @returns {(value: unknown) => boolean}
 */
const atLeast = (least) => (value) => Number.isInteger(value) && Number(value) >= least;
const isPositive = (/** @type {unknown} */ value) => Number.isFinite(value) && Number(value) > 0;
const isBoolean = (/** @type {unknown} */ value) => typeof value === 'boolean';
const isText = (/** @type {unknown} */ value) => typeof value === 'string';
const refuse = () => false;

const USE_TIMEOUTS = 'use headersTimeout & bodyTimeout instead';

/** @typedef {Record<string, [isValid: (value: unknown) => boolean, complaint: string]>} Rules */

/** @type {Rules} A `%` stands for the option's name. */
const RULES = {
  connections: [atLeast(0), 'invalid %'],
  pipelining: [atLeast(0), 'invalid %'],
  connectTimeout: [Number.isFinite, 'invalid %'],
  headersTimeout: [atLeast(0), '% must be a positive integer or zero'],
  bodyTimeout: [atLeast(0), '% must be a positive integer or zero'],
  keepAliveTimeout: [isPositive, 'invalid %'],
  keepAliveMaxTimeout: [isPositive, 'invalid %'],
  keepAliveTimeoutThreshold: [Number.isFinite, 'invalid %'],
  maxHeaderSize: [atLeast(1), 'invalid %'],
  maxResponseSize: [atLeast(-1), '% must be a positive number'],
  maxRequestsPerClient: [atLeast(0), '% must be a positive number'],
  localAddress: [(value) => isText(value) && isIP(value) > 0, '% must be valid string IP address'],
  socketPath: [isText, 'invalid %'],
  allowH2: [isBoolean, '% must be a valid boolean value'],
  keepAlive: [refuse, 'unsupported %, use pipelining=0 instead'],
  socketTimeout: [refuse, `unsupported %, ${USE_TIMEOUTS}`],
  requestTimeout: [refuse, `unsupported %, ${USE_TIMEOUTS}`],
  idleTimeout: [refuse, 'unsupported %, use keepAliveTimeout instead'],
  maxKeepAliveTimeout: [refuse, 'unsupported %, use keepAliveMaxTimeout instead'],
};

/** @type {Rules} */
const HTTP2_RULES = {
  useH2c: [isBoolean, '% must be a valid boolean value'],
  maxConcurrentStreams: [atLeast(1), '% must be a positive integer, greater than 0'],
  connectionWindowSize: [atLeast(1), '% must be a positive integer, greater than 0'],
  pingInterval: [atLeast(0), '% must be a positive integer, greater or equal to 0'],
};

/**
 * @param {object} options
 * @param {Rules} rules
 * @param {string} [prefix]
 */
function check(options, rules, prefix = '') {
  for (const [name, value] of Object.entries(options)) {
    if (value == null || !Object.hasOwn(rules, name)) continue;
    const [isValid, complaint] = rules[name];
    if (isValid(value)) continue;
    throw require('./errors').invalidArgument(complaint.replace('%', prefix + name));
  }
}

/**
 * @param {Http2Options} given
 * @param {Http2Options} outer Where they were given before `h2Options` was there.
 */
function http2SettingsFrom(given, outer) {
  check(outer, HTTP2_RULES);
  check(given, HTTP2_RULES, 'h2Options.');
  return {
    useH2c: given.useH2c ?? outer.useH2c ?? false,
    maxStreams: given.maxConcurrentStreams ?? outer.maxConcurrentStreams ?? 100,
    connectionWindowSize: given.connectionWindowSize ?? outer.connectionWindowSize ?? 512 * 1024,
    pingInterval: given.pingInterval ?? outer.pingInterval ?? 60_000,
    settings: { enablePush: false, initialWindowSize: 256 * 1024, ...given.settings },
  };
}

/**
 * @param {AgentOptions} options
 * @returns {Pick<import('./types').ConnectorOptions, 'timeout'> & { connector: import('./types').Connector }}
 */
function connectorFrom(options) {
  const { connect, tls, maxCachedSessions, autoSelectFamily } = options;
  // A program's own connector keeps its own time.
  if (typeof connect === 'function') return { connector: connect, timeout: 0 };
  const family = typeof autoSelectFamily === 'boolean' && {
    autoSelectFamily,
    autoSelectFamilyAttemptTimeout: options.autoSelectFamilyAttemptTimeout,
  };
  const { socketPath, allowH2, connectTimeout } = options;
  const shared = { maxCachedSessions, socketPath, allowH2, timeout: connectTimeout };
  const { timeout, ...rest } = { ...tls, ...shared, ...family, ...connect };
  return { connector: createConnector(rest), timeout };
}

/** @param {AgentOptions} options */
function settingsFrom(options) {
  check(options, RULES);
  const { connector, timeout } = connectorFrom(options);
  const maxResponseSize = options.maxResponseSize ?? -1;
  return {
    connector,
    hasOwnConnector: typeof options.connect !== 'function',
    connectTimeout: timeout ?? 10_000,
    localAddress: options.localAddress ?? null,
    socketPath: options.socketPath ?? undefined,
    maxOrigins: options.maxOrigins ?? Infinity,
    connections: options.connections || Infinity,
    /** How many requests a connection may carry, and for how long it takes new ones. */
    maxRequests: options.maxRequestsPerClient || Infinity,
    lifetime: Number(options.clientTtl) > 0 ? Number(options.clientTtl) : Infinity,
    isPersistent: options.pipelining !== 0,
    headersTimeout: options.headersTimeout ?? undefined,
    bodyTimeout: options.bodyTimeout ?? undefined,
    keepAlive: options.keepAliveTimeout ?? 4000,
    maxKeepAlive: options.keepAliveMaxTimeout ?? 600_000,
    /** A connection is given up this long before the server said that it would close it. */
    keepAliveMargin: options.keepAliveTimeoutThreshold ?? 2000,
    maxHeaderSize: options.maxHeaderSize ?? undefined,
    maxResponseSize: maxResponseSize === -1 ? Infinity : maxResponseSize,
    strictContentLength: options.strictContentLength !== false,
    allowH2: options.allowH2 !== false,
    http2: http2SettingsFrom(options.h2Options ?? {}, options),
  };
}

/** For how long a peer may be silent, unless an agent or a request says otherwise. */
const RESPONSE_TIMEOUT = 300_000;

module.exports = { RESPONSE_TIMEOUT, settingsFrom };
