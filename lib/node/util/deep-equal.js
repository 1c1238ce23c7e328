'use strict';

// Structural comparison, for assert and util.

const native = require('native:util');
const { kState, kStrictState } = require('../../core/comparable');
const { BOXES, Kind, dateTime, kindOrError } = require('../../core/kinds');
const { mapEntries, mapGet, mapHas, mapSize } = require('../../core/kinds');
const { setHas, setSize, setValues, typedArrayLength } = require('../../core/kinds');
const {
  enumerableKeys,
  getPrototypeOf,
  hasOwn,
  isEnumerable,
  keys,
} = require('../../core/reflect');
const { isIndex, namedKeys, objectTag, typedArrayName } = require('../../core/reflect');

const { isArray } = Array;
const { isView } = ArrayBuffer;
const { is } = Object;
const { toStringTag } = Symbol;
const NativeError = Error;
/** The library's own `Object` is a copy. */
const PlainObject = Object.prototype.constructor;

/** @import { TypedArray } from '../../core/types' */
/** @typedef {Record<PropertyKey, unknown>} Properties An object that is read by any key. */
/** @typedef {Properties & unknown[]} List */
/** @typedef {{ a: object, b: object, outer: OpenPair | null }} OpenPair */

/**
 * @typedef {object} Rules
 * @property {boolean} loose Primitives are compared with `==`, and symbol keys are ignored.
 * @property {boolean} prototypes Objects must be of the same class.
 * @property {boolean} partial The actual value may hold more than the expected one.
 */

/** @type {Record<'strict' | 'anyPrototype' | 'loose' | 'partial', Rules>} */
const RULES = {
  strict: { loose: false, prototypes: true, partial: false },
  anyPrototype: { loose: false, prototypes: false, partial: false },
  loose: { loose: true, prototypes: false, partial: false },
  partial: { loose: false, prototypes: false, partial: true },
};

/** @type {(value: unknown) => value is Properties} */
const isObject = (value) => typeof value === 'object' && value !== null;

/**
 * A module's namespace is nothing but its properties.
 * @param {object} value
 */
function comparedKind(value) {
  const kind = kindOrError(value);
  return kind === Kind.NAMESPACE ? Kind.OTHER : kind;
}

/**
 * @param {Properties} a
 * @param {Properties} b
 */
function sameClass(a, b) {
  const { constructor } = a;
  if (constructor !== undefined && constructor === b.constructor) {
    if (!hasOwn(a, 'constructor')) return true;
  }
  return getPrototypeOf(a) === getPrototypeOf(b);
}

/**
 * Whether an object tagged as ordinary can be trusted to hold nothing but its properties.
 * @param {object} object
 */
function isOrdinary(object) {
  const { constructor } = object;
  return (
    constructor === PlainObject || (constructor !== undefined && !(object instanceof NativeError))
  );
}

/** @param {ArrayBufferLike | ArrayBufferView} source */
function bytesOf(source) {
  if (!isView(source)) return new Uint8Array(source);
  return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
}

/**
 * The elements of an array that are not holes.
 * @param {unknown[]} array
 * @returns {unknown[]}
 */
function presentElements(array) {
  for (let i = 0; i < array.length; i++) {
    if (!hasOwn(array, i))
      return keys(array).flatMap((key) =>
        isIndex(key) ? [array[/** @type {number} */ (/** @type {unknown} */ (key))]] : [],
      );
  }
  return array;
}

/**
 * Whether each of `wanted` matches a different member of `pool`, which is used up.
 * @template T
 * @param {T[]} pool
 * @param {T[]} wanted
 * @param {(candidate: T, item: T) => boolean} matches
 */
function drawAll(pool, wanted, matches) {
  let first = 0;
  for (const item of wanted) {
    // The two ends come first: collections are usually in the same order, or in the reverse one.
    if (first < pool.length && matches(pool[first], item)) {
      first++;
      continue;
    }
    let at = pool.length - 1;
    while (at > first && !matches(pool[at], item)) at--;
    if (at <= first) return false;
    pool.splice(at, 1);
  }
  return true;
}

class Comparison {
  /** @param {Rules} rules */
  constructor(rules) {
    this.loose = rules.loose;
    this.prototypes = rules.prototypes;
    this.partial = rules.partial;
    /** @type {OpenPair | null} The innermost pair of objects whose comparison is under way. */
    this.open = null;
  }

