'use strict';

// Line editing with Emacs-like keys. The text and the cursor are `rl.line` and `rl.cursor`, which
// programs read and assign.

const process = require('../../core/process');
const { clearScreenDown, cursorTo } = require('./cursor');
const { recall } = require('./history');
const { REPLACEABLE } = require('./interface');
const { LINE_END } = require('./splitter');
const { kRejectQuestion } = require('./symbols');

/** @import { Key } from './keys' */
/** @import { Interface } from './types' */
/** @typedef {{ line: string, cursor: number }} Snapshot */

const MAX_UNDO = 2048;
const MAX_KILLS = 32;
const WORD_BEFORE = /(?<=((?:\w+|[^\w\s]+)?\s*))/y;
const WORD_AFTER = /(?:\w+|[^\w\s]+)?\s*/y;
const DELETABLE_AFTER = /(?:\s+|\W+|\w+)?\s*/y;

/**
 * What each key does, as the name of an Editor method. `C-` is ctrl, `M-` meta, `S-` shift.
 * @type {Record<string, string>}
 */
const BINDINGS = { __proto__: /** @type {never} */ (null) };
for (const [command, keys] of Object.entries({
  interrupt: 'C-c',
  suspend: 'C-z',
  deleteOrEnd: 'C-d',
  clearScreen: 'C-l',
  toStart: 'C-a home',
  toEnd: 'C-e end',
  left: 'C-b left',
  right: 'C-f right',
  wordLeft: 'C-left M-b',
  wordRight: 'C-right M-f',
  deleteLeft: 'C-h backspace',
  deleteRight: 'delete',
  deleteWordLeft: 'C-w C-backspace M-backspace',
  deleteWordRight: 'C-delete M-d M-delete',
  deleteLineLeft: 'C-u C-S-backspace',
  deleteLineRight: 'C-k C-S-delete',
  yank: 'C-y',
  yankPop: 'M-y',
  historyPrev: 'C-p up',
  historyNext: 'C-n down',
  carriageReturn: 'return',
  lineFeed: 'enter',
})) {
  for (const key of keys.split(' ')) BINDINGS[key] = command;
}

/** @param {Key} key */
function chordOf({ name, ctrl, meta, shift }) {
  if (ctrl) return `C-${shift ? 'S-' : ''}${name}`;
  return meta ? `M-${name}` : `${name}`;
}

class Editor {
  /** @type {Snapshot[]} */
  #undone = [];
  /** @type {Snapshot[]} */
  #done = [];
  /** @type {string[]} Deleted text, newest first. */
  #kills = [];
  #killIndex = 0;
  /** @type {string | undefined} The last command. */
  #previous;
  /** @type {string | undefined} What history entries must start with, during a search. */
  #search;
  /** @type {number | undefined} When return was pressed. Undefined makes every comparison fail. */
  #returnAt;

  /** @param {Interface} rl */
  constructor(rl) {
    this.rl = rl;
  }

  /**
   * @param {unknown} text What the key types.
   * @param {Key} key
   */
  press(text, key) {
    const { rl } = this;
    const chord = chordOf(key);
    if ((chord === 'up' || chord === 'down') && !key.shift) {
      this.#search ??= rl.line.slice(0, rl.cursor);
    } else if (this.#search !== undefined) {
      this.#search = undefined;
      if (rl.historyIndex === rl.history.length) rl.historyIndex = -1;
    }

    let command = BINDINGS[chord];
    if (key.sequence === '\x1f') command = 'undo';
    else if (key.sequence === '\x1e') command = 'redo';
    else if (chord === 'tab' && typeof rl.completer === 'function' && rl.isCompletionEnabled) {
      command = 'complete';
    }
    if (command !== 'lineFeed') this.#returnAt = undefined;
    if (command !== undefined) this.#perform(command);
    else if (!key.ctrl && !key.meta && chord !== 'escape' && typeof text === 'string')
      this.#type(text);
    this.#previous = command;
  }

