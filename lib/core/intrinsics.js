'use strict';

// What `Object`, `Promise` and their kin mean inside the library. The loader passes these to every
// file as parameters, which hide the globals: a file that loads after a program has replaced one
// still has the original. This file alone is given none.
//
// A global that is used for its static functions is a copy, so a program that patches `Object.keys`
// or `Date.now` does not change the library's. A copy can be called and constructed, has the same
// `prototype` and works with `instanceof`, but it is not `===` the original, has another `name`
// and cannot be extended. It lacks what V8 adds after the snapshot, which are the newest functions.
//
// The methods of prototypes are shared with programs. core/reflect.js detaches those that must not be.

const { pinnedGlobals } = require('native:host');

const { defineProperty, getOwnPropertyNames } = globalThis.Object;
const { get } = globalThis.Reflect;

const COPIED = 'Array ArrayBuffer Date JSON Math Number Object Reflect String'.split(' ');

/** @param {object} original */
function copyOf(original) {
  const copy = typeof original === 'function' ? original.bind(undefined) : {};
  for (const key of getOwnPropertyNames(original)) {
    // To redefine these would turn the copy into a dictionary, which V8 does not inline from.
    if (key === 'length' || key === 'name') continue;
    const value = get(original, key);
    // These construct their receiver, and are fast only if that is `Array` itself.
    const isFactory = key === 'from' || key === 'of';
    defineProperty(copy, key, { value: isFactory ? value.bind(original) : value });
  }
  return copy;
}

module.exports = pinnedGlobals().map((name) => {
  const original = get(globalThis, name);
  return COPIED.includes(name) ? copyOf(original) : original;
});
