'use strict';

const binding = require('native:vm');
const { checkBoolean } = require('../../core/errors/check');
const { withSourceLine } = require('../module/source');
const { contextForRun, globalOf } = require('./context');
const { importTokenOf } = require('./dynamic-import');
const { limitsOf, withoutSigintListeners } = require('./limits');
const { describeSource, reportCachedData, sharesToken } = require('./source');

/** @import { NewContextOptions, RunOptions, ScriptOptions } from './types' */

/**
 * A string stands for the file name.
 * @template {ScriptOptions | undefined} Options
 * @param {Options | string} options
 */
function toOptions(options) {
  return /** @type {Options} */ (typeof options === 'string' ? { filename: options } : options);
}

/**
 * The call that runs a script. It is made by the method, so that stacks show no frame between them.
 * @param {object} script
 * @param {object | undefined} global
 * @param {RunOptions} [options]
 */
function runnerOf(script, global, options = {}) {
  const { timeout, breakOnSigint } = limitsOf(options);
  const { displayErrors = true } = options;
  checkBoolean(displayErrors, 'options.displayErrors');
  const run = binding.runScript.bind(null, script, global, timeout, breakOnSigint, displayErrors);
  return breakOnSigint ? () => withoutSigintListeners(run) : run;
}

class Script {
  #compiled;

  /**
   * @param {unknown} code
   * @param {ScriptOptions | string} [options]
   */
  constructor(code, options = {}) {
    const settings = toOptions(options);
    const token = () => importTokenOf(settings, () => this);
    const source = describeSource(`${code}`, settings, 'evalmachine.<anonymous>', token);
    let result;
    try {
      result = binding.compileScript(source, sharesToken(source));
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

  /** @param {RunOptions} [options] */
  runInThisContext(options) {
    return runnerOf(this.#compiled, undefined, options)();
  }

  /**
   * @param {object} contextifiedObject
   * @param {RunOptions} [options]
   */
  runInContext(contextifiedObject, options) {
    return runnerOf(this.#compiled, globalOf(contextifiedObject, 'contextifiedObject'), options)();
  }

  /**
   * @param {object | symbol} [contextObject]
   * @param {NewContextOptions} [options]
   */
  runInNewContext(contextObject, options) {
    const context = contextForRun(contextObject, options);
    return this.runInContext(context, options);
  }
}

module.exports = { Script, toOptions };
