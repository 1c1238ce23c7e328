'use strict';

// `process.dlopen`, and what `crates/native/napi` asks of JavaScript.

const native = require('native:napi');
const scope = require('../../../core/callback-scope');
const { kTriggerId } = require('../../../core/callback-scope/keys');
const { ERR_MISSING_ARGS } = require('../../../core/errors');
const { dlopen: modes } = require('../../os/constants');
const { pathToFileURL } = require('../../url/file');
const { option } = require('../../../core/options');
const seams = require('../../../core/seams');
const process = require('../../../core/process');
const { refuseInBuilder } = require('../../../core/snapshot');

/** @typedef {{ resource: object, id: number, store: scope.Context }} AsyncContext */

/** @type {WeakMap<object, object>} */
const standIns = new WeakMap();

/** @type {Set<string>} */
const refusals = new Set();

const host = {
  ...require('./cpp'),

  /**
   * The resource is the addon's, and may serve many contexts, so the id is kept apart from it.
   * @param {object} resource
   * @param {string} type
   * @returns {AsyncContext}
   */
  create(resource, type) {
    const id = scope.nextAsyncId();
    const triggerId = scope.defaultTriggerId();
    Reflect.defineProperty(resource, kTriggerId, { value: triggerId, writable: true });
    scope.listeners.init?.(id, type, triggerId, resource);
    return { resource, id, store: scope.getContext() };
  },

  /** @param {AsyncContext} [context] */
  enter(context) {
    if (context)
      scope.enter(/** @type {scope.AsyncResource} */ (context.resource), context.id, context.store);
    else
      scope.enterQuietly(
        /** @type {scope.AsyncResource} */ ({ [kTriggerId]: 0 }),
        scope.getContext(),
      );
  },

  leave: scope.leave,

  /** @param {AsyncContext} context */
  destroy(context) {
    scope.listeners.destroy?.(context.id);
  },

  /** @param {object} external */
  standIn(external) {
    if (!standIns.has(external)) standIns.set(external, {});
    return standIns.get(external);
  },

  /** @param {ArrayBuffer} buffer */
  markAsUntransferable(buffer) {
    seams.clone().markAsUntransferable(buffer);
  },

  /** @param {string} message It names the addon. */
  warnOfRefusal(message) {
    if (!refusals.has(message)) process.emitWarning(message);
    refusals.add(message);
  },

  warnOfLostException() {
    process.emitWarning(
      'Uncaught Node-API callback exception detected, please run node with option ' +
        '--force-node-api-uncaught-exceptions-policy=true to handle those exceptions properly.',
      'DeprecationWarning',
      'DEP0168',
    );
  },
};

/**
 * @param {{ exports: unknown }} module
 * @param {string} filename
 * @param {number} [flags]
 */
function dlopen(module, filename, flags = modes.RTLD_LAZY) {
  if (option('--no-addons')) throw require('../../../core/errors').ERR_DLOPEN_DISABLED();
  refuseInBuilder('Loading addons');
  if (filename === undefined) throw ERR_MISSING_ARGS('filename');
  const { exports } = module;
  if (exports === undefined || exports === null) {
    throw new TypeError('Cannot convert undefined or null to object');
  }
  const path = `${filename}`;
  const url = pathToFileURL(path).href;
  const loaded = native.load(path, flags | 0, url, Object(exports), host, module);
  if (loaded !== exports) module.exports = loaded;
}

module.exports = { dlopen };
