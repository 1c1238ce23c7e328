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
const { deferred } = require('../../core/members');
const { compile, extensions, wrap, wrapper } = require('./commonjs/compile');
const { load, loadFile, requireFromModule } = require('./commonjs/load');
const { Module } = require('./commonjs/module');
const { createRequire } = require('./commonjs/require');
const resolution = require('./commonjs/resolve');
const { lookupProperty } = require('./patches');
const { isPreloading, preloadModules, runMain } = require('./start');

const compileCache = () => require('./compile-cache');
const hooks = () => require('./hooks');
const sourceMaps = () => require('./source-maps');

const wrapping = { wrap, wrapper };

/** @param {keyof typeof wrapping} name */
const wrappingProperty = (name) => ({
  get: () => wrapping[name],
  set: (/** @type {never} */ value) => (wrapping[name] = value),
});

Object.defineProperty(Module.prototype, 'isPreloading', { get: isPreloading });

Object.assign(Module.prototype, { load: loadFile, require: requireFromModule, _compile: compile });

Object.defineProperties(Module, {
  wrap: wrappingProperty('wrap'),
  wrapper: wrappingProperty('wrapper'),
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
  enableCompileCache: deferred('enableCompileCache', 1, compileCache),
  findPackageJSON: deferred('findPackageJSON', 1, () => require('./packages')),
  findSourceMap: deferred('findSourceMap', 1, sourceMaps),
  flushCompileCache: deferred('flushCompileCache', 0, compileCache),
  getCompileCacheDir: deferred('getCompileCacheDir', 0, compileCache),
  getSourceMapsSupport: deferred('getSourceMapsSupport', 0, sourceMaps),
  globalPaths: [],
  isBuiltin,
  register: deferred('register', 1, hooks),
  registerHooks: deferred('registerHooks', 1, hooks),
  runMain,
  setSourceMapsSupport: deferred('setSourceMapsSupport', 1, sourceMaps),
  stripTypeScriptTypes: deferred('stripTypeScriptTypes', 1, () => require('./typescript')),
  syncBuiltinESMExports: deferred('syncBuiltinESMExports', 0, () => require('./esm/builtins')),
});

defineLazy(Module, 'SourceMap', () => require('./source-maps/source-map').SourceMap);

module.exports = Module;
