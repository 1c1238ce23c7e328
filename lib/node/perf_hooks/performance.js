'use strict';

// The global `performance`. Most programs only call `now`, so the rest loads when it is used.

const { ERR_INVALID_THIS, ERR_MISSING_ARGS } = require('../../core/errors');
const { EventTarget } = require('../../core/events/event-target');
const { now, timeOrigin } = require('../../core/clock');
const { defineLazy } = require('../../core/lazy');
const { exposeClass } = require('../../core/webidl');
const { inspectAs, kInspect } = require('../../core/webidl/inspect');
const { checkInternal, kInternal } = require('../../core/webidl/interface');

/** @import { Utilization } from './node-timing' */
/** @import { BodyInfo, TimingInfo } from './resource-timing' */

const BUFFER_FULL = 'resourcetimingbufferfull';

/** @param {unknown} value */
const optionalText = (value) => (value === undefined ? undefined : `${value}`);

/** @param {unknown} receiver */
function checkThis(receiver) {
  if (!(receiver instanceof Performance)) throw ERR_INVALID_THIS('Performance');
}

class Performance extends EventTarget {
  /** @type {Function | null} */
  #onBufferFull = null;

  constructor(key = /** @type {unknown} */ (undefined)) {
    checkInternal(key);
    super();
  }

  clearMarks(name = /** @type {unknown} */ (undefined)) {
    checkThis(this);
    require('./user-timing').clearMarks(optionalText(name));
  }

  clearMeasures(name = /** @type {unknown} */ (undefined)) {
    checkThis(this);
    require('./timeline').clear('measure', optionalText(name));
  }

  clearResourceTimings(name = /** @type {unknown} */ (undefined)) {
    checkThis(this);
    require('./timeline').clear('resource', optionalText(name));
  }

  getEntries() {
    checkThis(this);
    return require('./timeline').buffered();
  }

  /**
   * @param {unknown} name
   * @param {unknown} [type]
   */
  getEntriesByName(name, type = undefined) {
    checkThis(this);
    if (arguments.length === 0) throw ERR_MISSING_ARGS('name');
    return require('./timeline').buffered(`${name}`, optionalText(type));
  }

  /** @param {unknown} type */
  getEntriesByType(type) {
    checkThis(this);
    if (arguments.length === 0) throw ERR_MISSING_ARGS('type');
    return require('./timeline').buffered(undefined, `${type}`);
  }

  /**
   * @param {unknown} name
   * @param {import('./user-timing').MarkOptions} [options]
   */
  mark(name, options = undefined) {
    checkThis(this);
    if (arguments.length === 0) throw ERR_MISSING_ARGS('name');
    return require('./user-timing').mark(name, options);
  }

  /**
   * @param {unknown} name
   * @param {import('./user-timing').StartOrOptions} [startOrOptions]
   * @param {unknown} [endMark]
   */
  measure(name, startOrOptions = undefined, endMark = undefined) {
    checkThis(this);
    if (arguments.length === 0) throw ERR_MISSING_ARGS('name');
    return require('./user-timing').measure(name, startOrOptions, endMark);
  }

  now() {
    checkThis(this);
    return now();
  }

  /** @param {number} maxSize */
  setResourceTimingBufferSize(maxSize) {
    checkThis(this);
    if (arguments.length === 0) throw ERR_MISSING_ARGS('maxSize');
    require('./resource-timing').setBufferSize(Number.isFinite(maxSize) ? Math.trunc(maxSize) : 0);
  }

  get timeOrigin() {
    checkThis(this);
    return timeOrigin();
  }

  get onresourcetimingbufferfull() {
    return this.#onBufferFull;
  }

  set onresourcetimingbufferfull(handler) {
    this.removeEventListener(BUFFER_FULL, this.#onBufferFull ?? (() => {}));
    this.#onBufferFull = typeof handler === 'function' ? handler : null;
    if (this.#onBufferFull !== null) this.addEventListener(BUFFER_FULL, this.#onBufferFull);
  }

  toJSON() {
    checkThis(this);
    const { nodeTiming } = require('./node-timing');
    return {
      nodeTiming,
      timeOrigin: this.timeOrigin,
      eventLoopUtilization: eventLoopUtilization(),
    };
  }

  /** @type {import('../../core/webidl').InspectMethod} */
  [kInspect](depth, options) {
    const { nodeTiming } = require('./node-timing');
    return inspectAs(this, 'Performance', { nodeTiming, timeOrigin: timeOrigin() }, depth, options);
  }
}
exposeClass(Performance);

const performance = new Performance(kInternal);

/**
 * @param {Utilization} [later]
 * @param {Utilization} [earlier]
 */
function eventLoopUtilization(later, earlier) {
  return require('./node-timing').utilization(later, earlier);
}

/**
 * @param {Function} fn
 * @param {{ histogram?: import('./histogram').RecordableHistogram }} [options]
 */
function timerify(fn, options = undefined) {
  return require('./timerify').timerify(fn, options);
}

/**
 * The Resource Timing specification's "mark resource timing".
 * @param {[TimingInfo, string, string, unknown, string, BodyInfo, number, string?]} args
 */
function markResourceTiming(...args) {
  const [timing, url, initiatorType, , cacheMode, body, responseStatus, deliveryType = ''] = args;
  const fetch = { timing, body, initiatorType, cacheMode, responseStatus, deliveryType };
  return require('./resource-timing').markResourceTiming(url, fetch);
}

// Node's additions to the interface are not enumerable.
for (const value of [eventLoopUtilization, markResourceTiming, timerify]) {
  Object.defineProperty(Performance.prototype, value.name, {
    value,
    writable: true,
    configurable: true,
  });
}
defineLazy(Performance.prototype, 'nodeTiming', () => require('./node-timing').nodeTiming, false);

module.exports = { Performance, eventLoopUtilization, performance, timerify };
