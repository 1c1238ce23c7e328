'use strict';

const { SHORT } = require('./listener-table');
const { errorMonitor, kCapture } = require('./symbols');

/** @import { EventEmitter, EventName } from './types' */

/**
 * @this {EventEmitter}
 * @param {EventName} name
 * @param {...unknown} args
 */
function emit(name, ...args) {
  const table = this._events;
  if (name === 'error') {
    if (table?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...args);
    if (table?.error === undefined) {
      const error = require('./failures').unhandledError(this, args[0], emit);
      throw error; // Unhandled 'error' event
    }
  }
  const slot = table === undefined ? undefined : table[name];
  if (slot === undefined) return false;

  if (typeof slot === 'function') {
    const result = slot.apply(this, args);
    if (result !== undefined && this[kCapture]) watchResult(this, result, name, args);
    return true;
  }
  // Listeners appended from here on wait for the next event.
  const count = slot.length;
  const listeners = count > SHORT ? slot.slice() : slot;
  for (let index = 0; index < count; index++) {
    const result = listeners[index].apply(this, args);
    if (result !== undefined && this[kCapture]) watchResult(this, result, name, args);
  }
  return true;
}

/**
 * @param {EventEmitter} emitter
 * @param {unknown} result
 * @param {EventName} name
 * @param {unknown[]} args
 */
function watchResult(emitter, result, name, args) {
  require('./failures').captureRejection(emitter, result, name, args);
}

/**
 * The same as `stream.emit('data', chunk)`, with a direct call in the usual case of one listener.
 * @param {EventEmitter} stream
 * @param {unknown} chunk
 */
function emitData(stream, chunk) {
  const slot = stream._events?.data;
  const plain = typeof slot === 'function' && stream.emit === emit && !stream[kCapture];
  if (plain) slot.call(stream, chunk);
  else stream.emit('data', chunk);
}

/**
 * Whether anybody could tell that it emits: a listener, or whoever has replaced `emit`.
 * @param {EventEmitter} emitter
 */
function isWatched(emitter) {
  return emitter._eventsCount > 0 || emitter.emit !== emit;
}

module.exports = { emit, emitData, isWatched };
