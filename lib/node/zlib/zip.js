'use strict';

// The Zip API is not built. Its classes and functions are here, and throw when they are used.

const { notBuilt } = require('../../core/errors');
const { redefine, withLength } = require('../../core/members');
const { unbuiltMembers } = require('../../core/unbuilt');

const FUNCTIONS = `createZipArchive createZipArchiveSync zipFiles getMaxZipContentSize
  setMaxZipContentSize`;

/**
 * @param {string} name
 * @param {string} [statics] Separated by white space.
 */
function unbuiltClass(name, statics) {
  const { [name]: Class } = {
    [name]: class {
      constructor() {
        throw notBuilt(`zlib.${name}`);
      }
    },
  };
  if (statics !== undefined) {
    Object.assign(Class, unbuiltMembers(statics, `zlib.${name}`));
    redefine(Class, statics, { enumerable: false });
  }
  return Class;
}

module.exports = {
  ZipEntry: unbuiltClass('ZipEntry', 'create createStream createSymlink createSync read'),
  ZipFile: unbuiltClass('ZipFile', 'open openSync'),
  ZipBuffer: withLength(unbuiltClass('ZipBuffer'), 1),
  ...unbuiltMembers(FUNCTIONS, 'zlib'),
};
