'use strict';

const { kStrictState } = require('../../core/comparable');
const { ERR_INVALID_THIS } = require('../../core/errors');
const { exposeClass, exposeMembers } = require('../../core/webidl');
const { inspectAs, kInspect } = require('../../core/webidl/inspect');
const { checkInternal, kInternal } = require('../../core/webidl/interface');

class PerformanceEntry {
  #name;
  #entryType;
  #startTime;
  #duration;

  constructor(
    key = /** @type {unknown} */ (undefined),
    name = '',
    entryType = '',
    startTime = 0,
    duration = 0,
  ) {
    checkInternal(key);
    this.#name = name;
    this.#entryType = entryType;
    this.#startTime = startTime;
    this.#duration = duration;
  }

  get name() {
    return this.#name;
  }

  get entryType() {
    return this.#entryType;
  }

  get startTime() {
    return this.#startTime;
  }

  get duration() {
    return this.#duration;
  }

  /** With the `detail` of a subclass. */
  get [kStrictState]() {
    return #name in this && this.toJSON();
  }

  /** @returns {Record<string, unknown>} */
  toJSON() {
    if (!(#name in this)) throw ERR_INVALID_THIS('PerformanceEntry');
    const { name, entryType, startTime, duration } = this;
    return { name, entryType, startTime, duration };
  }

  /** @type {import('../../core/webidl').InspectMethod} */
  [kInspect](depth, options) {
    return inspectAs(this, this.constructor.name, this.toJSON(), depth, options);
  }
}
exposeMembers(PerformanceEntry);

/** @param {Function} Class Its `toJSON` is Node's addition, and so not enumerable. */
function exposeDetailed(Class) {
  exposeClass(Class);
  Object.defineProperty(Class.prototype, 'toJSON', { enumerable: false });
}

/**
 * Makes a class of entries that carry a `detail`.
 * @param {string} name
 */
function detailedEntry(name) {
  class Detailed extends PerformanceEntry {
    #detail;

    /** @param {[key: unknown, name: string, type: string, start: number, duration: number, detail: unknown]} args */
    constructor(...args) {
      super(args[0], args[1], args[2], args[3], args[4]);
      this.#detail = args[5];
    }

    get detail() {
      return this.#detail;
    }

    toJSON() {
      return { ...super.toJSON(), detail: this.#detail };
    }
  }
  exposeDetailed(Object.defineProperty(Detailed, 'name', { value: name }));
  return Detailed;
}

const PerformanceNodeEntry = detailedEntry('PerformanceNodeEntry');

/**
 * An entry about the runtime's own work.
 * @param {string} name
 * @param {string} entryType
 * @param {number} startTime
 * @param {number} duration
 * @param {unknown} detail
 */
const nodeEntry = (name, entryType, startTime, duration, detail) =>
  new PerformanceNodeEntry(kInternal, name, entryType, startTime, duration, detail);

module.exports = { PerformanceEntry, detailedEntry, exposeDetailed, nodeEntry };
