'use strict';

// `URLPattern` of the WHATWG URL Pattern Standard. Rust compiles each component to a regular
// expression, and matching stays here.

const native = require('native:url_pattern');
const { codedError } = require('../core/errors/define');
const { exposeUncloneable } = require('../core/webidl/interface');
const { markAsHostObject } = require('../core/cloneable');
const { redefine } = require('../core/members');
const { URL } = require('../node/url/url');

const COMPONENTS = 'protocol username password hostname port pathname search hash'.split(' ');
const FIELDS = [...COMPONENTS, 'baseURL'];
const CASE_MAY_BE_IGNORED_FROM = COMPONENTS.indexOf('pathname');

/** Most components match anything. */
const WILDCARD = { pattern: '*', expression: /^(.*)$/v, names: ['0'] };

const kCompiled = Symbol('kCompiled');

/** @typedef {{ pattern: string, expression: RegExp, names: string[] }} Component */
/** @typedef {{ components: Component[], hasRegExpGroups: boolean }} Compiled */
/** @typedef {[input: string | Record<string, string>, baseURL?: string]} Inputs */
/** @typedef {import('../core/webidl/convert').Members | null | undefined} Dictionary */

/** @param {string} message */
function wrongType(message) {
  return codedError('ERR_INVALID_ARG_TYPE', TypeError, message, wrongType);
}

function invalidPattern() {
  return codedError('ERR_INVALID_URL_PATTERN', TypeError, 'Failed to construct URLPattern');
}

/**
 * The string members of a URLPatternInit.
 * @param {unknown} init
 * @returns {Record<string, string>}
 */
function readInit(init) {
  /** @type {Record<string, string>} */
  const members = {};
  for (const name of FIELDS) {
    const value = /** @type {Dictionary} */ (init)?.[name];
    if (typeof value === 'string') members[name] = value.toWellFormed();
  }
  return members;
}

/** @param {Record<string, string | undefined>} members */
function fieldsOf(members) {
  return FIELDS.map((name) => members[name]);
}

/**
 * @param {unknown} input
 * @param {string | undefined} baseURL
 * @param {boolean} ignoreCase
 */
function compile(input, baseURL, ignoreCase) {
  const isText = typeof input === 'string';
  const fields = fieldsOf(isText ? { baseURL } : readInit(input));
  const result = native.compile(isText ? input : undefined, fields);
  if (!result || (!isText && baseURL !== undefined)) throw invalidPattern();
  /** @type {(parts: [string, string, string[]] | undefined, at: number) => Component} */
  const toComponent = (parts, at) => {
    if (parts === undefined) return WILDCARD;
    const { 0: pattern, 1: source, 2: names } = parts;
    const flags = ignoreCase && at >= CASE_MAY_BE_IGNORED_FROM ? 'vi' : 'v';
    return { pattern, expression: expressionOf(source, flags), names };
  };
  return { components: result[0].map(toComponent), hasRegExpGroups: result[1] };
}

/**
 * @param {string} source
 * @param {string} flags
 */
function expressionOf(source, flags) {
  try {
    return new RegExp(source, flags);
  } catch {
    throw invalidPattern();
  }
}

/** @param {unknown} pattern */
function compiledOf(pattern) {
  const compiled = /** @type {{ [kCompiled]?: Compiled } | undefined} */ (pattern)?.[kCompiled];
  if (compiled === undefined) throw new TypeError('Illegal invocation');
  return compiled;
}

/**
 * The arguments of `test` or `exec`, as its result reports them.
 * @param {unknown} input
 * @param {unknown} baseURL
 * @param {string} method
 * @returns {Inputs}
 */
function inputsOf(input, baseURL, method) {
  const isText = typeof input === 'string';
  if (!isText && input !== undefined && typeof input !== 'object') {
    throw wrongType('URLPattern input needs to be a string or an object');
  }
  if (baseURL === undefined) return [isText ? input.toWellFormed() : readInit(input)];
  if (typeof baseURL !== 'string') throw wrongType('baseURL must be a string');
  if (isText) return [input.toWellFormed(), baseURL.toWellFormed()];
  throw codedError('ERR_OPERATION_FAILED', TypeError, `Failed to ${method} URLPattern`);
}

