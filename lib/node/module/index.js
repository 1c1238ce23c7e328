'use strict';

// `node:module`, and the loaders of both module systems.
//
// `commonjs/` is `require()`. `esm/` loads and links a graph without waiting, so `import` and
// `require()` share one path. Nothing of `hooks/` is loaded until a hook is registered.
//
// Resolution is native. The resolver remembers the files that it found until the outermost load
// ends. It looks for a missing one each time, and searches again before it reports a failure.

const { builtinIds, isBuiltin } = require('../../core/builtins');
const { defineLazy } = require('../../core/lazy');
const { compile, extensions, wrap, wrapper } = require('./commonjs/compile');
const { load, loadFile, requireFromModule } = require('./commonjs/load');
const { Module } = require('./commonjs/module');
const { createRequire } = require('./commonjs/require');
const resolution = require('./commonjs/resolve');
const { lookupProperty } = require('./patches');
const { isPreloading, preloadModules, runMain } = require('./start');

/**
 * Stands for a function of a file that most programs never need.
 * @template {string} Name
 * @param {() => Record<NoInfer<Name>, Function>} loadOwner
 * @param {Name} name
 */
function deferred(loadOwner, name) {
  return { [name]: (/** @type {unknown[]} */ ...args) => loadOwner()[name](...args) }[name];
}

/** @param {unknown} value */
const hidden = (value) => ({ value, writable: true, configurable: true });

Object.defineProperty(Module.prototype, 'isPreloading', { get: isPreloading });

Object.assign(Module.prototype, { load: loadFile, require: requireFromModule, _compile: compile });

Object.defineProperties(Module, {
  wrap: hidden(wrap),
  wrapper: hidden(wrapper),
  _stat: lookupProperty('_stat'),
  _readPackage: lookupProperty('_readPackage'),
});

Object.assign(Module, {
  _cache: { __proto__: null },
  _pathCache: { __proto__: null },
  _extensions: extensions,
  _findPath: resolution.findPath,
  _initPaths: resolution.initPaths,
  _load: load,
  _nodeModulePaths: resolution.nodeModulePaths,
  _preloadModules: preloadModules,
  _resolveFilename: resolution.resolveFilename,
  _resolveLookupPaths: resolution.resolveLookupPaths,
  Module,
  builtinModules: Object.freeze(builtinIds.slice()),
  constants: Object.freeze({
    __proto__: null,
    compileCacheStatus: Object.freeze({
      __proto__: null,
      FAILED: 0,
      ENABLED: 1,
      ALREADY_ENABLED: 2,
      DISABLED: 3,
    }),
  }),
  createRequire,
  enableCompileCache: deferred(() => require('./compile-cache'), 'enableCompileCache'),
  findPackageJSON: deferred(() => require('./packages'), 'findPackageJSON'),
  findSourceMap: deferred(() => require('./source-maps'), 'findSourceMap'),
  flushCompileCache: deferred(() => require('./compile-cache'), 'flushCompileCache'),
  getCompileCacheDir: deferred(() => require('./compile-cache'), 'getCompileCacheDir'),
  getSourceMapsSupport: deferred(() => require('./source-maps'), 'getSourceMapsSupport'),
  globalPaths: [],
  isBuiltin,
  register: deferred(() => require('./hooks'), 'register'),
  registerHooks: deferred(() => require('./hooks'), 'registerHooks'),
  runMain,
  setSourceMapsSupport: deferred(() => require('./source-maps'), 'setSourceMapsSupport'),
  stripTypeScriptTypes: deferred(() => require('./typescript'), 'stripTypeScriptTypes'),
  syncBuiltinESMExports: deferred(() => require('./esm/builtins'), 'syncBuiltinESMExports'),
});

defineLazy(Module, 'SourceMap', () => require('./source-maps/source-map').SourceMap);

module.exports = Module;
