'use strict';

// `createHook`. While no hook is enabled, nothing here is connected to anything.

const native = require('native:async_hooks');
const { enqueueMicrotask } = require('native:host');
const { checkBoolean } = require('../../core/errors/check');
const { defineErrors } = require('../../core/errors/define');
const { ERR_INVALID_ARG_VALUE } = require('../../core/errors');
const process = require('../../core/process');
const { option } = require('../../core/options');
const { soon } = require('../../core/timers/immediate');
const { promiseHooks } = require('./promise-hooks');
const { kAsyncId, kTriggerId } = require('../../core/callback-scope/keys');
const scope = require('../../core/callback-scope');
const { onRestore } = require('../../core/snapshot');

const { listeners } = scope;
const { defaultTriggerId, enter, getContext, isCurrent, leave, nextAsyncId } = scope;

const { ERR_ASYNC_CALLBACK } = defineErrors({
  ERR_ASYNC_CALLBACK: [TypeError, (name) => `${name} must be a function`],
});

const EVENTS = /** @type {const} */ (['init', 'before', 'after', 'destroy', 'promiseResolve']);

/** @typedef {typeof EVENTS[number]} EventName */
/** @typedef {{ hook: AsyncHook, tracksPromises: boolean } & Record<EventName, Function>} Entry */
/** @typedef {Partial<Record<EventName, Function>> & { trackPromises?: boolean }} Callbacks */
/** @typedef {Promise<unknown> & scope.AsyncResource} Identified A promise, once `identify` has seen it. */

/** @type {Entry[]} */
let enabled = [];
/** What `enabled` was when it last took effect. A change made by a hook waits for its end. */
let connected = enabled;
/** How many hooks are running. */
let depth = 0;

/** Destroy hooks wait for the check phase, unless this many do. */
const LARGEST_BATCH = 16384;

/** @type {number[]} */
let destroyed = [];

let isWatching = false;
onRestore(() => (isWatching = false));

/**
 * Has a resource destroyed when it is collected. Returns what `native.cancelWatch` takes.
 * @param {object} resource
 * @param {number} id
 */
function destroyWhenCollected(resource, id) {
  if (!isWatching) native.connectCollection(reportCollected);
  isWatching = true;
  // A chain of promises may never let the loop turn.
  if (native.hasCollected()) reportCollected();
  return native.watchCollection(resource, id);
}

function reportCollected() {
  const ids = new Float64Array(native.takeCollected().buffer);
  for (let i = 0; i < ids.length; i++) listeners.destroy?.(ids[i]);
}

/**
 * A function that calls these hooks' callbacks for one event, or null if none has one.
 * @param {Entry[]} entries
 * @param {EventName} event
 * @returns {((id: number, type?: string, triggerId?: number, resource?: object) => void) | null}
 */
function broadcaster(entries, event) {
  const targets = entries.filter((entry) => entry[event] !== undefined);
  if (targets.length === 0) return null;
  const callbacks = targets.map((entry) => entry[event].bind(entry.hook));
  const hasDetails = event === 'init';
  return (id, type, triggerId, resource) => {
    depth++;
    try {
      for (let i = 0; i < callbacks.length; i++) {
        const callback = callbacks[i];
        if (hasDetails) callback(id, type, triggerId, resource);
        else callback(id);
      }
    } catch (error) {
      fail(error);
    } finally {
      depth--;
    }
    if (depth === 0 && connected !== enabled) connect();
  };
}

/**
 * The program's picture of its own state is broken, so no handler may carry on.
 * @param {unknown} error
 */
function fail(error) {
  // The stack that ran out is the program's, and it meets that itself next.
  if (error instanceof RangeError && error.message === 'Maximum call stack size exceeded') return;
  const stack = /** @type {Error | undefined} */ (error)?.stack;
  process._rawDebug(typeof stack === 'string' ? stack : `Error: ${String(error)}`);
  if (option('--abort-on-uncaught-exception')) process.abort();
  process.exit(1);
}

/** @type {((id: number) => void) | null} */
let announceDestroy = null;

