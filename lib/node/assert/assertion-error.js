'use strict';

const { checkObject } = require('../../core/errors/check');
const { captureStackTrace } = require('../../core/errors/define');

const MAX_SHOWN_LINES = 10;
const MAX_SHOWN_LENGTH = 512;

/**
 * @typedef {{ message?: unknown, actual?: unknown, expected?: unknown, operator?: string }} Fields
 * @typedef {Fields & {
 *   diff?: string,
 *   details?: Record<string, unknown>[],
 *   stackStartFn?: Function,
 *   stackStartFunction?: Function,
 * }} Options
 */

/**
 * Cuts a long string down for display: the message has the rest.
 * @param {unknown} value
 */
function abridged(value) {
  if (typeof value !== 'string') return value;
  const lines = value.split('\n', MAX_SHOWN_LINES + 1);
  if (lines.length > MAX_SHOWN_LINES) return `${lines.slice(0, -1).join('\n')}\n...`;
  return value.length > MAX_SHOWN_LENGTH ? `${value.slice(MAX_SHOWN_LENGTH)}...` : value;
}

class AssertionError extends Error {
  /** @param {Options} options */
  constructor(options) {
    checkObject(options, 'options');
    const { message, actual, expected, operator, details, diff = 'simple' } = options;
    super(require('./wording').describeFailure({ message, actual, expected, operator, diff }));

    this.generatedMessage = !message;
    const name = { value: 'AssertionError [ERR_ASSERTION]', writable: true, configurable: true };
    Object.defineProperty(this, 'name', Object.setPrototypeOf(name, null));
    this.code = 'ERR_ASSERTION';
    this.actual = details ? undefined : actual;
    this.expected = details ? undefined : expected;
    this.operator = details ? undefined : operator;
    for (const [i, detail] of (details || []).entries()) {
      for (const key of ['message', 'actual', 'expected', 'operator']) {
        Reflect.set(this, `${key} ${i}`, detail[key]);
      }
      Reflect.set(this, `stack trace ${i}`, detail.stack);
    }
    captureStackTrace(this, options.stackStartFn || options.stackStartFunction);
    // Reading the stack fixes its first line while the name still carries the code.
    void this.stack;
    this.name = 'AssertionError';
    this.diff = diff;
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  /**
   * @param {number} _depth
   * @param {object} options
   */
  [Symbol.for('nodejs.util.inspect.custom')](_depth, options) {
    const { inspect } = require('../../core/inspect');
    const { actual, expected } = this;
    Reflect.set(this, 'actual', abridged(actual));
    Reflect.set(this, 'expected', abridged(expected));
    try {
      return inspect(this, { ...options, customInspect: false, depth: 0 });
    } finally {
      Reflect.set(this, 'actual', actual);
      Reflect.set(this, 'expected', expected);
    }
  }
}

module.exports = { AssertionError };
