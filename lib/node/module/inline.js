'use strict';

// What one-liners, the REPL and `--check` need of the loader.

const { builtinIds, requireBuiltin } = require('../../core/builtins');
const { option } = require('../../core/options');
const { defineOwn } = require('./host');

/**
 * Lets one-liners name `fs` or `os` without requiring them.
 * @param {object} global
 */
function exposeBuiltins(global) {
  for (const id of builtinIds) {
    if (/^_|[:/]/.test(id) || Object.hasOwn(global, id)) continue;
    Object.defineProperty(global, id, {
      configurable: true,
      get: () => requireBuiltin(id),
      set(value) {
        defineOwn(global, id, value);
      },
    });
  }
}

/**
 * Runs `work` now, or after the `--import` modules if there are any.
 * @param {() => void} work
 */
function afterImports(work) {
  if (option('--import')?.length) require('./esm/entry').runAfterImports(work);
  else work();
}

module.exports = { afterImports, exposeBuiltins };
