'use strict';

// The default evaluator.

const { isOpen, openOutput } = require('../../node/process/stdio');
const { resumeAfterTermination } = require('../../node/stream/writable-state');
const { constants } = require('../../node/vm');
const { Script } = require('../../node/vm/script');
const { ERR_SCRIPT_EXECUTION_INTERRUPTED, Recoverable } = require('./errors');
const { asObject, canGoOn, needsAwait } = require('./syntax');

const REPL_MODE_SLOPPY = Symbol('repl-sloppy');
const REPL_MODE_STRICT = Symbol('repl-strict');
const STRICT_PROLOGUE = "'use strict'; void 0;\n";

/** @import { REPLServer } from './server' */

/** @typedef {(error: unknown, result?: unknown) => void} Done */

/**
 * Input waits meanwhile, and Ctrl+C gives up the waiting.
 * @param {REPLServer} repl
 * @param {string} code
 * @param {Done} done
 */
function evaluateAwaiting(repl, code, done) {
  let isOver = false;
  /** @type {(hasThrown: boolean, value: unknown) => void} */
  const finish = (hasThrown, value) => {
    if (isOver) return;
    isOver = true;
    if (hasThrown) repl._handleError(value);
    else done(null, value);
    release();
  };
  const release = repl._holdInput(() => finish(true, ERR_SCRIPT_EXECUTION_INTERRUPTED()));
  require('./realm').realmOf(repl).evaluate(code, finish);
}

/** An interrupt can land inside a write, which would then hold up all later ones for ever. */
function recoverOutputs() {
  for (const stream of [1, 2].filter(isOpen).map(openOutput)) {
    resumeAfterTermination(stream);
  }
}

/**
 * @param {REPLServer} repl
 * @param {Script} script
 * @param {object} context
 */
function run(repl, script, context) {
  const options = { displayErrors: false, breakOnSigint: repl.breakEvalOnSigint };
  // Only a terminal that is not raw makes a signal of Ctrl+C.
  const wasRaw = options.breakOnSigint && repl.terminal && repl._setRawMode(false);
  try {
    return repl.useGlobal
      ? script.runInThisContext(options)
      : script.runInContext(context, options);
  } catch (error) {
    if (
      /** @type {{ code?: string } | undefined} */ (error)?.code ===
      'ERR_SCRIPT_EXECUTION_INTERRUPTED'
    )
      recoverOutputs();
    throw error;
  } finally {
    if (wasRaw && !repl.closed) repl._setRawMode(true);
  }
}

/**
 * @this {REPLServer}
 * @param {string} input
 * @param {object} context
 * @param {string} filename
 * @param {Done} done
 */
function evaluate(input, context, filename, done) {
  if (input.trim() === '') return done(null);
  const prologue = this.replMode === REPL_MODE_STRICT ? STRICT_PROLOGUE : '';
  const code = prologue + asObject(input);
  if (needsAwait(code)) return evaluateAwaiting(this, `${code}\n//# sourceURL=${filename}`, done);
  let script;
  let result;
  try {
    const importModuleDynamically = constants.USE_MAIN_CONTEXT_DEFAULT_LOADER;
    script = new Script(code, { filename, lineOffset: prologue ? -1 : 0, importModuleDynamically });
    result = run(this, script, context);
  } catch (error) {
    if (script !== undefined) return this._handleError(error);
    return done(canGoOn(input) ? new Recoverable(/** @type {Error} */ (error)) : error);
  }
  return done(null, result);
}

module.exports = { REPL_MODE_SLOPPY, REPL_MODE_STRICT, STRICT_PROLOGUE, evaluate };
