'use strict';

// `node:assert`. This file decides whether an assertion holds, which costs little. Whatever builds
// and words a failure (`failure.js`, `wording.js`, `call-source.js`) loads when one happens.

const { isRegExp } = require('native:util');
const {
  ERR_CONSTRUCT_CALL_REQUIRED,
  ERR_INVALID_ARG_TYPE,
  ERR_MISSING_ARGS,
} = require('../../core/errors');
const { checkOneOf } = require('../../core/errors/check');
const { AssertionError } = require('./assertion-error');

/**
 * @typedef {{ diff?: string, strict?: boolean, skipPrototype?: boolean }} Settings
 * @typedef {(object & { [kSettings]?: Settings }) | undefined} Receiver An Assert, or whatever
 *   else an assertion was called on.
 * @typedef {(actual: unknown, expected: unknown, self: Receiver) => boolean} Relation
 */

const { is } = Object;
const kSettings = Symbol('settings');

/** @type {typeof import('../util/deep-equal').deepEqual} */
let compareDeeply;

/** @type {typeof compareDeeply} */
const deepEqual = (actual, expected, rules) =>
  (compareDeeply ??= require('../util/deep-equal').deepEqual)(actual, expected, rules);

/**
 * @template Actual
 * @param {Receiver} self
 * @param {Function} stackStartFn The assertion.
 * @param {Actual} actual
 * @param {unknown} [expected]
 * @returns {import('./failure').Context<Actual>}
 */
function contextOf(self, stackStartFn, actual, expected, operator = stackStartFn.name) {
  return { actual, expected, operator, stackStartFn, diff: self?.[kSettings]?.diff };
}

/**
 * Makes an assertion that fails unless `relation` gives `wanted`.
 * @param {string} name
 * @param {Relation} relation
 * @param {boolean} wanted
 */
function comparing(name, relation, wanted, operator = name) {
  const { [name]: assertion } = {
    /**
     * @param {unknown} actual
     * @param {unknown} expected
     * @param {unknown[]} message
     */
    [name](actual, expected, ...message) {
      if (arguments.length < 2) throw ERR_MISSING_ARGS('actual', 'expected');
      if (relation(actual, expected, this) === wanted) return;
      const context = contextOf(this, assertion, actual, expected, operator);
      throw require('./failure').failure(context, message);
    },
  };
  return assertion;
}

/**
 * Makes `match` or `doesNotMatch`.
 * @param {string} name
 * @param {boolean} wanted
 */
function matching(name, wanted) {
  const { [name]: assertion } = {
    /**
     * @param {unknown} string
     * @param {unknown} regexp
     * @param {unknown[]} message
     */
    [name](string, regexp, ...message) {
      if (!isRegExp(regexp)) throw ERR_INVALID_ARG_TYPE('regexp', 'RegExp', regexp);
      if (typeof string === 'string' && /** @type {RegExp} */ (regexp).test(string) === wanted)
        return;
      throw require('./failure').failure(
        contextOf(this, assertion, string, regexp),
        message,
        () => {
          const { inspect } = require('../../core/inspect');
          if (typeof string !== 'string') {
            const received = `type ${typeof string} (${inspect(string)})`;
            return `The "string" argument must be of type string. Received ${received}`;
          }
          const verb = wanted ? 'did not match' : 'was expected to not match';
          return `The input ${verb} the regular expression ${inspect(regexp)}. Input:\n\n${inspect(string)}\n`;
        },
      );
    },
  };
  return assertion;
}

/**
 * Makes a function that asserts its first argument: `assert`, `assert.strict`, `Assert#ok`.
 * @param {string} name
 */
function truthy(name) {
  const { [name]: assertion } = {
    /** @param {unknown[]} args */
    [name]: function (...args) {
      if (args[0]) return;
      throw require('./failure').falsyValue(contextOf(this, assertion, args[0], true, '=='), args);
    },
  };
  return assertion;
}

