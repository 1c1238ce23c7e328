'use strict';

// `createSlidingWindowHistogram`: the latest values, in chunks that expire by age or by count.

const { now } = require('../../core/clock');
const { ERR_INVALID_ARG_VALUE } = require('../../core/errors');
const { checkInteger, checkObject } = require('../../core/errors/check');
const { refuseCloning } = require('../../core/cloneable');
const { checkInternal, kInternal } = require('../../core/webidl/interface');
const { Histogram, integerFrom, merge, rangeFrom, recordValue } = require('./histogram');

/** @typedef {import('./histogram').Range} Range */

const MAX_CHUNKS = 1024;
/** In milliseconds: as many nanoseconds as 64 bits hold. */
const MAX_DURATION = 18_446_744_073_709;

class SlidingWindowHistogram {
  /** @type {Map<number, Histogram>} By serial number, the oldest first. */
  #chunks = new Map();
  #records = 0;
  #startTime = now();
  #layout;

  /**
   * @param {unknown} key
   * @param {{ range: Range, length: number, chunkSize: number, isTimed: boolean }} layout
   */
  constructor(key, layout) {
    checkInternal(key);
    this.#layout = layout;
  }

  /**
   * Forgets the chunks that have expired, and gives the serial number of the present one.
   * @param {number} records How many come before the value in question.
   */
  #rotate(records) {
    const { length, chunkSize, isTimed } = this.#layout;
    const present = Math.floor((isTimed ? now() - this.#startTime : records) / chunkSize);
    for (const serial of this.#chunks.keys()) {
      if (serial > present - length) break;
      this.#chunks.delete(serial);
    }
    return present;
  }

  /** @param {unknown} val */
  record(val) {
    const value = integerFrom(val, 'val', 0);
    const serial = this.#rotate(this.#records++);
    let chunk = this.#chunks.get(serial);
    if (chunk === undefined) {
      chunk = new Histogram(kInternal, ...this.#layout.range);
      this.#chunks.set(serial, chunk);
    }
    recordValue(chunk, value);
  }

  reset() {
    this.#chunks.clear();
    this.#records = 0;
    this.#startTime = now();
  }

  snapshot() {
    this.#rotate(this.#records - 1);
    const whole = new Histogram(kInternal, ...this.#layout.range);
    for (const chunk of this.#chunks.values()) merge(whole, chunk);
    return whole;
  }
}
refuseCloning(SlidingWindowHistogram);

/** @param {unknown} options */
function createSlidingWindowHistogram(options) {
  checkObject(options, 'options');
  const { chunks: length, chunkDuration, recordsPerChunk } = options;
  checkInteger(length, 'options.chunks', 1, MAX_CHUNKS);
  const isTimed = chunkDuration !== undefined;
  if (isTimed === (recordsPerChunk !== undefined)) {
    const reason = 'must specify exactly one of "chunkDuration" or "recordsPerChunk"';
    throw ERR_INVALID_ARG_VALUE('options', options, reason);
  }
  const chunkSize = isTimed ? chunkDuration : recordsPerChunk;
  if (isTimed) checkInteger(chunkSize, 'options.chunkDuration', 1, MAX_DURATION);
  else checkInteger(chunkSize, 'options.recordsPerChunk', 1);
  const layout = { range: rangeFrom(options), length, chunkSize, isTimed };
  return new SlidingWindowHistogram(kInternal, layout);
}

module.exports = { createSlidingWindowHistogram };
