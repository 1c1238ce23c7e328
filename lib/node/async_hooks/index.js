'use strict';

// `node:async_hooks`. The ids and the context are kept by core/callback-scope, whose listeners are
// null until hooks.js enables a hook. `AsyncLocalStorage` needs no hook.

const { defineLazy } = require('../../core/lazy');
const { AsyncResource } = require('./resource');
const {
  executionAsyncId,
  executionAsyncResource,
  triggerAsyncId,
} = require('../../core/callback-scope');
const { defineGetters } = require('../../core/members');
const { AsyncLocalStorage } = require('./storage');

/** @param {import('./hooks').Callbacks} callbacks */
function createHook(callbacks) {
  return new (require('./hooks').AsyncHook)(callbacks);
}

module.exports = {
  AsyncLocalStorage,
  createHook,
  executionAsyncId,
  triggerAsyncId,
  executionAsyncResource,
  AsyncResource,
};

defineGetters(module.exports, { AsyncLocalStorage });
defineLazy(module.exports, 'asyncWrapProviders', () => require('./providers'));
