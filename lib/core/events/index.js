'use strict';

// `EventEmitter`. Its listeners are in `_events`, which listener-table.js explains. What is rare
// loads on first use: errors and leak warnings (failures.js), `events.once` and `events.on`
// (waiting.js). The web's `EventTarget`, `Event` and `AbortSignal` stand beside it.

const { checkBoolean, checkFunction, checkNumber } = require('../errors/check');
const { emit } = require('./emit');
const { clearSlot, listenersOf, withListener, withoutListener } = require('./listener-table');
const { errorMonitor, kCapture, kMaxListeners, kMaxListenersWarned } = require('./symbols');
const { listOf } = require('../list');
const seams = require('../seams');

/** @import { AbortSignal } from './abort' */
/** @import { Target } from './target-listeners' */
/** @import { EventEmitter as Emitter, EmitterOptions, EventName, EventSource } from './types' */
/** @import { Listener, ListenerTable, WaitOptions } from './types' */

const { create } = Object;
const { apply, ownKeys } = Reflect;

let defaultMaxListeners = 10;

/** @type {Listener | undefined} The wrapper from `once` that is removing itself. */
let leaving;

/**
 * @this {Emitter}
 * @param {EmitterOptions} [options]
 */
function EventEmitter(options) {
  // `domain` replaces `init`.
  EventEmitter.init.call(this, options);
}

/**
 * @this {Emitter}
 * @param {EmitterOptions} [options]
 */
EventEmitter.init = function init(options) {
  const table = this._events;
  // `Child.prototype = new EventEmitter()` must not make all instances share one table.
  if (table === undefined || table === Object.getPrototypeOf(this)._events) {
    this._events = create(null);
    this._eventsCount = 0;
  }
  this._maxListeners = this._maxListeners || undefined;
  const capture = options?.captureRejections;
  if (capture) checkBoolean(capture, 'options.captureRejections');
  this[kCapture] = capture || methods[kCapture];
};

/** @type {Emitter} */
const methods = EventEmitter.prototype;
// An emitter that has skipped its constructor gets a table with its first listener.
methods._events = /** @type {never} */ (undefined);
methods._eventsCount = 0;
methods._maxListeners = undefined;
Object.defineProperty(methods, kCapture, { value: false, writable: true });

/**
 * @template {Emitter} T
 * @param {T} emitter
 * @param {EventName} name
 * @param {Listener} listener
 * @param {boolean} atFront
 */
function attach(emitter, name, listener, atFront) {
  checkFunction(listener, 'listener');
  let table = emitter._events;
  if (table === undefined) {
    table = emitter._events = create(null);
    emitter._eventsCount = 0;
  } else if (table.newListener !== undefined) {
    emitter.emit('newListener', name, listener.listener ?? listener);
    table = emitter._events;
  }

  let slot = table[name];
  if (slot === undefined) {
    table[name] = listener;
    emitter._eventsCount++;
    return emitter;
  }
  if (typeof slot === 'function') {
    slot = table[name] = atFront ? listOf(listener, slot) : listOf(slot, listener);
  } else {
    slot = table[name] = withListener(slot, listener, atFront);
  }

  const limit = emitter._maxListeners ?? defaultMaxListeners;
  if (slot.length > limit && limit > 0 && !slot.warned) {
    slot.warned = true;
    require('./failures').warnOfLeak(emitter, name, slot.length, limit);
  }
  return emitter;
}

/**
 * @param {Emitter} emitter
 * @param {EventName} name
 * @param {Listener} listener
 */
function singleUse(emitter, name, listener) {
  checkFunction(listener, 'listener');
  let spent = false;
  function onceWrapper() {
    // An emit that began earlier may still hold this wrapper.
    if (spent) return undefined;
    spent = true;
    leaving = onceWrapper;
    try {
      emitter.removeListener(name, onceWrapper);
    } finally {
      leaving = undefined;
    }
    return apply(listener, emitter, arguments);
  }
  onceWrapper.listener = listener;
  return onceWrapper;
}

