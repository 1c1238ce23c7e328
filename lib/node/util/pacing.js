'use strict';

// debounce and throttle: wrappers that hold calls back, and give a promise for each.

const { AbortError } = require('../../core/errors');
const { checkAbortSignal, checkBoolean, checkFunction } = require('../../core/errors/check');
const { checkInteger, checkObject, checkOneOf } = require('../../core/errors/check');
const { addAbortListener } = require('../../core/events');
const { now } = require('../../core/clock');
const { Queue } = require('../../core/queue');
const { clearTimeout, setTimeout } = require('../../core/timers/internal');
const { ERR_THROTTLED } = require('./errors');

const MAX_DELAY = 2 ** 31 - 1;

/** @import { AbortSignal } from '../../core/events/abort' */
/**
 * @typedef {PromiseWithResolvers<unknown> & { args: unknown[] }} Call
 * @typedef {object} ThrottleSettings
 * @property {number} limit
 * @property {number} interval
 * @property {number} concurrency
 * @property {number} maxPending
 * @property {'queue' | 'drop'} overflow
 * @property {AbortSignal | undefined} signal
 * @property {boolean} strict
 */

/** @param {unknown} cause */
const abortError = (cause) =>
  new AbortError(undefined, cause === undefined ? undefined : { cause });

/**
 * Rejects a call that the caller had no reason to await.
 * @param {Call} call
 * @param {Error} error
 */
function discard({ promise, reject }, error) {
  promise.catch(() => {});
  reject(error);
}

/** The waiting calls and the timer of one wrapper. A subclass decides when they run. */
class Pacer {
  /** @type {Queue<Call>} */
  waiting = new Queue();
  /** @type {Promise<unknown> | null} That of the newest waiting call. */
  newest = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  timer = undefined;
  referenced = true;

  /**
   * @param {Function} fn
   * @param {AbortSignal | undefined} signal
   */
  constructor(fn, signal) {
    checkAbortSignal(signal, 'options.signal');
    if (signal?.aborted) throw abortError(signal.reason);
    if (signal) addAbortListener(signal, () => this.cancel(signal.reason));
    this.fn = fn;
    this.signal = signal;
    /** @type {Function | undefined} */
    this.wrapper = undefined;
  }

  /**
   * Builds the function that the program calls.
   * @param {(call: Call) => void} accept
   * @param {Record<string, Function>} methods
   * @param {Record<string, () => unknown>} [getters]
   */
  wrap(accept, methods, getters) {
    /** @param {unknown[]} args */
    const wrapper = (...args) => {
      const call = { ...Promise.withResolvers(), args };
      if (this.signal?.aborted) call.reject(abortError(this.signal.reason));
      else accept(call);
      return call.promise;
    };
    Object.defineProperties(wrapper, {
      name: { value: this.fn.name },
      length: { value: this.fn.length },
    });
    const all = { pending: () => this.newest, pendingCount: () => this.waiting.size, ...getters };
    for (const [name, get] of Object.entries(all)) Object.defineProperty(wrapper, name, { get });
    return (this.wrapper = Object.assign(wrapper, {
      cancel: (/** @type {unknown} */ reason) => this.cancel(reason),
      ...methods,
      ref: () => this.setReferenced(true),
      unref: () => this.setReferenced(false),
    }));
  }

  /** @param {boolean} referenced */
  setReferenced(referenced) {
    this.referenced = referenced;
    this.timer?.[referenced ? 'ref' : 'unref']();
    return this.wrapper;
  }

  /**
   * @param {() => void} [callback] Without one, the timer just stops.
   * @param {number} [delay]
   */
  setTimer(callback, delay) {
    clearTimeout(this.timer);
    this.timer = callback && setTimeout(callback, delay);
    if (!this.referenced) this.timer?.unref();
  }

  /** @param {Call} call */
  hold(call) {
    this.waiting.push(call);
    this.newest = call.promise;
  }

  /** @returns {Call[]} */
  release(count = this.waiting.size) {
    const calls = Array.from({ length: count }, () => this.waiting.shift());
    if (this.waiting.size === 0) this.newest = null;
    return calls;
  }

  /** @param {unknown[]} args */
  async invoke(args) {
    return Reflect.apply(this.fn, this.wrapper, args);
  }

  /** @param {unknown} reason */
  cancel(reason) {
    this.setTimer();
    const error = abortError(reason);
    for (const call of this.release()) call.reject(error);
  }
}

