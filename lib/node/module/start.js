'use strict';

// The two steps of starting a program that `Module` exposes: `--require`, and the main file.

const binding = require('native:module');
const { resolve } = require('../path');
const process = require('../../core/process');
const { option } = require('../../core/options');
const { Module } = require('./commonjs/module');
const { asOneLoad, beginLoad, endLoad, warnExperimental } = require('./host');
const { extensionOf } = require('./source');

let preloading = false;

function isPreloading() {
  return preloading;
}

/** The working folder, or that of the executable if it has been deleted. */
function startFolder() {
  try {
    return process.cwd();
  } catch {
    return resolve(process.execPath, '..');
  }
}

/** @param {unknown} requests */
function preloadModules(requests) {
  if (!Array.isArray(requests)) return;
  const parent = new Module('internal/preload', null);
  parent.paths = Module._nodeModulePaths(startFolder());
  preloading = true;
  try {
    requests.forEach((request) => parent.require(request));
  } finally {
    preloading = false;
  }
}

/**
 * Whether the name or package of the main file says that it is not CommonJS.
 * @param {string} filename
 */
function isModuleEntry(filename) {
  const extension = extensionOf(filename);
  if (extension === '.mjs' || extension === '.wasm') return true;
  if (extension === '.mts' && !option('--no-strip-types')) return true;
  return extension !== '.cjs' && extension !== '.cts' && binding.packageType(filename) === 'module';
}

/**
 * Lets preloads use the cache that the program ships. They may yet change how `path` is resolved,
 * so the loader does not remember this search.
 * @param {string} path
 */
function announceMain(path) {
  try {
    const filename = asOneLoad(() => binding.findFile(path, '', '.js', true, undefined));
    if (filename !== undefined) binding.noteMainFile(filename);
  } catch {
    // Running it reports that.
  }
}

/** @param {string} main */
function runMain(main = process.argv[1]) {
  if (option('--entry-url')) {
    warnExperimental('--entry-url');
    return require('./esm/entry').runMainURL(main);
  }
  beginLoad();
  try {
    const path = resolve(main);
    const filename = Module._findPath(path, null, true);
    if (filename) binding.noteMainFile(filename);
    const isCustomized = option('--import')?.length || option('--experimental-loader')?.length;
    if (isCustomized || (filename && isModuleEntry(filename))) {
      require('./esm/entry').runMainURL(binding.fileUrl(filename || path));
    } else {
      Module._load(main, null, true);
    }
  } finally {
    endLoad();
  }
}

module.exports = {
  announceMain,
  isModuleEntry,
  isPreloading,
  preloadModules,
  runMain,
  startFolder,
};
