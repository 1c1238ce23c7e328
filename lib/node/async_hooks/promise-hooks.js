'use strict';

// `v8.promiseHooks`. V8 takes one function for each event, which this file shares out.

const { setPromiseHooks } = require('native:async_hooks');
const { ERR_INVALID_ARG_TYPE } = require('../../core/errors');
const { raiseUncaught } = require('../process/errors');
const { onRestore } = require('../../core/snapshot');

const EVENTS = /** @type {const} */ (['init', 'before', 'after', 'settled']);

/** @typedef {Partial<Record<typeof EVENTS[number], Function | null>>} Hooks */

/** @type {Hooks[]} */
let installed = [];

/** @param {typeof EVENTS[number]} event */
function combined(event) {
  const hooks = installed.map((each) => each[event]).filter((hook) => !!hook);
  if (hooks.length < 2) return hooks[0];
  return (/** @type {object} */ promise, /** @type {object} */ parent) => {
    const errors = [];
    for (const hook of hooks) {
      try {
        hook(promise, parent);
      } catch (error) {
        errors.push(error);
      }
    }
    for (const error of errors) raiseUncaught(error);
  };
}

/** @param {Hooks[]} all */
function install(all) {
  installed = all;
  setPromiseHooks(combined('init'), combined('before'), combined('after'), combined('settled'));
}

onRestore(() => install(installed));

/**
 * Returns the function that removes them.
 * @param {Hooks} [hooks]
 */
function createHook({ init, before, after, settled } = {}) {
  const hooks = { init, before, after, settled };
  for (const event of EVENTS) if (hooks[event]) checkHook(hooks[event], event);
  install([...installed, hooks]);
  return () => install(installed.filter((each) => each !== hooks));
}

/** @type {(hook: Function & { [Symbol.toStringTag]?: string }, event: string) => void} */
function checkHook(hook, event) {
  // An async function would make a promise for each promise, without end.
  if (typeof hook !== 'function' || hook[Symbol.toStringTag]?.startsWith('Async')) {
    throw ERR_INVALID_ARG_TYPE(`${event}Hook`, 'Function', hook);
  }
}

/** @param {typeof EVENTS[number]} event */
const on = (event) => (/** @type {Function} */ hook) => {
  checkHook(hook, event);
  return createHook({ [event]: hook });
};

module.exports = {
  promiseHooks: {
    createHook,
    onInit: on('init'),
    onBefore: on('before'),
    onAfter: on('after'),
    onSettled: on('settled'),
  },
};
