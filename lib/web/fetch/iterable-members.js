'use strict';

// The members by which a program iterates over `Headers` or `FormData`.

const { NESTED, iterateByEntries, pairIteration } = require('../../core/webidl/iterable');

/**
 * @template State
 * @param {Function} Class
 * @param {(instance: unknown) => State} stateOf It checks the instance's brand.
 * @param {(state: State) => [string, unknown][]} listOf
 */
function addIterableMembers(Class, stateOf, listOf) {
  const { name } = Class;
  const refuse = () =>
    new TypeError(`'next' called on an object that does not implement interface ${name} Iterator.`);
  const iteration = pairIteration({ name, listOf, stateOf, layout: NESTED, refuse });

  Object.assign(Class.prototype, {
    keys() {
      return iteration.keys(this);
    },
    values() {
      return iteration.values(this);
    },
    entries() {
      return iteration.entries(this);
    },
    /** @type {(callback: unknown, receiver?: unknown) => void} */
    forEach(callback, receiver = globalThis) {
      stateOf(this);
      if (typeof callback !== 'function') {
        throw new TypeError(
          `Failed to execute 'forEach' on '${name}': parameter 1 is not of type 'Function'.`,
        );
      }
      iteration.forEach(this, callback, receiver);
    },
  });
  iterateByEntries(Class);
}

module.exports = { addIterableMembers };
