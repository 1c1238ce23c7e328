'use strict';

// Marks and measures, after the W3C User Timing specification.

const { ERR_INVALID_ARG_VALUE, ERR_MISSING_ARGS } = require('../../core/errors');
const { checkNumber, checkObject, checkString } = require('../../core/errors/check');
const { now } = require('../../core/clock');
const { kInternal } = require('../../core/webidl/interface');
const { PerformanceEntry, detailedEntry, exposeDetailed } = require('./entry');
const errors = require('./errors');
const { MILESTONES, nodeTiming } = require('./node-timing');
const timeline = require('./timeline');

/** @typedef {{ startTime?: unknown, detail?: unknown } | null} MarkOptions */
/** @typedef {{ start?: unknown, end?: unknown, duration?: unknown, detail?: unknown }} MeasureOptions */
/** @typedef {string | MeasureOptions | null} StartOrOptions */

/** @type {Map<string, number>} The time of the latest mark of each name. */
const markTimes = new Map();

/** @param {unknown} detail */
const copyOf = (detail) =>
  detail === undefined || detail === null
    ? null
    : require('../worker_threads/clone').structuredClone(detail);

/** @param {number} time */
function checkedTime(time) {
  if (time < 0) throw errors.ERR_PERFORMANCE_INVALID_TIMESTAMP(time);
  return time;
}

/** @param {string} name */
function checkNotMilestone(name) {
  if (MILESTONES.includes(name)) throw ERR_INVALID_ARG_VALUE('name', name);
}

class PerformanceMark extends PerformanceEntry {
  #detail;

  /**
   * @param {unknown} name
   * @param {MarkOptions} [options]
   */
  constructor(name, options = undefined) {
    if (arguments.length === 0) throw ERR_MISSING_ARGS('name');
    const text = `${name}`;
    checkNotMilestone(text);
    if (options !== undefined && options !== null) checkObject(options, 'options');
    const startTime = options?.startTime ?? now();
    checkNumber(startTime, 'startTime');
    super(kInternal, text, 'mark', checkedTime(startTime), 0);
    this.#detail = copyOf(options?.detail);
    markTimes.set(text, startTime);
  }

  get detail() {
    return this.#detail;
  }

  toJSON() {
    return { ...super.toJSON(), detail: this.#detail };
  }
}
exposeDetailed(PerformanceMark);

const PerformanceMeasure = detailedEntry('PerformanceMeasure');

/**
 * @param {unknown} mark A time, or the name of a mark or of a start-up milestone.
 * @returns {number}
 */
function timeOf(mark) {
  if (typeof mark === 'number') return checkedTime(mark);
  const name = `${mark}`;
  if (MILESTONES.includes(name)) return nodeTiming[name];
  const time = markTimes.get(name);
  if (time !== undefined) return time;
  const { DOMException } = require('../../core/webidl/dom-exception');
  throw new DOMException(`The "${name}" performance mark has not been set`, 'SyntaxError');
}

/**
 * The start and the end of a measure.
 * @param {StartOrOptions | undefined} startOrOptions
 * @param {unknown} endMark
 * @returns {[number, number]}
 */
function boundsOf(startOrOptions, endMark) {
  const { start, end, duration } = typeof startOrOptions === 'object' ? (startOrOptions ?? {}) : {};
  if (start === undefined && end === undefined) {
    const finish = endMark === undefined ? now() : timeOf(endMark);
    return [typeof startOrOptions === 'string' ? timeOf(startOrOptions) : 0, finish];
  }
  const invalid = errors.ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS;
  if (endMark !== undefined) throw invalid('endMark must not be specified');
  if (duration === undefined) {
    return [start === undefined ? 0 : timeOf(start), end === undefined ? now() : timeOf(end)];
  }
  if (end === undefined) return [timeOf(start), timeOf(start) + timeOf(duration)];
  if (start === undefined) return [timeOf(end) - timeOf(duration), timeOf(end)];
  throw invalid('Must not have options.start, options.end, and options.duration specified');
}

/**
 * @param {unknown} name
 * @param {MarkOptions} [options]
 */
const mark = (name, options) => timeline.record(new PerformanceMark(name, options));

/**
 * @param {unknown} name
 * @param {StartOrOptions | undefined} startOrOptions
 * @param {unknown} endMark
 */
function measure(name, startOrOptions, endMark) {
  checkString(name, 'name');
  const [start, end] = boundsOf(startOrOptions, endMark);
  const detail = copyOf(/** @type {MeasureOptions | undefined} */ (startOrOptions)?.detail);
  return timeline.record(
    new PerformanceMeasure(kInternal, name, 'measure', start, end - start, detail),
  );
}

/** @param {string} [name] */
function clearMarks(name) {
  if (name !== undefined) checkNotMilestone(name);
  if (name === undefined) markTimes.clear();
  else markTimes.delete(name);
  timeline.clear('mark', name);
}

module.exports = { PerformanceMark, PerformanceMeasure, clearMarks, mark, measure };
