'use strict';

const native = /** @type {import('./types').Native} */ (require('native:worker'));
const { kContext, kShown } = require('../../core/callback-scope/keys');
const { emitDestroy, renew } = require('../../core/callback-scope');
const { track, untrack } = require('../../core/resources');
const { kPort, readingFor, takeIncomingPorts, transferring } = require('./clone');
const process = require('../../core/process');

/** What `receive` gives when no message waits. */
const NOTHING = Symbol('nothing');

/**
 * @template [Message=unknown]
 * @typedef {object} Receiver
 * @property {(value: Message, ports: import('./types').MessagePort[] | undefined) => void} message
 * @property {(error: unknown) => void} [failure] A message could not be read.
 * @property {() => void} [closed]
 * @property {import('./types').Destination} [destination] By default, the main context.
 */

/**
 * This thread's end of a channel. It starts stopped and unreferenced.
 * @template [Message=unknown] What arrives on it.
 */
class PortHandle {
  /** @type {import('../../core/callback-scope').AsyncResource[typeof kContext]} */
  [kContext];
  isOpen = true;
  /** @type {boolean | undefined} Undefined once it has closed. */
  #isReferenced = false;
  #receiver;

  /**
   * @param {number} key
   * @param {Receiver<Message>} receiver
   * @param {object} [owner] The MessagePort that the program holds.
   */
  constructor(key, receiver, owner) {
    this.key = key;
    this.owner = this[kShown] = owner;
    this.#receiver = receiver;
    if (owner !== undefined) /** @type {Record<symbol, unknown>} */ (owner)[kPort] = this;
    renew(this, 'MESSAGEPORT');
    native.attachPort(key, this);
    track(this, 'MessagePort');
  }

  /** @param {boolean} isStarted */
  start(isStarted) {
    native.startPort(this.key, isStarted);
  }

  /** @param {boolean} isReferenced */
  setRef(isReferenced) {
    if (this.#isReferenced !== undefined) this.#isReferenced = isReferenced;
    if (this.isOpen) native.refPort(this.key, isReferenced);
  }

  hasRef() {
    return this.#isReferenced;
  }

  /**
   * @param {unknown} value
   * @param {unknown[]} [transferList]
   */
  post(value, transferList) {
    const isSent = transferList?.length
      ? transferring(transferList, this.owner, (...moved) => native.post(this.key, value, ...moved))
      : native.post(this.key, value);
    if (isSent) return;
    process.emitWarning(
      'The target port was posted to itself, and the communication channel was lost',
    );
  }

  get waitingCount() {
    return native.countWaiting(this.key);
  }

  /** @param {import('./types').Destination} destination */
  #readIn(destination) {
    return readingFor(destination, () => native.receiveIn(destination.global, this.key, NOTHING));
  }

  #read() {
    const { destination } = this.#receiver;
    return destination === undefined
      ? native.receive(this.key, NOTHING)
      : this.#readIn(destination);
  }

  /** @returns {Message | typeof NOTHING} */
  receive() {
    const value = this.#read();
    takeIncomingPorts();
    // The channel's end may be next, which even a stopped port hears of.
    native.watchPort(this.key);
    return value;
  }

  /** Hands one message to the receiver. Returns whether there was one. */
  onMessage() {
    let value;
    try {
      value = this.#read();
    } catch (error) {
      takeIncomingPorts();
      this.#receiver.failure?.(error);
      return true;
    }
    if (value === NOTHING) return false;
    const ports = takeIncomingPorts();
    // Their messages have nothing to do with whoever made the port that carried them.
    ports?.forEach((port) => (port[kPort][kContext] = undefined));
    this.#receiver.message(value, ports);
    return true;
  }

  close() {
    if (!this.isOpen) return;
    this.isOpen = false;
    native.closePort(this.key, this);
  }

  /** Its receiver hears no more, not even of its closing. */
  silence() {
    this.#receiver = { message() {} };
  }

  onClosed() {
    this.#isReferenced = undefined;
    untrack(this);
    emitDestroy(/** @type {import('../../core/callback-scope').AsyncResource & this} */ (this));
    this.#receiver.closed?.();
  }
}

module.exports = { NOTHING, PortHandle };
