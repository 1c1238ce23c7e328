'use strict';

// A worker's standard streams, which travel as messages between it and its parent.

const { Buffer } = require('../buffer');
const process = require('../process');
const Readable = require('../stream/readable');
const Writable = require('../stream/writable');

/** @import { PortHandle } from './port-handle' */
/** @typedef {{ kind: 'data', fd: number, chunk: string | Uint8Array | null, wantsReceipt?: boolean }} Data */

/** A writer waits for its reader after this much. Below it, nothing is held back to be lost. */
const WINDOW = 1 << 20;

class Sender extends Writable {
  #port;
  #fd;
  #hold;
  #unconfirmed = 0;
  /** @type {(() => void) | undefined} */
  #resume;

  /**
   * @param {PortHandle} port
   * @param {number} fd
   * @param {(change: number) => void} hold Counts the reasons to keep the thread alive.
   */
  constructor(port, fd, hold) {
    super({ decodeStrings: false });
    this.#port = port;
    this.#fd = fd;
    this.#hold = hold;
  }

  /** @type {(data: string | Uint8Array, encoding: string, done: () => void) => void} */
  _write(data, encoding, done) {
    // A view would take all of its pool along.
    const isText = typeof data === 'string' && encoding === 'utf8';
    const chunk = isText
      ? data
      : new Uint8Array(typeof data === 'string' ? Buffer.from(data, encoding) : data);
    this.#unconfirmed += chunk.length;
    const wantsReceipt = this.#unconfirmed > WINDOW && !process._exiting;
    this.#port.post({ kind: 'data', fd: this.#fd, chunk, wantsReceipt });
    if (!wantsReceipt) return done();
    this.#resume = done;
    this.#hold(1);
  }

  /** @param {() => void} done */
  _final(done) {
    this.#port.post({ kind: 'data', fd: this.#fd, chunk: null });
    done();
  }

  confirm() {
    const resume = this.#resume;
    this.#unconfirmed = 0;
    this.#resume = undefined;
    if (resume === undefined) return;
    this.#hold(-1);
    resume();
  }
}

class Receiver extends Readable {
  #port;
  #fd;
  #hold;
  #isHolding = false;
  #owesReceipt = false;
  #hasEnded = false;

  /**
   * @param {PortHandle} port
   * @param {number} fd
   * @param {(change: number) => void} hold Told while the stream is being read.
   */
  constructor(port, fd, hold) {
    super();
    this.#port = port;
    this.#fd = fd;
    this.#hold = hold;
  }

  _read() {
    if (!this.#isHolding && !this.#hasEnded) this.#hold(1);
    this.#isHolding = true;
    if (this.#owesReceipt) this.#port.post({ kind: 'receipt', fd: this.#fd });
    this.#owesReceipt = false;
  }

  /** @param {Pick<Data, 'chunk' | 'wantsReceipt'>} data */
  accept({ chunk, wantsReceipt }) {
    if (this.#hasEnded) return;
    this.#owesReceipt ||= wantsReceipt;
    this.#hasEnded = chunk === null;
    if (this.#hasEnded && this.#isHolding) this.#hold(-1);
    this.push(chunk);
  }
}

module.exports = { Receiver, Sender };
