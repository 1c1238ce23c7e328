'use strict';

// An operation checks its arguments and returns a plan, which says what to do but not how to wait.
// The plan is one call of the binding, or a generator that yields such calls and gets their
// results. The synchronous, callback and promise forms of an operation all run the same plan.

const { Request } = require('../../core/callback-scope');
const { captureStackTrace } = require('../../core/errors/define');

/**
 * @template [T=void]
 * @typedef {Generator<unknown, T, any>} Steps Each `yield` has a type of its own, which the checker
 *   cannot follow.
 */
/**
 * @template [T=unknown]
 * @typedef {Call<T> | Steps<T>} Plan
 */
/** @typedef {Error & { code?: string, errno?: number, syscall?: string }} Failure */
/**
 * @template [T=unknown]
 * @typedef {(error: Failure | null, value: T) => void} Done There is no value after an error.
 */
/** @typedef {(error: unknown, value?: unknown) => void} Settle A `Done`, as its caller sees it. */

/** @template [T=unknown] */
class Call {
  /**
   * @param {(request?: Request) => unknown} start Settles the request or, given none, returns the
   *   result.
   * @param {(result: any) => T} [shape] Turns the binding's result into what the program gets.
   * @param {unknown} [data] The program's buffer or string, which reads and writes hand back.
   */
  constructor(start, shape, data) {
    this.start = start;
    this.shape = shape;
    this.data = data;
  }

  /**
   * @template U
   * @param {(value: T) => U} next Gets what this call gives, and gives the result.
   * @returns {Call<U>}
   */
  map(next) {
    const { shape } = this;
    return new Call(this.start, shape ? (result) => next(shape(result)) : next, this.data);
  }
}

/** @type {(() => void) | undefined} */
let onBlocking;

/** @param {() => void} listener Called before each operation that blocks the loop. */
function traceBlocking(listener) {
  onBlocking = listener;
}

/**
 * @template T
 * @param {Plan<T>} plan
 * @returns {T}
 */
function runSync(plan) {
  onBlocking?.();
  return plan instanceof Call ? callSync(plan) : stepSync(plan);
}

/** @type {<T>(call: Call<T>) => T} */
function callSync({ start, shape }) {
  return shape === undefined ? /** @type {never} */ (start()) : shape(start());
}

/** @type {<T>(steps: Steps<T>) => T} */
function stepSync(steps) {
  let step = steps.next();
  while (!step.done) {
    let result;
    try {
      result = callSync(/** @type {Call} */ (step.value));
    } catch (error) {
      step = steps.throw(error);
      continue;
    }
    step = steps.next(result);
  }
  return step.value;
}

/**
 * @template T
 * @param {Plan<T>} plan A generator may also yield a promise, to wait for it.
 * @param {Done<T>} done Never called before this function returns.
 * @param {string} [type] What async hooks call the requests.
 */
function runAsync(plan, done, type = 'FSREQCALLBACK') {
  if (plan instanceof Call) callAsync(plan, /** @type {Settle} */ (done), type);
  else stepAsync(plan, /** @type {Settle} */ (done), type);
}

/**
 * @param {Call} call
 * @param {Settle} done
 * @param {string} type
 */
function callAsync({ start, shape }, done, type) {
  /** @type {Settle} */
  const shaped = (error, result) => {
    if (error) return done(error);
    let value;
    try {
      value = /** @type {Function} */ (shape)(result);
    } catch (failure) {
      return done(failure);
    }
    done(null, value);
  };
  start(new Request(type, shape === undefined ? done : shaped));
}

/**
 * @param {Steps<unknown>} steps
 * @param {Settle} done
 * @param {string} type
 */
function stepAsync(steps, done, type) {
  const { ownTick } = require('../../core/ticks');
  let waited = false;

  /** @type {Settle} */
  const onResult = (error, result) => resume(Boolean(error), error || result);

  /**
   * @param {boolean} failed
   * @param {unknown} outcome
   * @returns {void}
   */
  function resume(failed, outcome) {
    let step;
    try {
      step = failed ? steps.throw(outcome) : steps.next(outcome);
    } catch (error) {
      return waited ? done(error) : ownTick(done, error);
    }
    const { value } = step;
    if (step.done) return waited ? done(null, value) : ownTick(done, null, value);
    if (value instanceof Call) {
      try {
        callAsync(value, onResult, type);
      } catch (error) {
        return resume(true, error);
      }
    } else {
      // By way of a tick, so that an exception of `done` is not taken for a rejection.
      Promise.resolve(value).then(
        (result) => ownTick(resume, false, result),
        (error) => ownTick(resume, true, error),
      );
    }
    waited = true;
  }

  resume(false, undefined);
}

/**
 * @template T
 * @param {Plan<T>} plan
 * @returns {Promise<T>}
 */
function runPromised(plan) {
  return new Promise((resolve, reject) => {
    /** @type {Done<T>} */
    const settle = (error, value) => {
      if (!error) resolve(value);
      else if (error.syscall === undefined) reject(error);
      else resolve(rejectWithAwaiters(error));
    };
    runAsync(plan, settle, 'FSREQPROMISE');
  });
}

/**
 * A system error made by the loop has no stack. V8 lists the functions that await a promise only
 * from a job that leads to them, and that link is made one job after the promise is adopted.
 * @param {Error} error
 * @returns {Promise<never>}
 */
async function rejectWithAwaiters(error) {
  await undefined;
  await undefined;
  captureStackTrace(error, rejectWithAwaiters);
  throw error;
}

module.exports = { Call, runAsync, runPromised, runSync, traceBlocking };