/** @type {Relation} */
// oxlint-disable-next-line eqeqeq
const looselyEqual = (a, b) => a == b || (a !== a && b !== b);
/** @type {Relation} */
const looselyDeepEqual = (a, b) => deepEqual(a, b, 'loose');
/** @type {Relation} */
const strictlyDeepEqual = (a, b, self) =>
  deepEqual(a, b, self?.[kSettings]?.skipPrototype ? 'anyPrototype' : 'strict');

const methods = {
  /** @param {unknown} message */
  fail(message) {
    if (require('../../core/kinds').isError(message)) throw message;
    const context = contextOf(this, methods.fail, undefined);
    if (message === undefined) throw require('./failure').generated(context, 'Failed');
    throw new AssertionError({ ...context, message });
  },
  equal: comparing('equal', looselyEqual, true, '=='),
  notEqual: comparing('notEqual', looselyEqual, false, '!='),
  deepEqual: comparing('deepEqual', looselyDeepEqual, true),
  notDeepEqual: comparing('notDeepEqual', looselyDeepEqual, false),
  deepStrictEqual: comparing('deepStrictEqual', strictlyDeepEqual, true),
  notDeepStrictEqual: comparing('notDeepStrictEqual', strictlyDeepEqual, false),
  strictEqual: comparing('strictEqual', is, true),
  notStrictEqual: comparing('notStrictEqual', is, false),
  partialDeepStrictEqual: comparing(
    'partialDeepStrictEqual',
    (a, b) => deepEqual(a, b, 'partial'),
    true,
  ),
  match: matching('match', true),
  doesNotMatch: matching('doesNotMatch', false),

  /**
   * @param {unknown} fn
   * @param {unknown[]} args
   */
  throws(fn, ...args) {
    const { expectException, thrownBy } = require('./exceptions');
    expectException(contextOf(this, methods.throws, thrownBy(fn)), args);
  },

  /**
   * @param {unknown} promiseFn
   * @param {unknown[]} args
   */
  async rejects(promiseFn, ...args) {
    const { expectException, rejectionOf } = require('./exceptions');
    const { reason } = await rejectionOf(promiseFn);
    expectException(contextOf(this, methods.rejects, reason), args);
  },

  /**
   * @param {unknown} fn
   * @param {unknown[]} args
   */
  doesNotThrow(fn, ...args) {
    const { expectNoException, thrownBy } = require('./exceptions');
    expectNoException(contextOf(this, methods.doesNotThrow, thrownBy(fn)), args);
  },

  /**
   * @param {unknown} promiseFn
   * @param {unknown[]} args
   */
  async doesNotReject(promiseFn, ...args) {
    const { expectNoException, rejectionOf } = require('./exceptions');
    const { reason } = await rejectionOf(promiseFn);
    expectNoException(contextOf(this, methods.doesNotReject, reason), args);
  },

  /** @param {unknown} value */
  ifError(value) {
    if (value === undefined || value === null) return;
    throw require('./failure').unwantedError(contextOf(this, methods.ifError, value, null));
  },
};

/** In strict mode the loose comparisons are the strict ones. */
const STRICT_METHODS = {
  equal: methods.strictEqual,
  deepEqual: methods.deepStrictEqual,
  notEqual: methods.notStrictEqual,
  notDeepEqual: methods.notDeepStrictEqual,
};

/**
 * The assertions, with settings of their own.
 * @this {object}
 * @param {Settings} [options]
 */
function Assert(options) {
  if (!new.target) throw ERR_CONSTRUCT_CALL_REQUIRED('Assert');
  const settings = { strict: true, ...options };
  if (settings.diff !== undefined) checkOneOf(settings.diff, 'options.diff', ['simple', 'full']);
  Object.defineProperty(this, kSettings, { value: settings });
  Object.assign(this, { AssertionError }, settings.strict ? STRICT_METHODS : {});
}
Object.assign(Assert.prototype, { ok: truthy('ok') }, methods);

const assert = truthy('assert');
const strict = truthy('strict');
Object.assign(assert, { AssertionError, ok: assert }, methods, { strict, Assert });
Object.assign(strict, assert, STRICT_METHODS);

module.exports =
  /** @type {typeof assert & typeof methods & { ok: typeof assert, strict: typeof strict }} */ (
    assert
  );
