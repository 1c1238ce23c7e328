'use strict';

// `import` of what `require()` loads: CommonJS, JSON and addons. Both share one instance.

const binding = require('native:module');
const { isBuiltin } = require('../../../core/builtins');
const { compileBody, prepared } = require('../commonjs/compile');
const { Module, stateOf } = require('../commonjs/module');
const { moduleAt } = require('../commonjs/require');
const { extensionOf, parseJson, readSource, systemOf, toJavaScript } = require('../source');
const { fetchSource, fetchText } = require('./fetch');
const { SyntheticUnit, TextUnit } = require('./unit');

/** @typedef {import('./unit').Location} Location */

const WHOLE_EXPORTS = ['default', 'module.exports'];

/**
 * The file whose exports `filename` passes on by requiring `request`, if it can be scanned.
 * @param {string} request
 * @param {string} filename
 */
function reexportedFile(request, filename) {
  try {
    const target = Module._resolveFilename(request, moduleAt(filename, filename));
    const extension = extensionOf(target);
    const isScript = extension === '.js' || extension === '.cjs' || !Module._extensions[extension];
    return isScript && !isBuiltin(target) ? target : undefined;
  } catch {
    // Running the module reports it, if that line is ever reached.
    return undefined;
  }
}

/**
 * The names that a CommonJS module appears to export, judging by its text.
 * @param {string} filename
 * @param {string} text
 * @returns {string[]}
 */
function exportedNames(filename, text) {
  const names = new Set();
  const files = new Set().add(filename);
  WHOLE_EXPORTS.forEach((name) => names.add(name));
  files.forEach((file) => {
    const found = binding.scanExports(file === filename ? text : readSource(file), file);
    found[0].forEach((/** @type {string} */ name) => names.add(name));
    found[1].forEach((/** @type {string} */ request) =>
      files.add(reexportedFile(request, file) ?? file),
    );
  });
  return Array.from(names);
}

/**
 * @param {unknown} exports
 * @param {string} name
 */
function readExport(exports, name) {
  if (WHOLE_EXPORTS.includes(name)) return exports;
  try {
    const object = /** @type {Record<string, unknown>} */ (exports);
    return Object.hasOwn(object, name) ? object[name] : undefined;
  } catch {
    // The importer may not even use the name whose getter throws.
    return undefined;
  }
}

/** @param {SyntheticUnit} unit */
function runRequired({ url, file = url, isMain, names }) {
  let exports = Module._load(file, isMain ? null : undefined, isMain);
  prepared.delete(file);
  const module = Module._cache[file];
  if (module?.loaded) exports = stateOf(module).finalExports ?? exports;
  return names.map((name) => readExport(exports, name));
}

/**
 * @param {Location} location
 * @param {string | undefined} format If it states no system, the file may be an ES module.
 */
function scriptUnit(location, format) {
  const { url, file = url } = location;
  const text = toJavaScript(fetchSource(location), format, file);
  let body;
  if (systemOf(format) === undefined && (body = compileBody(text, file, true)) === undefined) {
    if (location.file !== undefined) require('./hints').warnOfTypelessPackage({ url, file });
    return new TextUnit(location, text);
  }
  prepared.set(file, { text, body, location });
  return new SyntheticUnit(location, 'commonjs', exportedNames(file, text), runRequired);
}

/** @param {Location} location */
function addonUnit(location) {
  return new SyntheticUnit(location, 'addon', WHOLE_EXPORTS, runRequired);
}

/** @param {Location} location */
function jsonValue(location) {
  const { url, file } = location;
  const parse = () => parseJson(fetchText(location), file ?? url);
  // A query or a fragment asks for an instance of its own.
  if (file === undefined || /[?#]/.test(url)) return parse();
  if (!Module._cache[file]?.loaded) {
    Module._cache[file] = Object.assign(moduleAt(file, file), { exports: parse(), loaded: true });
  }
  return Module._cache[file].exports;
}

/** @param {Location} location */
function jsonUnit(location) {
  const values = [jsonValue(location)];
  return new SyntheticUnit(location, 'json', ['default'], () => values);
}

module.exports = { addonUnit, exportedNames, jsonUnit, readExport, scriptUnit };
