'use strict';

// One of a console's two destinations.

const { classify } = require('native:stream');
const process = require('../../core/process');
const { isOpen, outputGetters, tryWrite } = require('../process/stdio');
const { supportsColor } = require('../tty/color-support');
const { isStackOverflow } = require('../../core/errors/stack-overflow');
const { onSave } = require('../../core/snapshot');

/**
 * @typedef {import('../readline/types').Output & {
 *   _isStdio?: boolean,
 *   _writableState?: { errorEmitted: boolean },
 * }} Stream
 */

const NAMES = /** @type {const} */ ({ 1: 'stdout', 2: 'stderr' });

const ignore = () => {};

class Output {
  /** @type {Stream | undefined} */
  #stream;
  #fd;
  /** @type {boolean | undefined} */
  #isTerminal;
  /** @type {boolean | undefined} */
  #isOriginal;

  /**
   * @param {Stream | undefined} stream Undefined for a standard stream, which is opened only when it is needed.
   * @param {1 | 2} fd
   */
  constructor(stream, fd) {
    this.#stream = stream;
    this.#fd = fd;
    if (stream === undefined) onSave(() => this.#forgetStandardStream());
  }

  #forgetStandardStream() {
    if (this.#stream?._isStdio) this.#stream = undefined;
    this.#isTerminal = this.#isOriginal = undefined;
  }

  get stream() {
    return (this.#stream ||= process[NAMES[this.#fd]]);
  }

  set stream(stream) {
    this.#stream = stream;
  }

  supportsColor() {
    // A pipe or a file that the program has not touched gets no stream just to be asked this.
    const isPlain = this.#isUntouched() && !(this.#isTerminal ??= classify(this.#fd) === 'TTY');
    return supportsColor(isPlain ? undefined : this.stream);
  }

  /** Whether the program has neither used nor replaced the standard stream. */
  #isUntouched() {
    if (this.#stream !== undefined || isOpen(this.#fd)) return false;
    this.#isOriginal ??=
      Object.getOwnPropertyDescriptor(process, NAMES[this.#fd])?.get === outputGetters[this.#fd];
    return this.#isOriginal;
  }

  /**
   * A stream reports a failed write to its callback first, and then as an event that would end
   * the process if nobody listened.
   * @param {Error | null | undefined} error
   */
  #afterWrite = (error) => {
    const stream = /** @type {Stream} */ (this.#stream);
    if (!error || stream._writableState?.errorEmitted) return;
    if (stream.listenerCount('error') === 0) stream.once('error', ignore);
  };

  /**
   * @param {string} text
   * @param {boolean} ignoreErrors
   */
  write(text, ignoreErrors) {
    if (this.#isUntouched() && tryWrite(this.#fd, text)) return;
    const { stream } = this;
    if (!ignoreErrors) {
      stream.write(text);
      return;
    }
    try {
      stream.write(text, this.#afterWrite);
    } catch (error) {
      if (isStackOverflow(error)) throw error;
    }
  }
}

module.exports = { Output };
