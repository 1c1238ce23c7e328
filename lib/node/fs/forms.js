'use strict';

// Makes the public functions from an operation.

const { checkFunction } = require('../../core/errors/check');
const { runAsync, runPromised, runSync } = require('./plan');

const { apply } = Reflect;

/** @import { Call, Done } from './plan' */
/** @typedef {(...args: never[]) => import('./plan').Plan} Operation */

/**
 * @template {Function} F
 * @param {F} form
 * @param {string} name
 * @param {number} length
 */
function named(form, name, length) {
  return Object.defineProperties(form, { name: { value: name }, length: { value: length } });
}

/**
 * @param {Operation} operation
 * @returns {(...args: unknown[]) => unknown}
 */
function syncForm(operation) {
  const form = (/** @type {unknown[]} */ ...args) => runSync(apply(operation, undefined, args));
  return named(form, `${operation.name}Sync`, operation.length);
}

/**
 * An operation that gives way to another while `choose` finds one.
 * @param {Operation} operation It takes three arguments at most.
 * @param {() => Operation | undefined} choose
 * @returns {Operation}
 */
function unless(operation, choose) {
  /** @type {Operation} */
  const either = (first, second, third) => (choose() ?? operation)(first, second, third);
  return named(either, operation.name, operation.length);
}

/**
 * @param {Function} callback
 * @returns {Done}
 */
function plainReply(callback) {
  return (error, value) => {
    if (error) callback(error);
    else if (value === undefined) callback(null);
    else callback(null, value);
  };
}

/**
 * @param {Operation} operation Its length is the callback's place when nothing is left out.
 * @param {number} [required] How many of its arguments cannot be left out.
 * @param {(callback: Function, plan: Call) => Done} [reply]
 * @returns {(...args: unknown[]) => void}
 */
function callbackForm(operation, required = operation.length, reply = plainReply) {
  const { name, length } = operation;
  const callbackName = name === 'opendir' ? 'callback' : 'cb';
  function form(/** @type {unknown[]} */ ...args) {
    let at = Math.min(args.length - 1, length);
    while (at >= required && typeof args[at] !== 'function') at--;
    if (at < required) at = length;
    const callback = args[at];
    if (at < args.length) args.length = at;
    const plan = apply(operation, undefined, args);
    checkFunction(callback, callbackName);
    runAsync(plan, reply(callback, plan));
  }
  return named(form, name, length + 1);
}

/**
 * The callback form of a read or a write, whose callback also gets the data back.
 * @param {Operation} operation
 * @param {number} required
 * @param {string} countName What `util.promisify` calls the count.
 * @param {string} dataName What it calls the data.
 */
function transferForm(operation, required, countName, dataName) {
  const form = callbackForm(
    operation,
    required,
    (callback, { data }) =>
      (error, count) =>
        callback(error, count ?? 0, data),
  );
  const names = { value: [countName, dataName] };
  return Object.defineProperty(form, Symbol.for('gyre.promisify.resultNames'), names);
}

/**
 * @param {Operation} operation
 * @returns {(...args: unknown[]) => Promise<unknown>}
 */
function promiseForm(operation) {
  const form = (/** @type {unknown[]} */ ...args) => {
    try {
      return runPromised(apply(operation, undefined, args));
    } catch (error) {
      return Promise.reject(error);
    }
  };
  return named(form, operation.name, operation.length);
}

module.exports = { callbackForm, promiseForm, syncForm, transferForm, unless };
