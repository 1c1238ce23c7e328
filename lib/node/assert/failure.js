'use strict';

// Builds the error of a failed assertion from the message that its caller gave.

const { ERR_AMBIGUOUS_ARGUMENT, ERR_INVALID_ARG_TYPE } = require('../../core/errors');
const { isError } = require('../../core/kinds');
const { AssertionError } = require('./assertion-error');

/**
 * @template [Actual=unknown]
 * @template [Expected=unknown]
 * @typedef {object} Context What every failure reports.
 * @property {Actual} actual
 * @property {Expected} expected
 * @property {string} operator
 * @property {Function} stackStartFn
 * @property {string} [diff]
 */

/** @param {string} what */
const trailing = (what) =>
  ERR_AMBIGUOUS_ARGUMENT(
    'message',
    `The error message ${what} has trailing arguments that would be ignored.`,
  );

/**
 * A message is a format string with its values, a function of the two operands, or an error.
 * @param {unknown[]} given
 * @param {Context} context
 * @returns {string | Error | undefined}
 */
function resolveMessage(given, { actual, expected }) {
  const [message] = given;
  if (given.length === 0) return undefined;
  if (typeof message === 'string')
    return require('../../core/inspect/format').formatList(undefined, given);
  if (isError(message)) {
    if (given.length > 1) throw trailing(`was passed as error object "${message}"`);
    return message;
  }
  if (typeof message !== 'function') {
    throw ERR_INVALID_ARG_TYPE('message', ['string', 'function'], message);
  }
  if (given.length > 1) throw trailing(`with function "${message.name || 'anonymous'}"`);
  try {
    const text = message(actual, expected);
    return typeof text === 'string' ? text : undefined;
  } catch {
    // The failed assertion matters more than a fault in its description.
    return undefined;
  }
}

/**
 * An error whose message was made for it, not given by the caller.
 * @param {Context} context
 * @param {string | undefined} message
 */
function generated(context, message) {
  const error = new AssertionError({ ...context, message });
  error.generatedMessage = true;
  return error;
}

/**
 * @param {Context} context
 * @param {unknown[]} given The message arguments of the assertion.
 * @param {() => string | undefined} [describe] Words the failure if the caller did not.
 * @returns {Error}
 */
function failure(context, given, describe) {
  const message = resolveMessage(given, context);
  if (message === undefined) return generated(context, describe?.());
  return typeof message === 'string' ? new AssertionError({ ...context, message }) : message;
}

/**
 * The failure of `assert.ok` and its kin, which quotes the call.
 * @param {Context} context
 * @param {unknown[]} args
 */
function falsyValue(context, args) {
  const [, message] = args;
  return failure(context, message === undefined || message === null ? [] : args.slice(1), () => {
    if (args.length === 0) return 'No value argument passed to `assert.ok()`';
    const source = require('./call-source').callSource(context.stackStartFn);
    return source && `The expression evaluated to a falsy value:\n\n  ${source}\n`;
  });
}

/**
 * The failure of `assert.ifError`. Its stack continues with that of the unwanted error.
 * @param {Context<Partial<Error>>} context
 */
function unwantedError(context) {
  const { actual } = context;
  let what = typeof actual === 'object' ? actual.message : undefined;
  if (typeof what !== 'string') what = require('../../core/inspect').inspect(actual);
  else if (what === '' && actual.constructor) what = actual.constructor.name;
  const message = `ifError got unwanted exception: ${what}`;
  const error = new AssertionError({ ...context, message });

  const start = typeof actual.stack === 'string' ? actual.stack.indexOf('\n    at') : -1;
  if (start === -1) return error;
  const inner = /** @type {string} */ (actual.stack).slice(start + 1).split('\n');
  const outer = String(error.stack).split('\n');
  const shared = outer.findIndex((line) => inner.includes(line));
  error.stack = [...(shared === -1 ? outer : outer.slice(0, shared)), ...inner].join('\n');
  return error;
}

module.exports = { failure, falsyValue, generated, unwantedError };
