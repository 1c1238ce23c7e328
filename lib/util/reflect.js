'use strict';

// Reflection that inspect and deep equality rely on, taken before a program can replace it.

const { nonIndexKeys } = require('native:util');

const { getOwnPropertyDescriptor, getOwnPropertySymbols, getPrototypeOf, hasOwn, keys } = Object;
const { call } = Function.prototype;

/**
 * Turns a method into a function that takes its receiver first.
 * @param {Function} method
 * @returns {(self: any, ...args: any[]) => any}
 */
const detach = (method) => call.bind(method);

/**
 * The same for a getter.
 * @param {object} prototype
 * @param {PropertyKey} key
 */
const detachGetter = (prototype, key) => detach(getOwnPropertyDescriptor(prototype, key).get);

const TypedArrayPrototype = getPrototypeOf(Uint8Array.prototype);
const isEnumerable = detach(Object.prototype.propertyIsEnumerable);

// Up to this length, listing an array's indices is cheaper than a call into the engine.
const SHORT_LIST = 24;

/**
 * @param {object} object
 * @param {(string | symbol)[]} list Gains the object's enumerable symbols.
 */
function withEnumerableSymbols(object, list) {
  const symbols = getOwnPropertySymbols(object);
  for (let i = 0; i < symbols.length; i++) {
    if (isEnumerable(object, symbols[i])) list.push(symbols[i]);
  }
  return list;
}

/**
 * An object's own enumerable keys, symbols last.
 * @param {object} object
 */
const enumerableKeys = (object) => withEnumerableSymbols(object, keys(object));

/**
 * Whether a property name is an array index.
 * @param {any} key
 */
const isIndex = (key) => key === `${key >>> 0}` && key !== '4294967295';

/**
 * The own enumerable keys of an array or typed array that are not indices.
 * @param {object} list
 * @param {number} length
 * @returns {(string | symbol)[]}
 */
function namedKeys(list, length) {
  if (length <= SHORT_LIST) {
    const all = keys(list);
    // Indices come first, so there are no names if the last key is the last index.
    if (all.length === 0 || all[all.length - 1] === `${(length || 1) - 1}`) {
      return withEnumerableSymbols(list, []);
    }
  }
  return nonIndexKeys(list, false);
}

module.exports = {
  TypedArrayPrototype,
  detach,
  detachGetter,
  enumerableKeys,
  getOwnPropertyDescriptor,
  getPrototypeOf,
  hasOwn,
  inheritsFrom: detach(Object.prototype.isPrototypeOf),
  isEnumerable,
  isIndex,
  keys,
  namedKeys,
  objectTag: detach(Object.prototype.toString),
  ownKeys: Reflect.ownKeys,
  typedArrayName: detachGetter(TypedArrayPrototype, Symbol.toStringTag),
};
