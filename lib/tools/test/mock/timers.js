'use strict';

// `mock.timers`: puts a clock of our own behind the timer functions and `Date`.

const { ERR_INVALID_ARG_VALUE, ERR_INVALID_STATE } = require('../../../core/errors');
const { checkArray, checkNumber, checkObject, checkString } = require('../../../core/errors/check');
const timers = require('../../../node/timers');
const promises = require('../../../node/timers/promises');
const { waitingOn } = require('../../../node/timers/waiting');
const { isDate } = require('../../../core/types');
const { Clock, Timer } = require('./clock');

/** @typedef {[owner: object, name: string, standIn: unknown]} Patch */

/** @param {Clock} clock */
function mockDate(clock) {
  const Real = globalThis.Date;
  if (Reflect.get(Real, 'isMock')) throw ERR_INVALID_STATE('Date is already being mocked!');
  /** @type {Record<string | symbol, unknown>} */
  const own = { __proto__: null, isMock: true, now: () => clock.now, toString: () => `${Real}` };
  return new Proxy(Real, {
    apply: () => new Real(clock.now).toString(),
    construct: (_, args, target) =>
      Reflect.construct(Real, args.length > 0 ? args : [clock.now], target),
    get: (_, key) => (key in own ? own[key] : Reflect.get(Real, key)),
  });
}

/**
 * The patches for one kind of timer, in all the places that have it.
 * @param {Clock} clock
 * @param {'Timeout' | 'Interval' | 'Immediate'} kind
 * @returns {Patch[]}
 */
function timerPatches(clock, kind) {
  /** @type {(fn: Function, ...rest: unknown[]) => Timer} */
  const set = (fn, ...rest) => {
    const delay = kind === 'Immediate' ? undefined : rest.shift();
    const fire = () => Reflect.apply(fn, timer, rest);
    /** @type {Timer} */
    const timer =
      kind === 'Immediate'
        ? clock.setImmediate(fire)
        : clock.setTimer(fire, /** @type {number} */ (delay), kind === 'Interval');
    return timer;
  };
  const clearReal = timers[`clear${kind}`];
  const clear = (/** @type {unknown} */ timer) => {
    // A timer from before the mock is a real one.
    if (typeof timer === 'object' && !(timer instanceof Timer))
      /** @type {Function} */ (clearReal)(timer);
    else clock.cancel(Number(timer));
  };
  const wait = waitingFor(clock)[`set${kind}`];
  Reflect.set(set, Symbol.for('nodejs.util.promisify.custom'), wait);
  /** @type {Patch[]} */
  const patches = [[promises, `set${kind}`, wait]];
  for (const owner of [globalThis, timers]) {
    patches.push([owner, `set${kind}`, set], [owner, `clear${kind}`, clear]);
  }
  return patches;
}

/** @param {Clock} clock */
function waitingFor(clock) {
  return waitingOn(
    (fire, delay, repeats) => clock.setTimer(fire, /** @type {number} */ (delay), repeats),
    (fire) => clock.setImmediate(fire),
  );
}

/** @type {Record<string, (clock: Clock) => Patch[]>} */
const APIS = {
  Date: (clock) => [[globalThis, 'Date', mockDate(clock)]],
  setTimeout: (clock) => timerPatches(clock, 'Timeout'),
  setInterval: (clock) => timerPatches(clock, 'Interval'),
  setImmediate: (clock) => timerPatches(clock, 'Immediate'),
  'scheduler.wait'(clock) {
    /** @type {(delay: number, options: object) => Promise<unknown>} */
    const wait = (delay, options) => waitingFor(clock).setTimeout(delay, undefined, options);
    return [[promises.scheduler, 'wait', wait]];
  },
  'AbortSignal.timeout'(clock) {
    const { AbortController, AbortSignal } = require('../../../core/events/abort');
    const { DOMException } = require('../../../core/webidl/dom-exception');
    const timeout = (/** @type {number} */ delay) => {
      const controller = new AbortController();
      const reason = new DOMException('The operation was aborted due to timeout', 'TimeoutError');
      clock.setTimer(() => controller.abort(reason), delay, false);
      return controller.signal;
    };
    return [[AbortSignal, 'timeout', timeout]];
  },
};

/**
 * @param {Patch} patch
 * @returns {() => void} Undoes it.
 */
function apply([owner, name, value]) {
  const real = Object.getOwnPropertyDescriptor(owner, name);
  Object.defineProperty(owner, name, { value, writable: true, configurable: true });
  return () =>
    real ? Object.defineProperty(owner, name, real) : Reflect.deleteProperty(owner, name);
}

/** @type {import('../../../core/errors/check').Check<number>} */
function checkTime(time, name) {
  checkNumber(time, name);
  if (!(time >= 0)) throw ERR_INVALID_ARG_VALUE(name, time, 'must be a positive integer');
}

class MockTimers {
  /** @type {Clock | undefined} */
  #clock;
  /** @type {(() => void)[]} */
  #undo = [];

  /** @param {{ apis?: string[], now?: number | Date }} [options] */
  enable(options = {}) {
    if (this.#clock) throw ERR_INVALID_STATE('MockTimers is already enabled!');
    checkObject(options, 'options');
    const { apis = Object.keys(APIS), now = 0 } = options;
    const start = isDate(now) ? /** @type {Date} */ (now).getTime() : now;
    checkTime(start, 'options.now');
    checkArray(apis, 'options.apis');
    for (const [index, api] of apis.entries()) {
      checkString(api, `options.apis[${index}]`);
      if (!Object.hasOwn(APIS, api)) {
        throw ERR_INVALID_ARG_VALUE('options.apis', api, `option ${api} is not supported`);
      }
    }
    const clock = new Clock(start);
    this.#undo = [...new Set(apis)].flatMap((api) => APIS[api](clock)).map(apply);
    this.#clock = clock;
  }

  /** @param {unknown} [milliseconds] */
  tick(milliseconds = 1) {
    const clock = this.#enabledClock();
    checkTime(milliseconds, 'time');
    clock.advanceTo(clock.now + milliseconds);
  }

  runAll() {
    const clock = this.#enabledClock();
    clock.advanceTo(clock.horizon);
  }

  /** @param {unknown} [time] */
  setTime(time = 0) {
    checkTime(time, 'time');
    this.#enabledClock().now = time;
  }

  reset() {
    for (const undo of this.#undo.splice(0)) undo();
    this.#clock = undefined;
  }

  [Symbol.dispose]() {
    this.reset();
  }

  #enabledClock() {
    if (this.#clock) return this.#clock;
    throw ERR_INVALID_STATE('You should enable MockTimers first by calling the .enable function');
  }
}

module.exports = { MockTimers };
