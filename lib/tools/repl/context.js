'use strict';

// The globals that a REPL's input sees.

const { makeRequire, moduleAt } = require('../../node/module/commonjs/require');
const { exposeBuiltins } = require('../../node/module/inline');
const { startFolder } = require('../../node/module/start');
const { resolve } = require('../../node/path');

/** @import { REPLServer } from './server' */

/** @param {REPLServer['output']} output */
function newContext(output) {
  const vm = require('../../node/vm');
  const context = vm.createContext();
  const own = new Set(vm.runInContext('Object.getOwnPropertyNames(globalThis)', context));
  for (const name of Object.getOwnPropertyNames(globalThis).filter((it) => !own.has(it))) {
    Object.defineProperty(context, name, {
      configurable: true,
      // Many globals load a module when they are first read.
      get: () => Reflect.get(globalThis, name),
      set(value) {
        define(context, name, value);
      },
    });
  }
  define(context, 'global', context);
  define(context, 'console', new (require('../../node/console').Console)(output));
  return context;
}

/** @type {(context: object, name: string, value: unknown) => void} */
function define(context, name, value) {
  Object.defineProperty(context, name, { value, writable: true, configurable: true });
}

/**
 * Defines `_` or `_error`, which follows a property of the REPL until the user assigns to it.
 * @param {REPLServer} repl
 * @param {object} context
 * @param {string} name
 * @param {'last' | 'lastError'} property
 */
function follow(repl, context, name, property) {
  Object.defineProperty(context, name, {
    configurable: true,
    get: () => repl[property],
    set(value) {
      define(context, name, value);
      repl.output.write(`Expression assignment to ${name} now disabled.\n`);
    },
  });
}

/** @param {REPLServer} repl */
function contextFor(repl) {
  const context = repl.useGlobal ? globalThis : newContext(repl.output);
  const module = moduleAt('<repl>', resolve(startFolder(), 'repl'));
  // Without a file, it resolves from the working folder of the moment.
  module.filename = null;
  define(context, 'module', module);
  define(context, 'require', makeRequire(module));
  exposeBuiltins(context);
  follow(repl, context, '_', 'last');
  follow(repl, context, '_error', 'lastError');
  return context;
}

module.exports = { contextFor };
