'use strict';

// What shows while a line is typed: the rest of a name after it, and its value below it. V8 refuses
// to work out a value if that would have a side effect.

const { inspect } = require('../../core/inspect');
const { textWidth } = require('../../core/terminal-text');
const { commonPrefix } = require('../../node/readline/completion');
const { clearLine, cursorTo, moveCursor } = require('../../node/readline/cursor');
const { REPL_MODE_STRICT, STRICT_PROLOGUE } = require('./evaluate');
const { realmOf } = require('./realm');
const { asObject, faultOf } = require('./syntax');

/** @import { Key } from '../../node/readline/keys' */
/** @import { REPLServer } from './server' */

const WIDEST = 250;
const ONE_LINE = { colors: false, depth: 1, compact: true, breakLength: Infinity };

/** Whether `--use-strict` has made all code strict. */
const isAlwaysStrict = faultOf('with ({});') !== undefined;

/**
 * @param {REPLServer} repl
 * @param {string} input
 */
function describeValue(repl, input) {
  const isStrict = repl.replMode === REPL_MODE_STRICT;
  const outcome = realmOf(repl).tryOut((isStrict ? STRICT_PROLOGUE : '') + asObject(input));
  if (outcome === undefined) return '';
  const { value, errorClass, description } = outcome;
  // These mean that the input is unfinished, or has a side effect.
  if (errorClass === 'SyntaxError' || errorClass === 'EvalError') return '';
  if (errorClass === 'ReferenceError' && !isStrict && !isAlwaysStrict) return '';
  if (errorClass !== undefined) return `${description}`;
  if (value === undefined && repl.ignoreUndefined) return '';
  try {
    return inspect(value, { ...require('./server').writer.options, ...ONE_LINE });
  } catch {
    return '';
  }
}

/** @type {(text: string, columns: number) => string} */
function fit(text, columns) {
  const characters = [...text.slice(0, 2 * columns).split(/[\n\r\v]/, 1)[0]];
  let width = 0;
  const ends = characters.map((character) => (width += textWidth(character)));
  if (width <= columns) return characters.join('');
  return `${characters.filter((_, index) => ends[index] <= columns - 3).join('')}...`;
}

class Preview {
  #repl;
  /** What shows after the line. */
  #suffix = '';
  #showsValue = false;
  /** Changes with each key, so that a slow completer's answer can be told from a current one. */
  #turn = 0;
  /** @type {string | undefined} The line whose preview Escape has put away. */
  #dismissed;

  /** @param {REPLServer} repl */
  constructor(repl) {
    this.#repl = repl;
  }

  /** From the cursor's row to the last of the line. */
  get #rowsBelow() {
    const repl = this.#repl;
    return repl._getDisplayPos(repl.getPrompt() + repl.line).rows - repl.getCursorPos().rows;
  }

  /**
   * Takes the preview off the screen. Enter, and a step past the end, accept its completion.
   * @param {Key} [key]
   */
  clear({ name, ctrl, meta } = {}) {
    const repl = this.#repl;
    const suffix = this.#suffix;
    this.#turn++;
    if (this.#showsValue) {
      const rows = this.#rowsBelow + 1;
      moveCursor(repl.output, 0, rows);
      clearLine(repl.output, 0);
      moveCursor(repl.output, 0, -rows);
    }
    if (suffix !== '') clearLine(repl.output, 1);
    this.#suffix = '';
    this.#showsValue = false;
    if (name === 'escape') this.#dismissed = repl.line;
    const accepts = !ctrl && !meta && (name === 'return' || name === 'enter' || name === 'right');
    if (accepts && suffix !== '') repl._insertString(suffix);
  }

  /** @param {boolean} isWholeInput Whether no earlier lines belong to it. */
  show(isWholeInput) {
    const repl = this.#repl;
    const { line } = repl;
    if (line === this.#dismissed) return;
    this.#dismissed = undefined;
    // Pasted text is not typed.
    if (line.trim() === '' || !repl.isCompletionEnabled) return;
    const turn = this.#turn;
    /** @type {(error?: unknown, result?: [string[], string]) => void} */
    const onCompletions = (error, [candidates, stem] = [[], '']) => {
      if (turn !== this.#turn || repl.closed) return;
      const common = error ? '' : commonPrefix((candidates ?? []).filter(Boolean));
      if (common.startsWith(stem)) this.#showSuffix(common.slice(stem.length));
      if (isWholeInput) this.#showValue((line + this.#suffix).trim());
    };
    if (repl.cursor === line.length) repl.complete(line, onCompletions);
    else onCompletions();
  }

  /** @param {string} suffix */
  #showSuffix(suffix) {
    const { output, useColors, columns } = this.#repl;
    const { cols } = this.#repl.getCursorPos();
    const text = useColors ? suffix : ` // ${suffix}`;
    if (suffix === '' || cols + textWidth(text) >= columns) return;
    this.#suffix = suffix;
    output.write(useColors ? `\x1b[90m${text}\x1b[39m` : text);
    cursorTo(output, cols);
  }

  /** @param {string} input */
  #showValue(input) {
    const repl = this.#repl;
    const { output, useColors } = repl;
    const value = fit(
      describeValue(repl, input),
      Math.min(repl.columns, WIDEST) - (useColors ? 1 : 4),
    );
    if (value === '' || value === input) return;
    const rows = this.#rowsBelow;
    this.#showsValue = true;
    if (rows > 0) moveCursor(output, 0, rows);
    output.write(useColors ? `\n\x1b[90m${value}\x1b[39m` : `\n// ${value}`);
    cursorTo(output, repl.getCursorPos().cols);
    moveCursor(output, 0, -rows - 1);
  }
}

module.exports = { Preview };
