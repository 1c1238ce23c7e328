'use strict';

const binding = require('native:vm');
const { hooks } = require('../../core/probes/inspector');
const { ERR_INVALID_ARG_TYPE } = require('../../core/errors');
const { checkBoolean, checkObject, checkOneOf, checkString } = require('../../core/errors/check');
const { importHandlers } = require('../module/host');
const { option } = require('../../core/options');
const { constants } = require('./constants');
const { importTokenOf } = require('./dynamic-import');

/** @import { ImportHandler } from '../module/host' */

/**
 * The global object of each context, by the object that programs know the context as.
 * @type {WeakMap<object, object>}
 */
const globals = new WeakMap();

/** @param {unknown} object */
function isContext(object) {
  if (typeof object !== 'object' || object === null) {
    throw ERR_INVALID_ARG_TYPE('object', 'Object', object);
  }
  return globals.has(object);
}

/**
 * @param {unknown} context
 * @param {string} name
 */
function globalOf(context, name) {
  if (!isContext(context)) throw ERR_INVALID_ARG_TYPE(name, 'vm.Context', context);
  return globals.get(/** @type {object} */ (context));
}

/** What the options of a context are called, by the function that takes them. */
const OWN_NAMES = { name: 'name', origin: 'origin', codeGeneration: 'codeGeneration' };
const PREFIXED_NAMES = {
  name: 'contextName',
  origin: 'contextOrigin',
  codeGeneration: 'contextCodeGeneration',
};

/**
 * @param {object | symbol} sandbox
 * @param {import('./types').ContextOptions} options
 * @param {typeof OWN_NAMES} names
 */
function contextify(sandbox, options, names) {
  const isOrdinary = sandbox === constants.DONT_CONTEXTIFY;
  if (!isOrdinary && isContext(sandbox)) return /** @type {object} */ (sandbox);
  checkObject(options, 'options');
  for (const label of [names.name, names.origin]) {
    if (options[label] !== undefined) checkString(options[label], `options.${label}`);
  }
  const { [names.codeGeneration]: codeGeneration = {}, microtaskMode } = options;
  checkObject(codeGeneration, `options.${names.codeGeneration}`);
  const { strings = true, wasm = true } = codeGeneration;
  checkBoolean(strings, `options.${names.codeGeneration}.strings`);
  checkBoolean(wasm, `options.${names.codeGeneration}.wasm`);
  checkOneOf(microtaskMode, 'options.microtaskMode', ['afterEvaluate', undefined]);
  const importToken = importTokenOf(options, () => context);

  const ownsMicrotasks = microtaskMode === 'afterEvaluate';
  const global = binding.createContext(
    isOrdinary ? undefined : sandbox,
    strings,
    wasm,
    ownsMicrotasks,
  );
  if (option('--disable-proto')) require('./proto-access').disableProto(global);
  /** @type {object} */
  const context = isOrdinary ? global : sandbox;
  globals.set(context, global);
  hooks.onContext?.(
    global,
    /** @type {string | undefined} */ (options[names.name]),
    /** @type {string | undefined} */ (options[names.origin]),
  );
  importHandlers.set(global, /** @type {ImportHandler} */ (importHandlers.get(importToken)));
  return context;
}

/**
 * @param {object | symbol} [contextObject]
 * @param {import('./types').ContextOptions} [options]
 */
function createContext(contextObject = {}, options = {}) {
  return contextify(contextObject, options, OWN_NAMES);
}

/**
 * The context of `runInNewContext()`, whose options are mixed with those of the script.
 * @param {object | symbol} [contextObject]
 * @param {import('./types').NewContextOptions} [options]
 */
function contextForRun(contextObject = {}, options = {}) {
  return contextify(contextObject, options, PREFIXED_NAMES);
}

module.exports = { contextForRun, createContext, globalOf, isContext };
