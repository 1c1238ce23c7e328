'use strict';

const { isObject, toUsvString } = require('../../core/webidl/convert');
const { inspectPairs, kInspect } = require('../../core/webidl/inspect');
const { exposeUncloneable } = require('../../core/webidl/interface');
const { Blob, File } = require('../blob');
const { checkCount, illegalInvocation, notAnInstance } = require('./arguments');
const { addIterableMembers } = require('./iterable-members');

/** @typedef {[string, string | File]} Entry */

/** @type {(form: unknown) => Entry[]} */
let entriesOf;

/**
 * @param {IArguments} args A name, a value and perhaps a file name.
 * @param {string} where
 * @returns {Entry}
 */
function entryFrom(args, where) {
  checkCount(args.length, 2, where);
  const name = toUsvString(args[0]);
  const { 1: value, 2: fileName } = args;
  if (!(value instanceof Blob)) {
    if (args.length > 2) throw notAnInstance(value, where, 'value', 'Blob');
    return [name, toUsvString(value)];
  }
  if (fileName === undefined && value instanceof File) return [name, value];
  const { type, lastModified } = /** @type {File} */ (value);
  const file = new File([value], fileName === undefined ? 'blob' : fileName, {
    type,
    lastModified,
  });
  return [name, file];
}

/**
 * @param {IArguments} args
 * @param {string} where
 */
function nameFrom(args, where) {
  checkCount(args.length, 1, where);
  return toUsvString(args[0]);
}

class FormData {
  /** @type {Entry[]} */
  #entries = [];

  static {
    entriesOf = (form) => {
      if (!isObject(form) || !(#entries in form)) throw illegalInvocation();
      return form.#entries;
    };
  }

  /** @param {unknown} [form] There are no HTML forms to read. */
  constructor(form = undefined) {
    if (form === undefined) return;
    throw new TypeError('FormData constructor: Argument 1 could not be converted to: undefined.');
  }

  /** @type {(name: unknown, value: unknown, fileName?: unknown) => void} */
  append(_name, _value) {
    entriesOf(this).push(entryFrom(arguments, 'FormData.append'));
  }

  /** @param {unknown} _name */
  delete(_name) {
    const entries = entriesOf(this);
    const name = nameFrom(arguments, 'FormData.delete');
    this.#entries = entries.filter((entry) => entry[0] !== name);
  }

  /** @param {unknown} _name */
  get(_name) {
    const entries = entriesOf(this);
    const name = nameFrom(arguments, 'FormData.get');
    return entries.find((entry) => entry[0] === name)?.[1] ?? null;
  }

  /** @param {unknown} _name */
  getAll(_name) {
    const entries = entriesOf(this);
    const name = nameFrom(arguments, 'FormData.getAll');
    return entries.filter((entry) => entry[0] === name).map((entry) => entry[1]);
  }

  /** @param {unknown} _name */
  has(_name) {
    const entries = entriesOf(this);
    const name = nameFrom(arguments, 'FormData.has');
    return entries.some((entry) => entry[0] === name);
  }

  /** @type {(name: unknown, value: unknown, fileName?: unknown) => void} */
  set(_name, _value) {
    entriesOf(this);
    const entry = entryFrom(arguments, 'FormData.set');
    const first = this.#entries.findIndex(([name]) => name === entry[0]);
    if (first === -1) this.#entries.push(entry);
    else
      this.#entries = this.#entries
        .filter(([name]) => name !== entry[0])
        .toSpliced(first, 0, entry);
  }

  /** @type {import('../../core/webidl').InspectMethod} */
  [kInspect](depth, options) {
    /** @type {[string, unknown][]} */
    const pairs = Array.from(
      Map.groupBy(entriesOf(this), (entry) => entry[0]),
      ([name, group]) => [name, group.length === 1 ? group[0][1] : group.map((entry) => entry[1])],
    );
    return inspectPairs('FormData', pairs, options);
  }
}
// A change may replace the list, so an iterator holds the form itself.
addIterableMembers(FormData, (form) => entriesOf(form) && form, entriesOf);
exposeUncloneable(FormData);

module.exports = { FormData, entriesOf };
