'use strict';

// What `import()` means in code that `vm` compiles.

const { checkFunction } = require('../../core/errors/check');
const { importHandlers, warnExperimental } = require('../module/host');
const { option } = require('../../core/options');
const { constants } = require('./constants');
const errors = require('./errors');

/**
 * @import { ImportHandler } from '../module/host'
 * @import { ImportOptions } from './types'
 */

/** @param {ImportHandler} handler */
function tokenFor(handler) {
  const token = Symbol();
  importHandlers.set(token, handler);
  return token;
}

// V8 reuses a compilation only under the same token, so these are shared.
const WITHOUT_CALLBACK = tokenFor(async () => {
  throw errors.ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING();
});
const WITHOUT_FLAG = tokenFor(async () => {
  throw errors.ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING_FLAG();
});

const DEFAULT_LOADER = tokenFor((specifier, attributes, phase, referrer) => {
  warnExperimental('vm.USE_MAIN_CONTEXT_DEFAULT_LOADER');
  return require('../module/esm/import').importFromCode(specifier, attributes, phase, referrer);
});

/** @param {unknown} token */
function isSharedToken(token) {
  return token === WITHOUT_CALLBACK || token === WITHOUT_FLAG || token === DEFAULT_LOADER;
}

/**
 * The token to compile with.
 * @param {ImportOptions} options
 * @param {() => object} referrer The script, function or context, once it exists.
 */
function importTokenOf({ importModuleDynamically: handler }, referrer) {
  if (handler === undefined) return WITHOUT_CALLBACK;
  if (handler === constants.USE_MAIN_CONTEXT_DEFAULT_LOADER) return DEFAULT_LOADER;
  checkFunction(handler, 'options.importModuleDynamically');
  if (!option('--experimental-vm-modules')) return WITHOUT_FLAG;
  return tokenFor(async (specifier, attributes, phase) => {
    const result = /** @type {{ namespace?: object }} */ (
      await handler(specifier, referrer(), attributes ?? Object.create(null), phase)
    );
    const record = require('./record').recordsByModule.get(result);
    if (record === undefined && !require('native:util').isModuleNamespaceObject(result)) {
      throw errors.ERR_VM_MODULE_NOT_MODULE();
    }
    if (phase === 'source') {
      throw require('../module/errors').ERR_SOURCE_PHASE_NOT_DEFINED(
        record?.identifier ?? specifier,
      );
    }
    if (record?.status === 'errored') throw record.error;
    return record === undefined ? result : /** @type {object} */ (result.namespace);
  });
}

/**
 * A token of the module's own, through which its code keeps it alive for `import.meta`.
 * @param {ImportOptions} options
 * @param {object} module
 */
function moduleTokenOf(options, module) {
  const handler = /** @type {ImportHandler} */ (
    importHandlers.get(importTokenOf(options, () => module))
  );
  return tokenFor(handler.bind(module));
}

module.exports = { importTokenOf, isSharedToken, moduleTokenOf };
