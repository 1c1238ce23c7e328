'use strict';

// Adapters between callback functions and promise functions.

const { isPromise } = require('native:util');
const { checkFunction } = require('../../core/errors/check');
const process = require('../../core/process');
const { captureStackTrace } = require('../../core/errors/define');

const { apply, ownKeys } = Reflect;
const { defineProperty, getOwnPropertyDescriptor, setPrototypeOf } = Object;
const ObjectPrototype = Object.prototype;

const kCustom = Symbol.for('nodejs.util.promisify.custom');
/** On a function whose callback gets several results: the names that promisify gives them. */
const kResultNames = Symbol.for('gyre.promisify.resultNames');

/**
 * Defines a property, safe from additions to Object.prototype. V8 reads a descriptor without a
 * prototype far more slowly, so only those additions cost it one.
 * @param {Function} fn
 * @param {PropertyKey} key
 * @param {PropertyDescriptor} property With all the fields of its kind.
 */
function define(fn, key, property) {
  const base = ObjectPrototype;
  const isPolluted = 'get' in base || 'set' in base || 'value' in base || 'writable' in base;
  return defineProperty(fn, key, isPolluted ? setPrototypeOf(property, null) : property);
}

/**
 * Makes `promisify(fn)` return `fn` itself.
 * @param {Function} fn
 */
const markPromisified = (fn) =>
  define(fn, kCustom, { value: fn, enumerable: false, writable: false, configurable: true });

/**
 * @param {Function & { [kCustom]?: unknown, [kResultNames]?: string[] }} original
 * @returns {Function}
 */
function promisify(original) {
  checkFunction(original, 'original');
  const custom = original[kCustom];
  if (custom) {
    checkFunction(custom, 'util.promisify.custom');
    return markPromisified(custom);
  }
  const names = original[kResultNames];

  /**
   * @this {unknown}
   * @param {unknown[]} args
   */
  function promisified(...args) {
    return new Promise((resolve, reject) => {
      args.push((/** @type {unknown} */ error, /** @type {unknown[]} */ ...results) => {
        if (error) reject(error);
        else if (names === undefined || results.length <= 1) resolve(results[0]);
        else resolve(Object.fromEntries(names.map((name, i) => [name, results[i]])));
      });
      const returned = apply(original, this, args);
      if (typeof returned !== 'object' || !isPromise(returned)) return;
      const message = 'Calling promisify on a function that returns a Promise is likely a mistake.';
      process.emitWarning(message, 'DeprecationWarning', 'DEP0174');
    });
  }

  setPrototypeOf(promisified, Object.getPrototypeOf(original));
  markPromisified(promisified);
  for (const key of ownKeys(original)) {
    define(
      promisified,
      key,
      /** @type {PropertyDescriptor} */ (getOwnPropertyDescriptor(original, key)),
    );
  }
  return promisified;
}
promisify.custom = kCustom;

/**
 * A callback cannot tell a falsy reason from success, so such a reason is wrapped.
 * @param {unknown} reason
 * @param {Function} callback
 */
function reportRejection(reason, callback) {
  if (reason) return callback(reason);
  const error = require('./errors').ERR_FALSY_VALUE_REJECTION();
  error.reason = reason;
  captureStackTrace(error, reportRejection);
  return callback(error);
}

/**
 * @param {unknown} original
 * @returns {Function}
 */
function callbackify(original) {
  checkFunction(original, 'original');
  const { nextTick } = require('../../core/ticks');

  /**
   * @this {unknown}
   * @param {unknown[]} args
   */
  function callbackified(...args) {
    const last = args.pop();
    checkFunction(last, 'last argument');
    const callback = last.bind(this);
    // On a tick of its own, what the callback throws is an uncaught exception, not a rejection.
    apply(/** @type {Function} */ (original), this, args).then(
      (/** @type {unknown} */ value) => nextTick(callback, null, value),
      (/** @type {unknown} */ reason) => nextTick(reportRejection, reason, callback),
    );
  }

  for (const key of ownKeys(original)) {
    const property = /** @type {PropertyDescriptor} */ (getOwnPropertyDescriptor(original, key));
    if (key === 'length' && typeof property.value === 'number') property.value++;
    if (key === 'name' && typeof property.value === 'string') property.value += 'Callbackified';
    define(callbackified, key, property);
  }
  return callbackified;
}

module.exports = { callbackify, kResultNames, promisify };
