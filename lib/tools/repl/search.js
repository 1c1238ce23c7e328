'use strict';

// Ctrl+R and Ctrl+S: a search of the history that narrows with each key.

const { clearScreenDown, cursorTo, moveCursor } = require('../../node/readline/cursor');

/** @import { Key } from '../../node/readline/keys' */
/** @import { REPLServer } from './server' */

/**
 * Each place where the text is, from the end of the newest entry backwards.
 * @type {(history: string[], text: string) => { entry: number, offset: number }[]}
 */
function matchesOf(history, text) {
  if (text === '') return [];
  const pattern = new RegExp(`(?=${RegExp.escape(text)})`, 'g');
  return history.flatMap((line, entry) => {
    if (history.indexOf(line) < entry) return [];
    return Array.from(line.matchAll(pattern), ({ index }) => ({ entry, offset: index })).reverse();
  });
}

class HistorySearch {
  #repl;
  #text = '';
  #isBackwards = true;
  /** @type {ReturnType<typeof matchesOf>} */
  #matches = [];
  /** In `#matches`, or just past either end. */
  #position = -1;

  /** @param {REPLServer} repl */
  constructor(repl) {
    this.#repl = repl;
  }

  /**
   * @param {unknown} typed
   * @param {Key} key
   * @returns {'goes on' | 'cancelled' | 'accepted'} A key that accepts has its usual effect too.
   */
  press(typed, { name, ctrl, meta }) {
    if (ctrl && (name === 'r' || name === 's')) {
      this.#isBackwards = name === 'r';
      const next = this.#position + (this.#isBackwards ? 1 : -1);
      this.#position = Math.min(Math.max(next, -1), this.#matches.length);
    } else if (name === 'backspace' || (ctrl && (name === 'h' || name === 'w'))) {
      this.#lookFor([...this.#text].slice(0, -1).join(''));
    } else if (name === 'escape' || (ctrl && name === 'c')) {
      this.#repl._refreshLine();
      return 'cancelled';
    } else if (!ctrl && !meta && typeof typed === 'string' && /^\P{Cc}+$/u.test(typed)) {
      this.#lookFor(this.#text + typed);
    } else {
      this.#accept();
      return 'accepted';
    }
    this.#draw();
    return 'goes on';
  }

  /** @param {string} text */
  #lookFor(text) {
    this.#text = text;
    this.#matches = matchesOf(this.#repl.history, text);
    this.#position = this.#isBackwards ? 0 : -1;
  }

  #accept() {
    const repl = this.#repl;
    const { entry, offset } = this.#matches[this.#position] ?? {};
    if (entry !== undefined) {
      Object.assign(repl, { line: repl.history[entry], cursor: offset, historyIndex: entry });
    }
    repl._refreshLine();
  }

  /** Shows the match in place of the line, and what is looked for below it. */
  #draw() {
    const repl = this.#repl;
    const { output } = repl;
    const match = this.#matches[this.#position];
    const [line, cursor] = match
      ? [repl.history[match.entry], match.offset]
      : [repl.line, repl.cursor];
    const head = repl.getPrompt() + line.slice(0, cursor);
    const tail =
      match && repl.useColors
        ? `\x1b[4m${this.#text}\x1b[24m${line.slice(cursor + this.#text.length)}`
        : line.slice(cursor);
    const failed = match || this.#text === '' ? '' : 'failed-';
    const text = `${head}${tail}\n${failed}${this.#isBackwards ? 'bck' : 'fwd'}-i-search: ${this.#text}_`;
    const caret = repl._getDisplayPos(head);
    if (repl.prevRows) moveCursor(output, 0, -repl.prevRows);
    cursorTo(output, 0);
    clearScreenDown(output);
    output.write(text);
    // The cursor stays in a row that the last character has filled.
    moveCursor(output, 0, caret.rows - repl._getDisplayPos(text.slice(0, -1)).rows);
    cursorTo(output, caret.cols);
    repl.prevRows = caret.rows;
  }
}

module.exports = { HistorySearch };