/** @param {number} limit */
methods.setMaxListeners = function setMaxListeners(limit) {
  checkNumber(limit, 'setMaxListeners', 0);
  /** @type {Emitter} */ (this)._maxListeners = limit;
  return this;
};

methods.getMaxListeners = function getMaxListeners() {
  return this._maxListeners ?? defaultMaxListeners;
};

methods.emit = emit;

/**
 * @param {EventName} name
 * @param {Listener} listener
 */
methods.addListener = function addListener(name, listener) {
  return attach(this, name, listener, false);
};
methods.on = methods.addListener;

/**
 * @param {EventName} name
 * @param {Listener} listener
 */
methods.prependListener = function prependListener(name, listener) {
  return attach(this, name, listener, true);
};

/**
 * @param {EventName} name
 * @param {Listener} listener
 */
methods.once = function once(name, listener) {
  this.on(name, singleUse(this, name, listener));
  return this;
};

/**
 * @param {EventName} name
 * @param {Listener} listener
 */
methods.prependOnceListener = function prependOnceListener(name, listener) {
  this.prependListener(name, singleUse(this, name, listener));
  return this;
};

/**
 * @param {EventName} name
 * @param {Listener} listener
 */
methods.removeListener = function removeListener(name, listener) {
  checkFunction(listener, 'listener');
  const table = this._events;
  const slot = table?.[name];
  if (slot === undefined) return this;

  let removed = /** @type {Listener} */ (slot);
  if (typeof slot === 'function') {
    if (slot !== listener && slot.listener !== listener) return this;
    clearSlot(this, table, name);
  } else {
    // Such wrappers leave oldest first, and have no twin to look for from the end.
    let index = listener === leaving && slot[0] === listener ? 0 : slot.length - 1;
    while (index >= 0 && slot[index] !== listener && slot[index].listener !== listener) index--;
    if (index === -1) return this;
    removed = slot[index];
    if (slot.length > 2) table[name] = withoutListener(slot, index);
    else if (slot.length === 2) table[name] = slot[1 - index];
    else clearSlot(this, table, name);
  }
  if (table.removeListener !== undefined) {
    this.emit('removeListener', name, removed.listener ?? listener);
  }
  return this;
};
methods.off = methods.removeListener;

/** @param {EventName} name Left out, it means all. */
methods.removeAllListeners = function removeAllListeners(name) {
  const table = this._events;
  if (table === undefined) return this;
  const observed = table.removeListener !== undefined;

  if (arguments.length === 0) {
    if (observed) {
      // The observers go last, so that they hear of all the others.
      for (const other of ownKeys(table)) {
        if (other !== 'removeListener') this.removeAllListeners(other);
      }
      this.removeAllListeners('removeListener');
    }
    /** @type {Emitter} */ (this)._events = create(null);
    /** @type {Emitter} */ (this)._eventsCount = 0;
  } else if (observed) {
    for (const listener of listenersOf(table, name).reverse()) this.removeListener(name, listener);
  } else if (table[name] !== undefined) {
    clearSlot(this, table, name);
  }
  return this;
};

/** @param {EventName} name */
methods.listeners = function listeners(name) {
  return listenersOf(this._events, name).map((entry) => entry.listener ?? entry);
};

/** @param {EventName} name */
methods.rawListeners = function rawListeners(name) {
  return listenersOf(this._events, name);
};

/**
 * @param {EventName} name
 * @param {Listener} [listener] Counts only this one.
 */
methods.listenerCount = function listenerCount(name, listener) {
  const slot = this._events?.[name];
  if (slot === undefined) return 0;
  if (listener == null) return typeof slot === 'function' ? 1 : slot.length;
  const all = listenersOf(this._events, name);
  return all.filter((entry) => entry === listener || entry.listener === listener).length;
};

methods.eventNames = function eventNames() {
  const table = this._events;
  return this._eventsCount > 0 ? ownKeys(table).filter((name) => table[name] !== undefined) : [];
};

/**
 * @param {AbortSignal} signal
 * @param {Function} listener
 */
