'use strict';

// One of a console's two destinations.

const process = require('../process');
const { tryWrite } = require('../process/stdio');
const { isStackOverflow } = require('../util/stack-overflow');

const ignore = () => {};

class Output {
  /** @type {any} */
  #stream;
  #fd;

  /**
   * @param {any} stream Undefined for a standard stream, which is opened only when it is needed.
   * @param {1 | 2} fd
   */
  constructor(stream, fd) {
    this.#stream = stream;
    this.#fd = fd;
  }

  get stream() {
    return (this.#stream ||= this.#fd === 1 ? process.stdout : process.stderr);
  }

  set stream(stream) {
    this.#stream = stream;
  }

  supportsColor() {
    return require('../util/color-support').supportsColor(this.stream);
  }

  /**
   * A stream reports a failed write to its callback first, and then as an event that would end
   * the process if nobody listened.
   * @param {Error | null | undefined} error
   */
  #afterWrite = (error) => {
    const stream = this.#stream;
    if (!error || stream._writableState?.errorEmitted) return;
    if (stream.listenerCount('error') === 0) stream.once('error', ignore);
  };

  /**
   * @param {string} text
   * @param {boolean} ignoreErrors
   */
  write(text, ignoreErrors) {
    if (this.#stream === undefined && tryWrite(this.#fd, text)) return;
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
