'use strict';

// `node:readline`. `interface.js` has what the callback and the promise interface share. Input from
// a terminal becomes keys (`keypress.js`), which `editor.js` acts on and `screen.js` shows. Any
// other input is only cut into lines (`splitter.js`).

const { defineLazy } = require('native:util');
const { checkAbortSignal } = require('../../core/errors/check');
const { inherit } = require('../stream/legacy');
const { clearLine, clearScreenDown, cursorTo, moveCursor } = require('./cursor');
const { BaseInterface, ask, askWithPromise, initInterface, shared } = require('./interface');
const { emitKeypressEvents } = require('./keypress');

/** @import * as types from './types' */

/**
 * @this {types.Interface}
 * @param {types.Arguments[0]} input Or the options.
 * @param {types.Output} [output]
 * @param {types.Completer} [completer]
 * @param {boolean} [terminal]
 * @returns {types.Interface}
 */
function Interface(input, output, completer, terminal) {
  if (!(this instanceof Interface)) return createInterface(input, output, completer, terminal);
  initInterface(this, [input, output, completer, terminal]);
  return this;
}
inherit(Interface, BaseInterface);

/**
 * @this {types.Interface}
 * @param {string} query
 * @param {types.QuestionOptions | ((answer: string) => void) | undefined} options Or the callback.
 * @param {(answer: string) => void} [callback]
 */
function question(query, options, callback) {
  const signal = /** @type {types.QuestionOptions | undefined} */ (options)?.signal;
  if (signal) checkAbortSignal(signal, 'options.signal');
  const onAnswer = typeof options === 'function' ? options : callback;
  if (!signal?.aborted && typeof onAnswer === 'function') ask(this, query, onAnswer, signal);
}

// Packages wrap these where Node has them.
for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(shared))) {
  if (name.startsWith('_') && value !== undefined) Reflect.set(Interface.prototype, name, value);
}

Object.assign(Interface.prototype, {
  question: Object.assign(question, {
    /** @type {(this: types.Interface, query: string, options?: types.QuestionOptions) => Promise<string>} */
    [Symbol.for('nodejs.util.promisify.custom')]: function question(query, options) {
      return askWithPromise(this, query, options);
    },
  }),

  /**
   * A completer with two parameters takes a callback; any other returns its result.
   * @this {types.Interface}
   * @param {boolean} repeated
   */
  _tabComplete(repeated) {
    require('./completion').complete(this, repeated, (text, done) => {
      if (/** @type {Function} */ (this.completer).length === 2)
        /** @type {Function} */ (this.completer)(text, done);
      else done(null, /** @type {Function} */ (this.completer)(text));
    });
  },
});

/**
 * @param {types.Arguments[0]} input
 * @param {types.Output} [output]
 * @param {types.Completer} [completer]
 * @param {boolean} [terminal]
 * @returns {types.Interface}
 */
function createInterface(input, output, completer, terminal) {
  return Reflect.construct(Interface, [input, output, completer, terminal]);
}

module.exports = {
  Interface: /** @type {typeof types.Interface} */ (/** @type {unknown} */ (Interface)),
  clearLine,
  clearScreenDown,
  createInterface,
  cursorTo,
  emitKeypressEvents,
  moveCursor,
};
defineLazy(module.exports, 'promises', () => require('./promises'));
