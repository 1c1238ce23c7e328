'use strict';

// Node's switches for its bytecode cache. Ours is on unless the environment says otherwise.

const binding = require('native:module');
const { ERR_INVALID_ARG_TYPE } = require('../errors');
const { Module } = require('./commonjs/module');

/** @param {any} [options] A folder, or an object that names one. */
function enableCompileCache(options) {
  const wanted = typeof options === 'object' && options !== null ? options.directory : options;
  if (wanted !== undefined && typeof wanted !== 'string') {
    throw ERR_INVALID_ARG_TYPE('cacheDir', 'string', wanted);
  }
  const { ALREADY_ENABLED, DISABLED } = Module.constants.compileCacheStatus;
  const directory = getCompileCacheDir();
  if (directory !== undefined) return { status: ALREADY_ENABLED, directory };
  return {
    status: DISABLED,
    message: 'Disabled by NODE_DISABLE_COMPILE_CACHE, or HOME is not set',
  };
}

function flushCompileCache() {
  binding.flushBytecode();
}

function getCompileCacheDir() {
  return binding.bytecodeFolder();
}

module.exports = { enableCompileCache, flushCompileCache, getCompileCacheDir };
