'use strict';

// The look-ups of the resolver that a program can replace: `fs.realpathSync`, which both module
// systems use, and `Module._stat` and `Module._readPackage`, which only `require()` does. While
// none is replaced, the resolver makes its own system calls.

const binding = require('native:module');
const fs = require('../fs');
const { Module } = require('./commonjs/module');
const { warnExperimental } = require('./host');

const { realpathSync } = fs;

const lookups = {
  /** @type {(path: string) => number} */
  _stat: (path) => binding.statKind(path),
  /** @type {(folder: string) => object} */
  _readPackage: (folder) => require('./packages').readPackage(folder),
};

let areLookupsPatched = false;

/**
 * The descriptor of a look-up as a member of `Module`.
 * @param {keyof typeof lookups} name
 */
function lookupProperty(name) {
  return {
    get: () => lookups[name],
    set(/** @type {unknown} */ lookup) {
      warnExperimental(`Module.${name}`);
      Object.assign(lookups, { [name]: lookup });
      areLookupsPatched = true;
    },
    configurable: true,
  };
}

/** @param {string} path */
function realPath(path) {
  return `${fs.realpathSync(path)}`;
}

// The resolver calls these methods.
const FOR_IMPORT = { realPath };
const FOR_REQUIRE = {
  realPath,

  /** @param {string} path */
  kind(path) {
    const kind = Module._stat(path);
    return kind === 0 || kind === 1 ? kind : -1;
  },

  /** @param {string} folder */
  packageIn(folder) {
    const { exists, name, main, type, exports, imports } = Module._readPackage(folder);
    return exists === false ? undefined : JSON.stringify({ name, main, type, exports, imports });
  },
};

function patchesForImport() {
  return fs.realpathSync === realpathSync ? undefined : FOR_IMPORT;
}

function patchesForRequire() {
  return areLookupsPatched ? FOR_REQUIRE : patchesForImport();
}

module.exports = { lookupProperty, patchesForImport, patchesForRequire };
