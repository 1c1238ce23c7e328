'use strict';

// What an emitter does when things go wrong: unheard errors, rejected listeners and leaks.

const { captureStackTrace, defineErrors } = require('../errors/define');
const { kCapture, kEmittedAt } = require('./symbols');
const process = require('../process');

/** @import { EventEmitter, EventName } from './types' */

const { ERR_UNHANDLED_ERROR } = defineErrors({
  ERR_UNHANDLED_ERROR: [Error, (shown) => `Unhandled error. (${shown})`],
});

/**
 * What `emit('error', value)` throws when nobody listens.
 * @param {EventEmitter} emitter
 * @param {unknown} value
 * @param {Function} emit
 */
function unhandledError(emitter, value, emit) {
  if (value instanceof Error) {
    const site = { stack: '' };
    captureStackTrace(site, emit);
    const kind = emitter.constructor?.name;
    const where = kind && kind !== 'EventEmitter' ? ` on ${kind} instance` : '';
    const describe = () => `\nEmitted 'error' event${where} at:${framesOf(site.stack)}`;
    // Reflect, because a frozen error is thrown all the same.
    Reflect.defineProperty(value, kEmittedAt, { get: describe, configurable: true });
    return value;
  }
  let shown = value;
  try {
    shown = require('../inspect').inspect(value);
  } catch {
    // A custom inspector that throws must not hide the error.
  }
  return Object.assign(ERR_UNHANDLED_ERROR(shown), { context: value });
}

/** @param {unknown} stack */
function framesOf(stack) {
  return String(stack).replace(/^.*/, '');
}

/**
 * Reports the rejection of a promise that a listener returned.
 * @param {EventEmitter} emitter
 * @param {unknown} result
 * @param {EventName} name
 * @param {unknown[]} args
 */
function captureRejection(emitter, result, name, args) {
  const { nextTick } = require('../ticks');
  /** @param {unknown} reason */
  const report = (reason) => {
    const handler = /** @type {EventEmitter & Record<symbol, unknown>} */ (emitter)[
      Symbol.for('nodejs.rejection')
    ];
    if (typeof handler === 'function') {
      handler.call(emitter, reason, name, ...args);
      return;
    }
    // An 'error' listener that rejects as well would loop for ever.
    const capturing = emitter[kCapture];
    emitter[kCapture] = false;
    try {
      emitter.emit('error', reason);
    } finally {
      emitter[kCapture] = capturing;
    }
  };
  try {
    const then = /** @type {Partial<PromiseLike<unknown>> | null} */ (result)?.then;
    // From a tick, so that a throw is an uncaught exception and not one more rejection.
    if (typeof then === 'function') {
      then.call(result, undefined, (/** @type {unknown} */ reason) => nextTick(report, reason));
    }
  } catch (error) {
    emitter.emit('error', error);
  }
}

/**
 * @param {object} owner An emitter or an EventTarget.
 * @param {EventName} type
 * @param {number} count
 * @param {number} limit
 * @param {'emitter' | 'target'} [role]
 */
function warnOfLeak(owner, type, count, limit, role = 'emitter') {
  const shown = require('../inspect').inspect(owner, { depth: -1 });
  const [kind, remedy] = role === 'emitter' ? ['EventEmitter', role] : ['EventTarget', 'events'];
  const warning = new Error(
    `Possible ${kind} memory leak detected. ${count} ${String(type)} listeners added to ${shown}. ` +
      `MaxListeners is ${limit}. Use ${remedy}.setMaxListeners() to increase limit`,
  );
  Object.assign(warning, { name: 'MaxListenersExceededWarning', [role]: owner, type, count });
  process.emitWarning(warning);
}

module.exports = { captureRejection, unhandledError, warnOfLeak };
