'use strict';

// The patchable steps from a request to a file name. The search itself is native.

const binding = require('native:module');
const { trustedVariable } = require('native:process');
const { isBuiltin } = require('../../../core/builtins');
const { ERR_INVALID_ARG_VALUE } = require('../../../core/errors');
const { checkString } = require('../../../core/errors/check');
const { dirname, resolve } = require('../../path');
const process = require('../../../core/process');
const { option } = require('../../../core/options');
const { defineOwn, beginLoad, endLoad } = require('../host');
const { patchesForRequire } = require('../patches');
const { Module, describeRequireStack, requireStack } = require('./module');

/** @import { Parent, ResolveOptions } from '../types' */

/** @type {string[]} */
let globalFolders = [];

/** @param {string} request */
function isRelative(request) {
  return (
    request === '.' || request === '..' || request.startsWith('./') || request.startsWith('../')
  );
}

/** @param {string} path */
function absolute(path) {
  checkString(path, 'paths');
  return path.startsWith('/') ? path : resolve(path);
}

function initPaths() {
  const HOME = trustedVariable('HOME');
  const NODE_PATH = trustedVariable('NODE_PATH');
  globalFolders = NODE_PATH ? NODE_PATH.split(':').filter(Boolean) : [];
  if (HOME) globalFolders.push(resolve(HOME, '.node_modules'), resolve(HOME, '.node_libraries'));
  globalFolders.push(resolve(process.execPath, '../../lib/node'));
  Module.globalPaths = globalFolders.slice();
}

function startSearchPaths() {
  if (!option('--no-global-search-paths')) initPaths();
}

/**
 * @param {string} folder
 * @returns {string[]}
 */
function nodeModulePaths(folder) {
  return binding.nodeModulesPaths(absolute(folder));
}

/**
 * @param {string} request
 * @param {Parent} parent
 * @returns {string[] | null}
 */
function resolveLookupPaths(request, parent) {
  if (isBuiltin(request)) return null;
  if (isRelative(request)) return [parent?.id && parent.filename ? dirname(parent.filename) : '.'];
  const folders = parent?.paths?.length
    ? parent.paths.concat(globalFolders)
    : globalFolders.slice();
  return folders.length > 0 ? folders : null;
}

/**
 * @param {string} request
 * @param {string[] | null} folders
 * @param {boolean} [isMain]
 * @returns {string | false}
 */
function findPath(request, folders, isMain) {
  const isAbsolute = request.startsWith('/');
  if (!isAbsolute && !folders?.length) return false;
  const folderList = isAbsolute ? '' : /** @type {string[]} */ (folders).map(absolute).join('\0');
  const key = `${request}\0${folderList}`;
  const known = Module._pathCache[key];
  if (known) return known;

  const extensions = Object.keys(Module._extensions).join('\0');
  beginLoad();
  try {
    const patches = patchesForRequire();
    const filename = binding.findFile(request, folderList, extensions, Boolean(isMain), patches);
    return filename === undefined ? false : (Module._pathCache[key] = filename);
  } finally {
    endLoad();
  }
}

/**
 * Where `require.resolve(request, { paths: starts })` looks.
 * @param {string} request
 * @param {unknown} starts
 * @returns {string[]}
 */
function foldersFrom(request, starts) {
  if (!Array.isArray(starts)) throw ERR_INVALID_ARG_VALUE('options.paths', starts);
  if (isRelative(request)) return starts;
  const folders = starts.flatMap((start) => {
    const parent = new Module('', null);
    parent.paths = Module._nodeModulePaths(start);
    return Module._resolveLookupPaths(request, parent) ?? [];
  });
  return Array.from(new Set(folders));
}

/**
 * One of the `#imports` of the parent's package, or that package by its own name.
 * @param {string} request
 * @param {Parent} parent
 * @returns {string | undefined}
 */
function findInOwnPackage(request, parent) {
  if (isRelative(request) || request.startsWith('/')) return undefined;
  const isInWorkingFolder = parent?.id === 'internal/preload' || parent?.id === '<repl>';
  const file = parent?.filename ?? (isInWorkingFolder ? resolve('internal') : '');
  if (!file) return undefined;
  beginLoad();
  try {
    return binding.findInScope(request, absolute(file), patchesForRequire());
  } finally {
    endLoad();
  }
}

/**
 * @param {string} request
 * @param {Parent} parent
 * @param {boolean} [isMain]
 * @param {ResolveOptions} [options]
 * @returns {string}
 */
function resolveFilename(request, parent, isMain, options) {
  if (isBuiltin(request)) return request;
  const starts = options?.paths;
  const folders =
    starts === undefined
      ? Module._resolveLookupPaths(request, parent)
      : foldersFrom(request, starts);
  const filename = findInOwnPackage(request, parent) ?? Module._findPath(request, folders, isMain);
  if (filename) return filename;

  const stack = requireStack(parent);
  const error = new Error(`Cannot find module '${request}'${describeRequireStack(stack)}`);
  defineOwn(error, 'code', 'MODULE_NOT_FOUND');
  throw defineOwn(error, 'requireStack', stack);
}

module.exports = {
  findPath,
  initPaths,
  isRelative,
  nodeModulePaths,
  resolveFilename,
  resolveLookupPaths,
  startSearchPaths,
};
