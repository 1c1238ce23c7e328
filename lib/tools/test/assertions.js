'use strict';

// `t.assert`: the functions of node:assert, counted against the test's plan.

const { checkFunction, checkString } = require('../../core/errors/check');

/** @type {Map<string, Function>} */
const registered = new Map();

/** @type {(name: unknown, fn: unknown) => void} */
function registerAssertion(name, fn) {
  checkString(name, 'name');
  checkFunction(fn, 'fn');
  registered.set(name, fn);
}

/** @param {import('./test').Test} test Its context is the `this` of registered assertions. */
function bindAssertions(test) {
  const standard = Object.entries(require('../../node/assert')).filter(
    ([name, value]) => typeof value === 'function' && /^[a-z]/.test(name) && name !== 'strict',
  );
  const snapshots = Object.entries(require('./snapshot').snapshotAssertions(test));
  const all = [...standard, ...snapshots, ...registered];
  /** @type {Record<string, Function>} */
  const bound = Object.create(null);
  for (const [name, fn] of all) {
    bound[name] = (/** @type {unknown[]} */ ...args) => {
      test.plan?.count();
      return Reflect.apply(fn, test.context, args);
    };
  }
  // Its message quotes its caller, which has to be the test and not a wrapper.
  if (!registered.has('ok')) {
    bound.ok = function ok(/** @type {unknown[]} */ ...args) {
      test.plan?.count();
      if (args[0]) return;
      const context = { actual: args[0], expected: true, operator: '==', stackStartFn: ok };
      throw require('../../node/assert/failure').falsyValue(context, args);
    };
  }
  return bound;
}

module.exports = { bindAssertions, registerAssertion };