/**
 * Runs `fn` with the last arguments once calls have paused for `wait` milliseconds.
 * @param {unknown} fn
 * @param {number} wait
 * @param {{ leading?: boolean, rejectOnCancel?: boolean, signal?: AbortSignal }} options
 */
function debounce(fn, wait, options = {}) {
  checkFunction(fn, 'fn');
  checkInteger(wait, 'wait', 0, MAX_DELAY);
  checkObject(options, 'options');
  const { leading = false, rejectOnCancel = false, signal } = options;
  checkBoolean(leading, 'options.leading');
  checkBoolean(rejectOnCancel, 'options.rejectOnCancel');
  const pacer = new Pacer(fn, signal);

  function flush() {
    pacer.setTimer();
    const calls = pacer.release();
    const result = calls.length > 0 && pacer.invoke(/** @type {Call} */ (calls.at(-1)).args);
    for (const call of calls) call.resolve(result);
  }

  /** @param {Call} call */
  function accept(call) {
    const runsNow = leading && pacer.timer === undefined;
    pacer.setTimer(flush, wait);
    for (const older of rejectOnCancel ? pacer.release() : []) {
      discard(older, new AbortError('The debounced call was superseded'));
    }
    if (runsNow) call.resolve(pacer.invoke(call.args));
    else pacer.hold(call);
  }

  return pacer.wrap(accept, { flush });
}

class Throttle extends Pacer {
  /** @type {number[]} When each of the calls that count against the limit stops counting. */
  expiries = [];
  active = 0;

  /**
   * @param {Function} fn
   * @param {ThrottleSettings} settings
   */
  constructor(fn, settings) {
    super(fn, settings.signal);
    this.settings = settings;
  }

  hasRoom() {
    const time = now();
    const live = this.expiries.findIndex((expiry) => expiry > time);
    this.expiries.splice(0, live === -1 ? Infinity : live);
    return this.expiries.length < this.settings.limit && this.active < this.settings.concurrency;
  }

  isFree() {
    return !this.signal?.aborted && this.waiting.size === 0 && this.hasRoom();
  }

  /** @param {Call} call */
  start(call) {
    // In a fixed window, all calls stop counting together with the first.
    const shared = this.settings.strict ? undefined : this.expiries[0];
    this.expiries.push(shared ?? now() + this.settings.interval);
    this.active++;
    const finish = () => {
      this.active--;
      this.advance();
    };
    const result = this.invoke(call.args);
    result.then(finish, finish);
    call.resolve(result);
  }

  advance() {
    while (this.waiting.size > 0 && this.hasRoom()) this.start(this.release(1)[0]);
    const limited = this.waiting.size > 0 && this.expiries.length >= this.settings.limit;
    if (limited) this.setTimer(() => this.advance(), Math.max(this.expiries[0] - now(), 1));
    else this.setTimer();
  }

  /** @param {Call} call */
  accept(call) {
    const { overflow, maxPending } = this.settings;
    if (this.isFree()) return this.start(call);
    if (overflow === 'drop' || this.waiting.size >= maxPending)
      return discard(call, ERR_THROTTLED());
    this.hold(call);
    return this.advance();
  }

  /** @param {unknown} reason */
  cancel(reason) {
    this.expiries = [];
    super.cancel(reason);
  }
}

/**
 * Starts `fn` at most `limit` times in `interval` milliseconds.
 * @param {unknown} fn
 * @param {unknown} limit
 * @param {unknown} interval
 * @param {Partial<ThrottleSettings>} options
 */
function throttle(fn, limit, interval, options = {}) {
  checkFunction(fn, 'fn');
  checkInteger(limit, 'limit', 1);
  checkInteger(interval, 'interval', 0, MAX_DELAY);
  checkObject(options, 'options');
  const { concurrency = Infinity, maxPending = Infinity, overflow = 'queue' } = options;
  const { signal, strict = false } = options;
  if (concurrency !== Infinity) checkInteger(concurrency, 'options.concurrency', 1);
  if (maxPending !== Infinity) checkInteger(maxPending, 'options.maxPending', 0);
  checkOneOf(overflow, 'options.overflow', ['queue', 'drop']);
  checkBoolean(strict, 'options.strict');
  const settings = { limit, interval, concurrency, maxPending, overflow, signal, strict };
  const pacer = new Throttle(fn, settings);
  return pacer.wrap(
    (call) => pacer.accept(call),
    { hasImmediateCapacity: () => pacer.isFree() },
    { activeCount: () => pacer.active },
  );
}

module.exports = { debounce, throttle };
