'use strict';

const { setTimeout, clearTimeout } = require('../../core/timers/internal');
const { failure } = require('./failure');

/** @typedef {import('./failure').Failure} Failure */
/** @typedef {(failure?: Failure) => void} Settle Ends a step. Only the first call counts. */

/**
 * Calls a test's or a hook's function, which ends by returning, by its promise or by a callback.
 * @param {Function} fn
 * @param {object} context
 * @param {string} failureType What a throw counts as.
 * @param {Settle} settle
 */
function invoke(fn, context, failureType, settle) {
  const fail = (/** @type {unknown} */ thrown) => settle(failure(failureType, thrown));
  try {
    if (fn.length < 2) {
      Promise.resolve(Reflect.apply(fn, context, [context])).then(() => settle(), fail);
      return;
    }
    // The promise holds a synchronous call of `done` back until the function has returned.
    const called = Promise.withResolvers();
    let calls = 0;
    const done = (/** @type {unknown} */ error) => {
      if (++calls === 2)
        throw failure('multipleCallbackInvocations', 'callback invoked multiple times');
      called.resolve({ error });
    };
    if (Reflect.apply(fn, context, [context, done]) instanceof Promise) {
      settle(failure('callbackAndPromisePresent', 'passed a callback but also returned a Promise'));
    }
    called.promise.then(({ error }) => (error ? fail(error) : settle()));
  } catch (thrown) {
    fail(thrown);
  }
}

/**
 * Calls `stop` when the time runs out or the signal aborts. Returns what calls that off.
 * @param {import('./definition').HookOptions} limits
 * @param {(failure: Failure) => void} stop
 */
function enforce({ timeout = Infinity, signal }, stop) {
  const expire = () => stop(failure('testTimeoutFailure', `test timed out after ${timeout}ms`));
  const abort = () =>
    stop(failure('testAborted', /** @type {NonNullable<typeof signal>} */ (signal).reason));
  const timer = timeout === Infinity ? undefined : setTimeout(expire, timeout);
  if (signal?.aborted) abort();
  else signal?.addEventListener('abort', abort);
  return () => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  };
}

module.exports = { enforce, invoke };