  /**
   * @param {unknown} a The actual value.
   * @param {unknown} b The expected value.
   * @returns {boolean}
   */
  values(a, b) {
    if (a === b) return a !== 0 || this.loose || is(a, b);
    if (!isObject(a) || !isObject(b)) {
      if (a !== a) return b !== b;
      // oxlint-disable-next-line eqeqeq
      return this.loose && !isObject(a) && !isObject(b) && a == b;
    }
    if (this.prototypes && !sameClass(a, b)) return false;

    const outer = this.open;
    let cycleInActual = false;
    let cycleInExpected = false;
    for (let pair = outer; pair !== null; pair = pair.outer) {
      if (pair.a === a || pair.b === a) cycleInActual = true;
      if (pair.a === b || pair.b === b) cycleInExpected = true;
    }
    // A cycle matches only another cycle.
    if (cycleInActual || cycleInExpected) return cycleInActual && cycleInExpected;
    this.open = { a, b, outer };
    const equal = this.objects(a, b);
    this.open = outer;
    return equal;
  }

  /**
   * @param {number} actual
   * @param {number} expected
   */
  sizes(actual, expected) {
    return this.partial ? actual >= expected : actual === expected;
  }

  /**
   * @param {Properties} a
   * @param {Properties} b
   * @returns {boolean}
   */
  objects(a, b) {
    if (isArray(a)) {
      if (!isArray(b) || a[toStringTag] !== b[toStringTag]) return false;
      return this.elements(a, b) && this.listProperties(a, b);
    }
    if (isView(a) && typedArrayName(a) !== undefined) {
      if (typedArrayName(a) !== typedArrayName(b) || a[toStringTag] !== b[toStringTag])
        return false;
      return (
        this.typedElements(
          /** @type {TypedArray & Properties} */ (a),
          /** @type {TypedArray & Properties} */ (b),
        ) && this.listProperties(a, b)
      );
    }
    const tag = objectTag(a);
    if (tag !== objectTag(b) || isArray(b)) return false;
    if (tag === '[object Object]' && isOrdinary(a) && isOrdinary(b)) {
      return (a.constructor === PlainObject || this.privateStates(a, b)) && this.properties(a, b);
    }
    const kind = comparedKind(a);
    return kind === comparedKind(b) && this.internals(a, b, kind) && this.properties(a, b);
  }

  /**
   * Compares what two objects of one kind hold outside their properties. `kind` tells their type.
   * @param {any} a
   * @param {any} b
   * @param {number} kind
   * @returns {boolean}
   */
  internals(a, b, kind) {
    switch (kind) {
      case Kind.OTHER:
        return a[toStringTag] === 'URL' ? a.href === b.href : this.privateStates(a, b);
      case Kind.ERROR:
        return this.errors(a, b);
      case Kind.MAP:
        return this.sizes(mapSize(a), mapSize(b)) && this.maps(a, b);
      case Kind.SET:
        return this.sizes(setSize(a), setSize(b)) && this.sets(a, b);
      case Kind.DATE:
        return is(dateTime(a), dateTime(b));
      case Kind.REGEXP:
        return a.source === b.source && a.flags === b.flags && a.lastIndex === b.lastIndex;
      case Kind.ARRAY_BUFFER:
      case Kind.SHARED_ARRAY_BUFFER:
      case Kind.DATA_VIEW:
        return this.typedElements(bytesOf(a), bytesOf(b));
      case Kind.PROMISE:
      case Kind.WEAK_MAP:
      case Kind.WEAK_SET:
        return false;
      default:
        return !(kind in BOXES) || is(BOXES[kind].unbox(a), BOXES[kind].unbox(b));
    }
  }

  /**
   * @param {Properties} a
   * @param {Properties} b
   */
  privateStates(a, b) {
    if (kState in b) return deepEqual(a[kState], b[kState], 'strict');
    return this.loose || !(kStrictState in b) || this.values(a[kStrictState], b[kStrictState]);
  }

  /**
   * @param {Properties} a
   * @param {Properties} b
   * @param {(string | symbol)[]} [actualKeys]
   * @param {(string | symbol)[]} [expectedKeys]
   */
  properties(a, b, actualKeys = this.keysOf(a), expectedKeys = this.keysOf(b)) {
    if (!this.sizes(actualKeys.length, expectedKeys.length)) return false;
    for (let i = 0; i < expectedKeys.length; i++) {
      const key = expectedKeys[i];
      if (key !== actualKeys[i] && !isEnumerable(a, key)) return false;
      const actual = a[key];
      const expected = b[key];
      // Only a falsy value may be identical without being equal: zero has a sign.
      if (!(actual === expected && actual) && !this.values(actual, expected)) return false;
    }
    return true;
  }

