'use strict';

// The lines entered earlier, newest first, and moving through them.

/** @import { Interface } from './types' */

/** `rl.historyManager`: a view of an interface's history. */
class HistoryManager {
  #rl;

  /**
   * @param {Interface} rl
   * @param {boolean} removesDuplicates
   */
  constructor(rl, removesDuplicates) {
    this.#rl = rl;
    this.removesDuplicates = removesDuplicates;
  }

  get history() {
    return this.#rl.history;
  }

  set history(lines) {
    this.#rl.history = lines;
  }

  get index() {
    return this.#rl.historyIndex;
  }

  set index(index) {
    this.#rl.historyIndex = index;
  }

  get size() {
    return this.#rl.historySize;
  }

  /** A REPL writes each line to its file at once, so no write is ever under way. */
  get isFlushing() {
    return false;
  }
}

/**
 * Adds the current line to the history, and returns it.
 * @param {Interface} rl
 */
function remember(rl) {
  const { line, history } = rl;
  if (rl.historySize === 0 || line.trim() === '') return line;
  if (history[0] !== line) {
    const duplicate = rl.historyManager.removesDuplicates ? history.indexOf(line) : -1;
    if (duplicate !== -1) history.splice(duplicate, 1);
    if (history.unshift(line) > rl.historySize) history.pop();
  }
  rl.historyIndex = -1;
  rl.emit('history', history);
  return line;
}

/**
 * Shows the next entry that starts with `prefix`, or the prefix itself past either end.
 * @param {Interface} rl
 * @param {1 | -1} step Towards older or newer entries.
 * @param {string} prefix
 */
function recall(rl, step, prefix) {
  const { history } = rl;
  let index = rl.historyIndex + step;
  if (index < -1 || index > history.length || history.length === 0) return;
  while (index in history && (history[index] === rl.line || !history[index].startsWith(prefix))) {
    index += step;
  }
  rl.historyIndex = index;
  rl.line = history[index] ?? prefix;
  rl.cursor = rl.line.length;
  rl._refreshLine();
}

module.exports = { HistoryManager, recall, remember };
