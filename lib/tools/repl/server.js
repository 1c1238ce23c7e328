'use strict';

// The loop itself: it gathers lines into inputs, has them evaluated and prints the results.

const { checkFunction } = require('../../core/errors/check');
const process = require('../../core/process');
const { nextTick } = require('../../core/ticks');
const { Interface } = require('../../node/readline');
const { inspect } = require('../../core/inspect');
const { commandsFor } = require('./commands');
const { contextFor } = require('./context');
const { ERR_INVALID_REPL_EVAL_CONFIG, Recoverable } = require('./errors');
const { REPL_MODE_SLOPPY, evaluate } = require('./evaluate');
const { describeUncaught, leavesErrorsToProgram, origin } = require('./uncaught');

/** @import { Input, Output } from '../../node/readline/types' */
/** @import { Command } from './commands' */
/**
 * @typedef {(code: string, context: object, file: string, done: import('./evaluate').Done) => void} Evaluator
 * @typedef {Input & Output & { stdin?: Input, stdout?: Output }} Channel A duplex stream, or a process.
 * @typedef {object} Options
 * @property {Input} [input]
 * @property {Output} [output]
 * @property {Channel} [stream]
 * @property {Channel} [socket]
 * @property {string} [prompt]
 * @property {boolean} [terminal]
 * @property {boolean} [preview]
 * @property {number} [historySize]
 * @property {boolean} [useColors]
 * @property {boolean} [useGlobal]
 * @property {boolean} [ignoreUndefined]
 * @property {boolean} [breakEvalOnSigint]
 * @property {symbol} [replMode]
 * @property {Evaluator} [eval]
 * @property {Function} [completer]
 * @property {(value: unknown) => string} [writer]
 */
/**
 * @typedef {[
 *   optionsOrPrompt?: Options | string | null, stream?: Channel, evaluator?: Evaluator,
 *   useGlobal?: boolean, ignoreUndefined?: boolean, replMode?: symbol,
 * ]} Arguments
 */

const CONTINUATION_PROMPT = '| ';

let inputCount = 0;

/** @param {unknown} value */
const writer = (value) => inspect(value, writer.options);
writer.options = { ...inspect.defaultOptions, showProxy: true, colors: false };

/** @param {Arguments} args */
function optionsFrom([first, socket, evaluator, useGlobal, ignoreUndefined, replMode]) {
  /** @type {Options} */
  const options =
    first !== null && typeof first === 'object'
      ? { ...first }
      : {
          prompt: /** @type {string | undefined} */ (first),
          socket,
          eval: evaluator,
          useGlobal,
          ignoreUndefined,
          replMode,
        };
  if (options.breakEvalOnSigint && options.eval) throw ERR_INVALID_REPL_EVAL_CONFIG();
  const stream =
    options.stream ?? options.socket ?? /** @type {Channel} */ (/** @type {unknown} */ (process));
  options.input ??= stream.stdin ?? stream;
  options.output ??= stream.stdout ?? stream;
  options.terminal = Boolean(options.terminal ?? options.output.isTTY);
  const { output } = options;
  options.useColors ??=
    options.terminal && Boolean(output.isTTY) && (output.getColorDepth?.() ?? 4) > 2;
  return /** @type {Options & { input: Input, output: Output }} */ (options);
}

/**
 * @typedef {InstanceType<typeof Interface> & { output: Output, context: object, lines: string[] }} Prepared
 *   A REPL always has an output, and its constructor resets the context.
 */
const Base = /** @type {new (options: import('../../node/readline/types').Options) => Prepared} */ (
  /** @type {unknown} */ (Interface)
);

class REPLServer extends Base {
  /** The lines of an input that is not complete yet. */
  #buffered = '';
  /** @type {(() => void)[] | undefined} What arrived while an input was being awaited. */
  #held;
  /** @type {(() => void) | undefined} */
  #interrupt;
  #wasInterrupted = false;
  #mainPrompt;
  /** @type {import('./preview').Preview | undefined} */
  #preview;
  /** @type {import('./search').HistorySearch | undefined} While the history is being searched. */
  #search;

