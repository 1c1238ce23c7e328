'use strict';

// From the arguments of `spawn` and its relatives to what the binding runs.

const { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } = require('../../core/errors');
const check = require('../../core/errors/check');
const process = require('../../core/process');
const { isOwnEnv } = require('../process/facts');

/** @import { Arguments, ExecCallback, NormalOptions, Optional, SpawnOptions } from './types' */

let warnedOfShellArguments = false;

/**
 * @param {unknown} value
 * @param {string} name
 */
function refuseNul(value, name) {
  if (typeof value === 'string' && value.includes('\0')) {
    throw ERR_INVALID_ARG_VALUE(name, value, 'must be a string without null bytes');
  }
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function checkText(value, name) {
  check.checkString(value, name);
  refuseNul(value, name);
}

/**
 * @param {unknown} value A string, a Buffer or a file URL.
 * @param {string} name
 */
function pathOf(value, name) {
  const path = require('../url/url').isURL(value)
    ? require('../url/file').fileURLToPath(value)
    : value;
  if (typeof path !== 'string' && !(path instanceof Uint8Array)) {
    throw ERR_INVALID_ARG_TYPE(name, ['string', 'Buffer', 'URL'], path);
  }
  if (typeof path === 'string' ? !path.includes('\0') : !path.includes(0)) return path;
  const reason = 'must be a string, Uint8Array, or URL without null bytes';
  throw ERR_INVALID_ARG_VALUE(name, path, reason);
}

/**
 * Inherited properties count too.
 * @param {Record<string, unknown>} env
 */
function pairsOf(env) {
  const pairs = [];
  for (const name in env) {
    const value = env[name];
    if (value === undefined) continue;
    const pair = `${name}=${value}`;
    if (pair.includes('\0')) {
      refuseNul(name, `options.env['${name}']`);
      refuseNul(`${value}`, `options.env['${name}']`);
    }
    pairs.push(pair);
  }
  // Coverage follows children, unless their own variables say otherwise.
  const coverage = process.env.NODE_V8_COVERAGE;
  if (coverage && !Object.hasOwn(env, 'NODE_V8_COVERAGE'))
    pairs.push(`NODE_V8_COVERAGE=${coverage}`);
  return pairs;
}

/** @param {SpawnOptions} options */
function checkOptions(options) {
  const { shell, argv0 } = options;
  for (const name of /** @type {const} */ ([
    'detached',
    'windowsHide',
    'windowsVerbatimArguments',
  ])) {
    if (options[name] != null) check.checkBoolean(options[name], `options.${name}`);
  }
  for (const name of /** @type {const} */ (['uid', 'gid'])) {
    if (options[name] != null) check.checkInt32(options[name], `options.${name}`);
  }
  if (shell != null && typeof shell !== 'boolean' && typeof shell !== 'string') {
    throw ERR_INVALID_ARG_TYPE('options.shell', ['boolean', 'string'], shell);
  }
  refuseNul(shell, 'options.shell');
  if (argv0 != null) checkText(argv0, 'options.argv0');
  if (options.timeout != null) check.checkInteger(options.timeout, 'timeout', 0);
}

/** @param {unknown} maxBuffer */
function checkMaxBuffer(maxBuffer) {
  if (maxBuffer != null) check.checkNumber(maxBuffer, 'options.maxBuffer', 0);
}

/**
 * Checks the arguments of `spawn`, and returns the options of `ChildProcess.prototype.spawn`.
 * @param {string} file
 * @param {Arguments | SpawnOptions | null | undefined} args
 * @param {SpawnOptions | undefined} given
 * @returns {NormalOptions} It has no prototype, so only the caller's own options count.
 */
function normalize(file, args, given) {
  checkText(file, 'file');
  if (file === '') throw ERR_INVALID_ARG_VALUE('file', file, 'cannot be empty');
  if (args != null && !Array.isArray(args)) {
    if (typeof args !== 'object') throw ERR_INVALID_ARG_TYPE('args', 'object', args);
    [args, given] = [null, /** @type {SpawnOptions} */ (args)];
  }
  /** @type {string[]} */
  let words = Array.from(/** @type {Arguments | null} */ (args) ?? [], (word) => `${word}`);
  words.forEach((word, index) => refuseNul(word, `args[${index}]`));
  if (given !== undefined) check.checkObject(given, 'options');
  const options = /** @type {NormalOptions} */ (
    /** @type {object} */ ({ __proto__: null, ...given })
  );
  if (options.cwd != null) options.cwd = pathOf(options.cwd, 'options.cwd');
  checkOptions(options);

  if (options.shell) {
    if (words.length > 0) warnOfShellArguments();
    words = ['-c', [file, ...words].join(' ')];
    file = options.shell === true ? '/bin/sh' : options.shell;
  }
  options.file = file;
  options.args = [options.argv0 ?? file, ...words];
  // The binding copies our own variables much faster than they can be enumerated, so they are
  // listed only for a program that wraps the spawning and reads them, as coverage tools do.
  const env = options.env || process.env;
  if (isOwnEnv(env)) listPairsOnDemand(options, env);
  else options.envPairs = pairsOf(env);
  return options;
}

/**
 * Gives `options` an accessor that becomes the data property `envPairs` when it is used.
 * @param {object} options
 * @param {Parameters<typeof pairsOf>[0]} env
 */
function listPairsOnDemand(options, env) {
  const shown = { enumerable: true, configurable: true };
  const set = (/** @type {string[]} */ value) => {
    Reflect.defineProperty(options, 'envPairs', { value, writable: true, ...shown });
    return value;
  };
  Object.defineProperty(options, 'envPairs', { get: () => set(pairsOf(env)), set, ...shown });
}

/**
 * @param {object} options
 * @returns {string[] | undefined} Undefined if the child gets our variables, and nobody has asked for the list.
 */
function listedPairs(options) {
  const own = Object.getOwnPropertyDescriptor(options, 'envPairs');
  return own ? own.value : Reflect.get(options, 'envPairs');
}

function warnOfShellArguments() {
  if (warnedOfShellArguments) return;
  warnedOfShellArguments = true;
  process.emitWarning(
    'Passing args to a child process with shell option true can lead to security ' +
      'vulnerabilities, as the arguments are not escaped, only concatenated.',
    'DeprecationWarning',
    'DEP0190',
  );
}

/**
 * What the binding reads.
 * @param {NormalOptions} options
 * @param {number[]} slots
 * @param {string[]} [extraPairs] Variables that override the others.
 */
function planOf(options, slots, extraPairs = []) {
  const names = extraPairs.map((pair) => pair.slice(0, pair.indexOf('=') + 1));
  const given = listedPairs(options);
  const kept = (given ?? []).filter((pair) => !names.some((name) => pair.startsWith(name)));
  return {
    file: options.file,
    args: options.args ?? [options.file],
    envPairs: [...kept, ...extraPairs],
    inheritsEnv: given === undefined,
    cwd: options.cwd?.length ? options.cwd : undefined,
    uid: options.uid ?? undefined,
    gid: options.gid ?? undefined,
    detached: !!options.detached,
    slots,
  };
}

/**
 * @param {number} errno
 * @param {string} syscall
 * @param {string} file
 * @param {string[]} args
 */
function spawnError(errno, syscall, file, args) {
  const error = require('../../core/errors/system').socketError(errno, `${syscall} ${file}`);
  return Object.assign(error, { path: file, spawnargs: args.slice(1) });
}

/**
 * Sorts out the optional arguments of `execFile` and `execFileSync`.
 * @param {Optional | undefined} args
 * @param {Optional | undefined} options
 * @param {Optional} [callback]
 */
function sortFileArguments(args, options, callback) {
  if (typeof args === 'function') [args, options, callback] = [null, null, args];
  else if (args != null && !Array.isArray(args)) {
    if (typeof args !== 'object') throw ERR_INVALID_ARG_TYPE('args', 'object', args);
    [args, options, callback] = [null, args, options];
  }
  if (typeof options === 'function') [options, callback] = [null, options];
  if (options != null) check.checkObject(options, 'options');
  if (callback != null) check.checkFunction(callback, 'callback');
  return /** @type {{ args: Arguments, options?: SpawnOptions | null, callback?: ExecCallback | null }} */ ({
    args: args ?? [],
    options,
    callback,
  });
}

/**
 * The options of `exec` and `execSync`, which always use a shell.
 * @param {unknown} command
 * @param {SpawnOptions | undefined} options
 */
function withShell(command, options) {
  checkText(command, 'command');
  const own = { __proto__: null, ...options };
  if (typeof own.shell !== 'string') own.shell = true;
  return own;
}

module.exports = {
  DEFAULT_MAX_BUFFER: 1024 * 1024,
  checkMaxBuffer,
  listedPairs,
  normalize,
  pathOf,
  planOf,
  refuseNul,
  sortFileArguments,
  spawnError,
  withShell,
};