EventEmitter.addAbortListener = function addAbortListener(signal, listener) {
  return require('./abort-listener').addAbortListener(signal, listener);
};

/**
 * @param {EventSource} emitter
 * @param {EventName} name
 * @param {WaitOptions} [options]
 */
EventEmitter.once = function once(emitter, name, options = {}) {
  return require('./waiting').once(emitter, name, options);
};

/**
 * @param {EventSource} emitter
 * @param {EventName} name
 * @param {WaitOptions} [options]
 */
EventEmitter.on = function on(emitter, name, options = {}) {
  return require('./waiting').on(emitter, name, options);
};

/**
 * @param {Partial<Emitter>} emitter
 * @param {EventName} name
 */
EventEmitter.getEventListeners = function getEventListeners(emitter, name) {
  if (typeof emitter?.listeners === 'function') return emitter.listeners(name);
  return require('./target-listeners').callbacksOf(
    requireTarget(emitter, 'emitter'),
    /** @type {string} */ (name),
  );
};

/** @param {Partial<Emitter>} emitter */
EventEmitter.getMaxListeners = function getMaxListeners(emitter) {
  if (typeof emitter?.getMaxListeners === 'function') return emitter.getMaxListeners();
  return requireTarget(emitter, 'emitter')[kMaxListeners];
};

/**
 * @param {Partial<Emitter>} emitter
 * @param {EventName} name
 */
EventEmitter.listenerCount = function listenerCount(emitter, name) {
  if (typeof emitter?.listenerCount === 'function') return emitter.listenerCount(name);
  return EventEmitter.getEventListeners(emitter, name).length;
};

/**
 * @param {number} [limit]
 * @param {...Partial<Emitter>} emitters With none, the default changes.
 */
EventEmitter.setMaxListeners = function setMaxListeners(limit = defaultMaxListeners, ...emitters) {
  checkNumber(limit, 'setMaxListeners', 0);
  if (emitters.length === 0) defaultMaxListeners = limit;
  for (const emitter of emitters) {
    if (typeof emitter?.setMaxListeners === 'function') {
      emitter.setMaxListeners(limit);
    } else {
      const target = requireTarget(emitter, 'eventTargets');
      target[kMaxListeners] = limit;
      target[kMaxListenersWarned] = false;
    }
  }
};

/**
 * Passes an EventTarget through, where the caller has ruled out an emitter.
 * @param {unknown} value
 * @param {string} argument
 */
function requireTarget(value, argument) {
  const target = /** @type {Target | undefined} */ (value);
  if (typeof target?.[kMaxListeners] === 'number') return target;
  throw require('../errors').ERR_INVALID_ARG_TYPE(argument, ['EventEmitter', 'EventTarget'], value);
}

EventEmitter.EventEmitter = EventEmitter;
EventEmitter.usingDomains = false;
EventEmitter.captureRejectionSymbol = Symbol.for('nodejs.rejection');
EventEmitter.errorMonitor = errorMonitor;
EventEmitter.defaultMaxListeners = defaultMaxListeners;

Object.defineProperties(EventEmitter, {
  captureRejections: {
    enumerable: true,
    get: () => methods[kCapture],
    set(value) {
      checkBoolean(value, 'EventEmitter.captureRejections');
      methods[kCapture] = value;
    },
  },
  defaultMaxListeners: {
    configurable: false,
    enumerable: true,
    get: () => defaultMaxListeners,
    set(limit) {
      checkNumber(limit, 'defaultMaxListeners', 0);
      defaultMaxListeners = limit;
    },
  },
  EventEmitterAsyncResource: {
    enumerable: true,
    configurable: true,
    get: () => seams.asyncEmitter().EventEmitterAsyncResource,
  },
  kMaxEventTargetListeners: { value: kMaxListeners },
  kMaxEventTargetListenersWarned: { value: kMaxListenersWarned },
});

module.exports = /** @type {typeof Emitter} */ (/** @type {unknown} */ (EventEmitter));
