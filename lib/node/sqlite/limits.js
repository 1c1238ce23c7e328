'use strict';

const binding = require('native:sqlite');
const { expect, invalidType, isInt32, outOfRange, setting } = require('./arguments');
const { words } = require('../../core/words');

/** In the order of SQLite's numbers for them. */
const NAMES = words(`length sqlLength column exprDepth compoundSelect vdbeOp functionArg attach
  likePatternLength variableNumber triggerDepth`);

/** SQLite lowers it to the most that it was compiled for. */
const HIGHEST = 2 ** 31 - 1;

/**
 * A value for each limit, or -1 to leave it.
 * @param {import('./arguments').Members} options
 */
function readLimits(options) {
  /** @type {import('./arguments').Members} */
  const limits = setting(options, 'limits', 'an object', {});
  return NAMES.map((name) => {
    const value = limits[name];
    if (value === undefined) return -1;
    const argument = `options.limits.${name}`;
    if (expect(value, argument, 'an integer') >= 0) return /** @type {number} */ (value);
    throw outOfRange(`The "${argument}" argument must be non-negative.`);
  });
}

/** @param {() => import('./connection').Connection} connect */
function limitsView(connect) {
  const view = {};
  NAMES.forEach((name, which) =>
    Object.defineProperty(view, name, {
      enumerable: true,
      get: () => binding.limit(connect().handle, which, -1),
      set(value) {
        const { handle } = connect();
        if (value !== Infinity && !isInt32(value)) {
          throw invalidType('Limit value must be a non-negative integer or Infinity.');
        }
        if (value < 0) throw outOfRange('Limit value must be non-negative.');
        binding.limit(handle, which, Math.min(value, HIGHEST));
      },
    }),
  );
  return Object.defineProperty(view, Symbol.for('nodejs.util.inspect.custom'), {
    value: () => ({ ...view }),
  });
}

module.exports = { limitsView, readLimits };
