'use strict';

// Checks in this module's wording, which never says what was received.

const { nativeClass, withLength } = require('../../core/members');
const { exposeMembers } = require('../../core/webidl');
const { isUint8Array } = require('../../core/types');

/** Given to the constructors that programs may not call. */
const INTERNAL = Symbol('internal');

/** @type {(Kind: ErrorConstructor, code: string) => (message: string) => Error} */
const errorOf = (Kind, code) => (message) => Object.assign(new Kind(message), { code });

const invalidState = errorOf(Error, 'ERR_INVALID_STATE');
const invalidType = errorOf(TypeError, 'ERR_INVALID_ARG_TYPE');
const invalidValue = errorOf(TypeError, 'ERR_INVALID_ARG_VALUE');
const outOfRange = errorOf(RangeError, 'ERR_OUT_OF_RANGE');

/** @typedef {Record<PropertyKey, unknown>} Members */

/** @type {(value: unknown) => value is Members} */
const isObject = (value) => Object(value) === value;

/** @type {(value: unknown) => value is number} */
const isInt32 = (value) => typeof value === 'number' && (value | 0) === value;

/** @satisfies {Record<string, (value: unknown) => boolean>} */
const KINDS = {
  'a boolean': (value) => typeof value === 'boolean',
  'a function': (value) => typeof value === 'function',
  'a string': (value) => typeof value === 'string',
  'a Uint8Array': isUint8Array,
  'an array': Array.isArray,
  'an integer': isInt32,
  'an object': isObject,
};

/**
 * @typedef {{
 *   'a boolean': boolean,
 *   'a function': Function,
 *   'a string': string,
 *   'a Uint8Array': Uint8Array,
 *   'an array': unknown[],
 *   'an integer': number,
 *   'an object': Members,
 * }} Kinds
 */

/** @type {<Kind extends keyof Kinds>(value: unknown, name: string, kind: Kind) => Kinds[Kind]} */
function expect(value, name, kind) {
  if (!KINDS[kind](value)) throw invalidType(`The "${name}" argument must be ${kind}.`);
  return /** @type {never} */ (value);
}

/**
 * @template {keyof Kinds} Kind
 * @template [Fallback=undefined]
 * @param {Members} options
 * @param {string} name
 * @param {Kind} kind
 * @param {Fallback} [fallback]
 * @returns {Kinds[Kind] | Fallback}
 */
function setting(options, name, kind, fallback) {
  const value = options[name];
  return value === undefined
    ? /** @type {Fallback} */ (fallback)
    : expect(value, `options.${name}`, kind);
}

/** @type {(options: Members, name: string, fallback?: boolean) => boolean} */
const flag = (options, name, fallback = false) => setting(options, name, 'a boolean', fallback);

/**
 * A URL stays one, because SQLite reads its query.
 * @param {unknown} path
 * @returns {string | Uint8Array}
 */
function databasePath(path) {
  if (typeof path === 'string' && !path.includes('\0')) return path;
  if (isUint8Array(path) && !path.includes(0)) return new Uint8Array(path);
  const href = isObject(path) ? path.href : undefined;
  if (typeof href !== 'string' || href.includes('\0')) {
    throw invalidType(
      'The "path" argument must be a string, Uint8Array, or URL without null bytes.',
    );
  }
  if (href.startsWith('file:')) return href;
  throw errorOf(TypeError, 'ERR_INVALID_URL_SCHEME')('The URL must be of scheme file:');
}

const illegalConstructor = () => errorOf(Error, 'ERR_ILLEGAL_CONSTRUCTOR')('Illegal constructor');

/** @param {unknown} token */
function refuseConstruction(token) {
  if (token !== INTERNAL) throw illegalConstructor();
}

/**
 * The form in which programs get a class: that of one written in C++.
 * @template {Function} C
 * @param {C} Class
 * @param {() => unknown} refusal Makes the error for a call without `new`.
 */
function publicClass(Class, refusal = illegalConstructor) {
  exposeMembers(Class);
  return nativeClass(withLength(Class, 0), refusal);
}

/**
 * Getters to put on each instance, where Node has them.
 * @template {object} Self
 * @param {Record<string, (self: Self) => unknown>} getters
 * @returns {(instance: Self) => void}
 */
function ownGetters(getters) {
  const descriptors = Object.entries(getters).map(([name, getter]) => ({
    name,
    enumerable: true,
    /** @this {Self} */
    get() {
      return getter(this);
    },
  }));
  return (instance) => descriptors.forEach((it) => Object.defineProperty(instance, it.name, it));
}

module.exports = {
  INTERNAL,
  databasePath,
  errorOf,
  expect,
  flag,
  invalidState,
  invalidType,
  invalidValue,
  isInt32,
  isObject,
  outOfRange,
  ownGetters,
  publicClass,
  refuseConstruction,
  setting,
};
