'use strict';

// `Stream`, the base of every stream. Its own `pipe` serves emitters from before streams had buffers.

const EventEmitter = require('../../core/events');
const { StreamListeners } = require('../../core/events/listener-table');

/** @import { EmitterOptions } from '../../core/events/types' */
/** @import { PipeOptions, Stream as Instance, WritableLike } from './types' */

/**
 * @constructor
 * @this {Instance}
 * @param {EmitterOptions} [options]
 */
function Stream(options) {
  EventEmitter.call(this, options);
}
inherit(Stream, EventEmitter);

/**
 * @param {Function} Child
 * @param {Function} Parent
 */
function inherit(Child, Parent) {
  Object.setPrototypeOf(Child, Parent);
  Object.setPrototypeOf(Child.prototype, Parent.prototype);
}

/**
 * Makes `stream` an emitter with the compact table of listeners.
 * @param {Instance} stream
 * @param {EmitterOptions} [options]
 */
function initStream(stream, options) {
  if (stream._events === undefined) {
    stream._events = new StreamListeners();
    stream._eventsCount = 0;
  }
  EventEmitter.init.call(stream, options);
}

/**
 * @this {Instance}
 * @param {WritableLike} target
 * @param {PipeOptions} [options]
 */
Stream.prototype.pipe = function pipe(target, options) {
  return require('./legacy-pipe').legacyPipe(this, target, options);
};

Stream.prototype.eventNames = EventEmitter.prototype.eventNames;

module.exports = {
  Stream: /** @type {typeof Instance} */ (/** @type {unknown} */ (Stream)),
  inherit,
  initStream,
};
