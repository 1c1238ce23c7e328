'use strict';

// Runs the programs that are not files: `--eval`, `--print` and standard input.

const binding = require('native:module');
const { hooks } = require('../../core/probes/inspector');
const { requireBuiltin } = require('../../core/builtins');
const process = require('../../core/process');
const { option } = require('../../core/options');
const { makeRequire, moduleAt } = require('../../node/module/commonjs/require');
const { afterImports, exposeBuiltins } = require('../../node/module/inline');
const {
  isDetectedModule,
  systemOf,
  toJavaScript,
  withSourceLine,
} = require('../../node/module/source');
const { startFolder } = require('../../node/module/start');
const { resolve } = require('../../node/path');

/**
 * In a one-liner, `crypto` means the module, while the global stays the web's object.
 * @param {string} text
 */
function runBesideCrypto(text) {
  const scope = binding.compileEntryScript('(crypto, __text) => (() => eval(__text))()', '[eval]');
  return binding.runEntryScript(scope)(requireBuiltin('crypto'), `${text}\n//# sourceURL=[eval]`);
}

/**
 * @param {object} script
 * @param {string} text
 * @param {string} name
 */
function runScript(script, text, name) {
  const module = moduleAt(name, resolve(startFolder(), name));
  const locals = { module, exports: module.exports, require: makeRequire(module) };
  Object.assign(globalThis, { __filename: name, __dirname: '.' }, locals);
  const namesCrypto = name === '[eval]' && /(?<![\w$.:'"])crypto\b/.test(text);
  hooks.beforeEntry?.();
  const result = namesCrypto ? runBesideCrypto(text) : binding.runEntryScript(script);
  if (option('--print')) process.on('exit', () => require('../../node/console').log(result));
}

/**
 * The compiled script, or undefined if the text is an ES module.
 * @param {string} text
 * @param {string} name
 * @param {string | undefined} format
 */
function compileScript(text, name, format) {
  if (format === 'module') return undefined;
  try {
    return binding.compileEntryScript(text, name);
  } catch (error) {
    if (format === undefined && isDetectedModule(text, error)) return undefined;
    throw withSourceLine(error);
  }
}

/**
 * Input of no stated format is TypeScript only if it is not JavaScript.
 * @param {string} code
 * @param {string} name
 * @param {string | undefined} format
 */
function compileInput(code, name, format) {
  if (format !== undefined || option('--no-strip-types')) {
    const text = option('--no-strip-types') ? code : toJavaScript(code, format, name);
    return { text, script: compileScript(text, name, systemOf(format)) };
  }
  let scriptError;
  try {
    const script = compileScript(code, name, undefined);
    if (script !== undefined || binding.parsesAsModule(code)) return { text: code, script };
  } catch (error) {
    scriptError = /** @type {Error & { stack: string }} */ (error);
  }
  let text = code;
  try {
    text = toJavaScript(code, 'typescript', name);
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    if (scriptError !== undefined) {
      scriptError.stack = scriptError.stack.replace(/\n(?=\nSyntaxError)/, () => `\n${message}\n`);
      throw scriptError;
    }
  }
  return { text, script: compileScript(text, name, undefined) };
}

/**
 * @param {string} code
 * @param {string} name
 */
function runInline(code, name) {
  if (name === '[eval]') exposeBuiltins(globalThis);
  const { text, script } = compileInput(code, name, option('--input-type'));
  if (script !== undefined) return afterImports(() => runScript(script, text, name));
  if (option('--print')) throw require('../../node/module/errors').ERR_EVAL_ESM_CANNOT_PRINT();
  // As in Node, `--inspect-brk` does not pause code that turned out to be a module.
  if (!option('--input-type')) hooks.beforeEntry = null;
  require('../../node/module/esm/entry').runModuleText(text, resolve(startFolder(), '[eval1]'));
}

module.exports = { runInline };
