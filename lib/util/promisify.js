'use strict';

// Adapters between callback functions and promise functions.

const { isPromise } = require('native:util');
const { checkFunction } = require('../errors/check');

const NativePromise = Promise;
const { apply } = Reflect;
const { defineProperties, defineProperty, getOwnPropertyDescriptors, setPrototypeOf } = Object;

const kCustom = Symbol.for('nodejs.util.promisify.custom');
/** On a function whose callback gets several results: the names that promisify gives them. */
const kResultNames = Symbol.for('gyre.promisify.resultNames');

/**
 * @param {Function} source
 * @returns {PropertyDescriptorMap} Its own properties, safe from additions to Object.prototype.
 */
function propertiesOf(source) {
  /** @type {any} */
  const properties = getOwnPropertyDescriptors(source);
  for (const key of Reflect.ownKeys(properties)) setPrototypeOf(properties[key], null);
  return properties;
}

/**
 * Makes `promisify(fn)` return `fn` itself.
 * @param {Function} fn
 */
const markPromisified = (fn) =>
  defineProperty(fn, kCustom, {
    // @ts-expect-error -- keeps a polluted Object.prototype out of the descriptor
    __proto__: null,
    value: fn,
    enumerable: false,
    writable: false,
    configurable: true,
  });

/**
 * @param {any} original
 * @returns {any}
 */
function promisify(original) {
  checkFunction(original, 'original');
  const custom = original[kCustom];
  if (custom) {
    checkFunction(custom, 'util.promisify.custom');
    return markPromisified(custom);
  }
  /** @type {string[] | undefined} */
  const names = original[kResultNames];

  /**
   * @this {any}
   * @param {any[]} args
   */
  function promisified(...args) {
    return new NativePromise((resolve, reject) => {
      args.push((/** @type {any} */ error, /** @type {any[]} */ ...results) => {
        if (error) reject(error);
        else if (names === undefined || results.length <= 1) resolve(results[0]);
        else resolve(Object.fromEntries(names.map((name, i) => [name, results[i]])));
      });
      const returned = apply(original, this, args);
      if (typeof returned !== 'object' || !isPromise(returned)) return;
      const message = 'Calling promisify on a function that returns a Promise is likely a mistake.';
      require('../process').emitWarning(message, 'DeprecationWarning', 'DEP0174');
    });
  }

  setPrototypeOf(promisified, Object.getPrototypeOf(original));
  return defineProperties(markPromisified(promisified), propertiesOf(original));
}
promisify.custom = kCustom;

/**
 * A callback cannot tell a falsy reason from success, so such a reason is wrapped.
 * @param {any} reason
 * @param {Function} callback
 */
function reportRejection(reason, callback) {
  if (reason) return callback(reason);
  const error = require('./errors').ERR_FALSY_VALUE_REJECTION();
  error.reason = reason;
  Error.captureStackTrace(error, reportRejection);
  return callback(error);
}

/**
 * @param {any} original
 * @returns {Function}
 */
function callbackify(original) {
  checkFunction(original, 'original');
  const { nextTick } = require('../process/ticks');

  /**
   * @this {any}
   * @param {any[]} args
   */
  function callbackified(...args) {
    const last = args.pop();
    checkFunction(last, 'last argument');
    const callback = last.bind(this);
    // On a tick of its own, what the callback throws is an uncaught exception, not a rejection.
    apply(original, this, args).then(
      (/** @type {any} */ value) => nextTick(callback, null, value),
      (/** @type {any} */ reason) => nextTick(reportRejection, reason, callback),
    );
  }

  const properties = propertiesOf(original);
  if (typeof properties.length?.value === 'number') properties.length.value++;
  if (typeof properties.name?.value === 'string') properties.name.value += 'Callbackified';
  return defineProperties(callbackified, properties);
}

module.exports = { callbackify, kResultNames, promisify };
