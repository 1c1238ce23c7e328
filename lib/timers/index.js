'use strict';

const { defineLazy } = require('../boot/lazy');
const { clearImmediate, setImmediate } = require('./immediate');
const { clearInterval, clearTimeout, setInterval, setTimeout } = require('./timeout');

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

defineLazy(module.exports, 'promises', () => require('./promises'));
