'use strict';

const { ERR_INVALID_ARG_TYPE } = require('../../core/errors');
const { checkBoolean, checkInteger } = require('../../core/errors/check');
const { nextTick } = require('../../core/ticks');
const { inherit } = require('../stream/legacy');
const { sequences } = require('./cursor');
const { BaseInterface, askWithPromise, initInterface } = require('./interface');

/** @import * as types from './types' */

class Interface {
  /** @param {types.Arguments} args The options, or input, output, completer and terminal. */
  constructor(...args) {
    initInterface(/** @type {types.Interface} */ (/** @type {unknown} */ (this)), args);
  }

  /**
   * @param {string} query
   * @param {types.QuestionOptions} [options]
   */
  question(query, options = undefined) {
    return askWithPromise(
      /** @type {types.Interface} */ (/** @type {unknown} */ (this)),
      query,
      options,
    );
  }

  /**
   * @this {types.Interface}
   * @param {boolean} repeated
   */
  _tabComplete(repeated) {
    require('./completion').complete(this, repeated, async (text, done) => {
      let result;
      try {
        result = await /** @type {Function} */ (this.completer)(text);
      } catch (error) {
        return done(error);
      }
      return done(null, result);
    });
  }
}
inherit(Interface, BaseInterface);

/** Collects cursor movements, to be written together. */
class Readline {
  #stream;
  #autoCommit;
  #pending = '';

  /**
   * @param {types.Output} stream
   * @param {{ autoCommit?: boolean }} [options]
   */
  constructor(stream, options = undefined) {
    if (typeof stream?.write !== 'function' || stream.writable === false) {
      throw ERR_INVALID_ARG_TYPE('stream', 'Writable', stream);
    }
    this.#stream = stream;
    this.#autoCommit = options?.autoCommit ?? false;
    checkBoolean(this.#autoCommit, 'options.autoCommit');
  }

  /** @param {string} sequence */
  #add(sequence) {
    if (!this.#autoCommit) this.#pending += sequence;
    else if (sequence !== '') nextTick(() => this.#stream.write(sequence));
    return this;
  }

  /**
   * @param {unknown} x
   * @param {number} [y]
   */
  cursorTo(x, y = undefined) {
    checkInteger(x, 'x');
    if (y !== undefined && y !== null) checkInteger(y, 'y');
    return this.#add(sequences.cursorTo(x, y));
  }

  /**
   * @param {unknown} dx
   * @param {unknown} dy
   */
  moveCursor(dx, dy) {
    if (!dx && !dy) return this;
    checkInteger(dx, 'dx');
    checkInteger(dy, 'dy');
    return this.#add(sequences.moveCursor(dx, dy));
  }

  /** @param {unknown} dir */
  clearLine(dir) {
    checkInteger(dir, 'dir', -1, 1);
    return this.#add(sequences.clearLine(dir));
  }

  clearScreenDown() {
    return this.#add(sequences.clearScreenDown());
  }

  commit() {
    const text = this.#pending;
    this.#pending = '';
    return new Promise((resolve) => this.#stream.write(text, resolve));
  }

  rollback() {
    this.#pending = '';
    return this;
  }
}

/**
 * @param {types.Arguments[0]} input
 * @param {types.Output} [output]
 * @param {types.Completer} [completer]
 * @param {boolean} [terminal]
 */
function createInterface(input, output, completer, terminal) {
  return new Interface(input, output, completer, terminal);
}

module.exports = { Interface, Readline, createInterface };
