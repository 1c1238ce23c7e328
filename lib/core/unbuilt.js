'use strict';

// Stand-ins for the modules and members that gyre does not have yet. Programs often load these
// without using them, so they load, and throw when they are called.

const { notBuilt } = require('./errors');

/** @type {Record<string, string>} The functions and classes of each module. */
const FUNCTIONS = {
  __proto__: /** @type {never} */ (null),
  ffi: `DynamicLibrary dlopen dlclose dlsym exportArrayBuffer exportArrayBufferView exportString
    exportBuffer getInt8 getUint8 getInt16 getUint16 getInt32 getUint32 getInt64 getUint64
    getFloat32 getFloat64 getCurrentEventLoop getRawPointer setInt8 setUint8 setInt16
    setUint16 setInt32 setUint32 setInt64 setUint64 setFloat32 setFloat64 toString
    toArrayBuffer toBuffer`,
};

/** @type {Record<string, Record<string, unknown>>} */
const modules = { __proto__: /** @type {never} */ (null) };

/**
 * A function or class that throws when it is used.
 * @param {string} name
 * @param {string} owner
 */
function unbuilt(name, owner) {
  function standIn() {
    throw notBuilt(`${owner}.${name}`);
  }
  return Object.defineProperty(standIn, 'name', { value: name });
}

/**
 * @param {string} names Separated by white space.
 * @param {string} owner
 */
function unbuiltMembers(names, owner) {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, unbuilt(name, owner)]));
}

/**
 * Undefined for a module that is built.
 * @param {string} id
 */
function unbuiltModule(id) {
  if (!(id in FUNCTIONS)) return undefined;
  return (modules[id] ??= unbuiltMembers(FUNCTIONS[id], id));
}

module.exports = { unbuiltMembers, unbuiltModule };
