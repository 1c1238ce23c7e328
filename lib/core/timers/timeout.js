'use strict';

// `setTimeout` and `setInterval`. Timeouts of one length form a queue, and a heap orders the queues
// (schedule.js). One timer of the loop serves them all.

const native = require('native:timers');
const { kAsyncId, kContext, kTriggerId } = require('../callback-scope/keys');
const scope = require('../callback-scope');
const { drain } = require('../ticks');
const { add, nextDue, remove, shift, takeDue } = require('./schedule');
const process = require('../process');
const { onRestore, onSave } = require('../snapshot');

/** @import { InspectOptions } from '../inspect' */
/** @import { Link } from './schedule' */
/** @typedef {Timeout & { _onTimeout: Function }} Uncleared */

const { emitDestroy, enter, leave, listeners, renew } = scope;
const { defaultTriggerId, getContext, nextAsyncId } = scope;
const { apply } = Reflect;
const { now } = native;

const LONGEST = 2 ** 31 - 1;
const kRefed = Symbol('refed');

let referenced = 0;
/** @type {number | undefined} When the loop's timer fires. Undefined until one is set. */
let wakeTime;
/** The time at which the timers phase began. What falls due during it waits for the next. */
let phaseStart = 0;

/** @type {Map<string, Timeout> | undefined} Those that the program has turned into a number. */
let byNumber;
const warned = new Set();

/** @param {number} change */
function countReferences(change) {
  referenced += change;
  if (referenced === 0 || referenced === change) native.refTimers(referenced > 0);
}

/** @param {number} due */
function wakeBy(due) {
  if (wakeTime !== undefined && due >= wakeTime) return;
  if (wakeTime === undefined) native.connectTimers(runTimeouts);
  wakeTime = due;
  native.wakeAt(due);
}

/** @param {number} delay One that is not between 1 and the longest. */
function warnOfDelay(delay) {
  let type = 'TimeoutOverflowWarning';
  let problem = 'does not fit into a 32-bit signed integer';
  if (delay >= 0 && delay < 1) return;
  if (!(delay > LONGEST)) {
    type = delay < 0 ? 'TimeoutNegativeWarning' : 'TimeoutNaNWarning';
    problem = delay < 0 ? 'is a negative number' : 'is not a number';
    if (warned.has(type)) return;
    warned.add(type);
  }
  process.emitWarning(`${delay} ${problem}.\nTimeout duration was set to 1.`, type);
}

class Timeout {
  /**
   * @param {Function} callback
   * @param {number | undefined} delay
   * @param {unknown[] | undefined} args
   * @param {boolean} repeats
   * @param {boolean} isReferenced
   */
  constructor(callback, delay, args, repeats, isReferenced) {
    let duration = delay === undefined ? 1 : delay * 1;
    if (!(duration >= 1 && duration <= LONGEST)) {
      warnOfDelay(duration);
      duration = 1;
    }
    this._idleTimeout = duration;
    /** @type {Link | null} */
    this._idlePrev = null;
    /** @type {Link | null} */
    this._idleNext = null;
    this._idleStart = 0;
    /** @type {Function | null} */
    this._onTimeout = callback;
    this._timerArgs = args;
    this._repeat = repeats ? duration : null;
    this._destroyed = false;
    this[kRefed] = isReferenced;
    this[kAsyncId] = nextAsyncId();
    this[kTriggerId] = defaultTriggerId();
    this[kContext] = getContext();
    if (listeners.init !== null) listeners.init(this[kAsyncId], 'Timeout', this[kTriggerId], this);
    start(this, now());
    if (isReferenced) countReferences(1);
  }

  refresh() {
    if (this._idleTimeout < 0) return this;
    remove(this);
    start(this, now());
    if (this._destroyed) {
      this._destroyed = false;
      if (this[kRefed]) countReferences(1);
      renew(this, 'Timeout');
    }
    return this;
  }

  ref() {
    if (!this[kRefed] && !this._destroyed) countReferences(1);
    this[kRefed] = true;
    return this;
  }

  unref() {
    if (this[kRefed] && !this._destroyed) countReferences(-1);
    this[kRefed] = false;
    return this;
  }

  hasRef() {
    return this[kRefed];
  }

  close() {
    clearTimeout(this);
    return this;
  }

  [Symbol.dispose]() {
    clearTimeout(this);
  }

  [Symbol.toPrimitive]() {
    if (!this._destroyed) (byNumber ??= new Map()).set(`${this[kAsyncId]}`, this);
    return this[kAsyncId];
  }

  /**
   * Its neighbours would lead to every other timeout.
   * @param {number} _depth
   * @param {InspectOptions} options
   */
  [Symbol.for('nodejs.util.inspect.custom')](_depth, options) {
    return require('../inspect').inspect(this, { ...options, depth: 0, customInspect: false });
  }
}

/** @type {(timeout: Timeout, time: number) => void} */
function start(timeout, time) {
  const duration = timeout._idleTimeout | 0;
  timeout._idleStart = time;
  add(timeout, duration, time + duration);
  wakeBy(time + duration);
}

/** @param {Timeout} timeout */
function destroy(timeout) {
  if (timeout._destroyed) return;
  timeout._destroyed = true;
  remove(timeout);
  byNumber?.delete(`${timeout[kAsyncId]}`);
  if (timeout[kRefed]) countReferences(-1);
  emitDestroy(timeout);
}

/** @param {Uncleared} timeout */
function fire(timeout) {
  const time = timeout._repeat ? now() : phaseStart;
  enter(timeout, timeout[kAsyncId], timeout[kContext]);
  try {
    const args = timeout._timerArgs;
    if (args === undefined) timeout._onTimeout();
    else apply(timeout._onTimeout, timeout, args);
  } finally {
    if (timeout._repeat && timeout._idleTimeout !== -1) {
      timeout._idleTimeout = timeout._repeat;
      remove(timeout);
      start(timeout, time);
    } else if (timeout._idleNext === null) {
      destroy(timeout);
    }
  }
  leave();
}

/** @param {boolean} isResuming Whether the last call ended in an exception. */
function runTimeouts(isResuming) {
  if (!isResuming) phaseStart = now();
  for (let timeout; (timeout = takeDue(phaseStart)) !== null;) {
    if (timeout._onTimeout) fire(/** @type {Uncleared} */ (timeout));
    else destroy(timeout);
    drain();
  }
  wakeTime = Infinity;
  wakeBy(nextDue());
}

/** @param {Timeout | number | string | null | undefined} timer A timeout, or the number that it was turned into. */
function clearTimeout(timer) {
  const timeout =
    typeof timer === 'number' || typeof timer === 'string' ? byNumber?.get(`${timer}`) : timer;
  if (!timeout?._onTimeout) return;
  timeout._onTimeout = null;
  timeout._idleTimeout = -1;
  if (timeout[kRefed] !== undefined) destroy(timeout);
}

/** @param {Timeout | number | string | null | undefined} timer */
function clearInterval(timer) {
  clearTimeout(timer);
}

// Those that are left are not referenced. Their time stands still while the snapshot is on disk.
onSave(() => (phaseStart = now()));
onRestore(() => {
  shift(now() - phaseStart);
  wakeTime = undefined;
  if (nextDue() < Infinity) wakeBy(nextDue());
});

const referencedTimeouts = () => referenced;

module.exports = {
  LONGEST,
  Timeout,
  clearInterval,
  clearTimeout,
  referencedTimeouts,
};
