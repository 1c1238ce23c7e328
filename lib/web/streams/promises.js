'use strict';

// Promise plumbing that a program's patches to Promise cannot reach.

const { ERR_INVALID_THIS } = require('../../core/errors');

const { then } = Promise.prototype;
const FULFILLED = Promise.resolve();

/** @type {{ (): Promise<void>, <T>(value: T): Promise<Awaited<T>> }} */
const fulfilled = Promise.resolve.bind(Promise);
/** @type {(reason: unknown) => Promise<never>} */
const rejected = Promise.reject.bind(Promise);

/** What an internal `pull` or `write` returns when it needs no promise to track it. */
const UNTRACKED = Symbol('untracked');

function ignore() {}

/**
 * A member that returns a promise rejects where another would throw (§3.7.7 of Web IDL).
 * @param {string} className
 */
function rejectInvalidThis(className) {
  return rejected(ERR_INVALID_THIS(className));
}

/** @param {() => void} task Runs as a microtask. */
function soon(task) {
  then.call(FULFILLED, task);
}

/**
 * @template T, Result
 * @param {T} result A promise or a plain value.
 * @param {(value: Awaited<T>) => Result} onValue
 * @param {(reason: unknown) => unknown} [onError]
 */
function after(result, onValue, onError) {
  // Two calls, since the compiler inlines `then` only where it knows the promise.
  if (result === undefined)
    return /** @type {Promise<Awaited<Result>>} */ (then.call(FULFILLED, onValue));
  return /** @type {Promise<Awaited<Result>>} */ (then.call(fulfilled(result), onValue, onError));
}

/**
 * Calls an optional method of a source, sink or transformer. What it throws becomes a rejection.
 * @param {Function | undefined} method
 * @param {unknown} owner
 * @param {unknown[]} args
 * @returns {unknown}
 */
function attempt(method, owner, ...args) {
  try {
    return method === undefined ? undefined : Reflect.apply(method, owner, args);
  } catch (error) {
    return rejected(error);
  }
}

/**
 * A promise with its two ends, which are set as it is made.
 * @template [T=void]
 */
class Deferred {
  resolve = /** @type {(value: T | PromiseLike<T>) => void} */ (/** @type {unknown} */ (undefined));
  reject = /** @type {(reason: unknown) => void} */ (/** @type {unknown} */ (undefined));
  /** @type {Promise<T>} */
  promise = new Promise((resolve, reject) => {
    this.resolve = resolve;
    this.reject = reject;
  });
}

/**
 * A state that programs see as a promise, such as `closed` or `ready`. The promise is made only
 * when someone asks, is replaced when a settled state changes, and never counts as unhandled.
 */
class Status {
  /** @type {'pending' | 'fulfilled' | 'rejected'} */
  state = 'pending';
  /** @type {(() => unknown) | undefined} */
  #explain;
  /** @type {Deferred | undefined} */
  #shown;

  get promise() {
    if (this.#shown === undefined) {
      this.#shown = new Deferred();
      this.#publish(this.#shown);
    }
    return this.#shown.promise;
  }

  /**
   * @param {Status['state']} state
   * @param {() => unknown} [explain] Makes the reason of a rejection.
   */
  set(state, explain) {
    if (state === this.state && explain === this.#explain) return;
    if (this.state !== 'pending') this.#shown = undefined;
    this.state = state;
    this.#explain = explain;
    if (this.#shown !== undefined) this.#publish(this.#shown);
  }

  /** @param {Deferred} shown */
  #publish(shown) {
    if (this.state === 'fulfilled') shown.resolve();
    if (this.state !== 'rejected') return;
    then.call(shown.promise, undefined, ignore);
    shown.reject(/** @type {() => unknown} */ (this.#explain)());
  }

  /** @param {{ state: string, error: unknown }} stream Whose end this is to show. */
  follow(stream) {
    if (this.state !== 'pending') return;
    if (stream.state === 'closed') this.set('fulfilled');
    else if (stream.state === 'errored') this.set('rejected', () => stream.error);
  }
}

module.exports = {
  Deferred,
  Status,
  UNTRACKED,
  after,
  attempt,
  fulfilled,
  ignore,
  rejectInvalidThis,
  rejected,
  soon,
};