/**
 * @param {Inputs} inputs
 * @returns {string[] | undefined} Unless they are no valid URL.
 */
function componentsOf([input, baseURL]) {
  if (typeof input !== 'string') return native.canonicalize(fieldsOf(input));
  const url = URL.parse(input, baseURL);
  if (url === null) return undefined;
  const { protocol, username, password, hostname, port, pathname, search, hash } = url;
  const scheme = protocol.slice(0, -1);
  return [scheme, username, password, hostname, port, pathname, search.slice(1), hash.slice(1)];
}

/**
 * @param {string[]} names
 * @param {RegExpExecArray} match
 */
function groupsOf(names, match) {
  if (names.length === 1) return { [names[0]]: match[1] };
  return Object.fromEntries(names.map((name, at) => [name, match[at + 1]]));
}

/**
 * A function, since a class would word the refusal of a plain call differently.
 * @constructor
 * @this {object}
 * @param {unknown[]} args The pattern, perhaps a base URL, perhaps options.
 */
function URLPattern(...args) {
  if (new.target === undefined) {
    const message = 'Cannot call constructor without `new`';
    throw codedError('ERR_CONSTRUCT_CALL_REQUIRED', TypeError, message);
  }
  const [input, second, third] = args;
  if (!['undefined', 'string', 'object'].includes(typeof input)) {
    throw wrongType('Input must be an object or a string');
  }
  if (!['undefined', 'string', 'object'].includes(typeof second)) {
    throw wrongType('second argument must be a string or object');
  }
  if (third !== undefined && typeof third !== 'object')
    throw wrongType('options must be an object');
  const hasBase = typeof second === 'string' || (third !== undefined && second !== undefined);
  const ignoreCase = !!(
    /** @type {Dictionary} */ (hasBase ? third : (second ?? third))?.ignoreCase
  );
  const value = compile(input, hasBase ? `${second}` : undefined, ignoreCase);
  Object.defineProperty(this, kCompiled, { value });
}

COMPONENTS.forEach((name, at) => {
  Object.defineProperty(URLPattern.prototype, name, {
    configurable: true,
    get() {
      return compiledOf(this).components[at].pattern;
    },
  });
});

const members = {
  get hasRegExpGroups() {
    return compiledOf(this).hasRegExpGroups;
  },

  /** @type {(input?: unknown, baseURL?: unknown) => object | null} */
  exec(input = undefined, baseURL = undefined) {
    const { components } = compiledOf(this);
    const inputs = inputsOf(input, baseURL, 'exec');
    const texts = componentsOf(inputs);
    if (!texts) return null;
    /** @type {object[]} */
    const results = [];
    for (const { expression, names } of components) {
      const text = texts[results.length];
      const match = expression.exec(text);
      if (match === null) return null;
      const groups = groupsOf(names, match);
      results.push({ groups, input: text });
    }
    const [protocol, username, password, hostname, port, pathname, search, hash] = results;
    const result = { hash, hostname, inputs, password, pathname, port, protocol, search, username };
    return Object.setPrototypeOf(result, null);
  },

  /** @type {(input?: unknown, baseURL?: unknown) => boolean} */
  test(input = undefined, baseURL = undefined) {
    const { components } = compiledOf(this);
    const texts = componentsOf(inputsOf(input, baseURL, 'test'));
    return !!texts && components.every(({ expression }, at) => expression.test(texts[at]));
  },
};
Object.defineProperties(URLPattern.prototype, Object.getOwnPropertyDescriptors(members));
exposeUncloneable(URLPattern);
redefine(URLPattern.prototype, [...COMPONENTS, 'hasRegExpGroups'], { configurable: false });
markAsHostObject(URLPattern);

module.exports = { URLPattern };
