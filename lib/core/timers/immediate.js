'use strict';

// `setImmediate`: callbacks for the loop's check phase.

const native = require('native:timers');
const { kAsyncId, kContext, kTriggerId } = require('../callback-scope/keys');
const scope = require('../callback-scope');
const { checkFunction } = require('../errors/check');
const { drain } = require('../ticks');
const { onRestore } = require('../snapshot');

const { emitDestroy, enter, leave, listeners } = scope;
const { defaultTriggerId, getContext, nextAsyncId } = scope;
const { apply } = Reflect;

const kRefed = Symbol('refed');

/** @typedef {Immediate | Batch} Link Null in an immediate that has left its ring, and is never followed. */

/** The head of a ring of immediates. */
class Batch {
  /** @type {Link} */
  _idlePrev = this;
  /** @type {Link} */
  _idleNext = this;
}

/** Those set during a check phase wait for the next, so that I/O gets its turn. */
let waiting = new Batch();
let running = new Batch();
/** @type {(() => unknown)[]} */
let tasks = [];

let referenced = 0;
let isConnected = false;
let isRunning = false;
/** What the loop was last told: 0 for nothing to run, 1 for something, 2 to stay awake for it. */
let told = 0;

function tellLoop() {
  if (isRunning) return;
  const need = referenced > 0 ? 2 : +(waiting._idleNext !== waiting || tasks.length > 0);
  if (need === told) return;
  if (!isConnected) native.connectImmediates(runImmediates);
  isConnected = true;
  told = need;
  native.wantImmediates(need > 0, need > 1);
}

onRestore(() => {
  isConnected = false;
  told = 0;
  tellLoop();
});

class Immediate {
  /**
   * @param {Function} callback
   * @param {unknown[] | undefined} args
   */
  constructor(callback, args) {
    const last = waiting._idlePrev;
    /** @type {Link} */
    this._idleNext = waiting;
    this._idlePrev = last;
    /** @type {Function | null} */
    this._onImmediate = callback;
    this._argv = args;
    this._destroyed = false;
    this[kRefed] = true;
    this[kAsyncId] = nextAsyncId();
    this[kTriggerId] = defaultTriggerId();
    this[kContext] = getContext();
    last._idleNext = waiting._idlePrev = this;
    referenced++;
    tellLoop();
    if (listeners.init !== null)
      listeners.init(this[kAsyncId], 'Immediate', this[kTriggerId], this);
  }

  ref() {
    return setReferenced(this, true);
  }

  unref() {
    return setReferenced(this, false);
  }

  hasRef() {
    return this[kRefed];
  }

  [Symbol.dispose]() {
    clearImmediate(this);
  }
}

/** @type {(immediate: Immediate, wanted: boolean) => Immediate} */
function setReferenced(immediate, wanted) {
  if (immediate[kRefed] === wanted || immediate._destroyed) return immediate;
  immediate[kRefed] = wanted;
  referenced += wanted ? 1 : -1;
  tellLoop();
  return immediate;
}

/** @param {Immediate} immediate */
function retire(immediate) {
  immediate._idlePrev._idleNext = immediate._idleNext;
  immediate._idleNext._idlePrev = immediate._idlePrev;
  immediate._idlePrev = immediate._idleNext = /** @type {never} */ (null);
  if (immediate[kRefed]) referenced--;
  immediate[kRefed] = false;
  immediate._destroyed = true;
}

/** @param {Immediate} immediate */
function fire(immediate) {
  retire(immediate);
  enter(immediate, immediate[kAsyncId], immediate[kContext]);
  try {
    const args = immediate._argv;
    if (args === undefined) /** @type {{ _onImmediate: Function }} */ (immediate)._onImmediate();
    else apply(/** @type {Function} */ (immediate._onImmediate), immediate, args);
  } finally {
    immediate._onImmediate = null;
    if (listeners.destroy !== null) emitDestroy(immediate);
  }
  leave();
}

/** Returns whether there were any. */
function runTasks() {
  if (tasks.length === 0) return false;
  const due = tasks;
  tasks = [];
  for (let i = 0; i < due.length; i++) due[i]();
  drain();
  return true;
}

/** @param {boolean} isResuming Whether the last call ended in an exception. */
function runImmediates(isResuming) {
  isRunning = true;
  if (!isResuming) {
    runTasks();
    const batch = waiting;
    waiting = running;
    running = batch;
  }
  while (running._idleNext !== running) {
    fire(/** @type {Immediate} */ (running._idleNext));
    drain();
  }
  isRunning = false;
  tellLoop();
}

/** @type {(callback: Function, ...args: unknown[]) => Immediate} */
function setImmediate(callback, ...args) {
  checkFunction(callback, 'callback');
  return new Immediate(callback, args.length === 0 ? undefined : args);
}

/** @param {unknown} immediate */
function clearImmediate(immediate) {
  if (!(immediate instanceof Immediate) || immediate._destroyed) return;
  retire(immediate);
  immediate._onImmediate = null;
  emitDestroy(immediate);
  tellLoop();
}

/**
 * Runs a task of the runtime's own in the next check phase, or before `beforeExit`. Hooks do not
 * see it, and it does not keep the process alive.
 * @param {() => unknown} task
 */
function soon(task) {
  tasks.push(task);
  tellLoop();
}

const referencedImmediates = () => referenced;

module.exports = { Immediate, clearImmediate, referencedImmediates, runTasks, setImmediate, soon };
