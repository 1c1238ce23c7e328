'use strict';

const { ERR_INVALID_ARG_TYPE, ERR_OUT_OF_RANGE, notBuilt } = require('../../core/errors');
const { checkInteger, checkNumber, checkObject } = require('../../core/errors/check');
const { now } = require('../../core/clock');
const { kClone, markAsHostObject } = require('../../core/cloneable');
const { inspectAs, kInspect } = require('../../core/webidl/inspect');
const { checkInternal, kInternal } = require('../../core/webidl/interface');
const { Buckets } = require('./buckets');
const { words } = require('../../core/words');

const NS_PER_MS = 1e6;
const INT64_MAX = 2n ** 63n - 1n;

/** @typedef {{ buckets: Buckets, highest: number, exceeds: number }} Contents */
/** @typedef {[lowest: number, highest: number, figures: number]} Range */

/** @type {WeakMap<object, Contents>} */
const contents = new WeakMap();

/** @param {object} histogram */
const contentsOf = (histogram) => /** @type {Contents} */ (contents.get(histogram));

/**
 * @param {object} histogram
 * @param {number} value
 */
function recordValue(histogram, value, count = 1) {
  const state = contentsOf(histogram);
  if (value > state.highest) state.exceeds += count;
  else state.buckets.add(value, count);
}

/**
 * @param {object} histogram
 * @param {object} other
 */
function merge(histogram, other) {
  const { buckets, exceeds } = contentsOf(other);
  for (const [value, count] of buckets.sorted()) recordValue(histogram, value, count);
  contentsOf(histogram).exceeds += exceeds;
}

/**
 * @param {unknown} value
 * @param {string} name
 * @param {number} min
 */
function integerFrom(value, name, min) {
  if (typeof value !== 'bigint') checkInteger(value, name, min);
  else if (value < min || value > INT64_MAX) throw ERR_OUT_OF_RANGE(name, `>= ${min}`, value);
  return Number(value);
}

class Histogram {
  #state;
  #range;

