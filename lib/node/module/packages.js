'use strict';

// What programs can ask about `package.json` files.

const binding = require('native:module');
const { ERR_INVALID_ARG_TYPE, ERR_MISSING_ARGS } = require('../../core/errors');
const { resolve } = require('../path');
const { fileURLToPath } = require('../url/file');
const { URL, isURL } = require('../url/url');
const { isRelative } = require('./commonjs/resolve');
const { asOneLoad } = require('./host');

/** @import { ResolveError } from './types' */

/**
 * `Module._readPackage()`
 * @param {string} folder
 */
function readPackage(folder) {
  const pjsonPath = resolve(folder, 'package.json');
  const json = asOneLoad(() => binding.describePackage(resolve(folder)));
  const fields = json === undefined ? { type: 'none' } : JSON.parse(json);
  return { __proto__: null, ...fields, exists: json !== undefined, pjsonPath };
}

/** @param {unknown} base */
function toParentURL(base) {
  if (isURL(base)) return base.href;
  if (typeof base !== 'string') throw ERR_INVALID_ARG_TYPE('base', ['string', 'URL'], base);
  return URL.canParse(base)
    ? base
    : binding.fileUrl(resolve(base) + (base.endsWith('/') ? '/' : ''));
}

/**
 * @param {unknown} specifier
 * @param {unknown} [base]
 * @returns {string | undefined}
 */
function findPackageJSON(specifier, base = 'data:') {
  if (arguments.length === 0) throw ERR_MISSING_ARGS('specifier');
  if (typeof specifier === 'symbol') throw ERR_INVALID_ARG_TYPE('specifier', 'string', specifier);
  const name = `${specifier}`;
  const parentURL = toParentURL(base);
  return asOneLoad(() => {
    if (!isRelative(name) && !/^[/#]/.test(name) && !URL.canParse(name)) {
      const found = readPackage(binding.packageFolder(name, fileURLToPath(parentURL)));
      return found.exists ? found.pjsonPath : undefined;
    }
    let file;
    try {
      file = binding.resolveImport(name, parentURL, false, undefined)[1];
    } catch (error) {
      const { code, url } = /** @type {Required<ResolveError>} */ (error);
      if (code !== 'ERR_UNSUPPORTED_DIR_IMPORT') throw error;
      file = fileURLToPath(url);
    }
    return file && binding.packageFile(file);
  });
}

module.exports = { findPackageJSON, readPackage };
