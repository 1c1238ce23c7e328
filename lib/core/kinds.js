'use strict';

// What an object really is, whatever its prototype says, and access to its internal slots.

const { Kind: KINDS, kindOf } = require('native:util');
const { TypedArrayPrototype, detach, detachGetter, inheritsFrom } = require('./reflect');

/** The results of `kindOf`. A frozen copy, whose members the compiler takes as constants. */
const Kind = Object.freeze({ ...KINDS });

const ErrorPrototype = Error.prototype;

/** @param {{ prototype: { valueOf(): unknown } }} box */
const boxing = ({ prototype }) => ({
  name: prototype.constructor.name,
  unbox: detach(prototype.valueOf),
});

/** @type {Record<number, ReturnType<typeof boxing>>} The classes that box a primitive, by kind. */
const BOXES = {
  [Kind.NUMBER]: boxing(Number),
  [Kind.STRING]: boxing(String),
  [Kind.BOOLEAN]: boxing(Boolean),
  [Kind.BIGINT]: boxing(BigInt),
  [Kind.SYMBOL]: boxing(Symbol),
};

/**
 * A value's kind, where whatever inherits from Error counts as an error too.
 * @param {unknown} value
 * @returns {number}
 */
const kindOrError = (value) => (inheritsFrom(ErrorPrototype, value) ? Kind.ERROR : kindOf(value));

/**
 * @param {unknown} value
 * @returns {value is Error}
 */
const isError = (value) => kindOrError(value) === Kind.ERROR;

module.exports = {
  BOXES,
  Kind,
  dateTime: detach(Date.prototype.getTime),
  isError,
  kindOf,
  kindOrError,
  /** @type {<K, V>(map: Map<K, V>) => MapIterator<[K, V]>} */
  mapEntries: detach(Map.prototype.entries),
  /** @type {<K, V>(map: Map<K, V>, key: K) => V | undefined} */
  mapGet: detach(Map.prototype.get),
  mapHas: detach(Map.prototype.has),
  /** @type {(map: object) => number} */
  mapSize: detachGetter(Map.prototype, 'size'),
  setHas: detach(Set.prototype.has),
  /** @type {(set: object) => number} */
  setSize: detachGetter(Set.prototype, 'size'),
  /** @type {<T>(set: Set<T>) => SetIterator<T>} */
  setValues: detach(Set.prototype.values),
  /** @type {(array: object) => number} */
  typedArrayLength: detachGetter(TypedArrayPrototype, 'length'),
};
