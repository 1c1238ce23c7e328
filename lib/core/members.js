'use strict';

// Gives members the attributes that they have in Node. Packages that wrap, mock or copy the library
// go by them: a stub is refused on what is read-only, and a copy skips what is not enumerable.

const { words } = require('./words');

const { defineProperty, getOwnPropertyDescriptor, keys } = Object;

/**
 * Changes attributes of members that exist.
 * @param {object} target
 * @param {string | string[]} names In a string, they are separated by white space.
 * @param {{ configurable?: boolean, enumerable?: boolean, writable?: boolean }} attributes
 */
function redefine(target, names, attributes) {
  for (const name of typeof names === 'string' ? words(names) : names) {
    if (!Object.hasOwn(target, name)) throw new TypeError(`There is no member ${name}`);
    defineProperty(target, name, attributes);
  }
}

/**
 * Makes each member permanent. Unlike with `Object.freeze`, more can be added.
 * @template {object} T
 * @param {T} constants
 * @returns {Readonly<T>}
 */
function fixMembers(constants) {
  redefine(constants, keys(constants), { configurable: false, writable: false });
  return constants;
}

/**
 * Copies the accessors of an object literal. They are neither enumerable nor configurable, unless
 * `attributes` says so.
 * @template {object} T
 * @param {T} target
 * @param {Record<string, unknown> & ThisType<T>} accessors
 * @param {{ configurable?: boolean, enumerable?: boolean }} [attributes]
 */
function defineAccessors(target, accessors, attributes) {
  for (const name of keys(accessors)) {
    const { get, set } = /** @type {PropertyDescriptor} */ (
      getOwnPropertyDescriptor(accessors, name)
    );
    defineProperty(target, name, { get, set, ...attributes });
  }
}

/**
 * Adds enumerable getters that have no setter. Changing existing members instead would make V8 keep
 * the target as a dictionary, which is slower to read.
 * @template {object} T
 * @template {object} Values
 * @param {T} target
 * @param {Values} values
 */
function defineGetters(target, values, configurable = true) {
  for (const [name, value] of Object.entries(values)) {
    defineProperty(target, name, { get: () => value, enumerable: true, configurable });
  }
  return /** @type {T & Readonly<Values>} */ (target);
}

/**
 * @template {Function} F
 * @param {F} fn
 * @param {number} length
 */
function withLength(fn, length) {
  return defineProperty(fn, 'length', { value: length });
}

/**
 * A function that forwards to the export of the same name of a file not loaded yet.
 * @template {string} Name
 * @template {Record<Name, Function>} Exports
 * @param {Name} name
 * @param {number} length
 * @param {() => Exports} load
 * @returns {Exports[Name]}
 */
function deferred(name, length, load) {
  /** @type {Function} */
  let target;
  const { [name]: forward } = {
    [name]: (/** @type {unknown[]} */ ...args) => (target ??= load()[name])(...args),
  };
  return /** @type {Exports[Name]} */ (/** @type {Function} */ (withLength(forward, length)));
}

/**
 * The public form of a class that Node has in C++. A call without `new` gets an error with a code,
 * which V8's own does not have.
 * @template {Function} C
 * @param {C} Class
 * @param {() => unknown} refusal Makes that error.
 * @returns {C}
 */
function nativeClass(Class, refusal) {
  const shown = new Proxy(Class, {
    apply() {
      throw refusal();
    },
  });
  Class.prototype.constructor = shown;
  return shown;
}

module.exports = {
  deferred,
  defineAccessors,
  defineGetters,
  fixMembers,
  nativeClass,
  redefine,
  withLength,
};
