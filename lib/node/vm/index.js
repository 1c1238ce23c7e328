'use strict';

// `node:vm`. A script, function or module is compiled with a token that says what `import()` means
// in it. V8 has one termination flag, so each timeout, `SIGINT` and worker stop notes its cause, and
// whoever lowers the flag raises it again for the others.

const binding = require('native:vm');
const { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } = require('../../core/errors');
const { checkArray, checkString } = require('../../core/errors/check');
const { withSourceLine } = require('../module/source');
const { applyOption } = require('../../core/options');
const { constants } = require('./constants');
const { contextForRun, createContext, globalOf, isContext } = require('./context');
const { importTokenOf } = require('./dynamic-import');
const { Script, toOptions } = require('./script');
const { describeSource, reportCachedData, sharesToken } = require('./source');

/** @import { FunctionOptions, NewContextOptions, RunOptions, ScriptOptions } from './types' */

/**
 * @param {unknown} code
 * @param {ScriptOptions | string} [options]
 */
function createScript(code, options) {
  return new Script(code, options);
}

/**
 * @param {unknown} code
 * @param {object} contextifiedObject
 * @param {(ScriptOptions & RunOptions) | string} [options]
 */
function runInContext(code, contextifiedObject, options) {
  globalOf(contextifiedObject, 'contextifiedObject');
  const settings = { ...toOptions(options) };
  return new Script(code, settings).runInContext(contextifiedObject, settings);
}

/**
 * @param {unknown} code
 * @param {object | symbol} [contextObject]
 * @param {(ScriptOptions & NewContextOptions) | string} [options]
 */
function runInNewContext(code, contextObject, options) {
  const settings = { ...toOptions(options) };
  return runInContext(code, contextForRun(contextObject, settings), settings);
}

/**
 * @param {unknown} code
 * @param {(ScriptOptions & RunOptions) | string} [options]
 */
function runInThisContext(code, options) {
  const settings = toOptions(options);
  return createScript(code, settings).runInThisContext(settings);
}

/** @param {FunctionOptions} options */
function parsingGlobalOf({ parsingContext }) {
  if (parsingContext === undefined) return undefined;
  if (typeof parsingContext !== 'object' || parsingContext === null || !isContext(parsingContext)) {
    throw ERR_INVALID_ARG_TYPE('options.parsingContext', 'Context', parsingContext);
  }
  return globalOf(parsingContext, 'options.parsingContext');
}

/** @param {FunctionOptions} options */
function extensionsOf({ contextExtensions = [] }) {
  checkArray(contextExtensions, 'options.contextExtensions');
  return Array.from(contextExtensions, (extension, i) => {
    if (typeof extension === 'object' && extension !== null) return extension;
    throw ERR_INVALID_ARG_TYPE(`options.contextExtensions[${i}]`, 'object', extension);
  });
}

/**
 * @param {string} code
 * @param {string[]} [params]
 * @param {FunctionOptions} [options]
 */
function compileFunction(code, params, options = {}) {
  checkString(code, 'code');
  if (params !== undefined) checkArray(params, 'params');
  const names = Array.from(params ?? []);
  names.forEach((name, i) => checkString(name, `params[${i}]`));
  /** @type {[Function, boolean, Uint8Array]} */
  let result;
  const source = describeSource(code, options, '', () => importTokenOf(options, () => result[0]));
  const global = parsingGlobalOf(options);
  const extensions = extensionsOf(options);
  try {
    result = binding.compileFunction(
      source,
      global,
      names,
      extensions,
      /** @type {boolean} */ (options.produceCachedData),
      sharesToken(source),
    );
  } catch (error) {
    throw withSourceLine(error);
  }
  // V8 refuses a parameter that is not an identifier without saying so.
  if (result === undefined) throw ERR_INVALID_ARG_VALUE('params', params, 'must be identifiers');
  reportCachedData(result[0], options, result[1], () => result[2]);
  return result[0];
}

/** @param {unknown} [options] */
function measureMemory(options = {}) {
  return require('./memory').measureMemory(options);
}

module.exports = {
  Script,
  createContext,
  createScript,
  runInContext,
  runInNewContext,
  runInThisContext,
  isContext,
  compileFunction,
  measureMemory,
  constants,
};

applyOption('--experimental-vm-modules', () => Object.assign(module.exports, require('./module')));