  /** @param {object} object */
  keysOf(object) {
    return this.loose ? keys(object) : enumerableKeys(object);
  }

  /**
   * @param {Properties} a
   * @param {Properties} b
   */
  listProperties(a, b) {
    let actualKeys = namedKeys(a);
    let expectedKeys = namedKeys(b);
    if (this.loose) {
      actualKeys = actualKeys.filter((key) => typeof key === 'string');
      expectedKeys = expectedKeys.filter((key) => typeof key === 'string');
    }
    return this.properties(a, b, actualKeys, expectedKeys);
  }

  /**
   * Whether `b`'s items occur in `a` in the same order.
   * @param {ArrayLike<unknown>} a
   * @param {ArrayLike<unknown>} b
   */
  subsequence(a, b) {
    let found = 0;
    for (let i = 0; found < b.length && a.length - i >= b.length - found; i++) {
      if (this.values(a[i], b[found])) found++;
    }
    return found === b.length;
  }

  /**
   * @param {List} a
   * @param {List} b
   */
  elements(a, b) {
    if (!this.sizes(a.length, b.length)) return false;
    if (this.partial) return this.subsequence(presentElements(a), presentElements(b));
    for (let i = 0; i < a.length; i++) {
      const actual = a[i];
      const expected = b[i];
      if (actual === expected && actual) continue;
      if ((actual === undefined || expected === undefined) && !(hasOwn(a, i) && hasOwn(b, i))) {
        // A sparse array may be billions long, so only its keys are visited.
        /** @param {string} key */
        const remains = (key) => isIndex(key) && Number(key) >= i;
        return this.properties(a, b, keys(a).filter(remains), keys(b).filter(remains));
      }
      if (!this.values(actual, expected)) return false;
    }
    return true;
  }

  /**
   * @param {TypedArray} a
   * @param {TypedArray} b
   */
  typedElements(a, b) {
    const length = typedArrayLength(a);
    if (length !== typedArrayLength(b)) return this.partial && this.subsequence(a, b);
    if (!this.loose || !(/** @type {string} */ (typedArrayName(a)).startsWith('Float')))
      return native.sameBytes(a, b);
    for (let i = 0; i < length; i++) if (a[i] !== b[i]) return false;
    return true;
  }

  /**
   * @param {Properties} a
   * @param {Properties} b
   */
  errors(a, b) {
    for (const key of ['message', 'name', 'cause', 'errors']) {
      // The comparison of properties covers what is enumerable.
      if (isEnumerable(b, key)) continue;
      const expected = b[key];
      if (this.partial && (expected === undefined || (key === 'message' && expected === '')))
        continue;
      if (!this.values(a[key], expected)) return false;
    }
    return this.sizes(Number(hasOwn(a, 'cause')), Number(hasOwn(b, 'cause')));
  }

  /**
   * @param {Set<unknown>} a
   * @param {Set<unknown>} b
   */
  sets(a, b) {
    const wanted = [];
    // Sets are usually in the same order, which spares the look-up.
    const alongside = setValues(a);
    for (const member of setValues(b)) {
      if (alongside.next().value === member || setHas(a, member)) continue;
      if (!this.loose && !isObject(member)) return false;
      wanted.push(member);
    }
    if (wanted.length === 0) return true;
    const pool = [...setValues(a)].filter((member) => !setHas(b, member));
    return drawAll(pool, wanted, (candidate, member) => this.values(candidate, member));
  }

  /**
   * @param {Map<unknown, unknown>} a
   * @param {Map<unknown, unknown>} b
   */
  maps(a, b) {
    const wanted = [];
    for (const entry of mapEntries(b)) {
      const key = entry[0];
      if (mapHas(a, key) && this.values(mapGet(a, key), entry[1])) continue;
      if (!this.loose && !isObject(key)) return false;
      wanted.push(entry);
    }
    if (wanted.length === 0) return true;
    const unmatched = new Set(wanted.map((entry) => entry[0]));
    const pool = [...mapEntries(a)].filter(({ 0: key }) => !mapHas(b, key) || unmatched.has(key));
    return drawAll(pool, wanted, (x, y) => this.values(x[0], y[0]) && this.values(x[1], y[1]));
  }
}

/**
 * @param {unknown} actual
 * @param {unknown} expected
 * @param {keyof RULES} rules
 * @returns {boolean}
 */
function deepEqual(actual, expected, rules) {
  return new Comparison(RULES[rules]).values(actual, expected);
}

module.exports = { deepEqual };