  /** @param {string} command */
  #perform(command) {
    const [owner, name] = REPLACEABLE.includes(command)
      ? [this.rl, `_${command}`]
      : [this, command];
    /** @type {Function} */ (Reflect.get(owner, name)).call(owner);
  }

  /**
   * A terminal that cannot move its cursor gets no editing.
   * @param {unknown} text
   * @param {Key} key
   */
  pressDumb(text, key) {
    const chord = chordOf(key);
    if (chord !== 'enter') this.#returnAt = undefined;
    if (chord === 'C-c') this.interrupt();
    else if (chord === 'C-d') this.rl.close();
    else if (chord === 'return') this.carriageReturn();
    else if (chord === 'enter') this.lineFeed();
    else if (typeof text === 'string' && text !== '' && chord !== 'escape') {
      this.rl.line += text;
      this.rl.cursor += text.length;
      this.rl._writeToOutput(text);
    }
  }

  /** @param {string} text */
  #type(text) {
    const pieces = text.split(LINE_END);
    const last = /** @type {string} */ (pieces.pop());
    for (const piece of pieces) {
      this.rl._insertString(piece);
      this.rl._line();
    }
    if (last !== '') this.rl._insertString(last);
  }

  /** Makes the current state the one that undo returns to. */
  checkpoint() {
    const { line, cursor } = this.rl;
    if (this.#done.push({ line, cursor }) > MAX_UNDO) this.#done.shift();
  }

  forgetEdits() {
    this.#done = [];
    this.#undone = [];
  }

  /**
   * @param {Snapshot[]} from
   * @param {Snapshot[]} to
   */
  #restore(from, to) {
    const { rl } = this;
    if (from.length === 0) return;
    to.push({ line: rl.line, cursor: rl.cursor });
    Object.assign(rl, from.pop());
    rl._refreshLine();
  }

  undo() {
    this.#restore(this.#done, this.#undone);
  }

  redo() {
    this.#restore(this.#undone, this.#done);
  }

  /**
   * Replaces the text between the cursor and `offset` from it.
   * @param {number} offset
   * @returns {string} What was there.
   */
  #cut(offset, replacement = '') {
    const { rl } = this;
    const start = Math.min(rl.cursor, rl.cursor + offset);
    const end = start + Math.abs(offset);
    const removed = rl.line.slice(start, end);
    this.checkpoint();
    rl.line = rl.line.slice(0, start) + replacement + rl.line.slice(end);
    rl.cursor = start + replacement.length;
    rl._refreshLine();
    return removed;
  }

  /** @param {number} offset */
  #delete(offset) {
    if (offset !== 0) this.#cut(offset);
  }

  /** @param {number} offset */
  #kill(offset) {
    const text = this.#cut(offset);
    if (text === '' || text === this.#kills[0]) return;
    this.#kills = [text, ...this.#kills.slice(0, MAX_KILLS - 1)];
    this.#killIndex = 0;
  }

  /** @param {RegExp} pattern Sticky. */
  #matchAtCursor(pattern) {
    pattern.lastIndex = this.rl.cursor;
    return pattern.exec(this.rl.line)?.at(-1)?.length ?? 0;
  }

  #characterBefore() {
    const { line, cursor } = this.rl;
    return /** @type {number} */ (line.codePointAt(cursor - 2)) > 0xffff ? 2 : Math.min(cursor, 1);
  }

  #characterAfter() {
    const { line, cursor } = this.rl;
    return /** @type {number} */ (line.codePointAt(cursor)) > 0xffff
      ? 2
      : Math.min(line.length - cursor, 1);
  }

  toStart() {
    this.rl._moveCursor(-Infinity);
  }

  toEnd() {
    this.rl._moveCursor(Infinity);
  }

  left() {
    this.rl._moveCursor(-this.#characterBefore());
  }

  right() {
    this.rl._moveCursor(this.#characterAfter());
  }

  wordLeft() {
    this.rl._moveCursor(-this.#matchAtCursor(WORD_BEFORE));
  }

  wordRight() {
    this.rl._moveCursor(this.#matchAtCursor(WORD_AFTER));
  }

  deleteLeft() {
    this.#delete(-this.#characterBefore());
  }

  deleteRight() {
    this.#delete(this.#characterAfter());
  }

  deleteWordLeft() {
    this.#delete(-this.#matchAtCursor(WORD_BEFORE));
  }

  deleteWordRight() {
    this.#delete(this.#matchAtCursor(DELETABLE_AFTER));
  }

  deleteLineLeft() {
    this.#kill(-this.rl.cursor);
  }

  deleteLineRight() {
    this.#kill(this.rl.line.length - this.rl.cursor);
  }

  deleteOrEnd() {
    if (this.rl.line === '') endInput(this.rl, 'Ctrl+D');
    else this.#perform('deleteRight');
  }

  yank() {
    if (this.#kills.length > 0) this.rl._insertString(this.#kills[this.#killIndex]);
  }

  /** Swaps the text just yanked for the one deleted before it. */
  yankPop() {
    const kills = this.#kills;
    if (kills.length < 2 || (this.#previous !== 'yank' && this.#previous !== 'yankPop')) return;
    const yanked = kills[this.#killIndex];
    this.#killIndex = (this.#killIndex + 1) % kills.length;
    this.#cut(-yanked.length, kills[this.#killIndex]);
  }

  historyPrev() {
    this.checkpoint();
    recall(this.rl, 1, this.#search ?? '');
  }

  historyNext() {
    this.checkpoint();
    recall(this.rl, -1, this.#search ?? '');
  }

  complete() {
    this.rl._tabComplete(this.#previous === 'complete');
  }

  carriageReturn() {
    this.#returnAt = Date.now();
    this.rl._line();
  }

  lineFeed() {
    const endsReturn = Date.now() - /** @type {number} */ (this.#returnAt) <= this.rl.crlfDelay;
    this.#returnAt = undefined;
    if (!endsReturn) this.rl._line();
  }

  clearScreen() {
    cursorTo(this.rl.output, 0, 0);
    clearScreenDown(this.rl.output);
    this.rl._refreshLine();
  }

  interrupt() {
    if (!this.rl.emit('SIGINT')) endInput(this.rl, 'Ctrl+C');
  }

  suspend() {
    const { rl } = this;
    if (rl.emit('SIGTSTP')) return;
    process.once('SIGCONT', () => {
      // Pausing lets a program that resumes on 'SIGCONT' read from the terminal again.
      if (!rl.paused) {
        rl.pause();
        rl.emit('SIGCONT');
      }
      rl._setRawMode(true);
      rl._refreshLine();
    });
    rl._setRawMode(false);
    process.kill(process.pid, 'SIGTSTP');
  }
}

/**
 * Closes the interface at the user's wish, which fails a question that awaits its answer.
 * @param {Interface} rl
 * @param {string} keys
 */
function endInput(rl, keys) {
  const { AbortError } = require('../../core/errors');
  rl.close();
  rl[kRejectQuestion]?.(new AbortError(`Aborted with ${keys}`));
}

module.exports = { Editor };
