'use strict';

// Members whose values are made when they are first read.

/**
 * `defineLazy(target, name, make, enumerable = true, writable = true)` makes one that is a plain data
 * property to whoever asks, even before that.
 */
const { defineLazy } = require('native:util');

/**
 * For a member that is an accessor in Node. Its setter replaces the value.
 * @param {object} target
 * @param {string} name
 * @param {() => unknown} make
 * @param {{ enumerable?: boolean, writable?: boolean }} [attributes]
 */
function defineLazyAccessor(target, name, make, { enumerable = true, writable = true } = {}) {
  let isMade = false;
  /** @type {unknown} */
  let value;
  /** @param {unknown} given */
  const set = (given) => {
    value = given;
    isMade = true;
  };
  const get = () => {
    if (!isMade) set(make());
    return value;
  };
  const accessor = { get, set: writable ? set : undefined, enumerable, configurable: true };
  Object.defineProperty(target, name, Object.setPrototypeOf(accessor, null));
}

module.exports = { defineLazy, defineLazyAccessor };
