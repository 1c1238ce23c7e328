'use strict';

// Tab completion. It looks values up, and calls none of the user's functions.

const { builtinIds } = require('../../core/builtins');
const { isProxy } = require('../../core/types');
const { Script } = require('../../node/vm/script');
const process = require('../../core/process');
const { words } = require('../../core/words');

/** @import { REPLServer } from './server' */

const NAME = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;
const PATH_AT_END =
  /(?<![\p{ID_Continue}$.)\]'"`?])(?:[\p{ID_Continue}$]+\??\.)*[\p{ID_Continue}$]*$/u;
const SPECIFIER_AT_END = /\b(?:require|import)\s*\(\s*['"`]([^'"`]*)$/;
const LONGEST_PATH = 1000;
/** An array or string this long has too many indexes to sift its names from. */
const MOST_INDEXES = 100_000;

const KEYWORDS =
  words(`async await break case catch class const continue debugger default delete do else
  false finally for function if import in instanceof let new null return switch this throw true try
  typeof var void while yield`);

/** @param {unknown} value */
function chainOf(value) {
  /** @type {object[]} */
  const chain = [];
  let link = value === undefined || value === null ? null : Object(value);
  for (; link !== null && !isProxy(link); link = Object.getPrototypeOf(link)) chain.push(link);
  return chain;
}

/** @type {(object: object, name: string) => unknown} */
const ownValue = (object, name) => Object.getOwnPropertyDescriptor(object, name)?.value;

/** @param {object} object */
function namesOf(object) {
  const length = ArrayBuffer.isView(object) ? object.byteLength : ownValue(object, 'length');
  if (/** @type {number} */ (length) > MOST_INDEXES) return [];
  return Object.getOwnPropertyNames(object).filter((name) => NAME.test(name));
}

/**
 * @param {REPLServer} repl
 * @param {string[]} path
 */
function lookUp(repl, [variable, ...properties]) {
  /** @type {unknown} */
  let value;
  try {
    const script = new Script(variable);
    value = repl.useGlobal ? script.runInThisContext() : script.runInContext(repl.context);
  } catch {
    return undefined;
  }
  for (const name of properties) {
    /** @type {object | undefined} */
    const owner = chainOf(value).find((link) => Object.hasOwn(link, name));
    // `process` makes many of its members on first use, in harmless getters.
    value = owner === process ? Reflect.get(owner, name) : owner && ownValue(owner, name);
  }
  return value;
}

/** @param {string} typed */
function specifiersLike(typed) {
  if (!/^\.{0,2}\//.test(typed)) {
    return [builtinIds, builtinIds.map((id) => id.replace(/^(node:)?/, 'node:'))];
  }
  const folder = typed.slice(0, typed.lastIndexOf('/') + 1);
  try {
    const entries = require('../../node/fs').readdirSync(folder, { withFileTypes: true });
    return [entries.map((entry) => `${folder}${entry.name}${entry.isDirectory() ? '/' : ''}`)];
  } catch {
    return [];
  }
}

/**
 * The text to complete, and groups of what may stand in its place.
 * @param {REPLServer} repl
 * @param {string} line
 * @returns {[string, string[][]]}
 */
function candidates(repl, line) {
  const command = /^\s*\.(\w*)$/.exec(line);
  if (command) return [command[1], [Object.keys(repl.commands)]];
  const tail = line.slice(-LONGEST_PATH);
  const specifier = SPECIFIER_AT_END.exec(tail);
  if (specifier) return [specifier[1], specifiersLike(specifier[1])];
  const typed = PATH_AT_END.exec(tail)?.[0];
  if (typed === undefined) return [line, []];
  const path = typed.split(/\??\./).slice(0, -1);
  if (path.length === 0) {
    const globals = chainOf(lookUp(repl, ['globalThis'])).flatMap(namesOf);
    const lexical = require('./realm').realmOf(repl).lexicalNames();
    return [typed, [[...globals, ...lexical], typed ? KEYWORDS : []]];
  }
  const stem = typed.slice(0, typed.lastIndexOf('.') + 1);
  return [typed, chainOf(lookUp(repl, path)).map((link) => namesOf(link).map((it) => stem + it))];
}

/**
 * @this {REPLServer}
 * @param {string} line
 * @param {(error: null, result: [string[], string]) => void} callback
 */
function complete(line, callback) {
  const [typed, groups] = candidates(this, line);
  const seen = new Set();
  /** @param {string} name */
  const isNew = (name) => name.startsWith(typed) && !seen.has(name) && seen.add(name);
  const matches = groups.map((group) => group.filter(isNew).sort()).filter((it) => it.length > 0);
  // An empty entry parts two groups. The nearest comes last, next to the prompt.
  callback(null, [
    matches
      .reverse()
      .flatMap((group) => ['', ...group])
      .slice(1),
    typed,
  ]);
}

module.exports = { complete };
