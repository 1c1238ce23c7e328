'use strict';

// `process.nextTick`, `queueMicrotask`, and the draining of both after each callback.

const { enqueueMicrotask, runMicrotasks } = require('native:host');
const { kAsyncId, kContext, kTriggerId } = require('./callback-scope/keys');
const scope = require('./callback-scope');
const { checkFunction } = require('./errors/check');
const process = require('./process');
const seams = require('./seams');

const { emitDestroy, enter, leave, listeners } = scope;
const { defaultTriggerId, getContext, nextAsyncId, setContext } = scope;
const { apply } = Reflect;

class Tick {
  /**
   * @param {Function} callback
   * @param {unknown[] | undefined} args
   */
  constructor(callback, args) {
    this[kAsyncId] = nextAsyncId();
    this[kTriggerId] = defaultTriggerId();
    this[kContext] = getContext();
    this.callback = callback;
    this.args = args;
    /** @type {Tick | null} */
    this.next = null;
  }
}

/** @type {Tick | null} */
let first = null;
/** @type {Tick | null} */
let last = null;

/** `exiting` is `process._exiting`: from then on, ticks would never run. */
const state = { exiting: false };

/** @type {(callback: Function, args: unknown[]) => void} */
function enqueue(callback, args) {
  checkFunction(callback, 'callback');
  if (state.exiting) return;
  const tick = new Tick(callback, args.length === 0 ? undefined : args);
  if (listeners.init !== null) listeners.init(tick[kAsyncId], 'TickObject', tick[kTriggerId], tick);
  if (last === null) first = tick;
  else last.next = tick;
  last = tick;
}

/** @typedef {(callback: Function, ...args: unknown[]) => void} NextTick */

/**
 * `process.nextTick` as it starts out. The library calls it directly for a step that Node takes
 * without a tick, which a fake clock must not hold up.
 * @type {NextTick}
 */
const ownTick = function nextTick(callback, ...args) {
  enqueue(callback, args);
};

/**
 * The library's usual tick. As in Node, it goes through whatever has replaced `process.nextTick`.
 * @type {NextTick}
 */
function nextTick(callback, ...args) {
  if (process.nextTick === ownTick) enqueue(callback, args);
  else process.nextTick(callback, ...args);
}

/** Packages that read stacks look for this name, and for a frame with a receiver. */
function processTicksAndRejections() {
  while (first !== null) {
    const tick = first;
    first = tick.next;
    if (first === null) last = null;
    // A tick that reached the old generation would drag all its successors there.
    else tick.next = null;
    enter(tick, tick[kAsyncId], tick[kContext]);
    const { callback, args } = tick;
    try {
      if (args === undefined) callback();
      else apply(callback, undefined, args);
    } finally {
      if (listeners.destroy !== null) emitDestroy(tick);
    }
    leave();
  }
}

const runTicks = processTicksAndRejections.bind(process);

/** Runs ticks, then microtasks, until there are neither; then reports unhandled rejections. */
function drain() {
  for (;;) {
    if (first !== null) runTicks();
    const hasRejections = runMicrotasks();
    if (first !== null) continue;
    if (!hasRejections) return;
    seams.rejections().reportRejections();
  }
}

/** @type {scope.Context} The context of a microtask that has thrown, which V8 drops before it says so. */
let contextOfThrow;

/** @param {Function} callback */
function runMicrotask(callback) {
  const context = getContext();
  try {
    callback();
  } catch (error) {
    contextOfThrow = context;
    throw error;
  }
}

/** @param {() => void} report Tells of an uncaught exception. */
function inContextOfThrow(report) {
  if (contextOfThrow === undefined) return report();
  const outer = getContext();
  setContext(contextOfThrow);
  contextOfThrow = undefined;
  report();
  setContext(outer);
}

/** @param {Function} callback */
function queueMicrotask(callback) {
  checkFunction(callback, 'callback');
  // V8 carries the async context itself, so only hooks need a resource.
  if (listeners.init === null && listeners.before === null) {
    enqueueMicrotask(getContext() === undefined ? callback : () => runMicrotask(callback));
    return;
  }
  const resource = new scope.Resource('Microtask');
  enqueueMicrotask(() => {
    enter(resource);
    resource.emitDestroy();
    runMicrotask(callback);
    leave();
  });
}

scope.setDrain(drain);

module.exports = { drain, inContextOfThrow, nextTick, ownTick, queueMicrotask, state };
