'use strict';

const { notBuilt } = require('../errors');
const { registerAssertion } = require('./assertions');
const { describeHook, describeTest } = require('./definition');
const { MockTracker } = require('./mock');
const { currentTest, enclosingTest } = require('./session');

/** @param {'test' | 'suite'} kind */
function declarer(kind) {
  /** @param {object} [preset] */
  const variant = (preset) =>
    function declare(/** @type {any[]} */ ...args) {
      return enclosingTest().add(describeTest(kind, args, declare, preset));
    };
  return Object.assign(Object.defineProperty(variant(), 'name', { value: kind }), {
    expectFailure: variant({ expectFailure: true }),
    skip: variant({ skip: true }),
    todo: variant({ todo: true }),
    only: variant({ only: true }),
  });
}

/**
 * @param {import('./test').HookKind} kind
 * @returns {(fn: any, options?: any) => void}
 */
function hookDeclarer(kind) {
  return (fn, options) => enclosingTest().addHook(kind, describeHook(fn, options));
}

/** @param {string} name */
function missing(name) {
  return () => {
    throw notBuilt(`node:test's ${name}`);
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
  run: missing('run()'),
  suite,
  test,
  mock: new MockTracker(),
  snapshot: {
    setDefaultSnapshotSerializers: missing('snapshot testing'),
    setResolveSnapshotPath: missing('snapshot testing'),
  },
  assert: { register: registerAssertion },
});
