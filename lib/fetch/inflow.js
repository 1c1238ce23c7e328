'use strict';

// A response's body as it arrives. It gets one consumer: a promise of the whole, or a web stream.

const { copyOf } = require('./chunks');

/**
 * @typedef {object} Valve
 * @property {() => void} pause
 * @property {() => void} resume
 * @property {(reason?: unknown) => void} abort
 */

/** So much may wait for a consumer before the sender is held back. */
const HIGH_WATER = 64 * 1024;

/** @type {FinalizationRegistry<Inflow>} Frees the connection of a response that was dropped unread. */
const dropped = new FinalizationRegistry((inflow) => {
  if (inflow.whole === null && inflow.controller === null) inflow.valve?.abort();
});

class Inflow {
  /** @type {any} Null while the sender waits, so that a stream that nobody holds is collected. */
  #controller = null;
  /** @type {WeakRef<any> | null} */
  #weakController = null;

  /**
   * @param {Valve} valve
   * @param {any} signal An abort spoils even a body that has all arrived, until it has been read.
   */
  constructor(valve, signal) {
    /** @type {Valve | null} Null once nothing more will come. */
    this.valve = valve;
    this.signal = signal;
    /** @type {object | null} The body that the program holds. */
    this.holder = null;
    /** @type {Uint8Array[]} */
    this.chunks = [];
    this.size = 0;
    /** @type {{ reason: unknown } | null} */
    this.failure = null;
    /** @type {{ resolve: Function, reject: Function } | null} */
    this.whole = null;
    this.isWanted = false;
  }

  get controller() {
    return this.#controller ?? this.#weakController?.deref() ?? null;
  }

  /** @param {Uint8Array} chunk */
  push(chunk) {
    if (this.valve === null || chunk.length === 0) return;
    this.chunks.push(chunk);
    this.size += chunk.length;
    if (this.isWanted) {
      this.#deliver();
    } else if (this.size >= HIGH_WATER && this.whole === null) {
      this.valve.pause();
      this.#letGo();
    }
  }

  end() {
    if (this.valve === null) return;
    this.valve = null;
    this.whole?.resolve(this.#takeChunks());
    if (this.controller !== null && this.size === 0) this.#close();
  }

  /** @param {unknown} reason */
  fail(reason) {
    if (this.failure !== null) return;
    this.valve = null;
    this.failure = { reason };
    this.#takeChunks();
    this.whole?.reject(reason);
    this.controller?.error(reason);
  }

  /** @returns {Uint8Array[] | Promise<Uint8Array[]>} */
  readAll() {
    if (this.#hasFailed()) throw this.failure.reason;
    if (this.valve === null) return this.#takeChunks();
    return new Promise((resolve, reject) => {
      this.whole = { resolve, reject };
      this.valve.resume();
    });
  }

  /** The underlying source of a web stream. */
  toSource() {
    return {
      type: 'bytes',
      start: (/** @type {any} */ controller) => {
        this.#controller = controller;
        if (this.#hasFailed()) controller.error(this.failure.reason);
        else if (this.valve === null && this.size === 0) controller.close();
        else if (this.size >= HIGH_WATER) this.#letGo();
      },
      pull: (/** @type {any} */ controller) => {
        this.#controller = controller;
        if (this.#hasFailed()) return;
        if (this.size > 0) this.#deliver();
        else this.isWanted = true;
        this.valve?.resume();
      },
      cancel: (/** @type {unknown} */ reason) => {
        this.#controller = this.#weakController = null;
        this.valve?.abort(reason);
        this.fail(reason);
      },
    };
  }

  /** Stops holding on to what the program holds, to learn whether it still does. */
  #letGo() {
    if (this.holder !== null) dropped.register(this.holder, this);
    if (this.#controller !== null && this.#weakController === null) {
      this.#weakController = new WeakRef(this.#controller);
      dropped.register(this.#controller, this);
    }
    this.holder = this.#controller = null;
  }

  #hasFailed() {
    if (this.signal?.aborted) this.fail(this.signal.reason);
    return this.failure !== null;
  }

  #takeChunks() {
    const { chunks } = this;
    this.chunks = [];
    this.size = 0;
    return chunks;
  }

  #deliver() {
    this.isWanted = false;
    // The stream detaches what it is given, and a chunk shares its memory with others.
    this.controller.enqueue(copyOf(this.#takeChunks()));
    if (this.valve === null && this.controller !== null) this.#close();
  }

  #close() {
    try {
      closeByteStream(this.controller);
    } catch {
      // A read into wide elements was left with part of one. The stream has that error already.
    }
  }
}

/** @param {any} controller */
function closeByteStream(controller) {
  controller.close();
  controller.byobRequest?.respond(0);
}

module.exports = { Inflow, closeByteStream };
