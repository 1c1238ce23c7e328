'use strict';

// `vm.measureMemory()`. It always collects garbage, so that the answer never has to wait.

const binding = require('native:vm');
const { checkObject, checkOneOf } = require('../../core/errors/check');
const { warnExperimental } = require('../module/host');
const { clearInterval, setImmediate, setInterval } = require('../../core/timers/internal');

/** @param {unknown} [options] */
function measureMemory(options = {}) {
  warnExperimental('vm.measureMemory');
  checkObject(options, 'options');
  const { mode = 'summary', execution = 'default' } = options;
  checkOneOf(mode, 'options.mode', ['summary', 'detailed']);
  checkOneOf(execution, 'options.execution', ['default', 'eager']);
  return new Promise((resolve) => setImmediate(resolve)).then(() => {
    const report = /** @type {Promise<object>} */ (binding.measureMemory(mode === 'detailed'));
    // V8's task does not keep the process alive.
    const hold = setInterval(() => {}, 1000);
    return report.finally(() => clearInterval(hold));
  });
}

module.exports = { measureMemory };
