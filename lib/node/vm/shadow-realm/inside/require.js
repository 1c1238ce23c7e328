'use strict';

// The realm's CommonJS modules.

const { compileFunction } = require('native:vm');
const { isBuiltin } = require('../../../../core/builtins');
const { Module } = require('../../../module/commonjs/module');
const { moduleAt } = require('../../../module/commonjs/require');
const { extensionOf, readSource, statedFormat, toJavaScript } = require('../../../module/source');
const { dirname } = require('../../../path');
const { asOwnError, noBuiltin } = require('./errors');

const PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];

const global = globalThis;

/** @type {Record<string, { exports: unknown }>} By path. */
const cache = Object.create(null);

/** @type {(text: string, file: string) => Function} */
function compileBody(text, file) {
  const source = [text, file, 0, 0, undefined, undefined];
  return compileFunction(source, global, PARAMETERS, [], false, false)[0];
}

/** @param {string} parent */
function requireFrom(parent) {
  /** @param {string} request */
  function resolve(request) {
    try {
      if (isBuiltin(request)) throw noBuiltin(request, parent);
      return Module._resolveFilename(request, moduleAt(parent, parent));
    } catch (error) {
      throw asOwnError(error);
    }
  }
  const load = (/** @type {string} */ request) => requireFile(resolve(request));
  return Object.assign(load, { cache, resolve });
}

/**
 * @param {string} file
 * @returns {unknown} Its exports.
 */
function requireFile(file) {
  if (file in cache) return cache[file].exports;
  const [extension, path] = [extensionOf(file), dirname(file)];
  const module = { id: file, path, exports: {}, filename: file, loaded: false };
  cache[file] = module;
  try {
    const text = toJavaScript(readSource(file), statedFormat(file, extension), file);
    if (extension === '.json') module.exports = JSON.parse(text);
    else
      compileBody(text, file).call(
        module.exports,
        module.exports,
        requireFrom(file),
        module,
        file,
        path,
      );
  } catch (error) {
    delete cache[file];
    throw asOwnError(error);
  }
  module.loaded = true;
  return module.exports;
}

module.exports = { compileBody, requireFile };
