'use strict';

// `node:test`. Declarations build a tree of tests (`test.js`) under the root of a harness
// (`harness.js`). `report.js` turns the tree's changes into events, which `output.js` hands to the
// reporters. `runner/` runs whole files, each in a process of its own unless told otherwise.

const { defineGetters, withLength } = require('../../core/members');
const { registerAssertion } = require('./assertions');
const { describeHook, describeTest } = require('./definition');
const { MockTracker } = require('./mock');
const { currentTest, enclosingTest } = require('./harness');

/** @param {'test' | 'suite'} kind */
function declarer(kind) {
  /** @param {object} [preset] */
  const variant = (preset) =>
    withLength(function declare(/** @type {unknown[]} */ ...args) {
      return enclosingTest().add(describeTest(kind, args, declare, preset));
    }, 3);
  return Object.assign(Object.defineProperty(variant(), 'name', { value: kind }), {
    expectFailure: variant({ expectFailure: true }),
    skip: variant({ skip: true }),
    todo: variant({ todo: true }),
    only: variant({ only: true }),
  });
}

/**
 * @param {import('./definition').HookKind} kind
 * @returns {(fn: unknown, options?: import('./definition').HookOptions) => void}
 */
function hookDeclarer(kind) {
  return function declare(fn, options) {
    enclosingTest().addHook(describeHook(kind, fn, options, declare));
  };
}

const test = declarer('test');
const suite = declarer('suite');

module.exports = Object.assign(test, {
  after: hookDeclarer('after'),
  afterEach: hookDeclarer('afterEach'),
  before: hookDeclarer('before'),
  beforeEach: hookDeclarer('beforeEach'),
  describe: suite,
  getTestContext: () => currentTest()?.context,
  it: test,
  run: (/** @type {import('./runner/options').GivenOptions | undefined} */ options = undefined) =>
    require('./runner/run').run(options),
  suite,
  test,
});

defineGetters(test, {
  mock: new MockTracker(),
  snapshot: {
    setDefaultSnapshotSerializers: (/** @type {unknown} */ serializers) =>
      require('./snapshot').setDefaultSerializers(serializers),
    setResolveSnapshotPath: (/** @type {unknown} */ fn) =>
      require('./snapshot').setPathResolver(fn),
  },
  assert: { register: registerAssertion },
});
