'use strict';

const { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_ARG_TYPE, ERR_INVALID_THIS } = require('../errors');
const { checkUint32 } = require('../errors/check');
const { stackless } = require('../errors/define');
const { Timeout, clearTimeout } = require('../timers/timeout');
const { Event, trusted } = require('./event');
const { EventTarget, defineEventHandler } = require('./event-target');
const { kMaxListeners } = require('./symbols');
const { countOf, kListenersChanged } = require('./target-listeners');
const { redefine } = require('../members');
const { exposeClass, showFields } = require('../webidl');

const kReason = Symbol('kReason');
const kAborted = Symbol('kAborted');
/** The `Tie` of a signal from `timeout` or `any`. */
const kTie = Symbol('kTie');
/** The ties of the signals that follow this one. */
const kDependantSignals = Symbol('kDependantSignals');

/** @typedef {AbortSignal & { [kTie]?: Tie, [kDependantSignals]?: Set<Tie> }} Signal */

const PERMIT = Symbol('permit');

/**
 * How a timer or a source holds a signal that it will abort: firmly only while somebody would
 * notice, so that signals nobody listens to are collected.
 */
class Tie {
  /** @type {AbortSignal | null} */
  pinned = null;
  /** @type {WeakRef<Signal>[]} */
  sources = [];
  /** @type {Timeout | null} */
  timer = null;

  /** @param {Signal} signal */
  constructor(signal) {
    this.signal = new WeakRef(signal);
    signal[kTie] = this;
  }

  release() {
    this.pinned = null;
    if (this.timer !== null) clearTimeout(this.timer);
    for (const source of this.sources.splice(0).map((each) => each.deref())) {
      if (!source) continue;
      /** @type {Set<Tie>} */ (source[kDependantSignals]).delete(this);
      repin(source);
    }
  }
}

/** @type {FinalizationRegistry<WeakRef<Tie>>} A tie that is gone has nothing left to release. */
const collected = new FinalizationRegistry((tie) => tie.deref()?.release());

/** @param {Signal} signal */
function tie(signal) {
  const made = new Tie(signal);
  collected.register(signal, new WeakRef(made));
  return made;
}

/** @param {Signal} signal */
const isHeard = (signal) => countOf(signal, 'abort') > 0;

/** @param {Signal} signal */
function repin(signal) {
  if (signal[kTie] === undefined || signal[kAborted]) return;
  const heard = isHeard(signal) || signal[kDependantSignals]?.size;
  signal[kTie].pinned = heard ? signal : null;
}

/** @type {typeof import('../webidl/dom-exception').DOMException | undefined} */
let DOMException;
const exceptionClass = () => (DOMException ??= require('../webidl/dom-exception').DOMException);

/** @import { InspectOptions } from '../inspect' */
/** @import { Target } from './target-listeners' */

/** It has no frames in Node either. */
const defaultReason = () => stackless(exceptionClass(), 'This operation was aborted', 'AbortError');

/**
 * Marks a signal and all that follow it before any listener runs.
 * @param {Signal} signal
 * @param {unknown} reason
 */
function abortSignal(signal, reason) {
  if (signal[kAborted]) return;
  const ties = signal[kDependantSignals];
  const followers = ties && [...ties].flatMap((each) => each.signal.deref() ?? []);
  markAborted(signal, reason);
  followers?.forEach((follower) => markAborted(follower, reason));
  announceAbort(signal);
  followers?.forEach(announceAbort);
}

/**
 * @param {Signal} signal
 * @param {unknown} reason
 */
function markAborted(signal, reason) {
  signal[kAborted] = true;
  signal[kReason] = reason;
  signal[kTie]?.release();
  return signal;
}

/** @param {Signal} signal */
function announceAbort(signal) {
  if (isHeard(signal)) signal.dispatchEvent(trusted(new Event('abort')));
}

/** @param {AbortSignal} signal */
function checked(signal) {
  if (signal?.[kAborted] === undefined) throw ERR_INVALID_THIS('AbortSignal');
  return signal;
}

