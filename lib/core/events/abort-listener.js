'use strict';

const { AbortError, ERR_INVALID_ARG_TYPE } = require('../errors');
const { checkAbortSignal, checkFunction } = require('../errors/check');

/** @import { AbortSignal } from './abort' */

/**
 * Listens once for 'abort', in a way that other listeners cannot stop.
 * @param {AbortSignal} signal
 * @param {Function} listener
 * @returns {Disposable}
 */
function addAbortListener(signal, listener) {
  if (signal === undefined) throw ERR_INVALID_ARG_TYPE('signal', 'AbortSignal', signal);
  checkAbortSignal(signal, 'signal');
  checkFunction(listener, 'listener');
  if (signal.aborted) {
    require('../ticks').queueMicrotask(() => listener());
    return { [Symbol.dispose]() {} };
  }
  const { kUnstoppable } = require('./event-target');
  // A computed key in a literal is a call into the engine, which a plain assignment is not.
  /** @type {import('./event-target').OwnListenerOptions} */
  const options = { once: true };
  options[kUnstoppable] = true;
  signal.addEventListener('abort', listener, options);
  const watch = /** @type {Disposable} */ ({});
  watch[Symbol.dispose] = () => signal.removeEventListener('abort', listener);
  return watch;
}

/**
 * The error of an operation that `signal` has stopped.
 * @param {AbortSignal} signal
 */
function abortErrorOf(signal) {
  return new AbortError(undefined, { cause: signal.reason });
}

module.exports = { abortErrorOf, addAbortListener };