/**
 * Destroy hooks run later, in a batch.
 * @param {number} id
 */
function queueDestroy(id) {
  const count = id > 0 ? destroyed.push(id) : 0;
  if (count === 1) soon(flushDestroyed);
  if (count === LARGEST_BATCH) enqueueMicrotask(flushDestroyed);
}

function flushDestroyed() {
  for (let i = 0; i < destroyed.length; i++) announceDestroy?.(destroyed[i]);
  destroyed = [];
}

/**
 * Gives a promise its ids, unless it has them.
 * @param {Identified} promise
 * @param {Identified} [parent]
 * @returns {number}
 */
function identify(promise, parent) {
  if (promise[kAsyncId] === undefined) {
    const triggerId = parent === undefined ? defaultTriggerId() : identify(parent);
    promise[kAsyncId] = nextAsyncId();
    promise[kTriggerId] = triggerId;
  }
  return promise[kAsyncId];
}

/** @param {Identified} promise */
function enterPromise(promise) {
  enter(promise, identify(promise), getContext());
}

/** @param {Identified} promise */
function leavePromise(promise) {
  // If it is not, the hooks were enabled during this reaction.
  if (isCurrent(promise)) leave();
  else listeners.after?.(identify(promise));
}

/** @type {(() => void) | undefined} */
let disconnectPromises;

function connectPromises() {
  const entries = enabled.filter((entry) => entry.tracksPromises);
  // A reaction that is running now has still to leave its scope.
  if (entries.length === 0 && disconnectPromises) soon(promiseHooks.onAfter(leavePromise));
  disconnectPromises?.();
  disconnectPromises = undefined;
  if (entries.length === 0) return;
  const init = broadcaster(entries, 'init');
  const resolve = broadcaster(entries, 'promiseResolve');
  const wantsDestroy = entries.some((entry) => entry.destroy !== undefined);
  /** @type {(promise: Identified, parent?: Identified) => void} */
  const onInit = (promise, parent) => {
    const id = identify(promise, parent);
    if (init !== null) init(id, 'PROMISE', promise[kTriggerId], promise);
    if (wantsDestroy) destroyWhenCollected(promise, id);
  };
  const onSettle = resolve && ((/** @type {Identified} */ promise) => resolve(identify(promise)));
  const hooks = { init: onInit, before: enterPromise, after: leavePromise, settled: onSettle };
  disconnectPromises = promiseHooks.createHook(hooks);
}

/** @param {Entry[]} entries */
function setEnabled(entries) {
  enabled = entries;
  if (depth === 0) connect();
}

function connect() {
  const entries = (connected = enabled);
  listeners.init = broadcaster(entries, 'init');
  listeners.before = broadcaster(entries, 'before');
  listeners.after = broadcaster(entries, 'after');
  announceDestroy = broadcaster(entries, 'destroy');
  listeners.destroy = announceDestroy && queueDestroy;
  connectPromises();
}

class AsyncHook {
  /** @type {Entry} */
  #entry;

  /** @param {Callbacks} callbacks */
  constructor(callbacks) {
    const { trackPromises = true } = callbacks;
    /** @type {Partial<Entry>} */
    const entry = { hook: this, tracksPromises: trackPromises };
    for (const event of EVENTS) {
      entry[event] = callbacks[event];
      if (entry[event] !== undefined && typeof entry[event] !== 'function') {
        throw ERR_ASYNC_CALLBACK(`hook.${event}`);
      }
    }
    checkBoolean(trackPromises, 'trackPromises');
    if (!trackPromises && entry.promiseResolve) {
      const reason = 'must not be false when promiseResolve is enabled';
      throw ERR_INVALID_ARG_VALUE('trackPromises', trackPromises, reason);
    }
    this.#entry = /** @type {Entry} */ (entry);
  }

  enable() {
    if (!enabled.includes(this.#entry)) setEnabled([...enabled, this.#entry]);
    return this;
  }

  disable() {
    if (enabled.includes(this.#entry)) setEnabled(enabled.filter((entry) => entry !== this.#entry));
    return this;
  }
}

module.exports = { AsyncHook, destroyWhenCollected };
