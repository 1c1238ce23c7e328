'use strict';

// From a file to code: its text, its format, and the choice between the two module systems.

const binding = require('native:module');
const { attachSourceLine } = require('../../core/errors/stack');
const fs = require('../fs');
const { option } = require('../../core/options');

const { readFileSync } = fs;
const { parse } = JSON;

/** Errors in a script that only module syntax causes. */
const MODULE_SYNTAX_ERRORS = [
  'Cannot use import statement outside a module',
  "Unexpected token 'export'",
  "Cannot use 'import.meta' outside a module",
];

/**
 * @typedef {'commonjs' | 'module' | 'typescript' | 'commonjs-typescript' | 'module-typescript'}
 *   ScriptFormat
 */

/** @type {Map<string, ScriptFormat>} */
const FORMAT_BY_EXTENSION = new Map([
  ['.cjs', 'commonjs'],
  ['.mjs', 'module'],
  ['.cts', 'commonjs-typescript'],
  ['.mts', 'module-typescript'],
]);

/**
 * Tools patch `fs.readFileSync` to change what the loader sees.
 * @param {string} filename
 * @returns {string}
 */
function readSource(filename) {
  if (fs.readFileSync === readFileSync) return binding.readSource(filename);
  return fs.readFileSync(filename, 'utf8');
}

/**
 * For `import`, a patched `fs.readFileSync` is asked for bytes, by URL. Undefined without a patch.
 * @param {string} url
 * @returns {Uint8Array | string | undefined}
 */
function readThroughPatch(url) {
  if (fs.readFileSync === readFileSync) return undefined;
  return fs.readFileSync(new (require('../url/url').URL)(url));
}

/**
 * The last extension with its dot, or '' if there is none. A leading dot does not start one.
 * @param {string} filename
 */
function extensionOf(filename) {
  const dot = filename.lastIndexOf('.');
  return dot > filename.lastIndexOf('/') + 1 ? filename.slice(dot) : '';
}

/**
 * The format that a script's name and package state; undefined leaves it to its syntax.
 * @param {string} filename
 * @param {string} extension
 * @returns {ScriptFormat | undefined}
 */
function statedFormat(filename, extension) {
  if (extension === '.js') return binding.packageType(filename);
  if (extension.endsWith('ts') && option('--no-strip-types')) return undefined;
  if (extension !== '.ts') return FORMAT_BY_EXTENSION.get(extension);
  const type = /** @type {'commonjs' | 'module' | undefined} */ (binding.packageType(filename));
  return type === undefined ? 'typescript' : `${type}-typescript`;
}

/**
 * The module system that a format states, whatever the language.
 * @param {string | undefined} format
 */
function systemOf(format) {
  if (format === 'commonjs-typescript') return 'commonjs';
  if (format === 'module-typescript') return 'module';
  return format === 'typescript' ? undefined : format;
}

/**
 * @param {string} source
 * @param {string | undefined} format
 * @param {string} name A path, a URL or a name such as `[eval]`.
 * @returns {string}
 */
function toJavaScript(source, format, name) {
  // V8 takes a byte order mark for white space, and a hashbang only at the very start.
  const text = source.startsWith('\ufeff#!') ? source.slice(1) : source;
  return systemOf(format) === format ? text : require('./typescript').stripModule(text, name);
}

/**
 * @param {string} source
 * @param {string} name Starts the message of a syntax error.
 */
function parseJson(source, name) {
  try {
    return parse(source.charCodeAt(0) === 0xfeff ? source.slice(1) : source);
  } catch (error) {
    /** @type {Error} */ (error).message = `${name}: ${/** @type {Error} */ (error).message}`;
    throw error;
  }
}

/** @param {unknown} error */
function isModuleSyntaxError(error) {
  return MODULE_SYNTAX_ERRORS.includes(/** @type {Error} */ (error).message);
}

/**
 * Whether `source`, which failed to compile as CommonJS with `error`, is an ES module.
 * @param {string} source
 * @param {unknown} error
 */
function isDetectedModule(source, error) {
  if (option('--no-experimental-detect-module')) return false;
  return isModuleSyntaxError(error) || binding.parsesAsModule(source);
}

/**
 * Puts the offending line in front of the stack of a syntax error.
 * @param {unknown} error
 */
function withSourceLine(error) {
  const failure = /** @type {Error} */ (error);
  if (failure.name === 'SyntaxError') attachSourceLine(failure);
  return failure;
}

module.exports = {
  extensionOf,
  isDetectedModule,
  isModuleSyntaxError,
  parseJson,
  readSource,
  readThroughPatch,
  statedFormat,
  systemOf,
  toJavaScript,
  withSourceLine,
};
