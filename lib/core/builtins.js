'use strict';

// The modules that programs can load by name.

const { option } = require('./options');
const seams = require('./seams');
const { words } = require('./words');

/** Those that need `node:` have it here, as in `module.builtinModules`. */
const builtinIds = words(`
  _http_agent _http_client _http_common _http_incoming _http_outgoing _http_server _tls_common
  _tls_wrap assert assert/strict async_hooks buffer child_process cluster console constants crypto
  dgram diagnostics_channel dns dns/promises domain events fs fs/promises http http2 https
  inspector inspector/promises module net os path path/posix path/win32 perf_hooks process
  punycode querystring readline readline/promises repl stream stream/consumers stream/promises
  stream/web string_decoder sys timers timers/promises tls trace_events tty url util util/types v8
  vm wasi worker_threads zlib node:ffi node:sea node:sqlite node:test node:test/reporters`);

/** @type {Record<string, string>} To the id without `node:`. */
const specifiers = { __proto__: /** @type {never} */ (null) };
for (const id of builtinIds) {
  specifiers[id] = id.replace('node:', '');
  if (!id.startsWith('node:')) specifiers[`node:${id}`] = id;
}

/** @param {unknown} specifier */
function isBuiltin(specifier) {
  if (specifier === 'node:sqlite') return !option('--no-experimental-sqlite');
  if (specifier === 'node:ffi') return !option('--no-experimental-ffi');
  return typeof specifier === 'string' && specifier in specifiers;
}

/** @type {Map<string, unknown>} Those that the program has asked for, by id. */
const requested = new Map();

/**
 * @param {string} id Without `node:`.
 * @returns {unknown}
 */
function requireBuiltin(id) {
  if (!requested.has(id)) requested.set(id, seams.publicModules().load(id));
  return requested.get(id);
}

/** @param {string} specifier */
function findBuiltin(specifier) {
  return isBuiltin(specifier) ? requireBuiltin(specifiers[specifier]) : undefined;
}

module.exports = { builtinIds, findBuiltin, isBuiltin, requested, requireBuiltin };
