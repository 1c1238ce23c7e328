'use strict';

/** The library's `Error` is the program's too, so this is taken before it can be patched. */
const { captureStackTrace } = Error;
const { defineProperties } = Object;

/** Marks errors whose stack starts with `Name [CODE]: message`. */
const kCoded = Symbol('kCoded');

/** @typedef {Error & { code: string, [detail: string]: unknown }} CodedError */
/** @typedef {(...args: unknown[]) => CodedError} ErrorFactory */

/** @this {CodedError} */
function toString() {
  return `${this.name} [${this.code}]: ${this.message}`;
}

const CODED_PROPERTIES = {
  [kCoded]: { __proto__: null, value: true, configurable: true },
  toString: { __proto__: null, value: toString, writable: true, configurable: true },
};

/** @param {number} limit */
function limitStacks(limit) {
  try {
    Error.stackTraceLimit = limit;
  } catch {
    // A program has frozen `Error`.
  }
}

/**
 * For an error whose stack is captured afterwards or not at all: that is most of its cost.
 * @template Options
 * @param {new (message: string, options?: Options) => Error} Kind
 * @param {string} message
 * @param {Options} [options]
 * @returns {CodedError}
 */
function stackless(Kind, message, options) {
  const { stackTraceLimit } = Error;
  limitStacks(0);
  try {
    return /** @type {CodedError} */ (new Kind(message, options));
  } finally {
    limitStacks(stackTraceLimit);
  }
}

/**
 * Builds an error with a `code`.
 * @param {string} code
 * @param {ErrorConstructor} Kind
 * @param {string} message
 * @param {Function} [above] The stack starts at this function's caller.
 * @returns {CodedError}
 */
function codedError(code, Kind, message, above = codedError) {
  const error = stackless(Kind, message);
  defineProperties(error, CODED_PROPERTIES);
  error.code = code;
  captureStackTrace(error, above);
  return error;
}

/**
 * Declares a table of errors. Each entry becomes a function of the same name that takes the
 * arguments of its message and returns the error: `throw ERR_UNKNOWN_ENCODING(name)`.
 * @template {Record<string, [ErrorConstructor, string | ((...args: any[]) => string)]>} Table
 * @param {Table} table
 */
function defineErrors(table) {
  /** @type {Record<string, ErrorFactory>} */
  const factories = {};
  for (const code of Object.keys(table)) {
    const { 0: Kind, 1: wording } = table[code];
    factories[code] = function create(...args) {
      const message = typeof wording === 'string' ? wording : Reflect.apply(wording, null, args);
      return codedError(code, Kind, message, create);
    };
  }
  return /** @type {Record<keyof Table, ErrorFactory>} */ (factories);
}

module.exports = { captureStackTrace, codedError, defineErrors, kCoded, stackless };
