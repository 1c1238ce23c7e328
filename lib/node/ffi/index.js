'use strict';

// `node:ffi`. JavaScript reads signatures and checks addresses. Rust converts the values and makes
// the calls, through libffi.

const { warnExperimental } = require('../module/host');
const { DynamicLibrary } = require('./library');
const memory = require('./memory');
const { types } = require('./signature');

/** @typedef {ReturnType<typeof dlopen>['lib']} Library */

warnExperimental('FFI');

/**
 * @param {unknown} path
 * @param {unknown} definitions
 */
function dlopen(path, definitions) {
  const lib = new DynamicLibrary(path);
  try {
    const functions = lib.getFunctions(definitions);
    if (definitions === undefined) Object.freeze(functions);
    return { lib, functions, [Symbol.dispose]: () => lib.close() };
  } catch (error) {
    lib.close();
    throw error;
  }
}

/** @param {Library} handle */
function dlclose(handle) {
  handle.close();
}

/**
 * @param {Library} handle
 * @param {unknown} symbol
 */
function dlsym(handle, symbol) {
  return handle.getSymbol(symbol);
}

/** What addons are given for this thread's loop. */
function getCurrentEventLoop() {
  const { lib, functions } = dlopen(null, { uv_default_loop: { return: 'pointer' } });
  const address = functions.uv_default_loop();
  lib.close();
  return address;
}

module.exports = {
  DynamicLibrary,
  dlopen,
  dlclose,
  dlsym,
  exportArrayBuffer: memory.exportArrayBuffer,
  exportArrayBufferView: memory.exportArrayBufferView,
  exportString: memory.exportString,
  exportBuffer: memory.exportBuffer,
  ...memory.getters,
  getCurrentEventLoop,
  getRawPointer: memory.getRawPointer,
  ...memory.setters,
  suffix: 'so',
  toString: memory.toString,
  toArrayBuffer: memory.toArrayBuffer,
  toBuffer: memory.toBuffer,
  types,
};
