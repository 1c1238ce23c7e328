'use strict';

// `t.assert`: the functions of node:assert, counted against the test's plan.

const { notBuilt } = require('../errors');
const { checkFunction, checkString } = require('../errors/check');

/** @type {Map<string, Function>} */
const registered = new Map();

/** @type {(name: any, fn: any) => void} */
function registerAssertion(name, fn) {
  checkString(name, 'name');
  checkFunction(fn, 'fn');
  registered.set(name, fn);
}

function snapshot() {
  throw notBuilt("node:test's snapshot testing");
}

/**
 * @param {object} context The `this` of registered assertions.
 * @param {() => void} count
 */
function bindAssertions(context, count) {
  const standard = Object.entries(require('../assert')).filter(
    ([name, value]) => typeof value === 'function' && /^[a-z]/.test(name) && name !== 'strict',
  );
  const all = [...standard, ...Object.entries({ snapshot, fileSnapshot: snapshot }), ...registered];
  /** @type {Record<string, Function>} */
  const bound = Object.create(null);
  for (const [name, fn] of all) {
    bound[name] = (/** @type {unknown[]} */ ...args) => {
      count();
      return Reflect.apply(fn, context, args);
    };
  }
  return bound;
}

module.exports = { bindAssertions, registerAssertion };
