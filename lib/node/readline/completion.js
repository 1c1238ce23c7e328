'use strict';

const { textWidth } = require('../../core/terminal-text');

/** @import { Completions, Interface, OnCompletions } from './types' */

const COLUMN_GAP = 2;

/** @param {string[]} words */
function commonPrefix(words) {
  let prefix = words[0] ?? '';
  for (const word of words) {
    let length = 0;
    while (length < prefix.length && word[length] === prefix[length]) length++;
    prefix = prefix.slice(0, length);
  }
  return prefix;
}

/**
 * The candidates in columns. An empty one separates two groups.
 * @param {string[]} candidates
 * @param {number} screenWidth
 */
function listing(candidates, screenWidth) {
  const width = candidates.reduce((max, word) => Math.max(max, textWidth(word)), 0) + COLUMN_GAP;
  const perRow = screenWidth === Infinity ? 1 : Math.max(Math.floor(screenWidth / width), 1);
  /** @type {string[][]} */
  const rows = [[]];
  for (const word of candidates) {
    if (word === '') rows.push([], []);
    else if (/** @type {string[]} */ (rows.at(-1)).length === perRow) rows.push([word]);
    else /** @type {string[]} */ (rows.at(-1)).push(word);
  }
  /** @param {string[]} row */
  const aligned = (row) =>
    row.map((word, i) => (i + 1 < row.length ? word + ' '.repeat(width - textWidth(word)) : word));
  const text = rows.map((row) => aligned(row).join('')).join('\r\n');
  return `\r\n${text}${/** @type {string[]} */ (rows.at(-1)).length > 0 ? '\r\n\r\n' : ''}`;
}

/**
 * Completes as far as the candidates agree. If they add nothing, a second tab lists them.
 * @param {Interface} rl
 * @param {Completions} result
 * @param {boolean} repeated
 */
function applyCompletion(rl, [candidates, stem], repeated) {
  if (!candidates?.length) return;
  const prefix = commonPrefix(candidates.filter(Boolean));
  if (!stem.startsWith(prefix) && prefix.startsWith(stem)) {
    rl._insertString(prefix.slice(stem.length));
  } else if (!stem.startsWith(prefix)) {
    const start = rl.cursor - stem.length;
    rl.line = rl.line.slice(0, start) + prefix + rl.line.slice(rl.cursor);
    rl.cursor = start + prefix.length;
    rl._refreshLine();
  } else if (repeated) {
    rl._writeToOutput(listing(candidates, rl.columns));
    rl._refreshLine();
  }
}

/**
 * Asks the interface's completer about the text before the cursor. Input waits meanwhile.
 * @param {Interface} rl
 * @param {boolean} repeated The previous key was a tab too.
 * @param {(text: string, done: OnCompletions) => void} ask
 */
function complete(rl, repeated, ask) {
  rl.pause();
  ask(rl.line.slice(0, rl.cursor), (error, result) => {
    if (!rl.closed) rl.resume();
    if (error)
      rl._writeToOutput(`Tab completion error: ${require('../../core/inspect').inspect(error)}`);
    else applyCompletion(rl, /** @type {Completions} */ (result), repeated);
  });
}

module.exports = { commonPrefix, complete };
