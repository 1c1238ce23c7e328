'use strict';

// An emitter's `_events` maps a name to one listener or to an array of them. A short array is only
// appended to or replaced, so `emit` walks it as it is. A long one changes in place, so that
// thousands of removals are not thousands of copies, and `emit` walks a copy.

const { listOf } = require('../list');

/** @import { EventEmitter, EventName, Listener, ListenerList, ListenerTable } from './types' */

/** The most listeners in a short array. */
const SHORT = 16;

/**
 * The table of a stream. Unlike a dictionary it has a fixed shape, so it is several times smaller
 * and its slots are plain field reads.
 */
class StreamListeners {
  constructor() {
    this.close = undefined;
    this.error = undefined;
    this.prefinish = undefined;
    this.finish = undefined;
    this.drain = undefined;
    this.data = undefined;
    this.end = undefined;
    this.readable = undefined;
  }
}
Object.setPrototypeOf(StreamListeners.prototype, null);
Reflect.deleteProperty(StreamListeners.prototype, 'constructor');

/**
 * Names that keep their slot in a stream's table, because deleting one would undo the shape. They
 * are not read off a table: one made and dropped for the snapshot leaves later ones no inline slots.
 * @type {Set<EventName>}
 */
const KEPT_SLOTS = new Set([
  ...['close', 'error', 'prefinish', 'finish', 'drain', 'data', 'end', 'readable'],
  ...['pipe', 'unpipe', 'pause', 'resume', 'open', 'ready', 'connect', 'timeout', 'aborted'],
  ...['response', 'socket', 'secure', 'secureConnect'],
]);

/**
 * Forgets every listener of one name.
 * @param {EventEmitter} emitter
 * @param {ListenerTable} table The emitter's.
 * @param {EventName} name
 */
function clearSlot(emitter, table, name) {
  const keepsSlot = table instanceof StreamListeners && KEPT_SLOTS.has(name);
  if (keepsSlot) table[name] = undefined;
  else delete table[name];
  emitter._eventsCount--;
}

/**
 * The listeners of one name, in a new array.
 * @param {ListenerTable | undefined} table
 * @param {EventName} name
 * @returns {Listener[]}
 */
function listenersOf(table, name) {
  const slot = table?.[name];
  if (slot === undefined) return [];
  return typeof slot === 'function' ? [slot] : slot.slice();
}

/**
 * Carries the leak warning's mark over to the array that replaces `previous`.
 * @param {ListenerList} previous
 * @param {ListenerList} next
 */
function succeed(previous, next) {
  if (previous.warned) next.warned = true;
  return next;
}

/**
 * @param {ListenerList} list
 * @param {Listener} listener
 * @param {boolean} atFront
 * @returns {ListenerList} The list, or one to put in its place.
 */
function withListener(list, listener, atFront) {
  // `unshift` is a call into the engine.
  if (atFront && list.length === 2) return succeed(list, listOf(listener, list[0], list[1]));
  // An array that is about to become long may be one that `emit` is walking.
  const isReplaced = atFront ? list.length <= SHORT : list.length === SHORT;
  const changed = isReplaced ? succeed(list, list.slice()) : list;
  if (atFront) changed.unshift(listener);
  else changed.push(listener);
  return changed;
}

/**
 * @param {ListenerList} list
 * @param {number} index
 * @returns {ListenerList} The list, or one to put in its place.
 */
function withoutListener(list, index) {
  if (list.length > SHORT) {
    if (index === 0) list.shift();
    else list.splice(index, 1);
    return list;
  }
  // `toSpliced` takes several times as long on a short list.
  const copy = list.slice(1);
  for (let at = 0; at < index; at++) copy[at] = list[at];
  return succeed(list, copy);
}

module.exports = {
  SHORT,
  StreamListeners: /** @type {new () => ListenerTable} */ (
    /** @type {unknown} */ (StreamListeners)
  ),
  clearSlot,
  listenersOf,
  withListener,
  withoutListener,
};
