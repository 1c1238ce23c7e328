'use strict';

const { defineAccessors } = require('../../core/members');
const { inherit, initStream } = require('./legacy');
const { begin } = require('./lifecycle');
const Readable = require('./readable');
const { DESTROYED, DISABLED } = require('./side');
const Writable = require('./writable');
const { addWritableSide } = require('./writable-state');
const seams = require('../../core/seams');

/** @import { Duplex as Instance, DuplexOptions, ReadableState } from './types' */

/**
 * @constructor
 * @this {Instance}
 * @param {DuplexOptions} [options]
 */
function Duplex(options) {
  if (!(this instanceof Duplex)) return new Duplex(options);
  initStream(this, options);
  /** @type {ReadableState} */
  this._readableState = new Readable.ReadableState(options, this, true);
  addWritableSide(this, options, true);
  this.allowHalfOpen = options?.allowHalfOpen !== false;
  if (typeof options?.read === 'function') this._read = options.read;
  if (options?.readable === false) disable(this, '_readableState');
  if (options?.writable === false) disable(this, '_writableState');
  begin(this, options);
}
inherit(Duplex, Readable);

/**
 * @param {Instance} stream
 * @param {'_readableState' | '_writableState'} side
 */
function disable(stream, side) {
  stream[side].flags |= DISABLED;
  stream[side].reopen();
}

for (const name of Object.getOwnPropertyNames(Writable.prototype)) {
  if (name !== 'destroy' && name in Readable.prototype) continue;
  const descriptor = Object.getOwnPropertyDescriptor(Writable.prototype, name);
  Object.defineProperty(Duplex.prototype, name, /** @type {PropertyDescriptor} */ (descriptor));
}

defineAccessors(/** @type {Instance} */ (/** @type {unknown} */ (Duplex.prototype)), {
  get destroyed() {
    return (this._readableState?.flags & this._writableState?.flags & DESTROYED) !== 0;
  },
  set destroyed(value) {
    if (!this._readableState || !this._writableState) return;
    this._readableState.destroyed = value;
    this._writableState.destroyed = value;
  },
});

/** @type {typeof Instance.fromWeb} */
Duplex.fromWeb = function fromWeb(stream, options) {
  return seams.fromWeb().duplexFromWeb(stream, options);
};

/** @type {typeof Instance.toWeb} */
Duplex.toWeb = function toWeb(stream, options) {
  return seams.toWeb().duplexToWeb(stream, options);
};

/** @param {unknown} body */
Duplex.from = function from(body) {
  return require('./duplex-from').duplexFrom(body, 'body');
};

module.exports = /** @type {typeof Instance} */ (/** @type {unknown} */ (Duplex));
