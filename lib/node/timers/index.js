'use strict';

// `node:timers`. The timers themselves are in core/timers, since the whole library uses them.

const { checkFunction } = require('../../core/errors/check');
const { defineLazyAccessor } = require('../../core/lazy');
const { clearImmediate, setImmediate } = require('../../core/timers/immediate');
const { Timeout, clearInterval, clearTimeout } = require('../../core/timers/timeout');

/** @type {(callback: Function, delay?: number, ...args: unknown[]) => Timeout} */
function setTimeout(callback, delay, ...args) {
  checkFunction(callback, 'callback');
  return new Timeout(callback, delay, args.length === 0 ? undefined : args, false, true);
}

/** @type {typeof setTimeout} */
function setInterval(callback, delay, ...args) {
  checkFunction(callback, 'callback');
  return new Timeout(callback, delay, args.length === 0 ? undefined : args, true, true);
}

for (const setter of [setTimeout, setImmediate]) {
  Object.defineProperty(setter, Symbol.for('nodejs.util.promisify.custom'), {
    enumerable: true,
    get: () => Reflect.get(require('./promises'), setter.name),
  });
}

module.exports = {
  setTimeout,
  clearTimeout,
  setImmediate,
  clearImmediate,
  setInterval,
  clearInterval,
};

defineLazyAccessor(module.exports, 'promises', () => require('./promises'), { writable: false });
