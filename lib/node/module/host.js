'use strict';

// What the native side of the loader is told at start, and how it calls back.

const binding = require('native:module');
const { builtinIds } = require('../../core/builtins');
const { codedError } = require('../../core/errors/define');
const { attachSourceLine } = require('../../core/errors/stack');
const process = require('../../core/process');
const { option } = require('../../core/options');
const { refuseInBuilder } = require('../../core/snapshot');

const { defineProperty } = Object;

/** @type {Record<string, ErrorConstructor>} */
const ERROR_CLASSES = { Error, TypeError, URIError };

/** @type {Set<string>} */
const warned = new Set();

/**
 * @callback ImportHandler
 * @param {string} specifier
 * @param {Record<string, string> | undefined} attributes
 * @param {'source' | 'evaluation'} phase
 * @param {unknown} referrer The name that the calling code was compiled under.
 * @returns {Promise<object>}
 */

/**
 * Code compiled with one of these tokens, or running under one of these global objects, has an
 * `import()` of its own. The code keeps its token alive, and the token its handler.
 * @type {WeakMap<WeakKey, ImportHandler>}
 */
const importHandlers = new WeakMap();

/**
 * By the global object of a ShadowRealm, whose code bears the token of whoever called `evaluate`.
 * @type {WeakMap<object, ImportHandler>}
 */
const realmHandlers = new WeakMap();

/** What the program has switched on. The code behind each is not even loaded before that. */
const features = {
  hooks: false,
  sourceMaps: false,
  /** Coverage reports carry the source maps, whether or not stacks use them. */
  coverage: false,
  /** @type {typeof import('./hooks/async-import').importUnit | undefined} Takes over `import()` on the hooks thread. */
  importUnit: undefined,
};

let openLoads = 0;

/**
 * Gives an object a property, whatever setters its prototypes have.
 * @template {object} T
 * @param {T} object
 * @param {string} name
 * @param {unknown} value
 */
function defineOwn(object, name, value) {
  return defineProperty(object, name, {
    value,
    writable: true,
    enumerable: true,
    configurable: true,
  });
}

/**
 * @param {string} message
 * @param {string} type
 * @param {string} [code]
 */
function warnOnce(message, type, code) {
  if (warned.has(message)) return;
  warned.add(message);
  process.emitWarning(message, type, code);
}

/** @param {string} feature */
function warnExperimental(feature) {
  const message = `${feature} is an experimental feature and might change at any time`;
  warnOnce(message, 'ExperimentalWarning');
}

const host = {
  /** @param {[string, string, string, [string, string][]]} failure */
  createError({ 0: className, 1: code, 2: message, 3: details }) {
    const Kind = ERROR_CLASSES[className];
    const error = code.startsWith('ERR_') ? codedError(code, Kind, message) : new Kind(message);
    if (code !== '') defineOwn(error, 'code', code);
    details.forEach((detail) => defineOwn(error, detail[0], detail[1]));
    return error;
  },

  /**
   * @param {string} code
   * @param {string} message
   */
  deprecate(code, message) {
    warnOnce(message, 'DeprecationWarning', code);
  },

  attachSourceLine,

  /**
   * @param {symbol | object} token For code without one, the global object of its context.
   * @param {unknown} referrer
   * @param {string} specifier
   * @param {Record<string, string> | undefined} attributes
   * @param {'source' | 'evaluation'} phase
   * @param {object} global That of the importer's context.
   */
  importModule(token, referrer, specifier, attributes, phase, global) {
    refuseInBuilder('import()');
    const handler =
      realmHandlers.get(global) ??
      importHandlers.get(token) ??
      require('./esm/import').importFromCode;
    return handler(specifier, attributes, phase, referrer);
  },
};

/** Whether `require()` may load ES modules. */
function canRequireModules() {
  return !option('--no-experimental-require-module');
}

/** The conditions that hold for both `import` and `require()`. */
function sharedConditions() {
  const conditions = ['node'];
  if (canRequireModules()) conditions.push('module-sync');
  if (!option('--no-addons')) conditions.push('node-addons');
  return conditions.concat(option('--conditions') ?? []);
}

function startHost() {
  binding.startLoader(
    host,
    sharedConditions(),
    builtinIds.join(),
    option('--preserve-symlinks') === true,
    option('--preserve-symlinks-main') === true,
  );
}

/** The resolver remembers what the disk answered from here to the outermost `endLoad()`. */
function beginLoad() {
  openLoads++;
}

function endLoad() {
  if (--openLoads === 0) binding.endLoad();
}

/**
 * @template T
 * @param {() => T} work
 */
function asOneLoad(work) {
  beginLoad();
  try {
    return work();
  } finally {
    endLoad();
  }
}

module.exports = {
  defineOwn,
  asOneLoad,
  beginLoad,
  canRequireModules,
  endLoad,
  features,
  importHandlers,
  realmHandlers,
  sharedConditions,
  startHost,
  warnExperimental,
  warnOnce,
};
