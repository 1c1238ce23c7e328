'use strict';

// Keeps the terminal showing an interface's prompt and line.

const { stripEscapes, textWidth } = require('../../core/terminal-text');
const { clearScreenDown, cursorTo, moveCursor } = require('./cursor');

/** @import { Interface } from './types' */

/**
 * Where the cursor stands after `text` is written from the left margin.
 * @param {Interface} rl
 * @param {string} text
 */
function positionAfter({ columns, tabSize }, text) {
  let rows = 0;
  let cells = 0;
  for (const char of stripEscapes(text)) {
    if (char === '\n') {
      rows += Math.max(Math.ceil(cells / columns), 1);
      cells = 0;
    } else if (char === '\t') {
      cells += tabSize - (cells % tabSize);
    } else {
      const width = textWidth(char);
      // A wide character that does not fit leaves the row's last cell empty.
      cells += width === 2 && (cells + 1) % columns === 0 ? 3 : width;
    }
  }
  return { cols: cells % columns, rows: rows + Math.floor(cells / columns) };
}

/** @param {Interface} rl */
function redraw(rl) {
  const { output } = rl;
  const text = rl._prompt + rl.line;
  const end = rl._getDisplayPos(text);
  const caret = rl.getCursorPos();
  if (rl.prevRows) moveCursor(output, 0, -rl.prevRows);
  cursorTo(output, 0);
  clearScreenDown(output);
  rl._writeToOutput(text);
  // A terminal does not start the next row until something is written to it.
  if (end.cols === 0) rl._writeToOutput(' ');
  cursorTo(output, caret.cols);
  if (end.rows > caret.rows) moveCursor(output, 0, caret.rows - end.rows);
  rl.prevRows = caret.rows;
}

/**
 * @param {Interface} rl
 * @param {number} steps In UTF-16 code units.
 */
function shiftCursor(rl, steps) {
  if (steps === 0) return;
  const from = rl.getCursorPos();
  rl.cursor = Math.min(Math.max(rl.cursor + steps, 0), rl.line.length);
  const to = rl.getCursorPos();
  if (from.rows === to.rows) moveCursor(rl.output, to.cols - from.cols, 0);
  else rl._refreshLine();
}

/**
 * Inserts text at the cursor. At the end of the line, only the new text is written.
 * @param {Interface} rl
 * @param {string} text
 */
function insert(rl, text) {
  const { line, cursor } = rl;
  const pasting = !rl.isCompletionEnabled;
  const row = pasting ? 0 : rl.getCursorPos().rows;
  rl.line = cursor < line.length ? line.slice(0, cursor) + text + line.slice(cursor) : line + text;
  rl.cursor += text.length;
  if (cursor < line.length || (!pasting && rl.getCursorPos().rows > row)) rl._refreshLine();
  else rl._writeToOutput(text);
}

module.exports = { insert, positionAfter, redraw, shiftCursor };
