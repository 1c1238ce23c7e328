'use strict';

// What the primary and its workers have in common.

const { kOnRefused } = require('../child_process/channel');
const EventEmitter = require('../../core/events');

/**
 * @import { Endpoint, Sendable } from '../child_process/types'
 * @import { StreamHandle } from '../net/stream-handle'
 * @import * as types from './types'
 * @import { Message, Received, Reply } from './types'
 */

const CMD = 'NODE_CLUSTER';

/**
 * @this {types.Worker}
 * @param {types.WorkerOptions} [options]
 */
function Worker(options) {
  if (!(this instanceof Worker)) return Reflect.construct(Worker, [options]);
  /** @type {types.Worker} */
  const worker = this;
  EventEmitter.call(worker);
  worker.exitedAfterDisconnect = /** @type {boolean | undefined} */ (undefined);
  worker.state = options?.state || 'none';
  worker.id = /** @type {number} */ (options?.id) | 0;
  if (!options?.process) return;
  worker.process = /** @type {types.Worker['process']} */ (options.process);
  for (const name of ['error', 'message']) {
    worker.process.on(name, (/** @type {unknown[]} */ ...args) => worker.emit(name, ...args));
  }
}
Object.setPrototypeOf(Worker, EventEmitter);
Object.setPrototypeOf(Worker.prototype, EventEmitter.prototype);

/** @type {ThisType<types.Worker> & Partial<types.Worker>} Each side adds `disconnect` and `destroy`. */
const members = {
  kill(signal) {
    this.destroy(signal);
  },

  send(...args) {
    return this.process.send(...args);
  },

  isDead() {
    return this.process.exitCode != null || this.process.signalCode != null;
  },

  isConnected() {
    return this.process.connected;
  },
};
Object.assign(Worker.prototype, members);

/**
 * @typedef {(reply: Reply, handle?: Sendable) => void} Listener
 * @typedef {{ [Act in Message['act']]?: (message: Received<Act>, handle: StreamHandle) => void }} Actions
 * @typedef {Message & Reply & { cmd: string, ack: number }} Arrival
 */

/** The cluster's own messages to one other process, and the replies that they wait for. */
class Line {
  #target;
  #sequence = 0;
  /** @type {Map<number, Listener>} */
  #awaited = new Map();

  /**
   * @param {Endpoint} target
   * @param {Actions} actions What to do for each `act`.
   */
  constructor(target, actions) {
    this.#target = target;
    target.on(
      'internalMessage',
      (/** @type {Arrival} */ message, /** @type {Sendable} */ handle) => {
        if (message.cmd !== CMD || this.#settle(message.ack, message, handle)) return;
        if (Object.hasOwn(actions, message.act))
          /** @type {Function} */ (actions[message.act])(message, handle);
      },
    );
  }

  /**
   * Failures are not reported: the other process has gone, and 'disconnect' will say so.
   * @param {Message} message
   * @param {Sendable} [handle]
   * @param {Listener} [onReply]
   */
  send(message, handle, onReply) {
    const seq = this.#sequence++;
    if (onReply) this.#awaited.set(seq, onReply);
    const onRefused = () => this.#settle(seq, { accepted: false });
    this.#post({ cmd: CMD, ...message, seq }, handle, onReply && onRefused);
  }

  /**
   * @param {object} message
   * @param {Sendable | undefined} handle
   * @param {(() => void) | undefined} onRefused
   */
  #post(message, handle, onRefused) {
    this.#target.send(message, handle, handle && { [kOnRefused]: onRefused }, () => {});
  }

  /**
   * @param {number} seq
   * @param {Reply} reply
   * @param {Sendable} [handle]
   * @returns {boolean} Whether it was awaited.
   */
  #settle(seq, reply, handle) {
    const onReply = this.#awaited.get(seq);
    this.#awaited.delete(seq);
    onReply?.(reply, handle);
    return onReply !== undefined;
  }

  /**
   * @param {{ seq: number }} question
   * @param {Reply} [answer]
   * @param {Sendable} [handle]
   * @param {() => void} [onRefused] Called if the other process has no descriptor left for the handle.
   */
  reply(question, answer, handle, onRefused) {
    const message = { cmd: CMD, ...answer, ack: question.seq, seq: this.#sequence++ };
    this.#post(message, handle, onRefused);
  }

  /** Gives every question that is still open the reply `{ lost: true }`. */
  hangUp() {
    const listeners = [...this.#awaited.values()];
    this.#awaited.clear();
    for (const listener of listeners) listener({ lost: true });
  }
}

const cluster = /** @type {types.Cluster} */ (new EventEmitter());
Object.assign(cluster, { isWorker: false, isMaster: true, isPrimary: true, Worker });

module.exports = { Line, cluster };
