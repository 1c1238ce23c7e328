'use strict';

// Runs the script of a single executable. It has no file, and can load only built-in modules.

const binding = require('native:module');
const native = require('native:sea');
const { isBuiltin, findBuiltin } = require('../core/builtins');
const { hooks } = require('../core/probes/inspector');
const process = require('../core/process');
const { Module } = require('../node/module/commonjs/module');
const host = require('../node/module/host');
const { withSourceLine } = require('../node/module/source');

const BUILT_INS_ONLY = `Currently the require() provided to the main script embedded into \
single-executable applications only supports loading built-in modules.
To load a module from disk after the single executable application is launched, use \
require("module").createRequire().
Support for bundled module loading or virtual file systems are under discussions in \
https://github.com/nodejs/single-executable`;

/** Marks the script's `import()` calls. */
const token = Symbol('embedded script');

/** @param {string} specifier */
function checkBuiltin(specifier) {
  if (isBuiltin(specifier)) return;
  host.warnOnce(BUILT_INS_ONLY, 'Warning');
  throw require('../node/module/errors').ERR_UNKNOWN_BUILTIN_MODULE(specifier);
}

/** @type {import('../node/module/host').ImportHandler} */
async function importBuiltin(specifier, attributes, phase) {
  checkBuiltin(specifier);
  const { importFromCode } = require('../node/module/esm/import');
  return importFromCode(specifier, attributes, phase, process.execPath);
}

/** @type {(name: string, text: string) => void} */
function runCommonJs(name, text) {
  const { execPath } = process;
  const main = new Module(execPath);
  main.filename = execPath;
  main.paths = Module._nodeModulePaths(execPath);
  /** @param {string} id */
  function embedderRequire(id) {
    checkBuiltin(id);
    return findBuiltin(id);
  }
  embedderRequire.main = main;
  let body;
  try {
    body = native.compileCommonJs(text, name, token);
  } catch (error) {
    throw withSourceLine(error);
  }
  if (host.features.sourceMaps || host.features.coverage) {
    require('../node/module/source-maps').noteModule(
      main,
      name,
      text,
      binding.functionMapUrl(body),
    );
  }
  hooks.beforeEntry?.();
  body(main.exports, embedderRequire, main, execPath, main.path);
}

/** @param {string} text */
function runModule(text) {
  const { TextUnit } = require('../node/module/esm/unit');

  class EmbeddedUnit extends TextUnit {
    isMain = true;

    /** @override */
    compile() {
      return native.compileModule(this, text, this.url, token);
    }

    /**
     * @override
     * @param {Record<string, unknown>} meta
     */
    initializeMeta(meta) {
      super.initializeMeta(meta);
      delete meta.resolve;
    }
  }

  require('../node/module/esm/entry').runAfterImports(() => {
    const file = process.execPath;
    const unit = new EmbeddedUnit({ url: binding.fileUrl(file), file }, text);
    unit.requests.forEach(({ specifier }) => checkBuiltin(specifier));
    return unit;
  });
}

function runApplication() {
  const { 0: name, 1: text, 2: isModule, 3: isQuiet } = native.mainScript();
  if (!isQuiet) host.warnExperimental('Single executable application');
  host.importHandlers.set(token, importBuiltin);
  if (isModule) runModule(text);
  else runCommonJs(name, text);
}

module.exports = { runApplication };
