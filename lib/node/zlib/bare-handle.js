'use strict';

// A codec with no stream, for programs that bring their own memory. It is undocumented: packages
// get one from `new stream._handle.constructor(mode)`.

const native = require('native:zlib');
const { Request } = require('../../core/callback-scope');
const { Bytes } = require('../buffer/memory');
const { bytesOf, setBytes } = require('../buffer/views');
const { Settings } = require('./settings');

/** @import { Outcome } from './whole' */
/** @typedef {{ [index: number]: number }} WriteState The room and the input that are left. */
/**
 * @typedef {[
 *   flush: number, input: Uint8Array | null, from: number, size: number,
 *   out: Uint8Array, at: number, room: number,
 * ]} Step
 */

/** @param {Step} step */
function inputOf({ 1: input, 2: from, 3: size }) {
  return bytesOf(input ?? new Uint8Array(0)).subarray(from, from + size);
}

/**
 * @param {Step} step
 * @param {Outcome} outcome
 * @param {WriteState} state
 * @returns {Error | undefined}
 */
function deliver({ 3: size, 4: out, 5: at, 6: room }, { 0: output, 1: read, 2: error }, state) {
  setBytes(out, new Bytes(output), at);
  state[0] = room - output.byteLength;
  state[1] = size - read;
  return error;
}

/**
 * One step into the caller's memory.
 * @param {object} codec
 * @param {Step} step
 * @param {WriteState} state
 */
function stepSync(codec, step, state) {
  return deliver(step, native.run(codec, inputOf(step), step[0], step[6], false), state);
}

class BareHandle {
  #mode;
  #codec = /** @type {object} */ (/** @type {unknown} */ (null));
  /** @type {WriteState} */
  #state = [0, 0];
  /** @type {Function | undefined} */
  #onWritten;

  /** @param {number} mode */
  constructor(mode) {
    this.#mode = mode;
    /** @type {((message: string, errno?: number, code?: string) => void) | undefined} */
    this.onerror = undefined;
  }

  /**
   * @param {number} windowBits
   * @param {number} level
   * @param {number} memLevel
   * @param {number} strategy
   * @param {WriteState} state
   * @param {Function} onWritten Called after each `write`.
   * @param {Uint8Array} [dictionary]
   */
  init(windowBits, level, memLevel, strategy, state, onWritten, dictionary) {
    const options = { windowBits, level, memLevel, strategy, dictionary };
    this.#codec = new Settings(this.#mode, options).open();
    this.#state = state;
    this.#onWritten = onWritten;
  }

  /** @param {Step} step */
  writeSync(...step) {
    const error = stepSync(this.#codec, step, this.#state);
    if (error !== undefined) this.#report(error);
  }

  /** @param {Step} step */
  write(...step) {
    const done = (/** @type {Error | null} */ failure, /** @type {Outcome} */ outcome) => {
      const error = failure ?? deliver(step, outcome, this.#state);
      if (error === undefined) this.#onWritten?.();
      else this.#report(error);
    };
    native.start(this.#codec, inputOf(step), step[0], step[6], false, new Request('ZLIB', done));
  }

  /** @param {Error & { errno?: number, code?: string }} error */
  #report(error) {
    if (this.onerror === undefined) throw error;
    this.onerror(error.message, error.errno, error.code);
  }

  /** @type {(level: number, strategy: number) => void} */
  params(level, strategy) {
    native.tune(this.#codec, level, strategy);
  }

  reset() {
    native.reset(this.#codec);
  }

  close() {
    if (this.#codec !== null) native.close(this.#codec);
  }
}

module.exports = { BareHandle, stepSync };
