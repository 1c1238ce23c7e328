'use strict';

const binding = require('native:vm');
const { notBuilt } = require('../errors');
const { checkBoolean, checkObject, checkInteger } = require('../errors/check');
const { withSourceLine } = require('../module/source');
const { contextForRun, globalOf } = require('./context');
const { describeSource, reportCachedData } = require('./source');

const MAX_TIMEOUT = 2 ** 32 - 1;

/**
 * A string stands for the file name.
 * @param {any} options
 */
function toOptions(options) {
  return typeof options === 'string' ? { filename: options } : options;
}

/**
 * @param {object} script
 * @param {object | undefined} global
 * @param {any} [options]
 */
function run(script, global, options = {}) {
  checkObject(options, 'options');
  const { timeout, displayErrors = true, breakOnSigint = false } = options;
  if (timeout !== undefined) checkInteger(timeout, 'options.timeout', 1, MAX_TIMEOUT);
  checkBoolean(displayErrors, 'options.displayErrors');
  checkBoolean(breakOnSigint, 'options.breakOnSigint');
  if (breakOnSigint) throw notBuilt('The breakOnSigint option');
  return binding.runScript(script, global, timeout, displayErrors);
}

class Script {
  #compiled;

  /**
   * @param {unknown} code
   * @param {any} [options]
   */
  constructor(code, options = {}) {
    const settings = toOptions(options);
    const source = describeSource(`${code}`, settings, 'evalmachine.<anonymous>', () => this);
    let result;
    try {
      result = binding.compileScript(source);
    } catch (error) {
      throw withSourceLine(error);
    }
    this.#compiled = result[0];
    reportCachedData(this, settings, result[1], () => binding.scriptCachedData(this.#compiled));
    this.sourceURL = result[3];
    this.sourceMapURL = result[2];
  }

  createCachedData() {
    return binding.scriptCachedData(this.#compiled);
  }

  /** @param {any} [options] */
  runInThisContext(options) {
    return run(this.#compiled, undefined, options);
  }

  /**
   * @param {any} contextifiedObject
   * @param {any} [options]
   */
  runInContext(contextifiedObject, options) {
    return run(this.#compiled, globalOf(contextifiedObject, 'contextifiedObject'), options);
  }

  /**
   * @param {any} [contextObject]
   * @param {any} [options]
   */
  runInNewContext(contextObject, options) {
    const context = contextForRun(contextObject, options);
    return this.runInContext(context, options);
  }
}

module.exports = { Script, toOptions };