class AbortSignal extends EventTarget {
  /** @param {symbol} [permit] */
  constructor(permit = undefined) {
    if (permit !== PERMIT) throw ERR_ILLEGAL_CONSTRUCTOR();
    super();
    this[kMaxListeners] = 0;
    this[kAborted] = false;
    /** @type {unknown} */
    this[kReason] = undefined;
  }

  /** @returns {boolean} */
  get aborted() {
    return checked(this)[kAborted];
  }

  get reason() {
    return checked(this)[kReason];
  }

  throwIfAborted() {
    const self = checked(this);
    if (self[kAborted]) throw self[kReason];
  }

  /**
   * @param {number} depth
   * @param {InspectOptions} options
   * @returns {string | this}
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    return depth < 0 ? this : showFields(this, { aborted: this.aborted }, depth, options);
  }

  /** @param {unknown} [reason] */
  static abort(reason = defaultReason()) {
    return markAborted(new AbortSignal(PERMIT), reason);
  }

  /** @param {number} delay */
  static timeout(delay) {
    checkUint32(delay, 'delay');
    const signal = new AbortSignal(PERMIT);
    expire(tie(signal), delay);
    return signal;
  }

  /** @param {Iterable<AbortSignal>} signals */
  static any(signals) {
    if (typeof signals !== 'object' || typeof signals?.[Symbol.iterator] !== 'function') {
      throw ERR_INVALID_ARG_TYPE('signals', 'Iterable', signals);
    }
    const given = [...signals];
    given.forEach((each, index) => {
      if (each?.[kAborted] !== undefined) return;
      throw ERR_INVALID_ARG_TYPE(`signals[${index}]`, 'AbortSignal', each);
    });
    const first = given.find((each) => each[kAborted]);
    if (first) return AbortSignal.abort(first[kReason]);

    const signal = new AbortSignal(PERMIT);
    const own = tie(signal);
    /** @type {Set<Signal>} */
    const origins = new Set();
    for (const each of given) for (const origin of originsOf(each)) origins.add(origin);
    for (const source of origins) {
      own.sources.push(new WeakRef(source));
      (source[kDependantSignals] ??= new Set()).add(own);
      repin(source);
    }
    return signal;
  }
}
/** @type {Target} */ (AbortSignal.prototype)[kListenersChanged] = function () {
  repin(/** @type {AbortSignal} */ (this));
};
defineEventHandler(AbortSignal.prototype, 'abort');
exposeClass(AbortSignal);
redefine(AbortSignal.prototype, 'reason throwIfAborted', { enumerable: false });

/**
 * A signal from `any` stands for its sources, so that no chain ever forms.
 * @param {Signal} signal
 * @returns {Signal[]}
 */
function originsOf(signal) {
  /** @type {Tie | undefined} */
  const own = signal[kTie];
  if (own === undefined || own.timer !== null) return [signal];
  return own.sources.map((source) => source.deref()).filter((source) => source !== undefined);
}

/**
 * @param {Tie} own
 * @param {number} delay
 */
function expire(own, delay) {
  const onTimeout = () => {
    const signal = own.signal.deref();
    if (!signal) return;
    const message = 'The operation was aborted due to timeout';
    abortSignal(signal, new (exceptionClass())(message, 'TimeoutError'));
  };
  own.timer = new Timeout(onTimeout, delay, undefined, false, false);
}

class AbortController {
  /** @type {AbortSignal | undefined} */
  #signal;

  get signal() {
    return (this.#signal ??= new AbortSignal(PERMIT));
  }

  /** @param {unknown} [reason] */
  abort(reason = undefined) {
    const signal = (this.#signal ??= new AbortSignal(PERMIT));
    if (!signal[kAborted]) abortSignal(signal, reason === undefined ? defaultReason() : reason);
  }

  /**
   * @param {number} depth
   * @param {InspectOptions} options
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    return depth < 0 ? this : showFields(this, { signal: this.signal }, depth, options);
  }
}
exposeClass(AbortController);

module.exports = { AbortController, AbortSignal };