  /** @param {[key: unknown, ...Range]} args */
  constructor(...args) {
    const [key, lowest, highest, figures] = args;
    checkInternal(key);
    this.#state = { buckets: new Buckets(lowest, figures), highest, exceeds: 0 };
    this.#range = [lowest, highest, figures];
    contents.set(this, this.#state);
  }

  get count() {
    return this.#state.buckets.total;
  }

  get countBigInt() {
    return BigInt(this.count);
  }

  get min() {
    return Number(this.minBigInt);
  }

  get minBigInt() {
    return BigInt(this.#state.buckets.sorted()[0]?.[0] ?? INT64_MAX);
  }

  get max() {
    return this.#state.buckets.atRank(this.count);
  }

  get maxBigInt() {
    return BigInt(this.max);
  }

  get mean() {
    return this.#state.buckets.average((value) => value);
  }

  get stddev() {
    const { mean } = this;
    return Math.sqrt(this.#state.buckets.average((value) => (value - mean) ** 2));
  }

  /** @param {number} order */
  #standardMoment(order) {
    const { mean, stddev } = this;
    return this.#state.buckets.average((value) => ((value - mean) / stddev) ** order) || 0;
  }

  get skewness() {
    return this.count < 3 ? 0 : this.#standardMoment(3);
  }

  /** The excess over that of a normal distribution. */
  get kurtosis() {
    return this.count < 4 || this.stddev === 0 ? 0 : this.#standardMoment(4) - 3;
  }

  get exceeds() {
    return this.#state.exceeds;
  }

  get exceedsBigInt() {
    return BigInt(this.exceeds);
  }

  /** @param {unknown} percentile */
  percentile(percentile) {
    checkNumber(percentile, 'percentile');
    if (!(percentile > 0 && percentile <= 100)) {
      throw ERR_OUT_OF_RANGE('percentile', '> 0 && <= 100', percentile);
    }
    return this.#state.buckets.atRank(Math.round((percentile / 100) * this.count));
  }

  /** @param {unknown} percentile */
  percentileBigInt(percentile) {
    return BigInt(this.percentile(percentile));
  }

  get percentiles() {
    return this.#state.buckets.halvingPercentiles();
  }

  get percentilesBigInt() {
    return new Map([...this.percentiles].map(([percentile, value]) => [percentile, BigInt(value)]));
  }

  reset() {
    this.#state.buckets.clear();
    this.#state.exceeds = 0;
  }

  /** @param {boolean} isTransfer */
  [kClone](isTransfer) {
    if (isTransfer) return undefined;
    const { buckets, exceeds } = this.#state;
    const recordable = this instanceof RecordableHistogram;
    const data = { recordable, range: this.#range, counts: buckets.sorted(), exceeds };
    return { revive: [fileId, 'reviveHistogram'], data };
  }

  toJSON() {
    const { count, min, max, mean, exceeds, stddev, skewness, kurtosis } = this;
    const percentiles = Object.fromEntries(this.percentiles);
    return { count, min, max, mean, exceeds, stddev, skewness, kurtosis, percentiles };
  }

  /** @type {import('../../core/webidl').InspectMethod} */
  [kInspect](depth, options) {
    const { min, max, mean, exceeds, stddev, skewness, kurtosis, count, percentiles } = this;
    const fields = { min, max, mean, exceeds, stddev, skewness, kurtosis, count, percentiles };
    return inspectAs(this, 'Histogram', fields, depth, options);
  }
}

const STATISTICS_NOT_BUILT = `burnRate ccdf cdf cliffsD cohensD countAt diff export ksTest
  linearBuckets logBuckets mannWhitneyTest meanCI percentileCI percentilesAt qrde recordCorrected
  snapshot subtract welchTest`;
for (const name of words(STATISTICS_NOT_BUILT)) {
  const value = () => {
    throw notBuilt(`histogram.${name}`);
  };
  Object.defineProperty(Histogram.prototype, name, { value, writable: true, configurable: true });
}

class RecordableHistogram extends Histogram {
  /** @type {number | undefined} */
  #previousDelta;

  /** @param {unknown} val */
  record(val) {
    recordValue(this, integerFrom(val, 'val', 0));
  }

  /** Records the nanoseconds since the previous call. */
  recordDelta() {
    const time = now();
    const previous = this.#previousDelta;
    if (previous !== undefined) recordValue(this, Math.round((time - previous) * NS_PER_MS));
    this.#previousDelta = time;
  }

  /** @param {unknown} other */
  add(other) {
    if (!(other instanceof RecordableHistogram)) {
      throw ERR_INVALID_ARG_TYPE('other', 'RecordableHistogram', other);
    }
    merge(this, other);
  }

  reset() {
    super.reset();
    this.#previousDelta = undefined;
  }
}

/** Samples how long a repeating timer really takes to come round. */
class ELDHistogram extends Histogram {
  #resolution;
  /** @type {import('../../core/timers/timeout').Timeout | undefined} */
  #timer;

  /**
   * @param {unknown} key
   * @param {number} resolution
   */
  constructor(key, resolution) {
    super(key, 1000, Number(INT64_MAX), 3);
    this.#resolution = resolution;
  }

  enable() {
    if (this.#timer !== undefined) return false;
    /** @type {number | undefined} */
    let previous;
    const sample = () => {
      const time = now();
      if (previous !== undefined) recordValue(this, Math.round((time - previous) * NS_PER_MS));
      previous = time;
    };
    this.#timer = require('../../core/timers/internal')
      .setInterval(sample, this.#resolution)
      .unref();
    return true;
  }

  disable() {
    if (this.#timer === undefined) return false;
    require('../../core/timers/internal').clearInterval(this.#timer);
    this.#timer = undefined;
    return true;
  }

  [Symbol.dispose]() {
    this.disable();
  }
}

/**
 * A clone holds the values recorded so far.
 * @param {{ recordable: boolean, range: Range, counts: number[][], exceeds: number }} data
 */
function reviveHistogram({ recordable, range, counts, exceeds }) {
  const histogram = new (recordable ? RecordableHistogram : Histogram)(kInternal, ...range);
  for (const [value, count] of counts) recordValue(histogram, value, count);
  contentsOf(histogram).exceeds = exceeds;
  return histogram;
}

/**
 * @param {Record<string, unknown>} options
 * @returns {Range}
 */
function rangeFrom(options) {
  const { lowest = 1, highest = Number.MAX_SAFE_INTEGER, figures = 3 } = options;
  const low = integerFrom(lowest, 'options.lowest', 1);
  const high = integerFrom(highest, 'options.highest', 2 * low);
  checkInteger(figures, 'options.figures', 1, 5);
  return [low, high, figures];
}

/** @param {unknown} options */
function createHistogram(options = {}) {
  checkObject(options, 'options');
  return new RecordableHistogram(kInternal, ...rangeFrom(options));
}

/** @param {unknown} options */
function monitorEventLoopDelay(options = {}) {
  checkObject(options, 'options');
  const { resolution = 10 } = options;
  checkInteger(resolution, 'options.resolution', 1);
  return new ELDHistogram(kInternal, Math.min(resolution, 2 ** 31 - 1));
}

markAsHostObject(Histogram);

module.exports = {
  Histogram,
  RecordableHistogram,
  createHistogram,
  integerFrom,
  merge,
  monitorEventLoopDelay,
  rangeFrom,
  recordValue,
  reviveHistogram,
};
