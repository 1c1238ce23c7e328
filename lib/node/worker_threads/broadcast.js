'use strict';

const native = require('native:worker');
const { ERR_INVALID_THIS, ERR_MISSING_ARGS } = require('../../core/errors');
const { EventTarget, defineEventHandler } = require('../../core/events/event-target');
const { exposeClass, showFields } = require('../../core/webidl');
const { kStrictState } = require('../../core/comparable');
const { messageEvent } = require('./message-event');
const { redefine } = require('../../core/members');
const { PortHandle } = require('./port-handle');

/** @type {(channel: unknown) => PortHandle | undefined} */
let broadcastHandleOf;

class BroadcastChannel extends EventTarget {
  #name;
  #handle;

  static {
    broadcastHandleOf = (channel) =>
      #handle in Object(channel) ? /** @type {BroadcastChannel} */ (channel).#handle : undefined;
  }

  /** @param {unknown} channel */
  static #check(channel) {
    if (!(#handle in Object(channel))) throw ERR_INVALID_THIS('BroadcastChannel');
    return /** @type {BroadcastChannel} */ (channel);
  }

  /** @param {unknown} name */
  constructor(name) {
    if (arguments.length === 0) throw ERR_MISSING_ARGS('name');
    super();
    this.#name = `${name}`;
    this.#handle = new PortHandle(native.openBroadcast(this.#name), {
      message: (data) => this.dispatchEvent(messageEvent('message', data)),
      failure: (error) => this.dispatchEvent(messageEvent('messageerror', error)),
    });
    this.#handle.start(true);
    this.#handle.setRef(true);
  }

  /** @returns {string | false} */
  get [kStrictState]() {
    return #name in this && this.#name;
  }

  get name() {
    return BroadcastChannel.#check(this).#name;
  }

  /** @param {unknown} message */
  postMessage(message) {
    const handle = BroadcastChannel.#check(this).#handle;
    if (arguments.length === 0) throw ERR_MISSING_ARGS('message');
    if (!handle.isOpen) {
      const { DOMException } = require('../../core/webidl/dom-exception');
      throw new DOMException('BroadcastChannel is closed.', 'InvalidStateError');
    }
    handle.post(message);
  }

  close() {
    const handle = BroadcastChannel.#check(this).#handle;
    // Unlike a port, it hears nothing more, even of what has arrived.
    handle.start(false);
    handle.close();
  }

  ref() {
    BroadcastChannel.#check(this).#handle.setRef(true);
    return this;
  }

  unref() {
    BroadcastChannel.#check(this).#handle.setRef(false);
    return this;
  }

  /**
   * @param {number} depth
   * @param {object} options
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    const active = BroadcastChannel.#check(this).#handle.isOpen;
    return showFields(this, { name: this.#name, active }, depth, options);
  }
}
exposeClass(BroadcastChannel);
redefine(BroadcastChannel.prototype, 'ref unref', { enumerable: false });
defineEventHandler(BroadcastChannel.prototype, 'message');
defineEventHandler(BroadcastChannel.prototype, 'messageerror');

module.exports = { BroadcastChannel, broadcastHandleOf };
