'use strict';

// What may stop a script or a module from outside.

const { checkBoolean, checkInteger, checkObject } = require('../../core/errors/check');
const process = require('../../core/process');

const MAX_TIMEOUT = 2 ** 32 - 1;

/**
 * @param {unknown} options
 * @returns {{ timeout: number | undefined, breakOnSigint: boolean }}
 */
function limitsOf(options) {
  checkObject(options, 'options');
  const { timeout, breakOnSigint = false } = options;
  if (timeout !== undefined) checkInteger(timeout, 'options.timeout', 1, MAX_TIMEOUT);
  checkBoolean(breakOnSigint, 'options.breakOnSigint');
  return { timeout, breakOnSigint };
}

/**
 * The signal that stops a script is not for the program's listeners as well.
 * @template T
 * @param {() => T} run
 */
function withoutSigintListeners(run) {
  const listeners = process.rawListeners('SIGINT');
  // No iterators: the REPL's input may have broken those of arrays.
  listeners.forEach((listener) => process.removeListener('SIGINT', listener));
  try {
    return run();
  } finally {
    listeners.forEach((listener) => process.on('SIGINT', listener));
  }
}

module.exports = { limitsOf, withoutSigintListeners };
