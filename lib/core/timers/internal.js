'use strict';

// Timers for the library's own use. Fake clocks replace the exports of `node:timers`, and must not
// stop the runtime's work.

const { ERR_OUT_OF_RANGE } = require('../errors');
const { checkNumber } = require('../errors/check');
const { clearImmediate, setImmediate } = require('./immediate');
const { LONGEST, Timeout, clearInterval, clearTimeout } = require('./timeout');
const process = require('../process');

/** @type {(callback: Function, delay?: number, ...args: unknown[]) => Timeout} */
const setTimeout = (callback, delay, ...args) => new Timeout(callback, delay, args, false, true);

/** @type {typeof setTimeout} */
const setInterval = (callback, delay, ...args) => new Timeout(callback, delay, args, true, true);

/**
 * A timeout that does not keep the process alive.
 * @param {Function} callback
 * @param {number} delay
 */
function unrefTimeout(callback, delay) {
  return new Timeout(callback, delay, undefined, false, false);
}

/**
 * Checks the argument of a `setTimeout` method, and cuts it to what a timer can hold.
 * @param {unknown} duration
 * @param {string} name
 * @returns {number}
 */
function checkDuration(duration, name) {
  checkNumber(duration, name);
  if (duration < 0 || !Number.isFinite(duration)) {
    throw ERR_OUT_OF_RANGE(name, 'a non-negative finite number', duration);
  }
  if (duration <= LONGEST) return duration;
  process.emitWarning(
    `${duration} does not fit into a 32-bit signed integer.\nTimer duration was truncated to ${LONGEST}.`,
    'TimeoutOverflowWarning',
  );
  return LONGEST;
}

module.exports = {
  checkDuration,
  clearImmediate,
  clearInterval,
  clearTimeout,
  setImmediate,
  setInterval,
  setTimeout,
  unrefTimeout,
};
