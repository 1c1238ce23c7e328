'use strict';

// `--trace-promises`

const { writeError } = require('native:process');
const { promiseHooks } = require('../../node/async_hooks/promise-hooks');
const { describeStack } = require('./places');

function tracePromises() {
  /** @type {WeakMap<object, number>} */
  const numbers = new WeakMap();
  let count = 0;
  /** @param {object} promise */
  function nameOf(promise) {
    if (!numbers.has(promise)) numbers.set(promise, count++);
    return `promise #${numbers.get(promise)}`;
  }
  /** @param {string} text */
  const say = (text) => writeError(`[--trace-promises] ${text}\n${describeStack()}\n\n`);
  promiseHooks.createHook({
    /** @type {(promise: object, parent?: object) => void} */
    init: (promise, parent) =>
      say(`${parent ? `${nameOf(parent)} ` : ''}created ${nameOf(promise)}`),
    settled: (/** @type {object} */ promise) => say(`resolved ${nameOf(promise)}`),
  });
}

module.exports = { tracePromises };
