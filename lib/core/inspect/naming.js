'use strict';

// What an object is called: its class, its tag, and the label that combines them.

const native = require('native:util');
const { TypedArrayPrototype, getOwnPropertyDescriptor, getPrototypeOf } = require('../reflect');
const { hasOwn, isEnumerable } = require('../reflect');
const { words } = require('../words');

/** @typedef {import('./printer').Printer} Printer */

const LANGUAGE_CLASSES =
  words(`Object Function Array Number Boolean String Symbol BigInt Date Promise RegExp Proxy Iterator
  Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError URIError
  SuppressedError ArrayBuffer SharedArrayBuffer DataView Uint8Array Int8Array Uint16Array Int16Array
  Uint32Array Int32Array BigUint64Array BigInt64Array Uint8ClampedArray Float16Array Float32Array
  Float64Array Map Set WeakMap WeakSet WeakRef FinalizationRegistry DisposableStack
  AsyncDisposableStack`);

/** Prototypes that name their instances even if a program changes their `constructor`. */
const FIXED_NAMES = new Map()
  .set(Object.prototype, 'Object')
  .set(Array.prototype, 'Array')
  .set(Error.prototype, 'Error')
  .set(ArrayBuffer.prototype, 'ArrayBuffer')
  .set(TypedArrayPrototype, 'TypedArray')
  .set(Function.prototype, 'Function')
  .set(Map.prototype, 'Map')
  .set(Set.prototype, 'Set');

/**
 * The function in `holder`'s own `constructor` property. No getter runs.
 * @param {object} holder
 * @returns {Function | undefined}
 */
function ownConstructor(holder) {
  if (!hasOwn(holder, 'constructor')) return undefined;
  const value = getOwnPropertyDescriptor(holder, 'constructor')?.value;
  return typeof value === 'function' ? value : undefined;
}

/**
 * Whether `prototype` belongs to one of the language's own classes, of any realm.
 * @param {object} prototype
 */
const isLanguagePrototype = (prototype) =>
  LANGUAGE_CLASSES.includes(/** @type {string} */ (ownConstructor(prototype)?.name));

/**
 * The name of the class that `holder` declares, if `object` is an instance of it.
 * @param {object} holder
 * @param {object} object
 */
function declaredName(holder, object) {
  const constructor = ownConstructor(holder);
  if (constructor === undefined) return undefined;
  try {
    const { name } = constructor;
    return name !== '' && object instanceof constructor ? String(name) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The nearest named class in an object's prototype chain.
 * @param {object} object
 * @returns {string | undefined}
 */
function nearestClass(object) {
  let name = declaredName(object, object);
  for (let holder = object; name === undefined;) {
    holder = getPrototypeOf(holder);
    if (holder === null) break;
    name = FIXED_NAMES.get(holder) ?? declaredName(holder, object);
  }
  return name;
}

/**
 * An object's class name, or null if it has no prototype. When no prototype names a class, the
 * chain itself is described: `Object <[Object: null prototype] {}>`.
 * @param {Printer} printer
 * @param {object} object
 * @param {number} level
 * @returns {string | null}
 */
function className(printer, object, level) {
  const name = nearestClass(object);
  if (name !== undefined) return name;
  const prototype = getPrototypeOf(object);
  if (prototype === null) return null;
  const parent =
    level > printer.depth
      ? 'Complex prototype'
      : (className(printer, prototype, level + 1) ??
        printer.fork({ customInspect: false, depth: -1 }).print(prototype, 0));
  return `${native.constructorName(object)} <${parent}>`;
}

/**
 * An object's `Symbol.toStringTag`, unless it is listed among the properties anyway.
 * @param {{ [Symbol.toStringTag]?: unknown }} object
 * @param {boolean} showHidden
 * @returns {string}
 */
function tagOf(object, showHidden) {
  let tag;
  try {
    tag = object[Symbol.toStringTag];
  } catch {
    return '';
  }
  if (typeof tag !== 'string') return '';
  return (showHidden ? hasOwn : isEnumerable)(object, Symbol.toStringTag) ? '' : tag;
}

/**
 * `Foo(2) [Map]`, or `[Map(2): null prototype]`.
 * @param {string | null} name
 * @param {string} tag
 * @param {string} kind Stands in for the name of an object without a prototype.
 * @param {string} [size]
 */
function label(name, tag, kind, size = '') {
  if (name === null) {
    return `[${kind}${size}: null prototype]${tag === '' || tag === kind ? '' : ` [${tag}]`}`;
  }
  // The tag of a class in a namespace, such as `Intl.Collator`, is its full name.
  if (tag !== '' && tag.endsWith(`.${name}`)) return tag + size;
  return tag === '' || tag === name ? name + size : `${name}${size} [${tag}]`;
}

/**
 * The label of an object of no particular kind.
 * @param {object} object
 * @param {string | null} name
 * @param {string} tag
 */
function plainLabel(object, name, tag) {
  const kind = name === null ? native.constructorName(object) : '';
  return label(name, tag, kind === tag ? 'Object' : kind);
}

module.exports = { className, isLanguagePrototype, label, ownConstructor, plainLabel, tagOf };
