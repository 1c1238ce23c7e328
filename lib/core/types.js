'use strict';

// `util.types`: tests of what a value is, which its prototype cannot fool.

const native = require('native:util');
const { redefine } = require('./members');
const { typedArrayName } = require('./reflect');

const { isView } = ArrayBuffer;

/** Classes of other modules mark themselves with these, so that asking loads nothing. */
const kKeyObject = Symbol.for('gyre.KeyObject');
const kCryptoKey = Symbol.for('gyre.CryptoKey');

/**
 * @template T
 * @typedef {(value: unknown) => value is T} Is
 */

/** @typedef {Int8Array | Uint8Array | Uint8ClampedArray | Int16Array | Uint16Array | Int32Array | Uint32Array} IntegerArray */
/** @typedef {IntegerArray | Float16Array | Float32Array | Float64Array | BigInt64Array | BigUint64Array} TypedArray */
/** @typedef {{ [kKeyObject]?: true, [kCryptoKey]?: true } | null | undefined} Marked */

/**
 * @template {TypedArray[typeof Symbol.toStringTag]} Name
 * @param {Name} name
 */
const typedArrayTest = (name) =>
  /** @type {Is<(typeof globalThis)[Name]['prototype']>} */ (
    (value) => typedArrayName(value) === name
  );

module.exports = {
  isArgumentsObject: /** @type {Is<IArguments>} */ (native.isArgumentsObject),
  isArrayBuffer: /** @type {Is<ArrayBuffer>} */ (native.isArrayBuffer),
  isAsyncFunction: native.isAsyncFunction,
  isBigIntObject: native.isBigIntObject,
  isBooleanObject: native.isBooleanObject,
  isDate: /** @type {Is<Date>} */ (native.isDate),
  isExternal: native.isExternal,
  isGeneratorFunction: native.isGeneratorFunction,
  isGeneratorObject: native.isGeneratorObject,
  isMap: /** @type {Is<Map<unknown, unknown>>} */ (native.isMap),
  isMapIterator: native.isMapIterator,
  isModuleNamespaceObject: native.isModuleNamespaceObject,
  isNativeError: /** @type {Is<Error>} */ (native.isNativeError),
  isNumberObject: native.isNumberObject,
  isPromise: /** @type {Is<Promise<unknown>>} */ (native.isPromise),
  isProxy: native.isProxy,
  isRegExp: /** @type {Is<RegExp>} */ (native.isRegExp),
  isSet: /** @type {Is<Set<unknown>>} */ (native.isSet),
  isSetIterator: native.isSetIterator,
  isSharedArrayBuffer: /** @type {Is<SharedArrayBuffer>} */ (native.isSharedArrayBuffer),
  isStringObject: native.isStringObject,
  isSymbolObject: native.isSymbolObject,
  isWeakMap: /** @type {Is<WeakMap<WeakKey, unknown>>} */ (native.isWeakMap),
  isWeakSet: /** @type {Is<WeakSet<WeakKey>>} */ (native.isWeakSet),
  isAnyArrayBuffer: /** @type {Is<ArrayBufferLike>} */ (native.isAnyArrayBuffer),
  isBoxedPrimitive: native.isBoxedPrimitive,
  isArrayBufferView: isView,
  isDataView: /** @type {Is<DataView>} */ (
    (value) => isView(value) && typedArrayName(value) === undefined
  ),
  isTypedArray: /** @type {Is<TypedArray>} */ ((value) => typedArrayName(value) !== undefined),
  isUint8Array: typedArrayTest('Uint8Array'),
  isUint8ClampedArray: typedArrayTest('Uint8ClampedArray'),
  isUint16Array: typedArrayTest('Uint16Array'),
  isUint32Array: typedArrayTest('Uint32Array'),
  isInt8Array: typedArrayTest('Int8Array'),
  isInt16Array: typedArrayTest('Int16Array'),
  isInt32Array: typedArrayTest('Int32Array'),
  isFloat16Array: typedArrayTest('Float16Array'),
  isFloat32Array: typedArrayTest('Float32Array'),
  isFloat64Array: typedArrayTest('Float64Array'),
  isBigInt64Array: typedArrayTest('BigInt64Array'),
  isBigUint64Array: typedArrayTest('BigUint64Array'),
  isKeyObject: (/** @type {unknown} */ value) =>
    /** @type {Marked} */ (value)?.[kKeyObject] === true,
  isCryptoKey: (/** @type {unknown} */ value) =>
    /** @type {Marked} */ (value)?.[kCryptoKey] === true,
};
redefine(module.exports, 'isCryptoKey isKeyObject', { configurable: false, writable: false });