  /** @param {Arguments} args */
  constructor(...args) {
    const options = optionsFrom(args);
    const { input, output, terminal, prompt, historySize, useColors } = options;
    super({ input, output, terminal, prompt, historySize });
    this.#mainPrompt = super.getPrompt();
    this.useColors = Boolean(useColors);
    this.useGlobal = Boolean(options.useGlobal);
    this.ignoreUndefined = Boolean(options.ignoreUndefined);
    this.breakEvalOnSigint = Boolean(options.breakEvalOnSigint);
    this.replMode = options.replMode ?? REPL_MODE_SLOPPY;
    this.editorMode = false;
    /** @type {Evaluator} */
    this.eval = options.eval ?? evaluate;
    this.completer = options.completer ?? require('./complete').complete;
    this.writer = options.writer ?? writer;
    if (this.writer === writer) writer.options.colors = this.useColors;
    this.commands = commandsFor(this);
    this.resetContext();
    if (terminal && (options.preview ?? !options.eval) && process.env.TERM !== 'dumb') {
      this.#preview = new (require('./preview').Preview)(this);
    }

    this.on('line', (/** @type {string} */ line) => this.#inTurn(() => this.#onLine(line ?? '')));
    this.on('SIGINT', () => this.#onInterrupt());
    this.on('SIGCONT', () => this.displayPrompt(true));
    this.on('close', () => this.#inTurn(() => nextTick(() => this.emit('exit'))));
    this.displayPrompt();
  }

  close() {
    super.close();
  }

  createContext() {
    return contextFor(this);
  }

  resetContext() {
    this.context = this.createContext();
    this.lines = [];
    this.last = this.lastError = /** @type {unknown} */ (undefined);
    this.emit('reset', this.context);
  }

  /** @param {string} prompt */
  setPrompt(prompt) {
    this.#mainPrompt = prompt;
    super.setPrompt(prompt);
  }

  /** @param {boolean} [preserveCursor] */
  displayPrompt(preserveCursor) {
    if (this.closed && this.#held === undefined) return;
    const prompt = this.editorMode ? '' : this.#buffered ? CONTINUATION_PROMPT : this.#mainPrompt;
    super.setPrompt(prompt);
    if (!this.closed) this.prompt(preserveCursor);
  }

  clearBufferedCommand() {
    this.#buffered = '';
  }

  /**
   * @param {string} keyword
   * @param {Command | Command['action']} command Or just its action.
   */
  defineCommand(keyword, command) {
    if (typeof command !== 'function') checkFunction(command?.action, 'cmd.action');
    this.commands[keyword] = typeof command === 'function' ? { action: command } : command;
  }

  /** @type {(line: string, callback: Function) => void} */
  complete(line, callback) {
    this.completer(line, callback);
  }

  /**
   * Wraps a completer's callback, so that it gets only what the candidates have in common.
   * @param {import('../../node/readline/types').OnCompletions} callback
   * @returns {import('../../node/readline/types').OnCompletions}
   */
  completeOnEditorMode(callback) {
    return (error, [candidates, stem] = [[], '']) => {
      if (error) return callback(error);
      const { commonPrefix } = require('../../node/readline/completion');
      const words = candidates.filter(Boolean);
      return callback(null, [words.length === 0 ? [] : [commonPrefix(words)], stem]);
    };
  }

  /** @type {(config?: import('./history').HistoryOptions | string, callback?: Function) => void} */
  setupHistory(config, callback) {
    require('./history').setupHistory.call(this, config, callback);
  }

  /** @param {() => void} step */
  #inTurn(step) {
    if (this.#held === undefined) step();
    else this.#held.push(step);
  }

  /**
   * Keeps further lines waiting until the returned function is called.
   * @param {() => void} onInterrupt
   */
  _holdInput(onInterrupt) {
    const held = (this.#held = /** @type {(() => void)[]} */ ([]));
    this.#interrupt = onInterrupt;
    return () => {
      this.#held = this.#interrupt = undefined;
      for (let i = 0; i < held.length; i++) this.#inTurn(held[i]);
    };
  }

  /** @param {string} line */
  #onLine(line) {
    this.#wasInterrupted = false;
    if (this.editorMode) {
      this.#buffered += `${line}\n`;
      return;
    }
    const match = /^\s*\.([^\s.\d]\S*)\s*(.*?)\s*$/.exec(line);
    if (match !== null && match[1] in this.commands) {
      this.commands[match[1]].action.call(this, match[2]);
    } else if (match !== null && this.#buffered === '') {
      this.output.write('Invalid REPL keyword\n');
      this.displayPrompt();
    } else this._submit(line);
  }

  /**
   * Evaluates the buffered lines and this text.
   * @param {string} text
   */
  _submit(text) {
    const code = `${this.#buffered}${text}\n`;
    this.#buffered = '';
    /** @type {(...outcome: unknown[]) => void} */
    const done = (...outcome) => {
      if (outcome[0] instanceof Recoverable) this.#buffered = code;
      else if (outcome[0]) return this._handleError(outcome[0]);
      else if (outcome.length > 1) this.#print(code, outcome[1]);
      return this.displayPrompt();
    };
    try {
      origin.run(this, () => this.eval(code, this.context, `REPL${++inputCount}`, done));
    } catch (error) {
      this._handleError(error);
    }
  }

  /** @type {(code: string, result: unknown) => void} */
  #print(code, result) {
    this.lines.push(code.slice(0, -1));
    if (result === undefined && this.ignoreUndefined) return;
    this.last = result;
    this.output.write(`${this.writer(result)}\n`);
  }

  /** @param {unknown} error */
  _handleError(error) {
    this.#preview?.clear();
    this.lastError = error;
    if (leavesErrorsToProgram(this)) process.emit('uncaughtException', error, 'uncaughtException');
    else this.output.write(describeUncaught(this, error));
    this.displayPrompt(true);
  }

  #onInterrupt() {
    if (this.#interrupt !== undefined) return this.#interrupt();
    const wasEmpty = this.line === '' && this.#buffered === '' && !this.editorMode;
    this.clearLine();
    if (wasEmpty && this.#wasInterrupted) return this.close();
    if (wasEmpty) this.output.write('(To exit, press Ctrl+C again or Ctrl+D or type .exit)\n');
    this.#wasInterrupted = wasEmpty;
    this.editorMode = false;
    this.clearBufferedCommand();
    return this.displayPrompt();
  }

  /** @type {(text: string, key: import('../../node/readline/keys').Key | undefined) => void} */
  _ttyWrite(text, key) {
    this.#preview?.clear(key);
    if (this.#isForSearch(text, key ?? {})) return;
    this.#edit(text, key);
    if (this.closed || this.editorMode || this.#held !== undefined) return;
    this.#preview?.show(this.#buffered === '');
  }

  /** @type {(text: string, key: import('../../node/readline/keys').Key) => boolean} */
  #isForSearch(text, key) {
    if (key.ctrl && (key.name === 'r' || key.name === 's') && process.env.TERM !== 'dumb') {
      this.#search ??= new (require('./search').HistorySearch)(this);
    }
    const outcome = this.#search?.press(text, key);
    if (outcome !== 'goes on') this.#search = undefined;
    return outcome === 'goes on' || outcome === 'cancelled';
  }

  /** @type {(text: string, key: import('../../node/readline/keys').Key | undefined) => void} */
  #edit(text, key) {
    const isEnd = key?.ctrl && key.name === 'd';
    if (isEnd && this.editorMode) {
      const { line } = this;
      this.editorMode = false;
      this.clearLine();
      return this._submit(line);
    }
    // The shell's prompt is to start on a line of its own.
    if (isEnd && this.line === '') this.clearLine();
    return super._ttyWrite(text, key);
  }
}

Object.defineProperty(REPLServer, 'length', { value: 6 });

module.exports = { REPLServer, writer };
