'use strict';

// From JavaScript values to Web IDL's types (§3.2). `what` names the value in an error, and `refuse`
// words that error.

const { ERR_INVALID_ARG_TYPE } = require('../errors');
const { checkFunction } = require('../errors/check');
const { codedError } = require('../errors/define');

/** @typedef {Record<PropertyKey, unknown>} Members Those of any object, before they are converted. */
/** @typedef {(value: unknown, what: string) => Error} Refusal */

const WIDE = /[\u0100-\uffff]/;

/** @type {Readonly<Members>} A dictionary that was left out. */
const NO_MEMBERS = Object.freeze({ __proto__: null });

/**
 * The wording of Web Crypto and of `Blob`.
 * @type {(what: string, fault: string, code?: string) => Error}
 */
const unconvertible = (what, fault, code = 'ERR_INVALID_ARG_TYPE') =>
  codedError(code, TypeError, `${what} ${fault}.`);

/** @type {Refusal} The wording of streams and of `TextDecoder`. */
const notAnObject = (value, what) => ERR_INVALID_ARG_TYPE(what, 'Object', value);

/** @type {(value: unknown) => value is Members} §3.2.13. Functions count. */
const isObject = (value) =>
  (typeof value === 'object' && value !== null) || typeof value === 'function';

/** @type {(value: unknown) => value is Iterable<unknown>} What §3.2.21 takes. A string is none. */
const isSequence = (value) => isObject(value) && typeof value[Symbol.iterator] === 'function';

/** @param {unknown} value §3.2.8. Unlike `Number`, it refuses a BigInt. */
const toDouble = (value) => +(/** @type {number} */ (value));

/** @param {unknown} value §3.2.4.4. It wraps around. */
const toUnsignedShort = (value) => toDouble(value) & 0xffff;

/** @param {unknown} value §3.2.4.6. It wraps around. */
const toUnsignedLong = (value) => /** @type {number} */ (value) >>> 0;

/** @param {unknown} value An integer with `[Clamp]` (§3.3.3), whose halves round to even. */
function toClampedInteger(value) {
  const number = toDouble(value) || 0;
  return Math.abs(number % 1) === 0.5 ? 2 * Math.round(number / 2) : Math.round(number);
}

/**
 * An unsigned integer with `[EnforceRange]` (§3.3.6).
 * @param {unknown} value
 * @param {string} what
 * @param {number} bits
 */
function toUnsignedInRange(value, what, bits) {
  if (typeof value === 'symbol' || typeof value === 'bigint') {
    throw unconvertible(what, 'cannot be converted to a number');
  }
  const number = Math.trunc(toDouble(value)) + 0;
  if (!Number.isFinite(number)) throw unconvertible(what, 'is not a finite number');
  if (number >= 0 && number < 2 ** bits) return number;
  const fault = `is outside the expected range of 0 to ${2 ** bits - 1}`;
  throw unconvertible(what, fault, 'ERR_OUT_OF_RANGE');
}

/**
 * §3.2.10. Where V8's own error for a symbol will do, a template literal is all it takes.
 * @param {unknown} value
 * @param {string} what
 */
function toDomString(value, what) {
  if (typeof value !== 'symbol') return `${value}`;
  throw unconvertible(what, 'is a Symbol and cannot be converted to a string');
}

/** @param {unknown} value §3.2.11. */
function toByteString(value) {
  const text = `${value}`;
  if (!WIDE.test(text)) return text;
  const at = text.search(WIDE);
  throw new TypeError(
    `Cannot convert argument to a ByteString because the character at index ${at} ` +
      `has a value of ${text.charCodeAt(at)} which is greater than 255.`,
  );
}

/** @param {unknown} value §3.2.12. */
const toUsvString = (value) => `${value}`.toWellFormed();

/**
 * §3.2.17, as far as its first step: the caller reads the members.
 * @param {unknown} value
 * @param {string} what
 * @param {Refusal} [refuse]
 * @returns {Members | undefined} Undefined for a dictionary that was left out.
 */
function toDictionary(value, what, refuse = notAnObject) {
  if (value === undefined || value === null) return undefined;
  if (isObject(value)) return value;
  throw refuse(value, what);
}

/**
 * §3.2.18.
 * @template {string} T
 * @param {unknown} value
 * @param {readonly T[]} choices
 * @param {string} what
 * @param {(text: string, what: string, choices: readonly string[]) => Error} refuse
 */
function toEnumeration(value, choices, what, refuse) {
  const text = /** @type {T} */ (`${value}`);
  if (choices.includes(text)) return text;
  throw refuse(text, what, choices);
}

/**
 * §3.2.19, for a member of a dictionary.
 * @param {unknown} value
 * @param {string} what
 * @returns {Function | undefined}
 */
function toOptionalCallback(value, what) {
  if (value !== undefined) checkFunction(value, what);
  return value;
}

/**
 * §3.2.21.
 * @template T
 * @param {unknown} value
 * @param {string} what
 * @param {(item: unknown, index: number) => T} convert
 */
function toSequence(value, what, convert) {
  const iterate = isObject(value) ? value[Symbol.iterator] : undefined;
  const iterator = typeof iterate === 'function' ? Reflect.apply(iterate, value, []) : undefined;
  const next = isObject(iterator) ? iterator.next : undefined;
  /** @type {T[]} */
  const items = [];
  for (;;) {
    const step = typeof next === 'function' ? Reflect.apply(next, iterator, []) : undefined;
    if (!isObject(step)) throw unconvertible(what, 'cannot be converted to sequence');
    if (step.done) return items;
    items.push(convert(step.value, items.length));
  }
}

module.exports = {
  NO_MEMBERS,
  isObject,
  isSequence,
  toByteString,
  toClampedInteger,
  toDictionary,
  toDomString,
  toDouble,
  toEnumeration,
  toOptionalCallback,
  toSequence,
  toUnsignedInRange,
  toUnsignedLong,
  toUnsignedShort,
  toUsvString,
  unconvertible,
};
