'use strict';

// What the callback and the promise interface share. The methods with an underscore are called
// through the instance, because packages replace them: `_writeToOutput` to hide a password, say.

const { AbortError, ERR_INVALID_ARG_VALUE } = require('../../core/errors');
const { checkAbortSignal, checkArray, checkNumber } = require('../../core/errors/check');
const { checkString, checkUint32 } = require('../../core/errors/check');
const EventEmitter = require('../../core/events');
const { redefine } = require('../../core/members');
const process = require('../../core/process');
const { inherit } = require('../stream/legacy');
const { ERR_USE_AFTER_CLOSE } = require('./errors');
const { HistoryManager, remember } = require('./history');
const { ESCAPE_CODE_TIMEOUT, emitKeypressEvents } = require('./keypress');
const { LineSplitter } = require('./splitter');
const { kEditor, kLines, kRejectQuestion, kSplitter } = require('./symbols');
const { words } = require('../../core/words');

/** @import { Key } from './keys' */
/** @import { Arguments, Chunk, Interface as Instance, Options, QuestionOptions } from './types' */

const MIN_CRLF_DELAY = 100;
const LINES_BEFORE_PAUSE = 1024;

const isDumbTerminal = () => process.env.TERM === 'dumb';

/**
 * @param {Instance} rl
 * @returns {import('./editor').Editor}
 */
const editorOf = (rl) => (rl[kEditor] ??= new (require('./editor').Editor)(rl));

/** @param {Instance} rl */
function checkOpen(rl) {
  if (rl.closed) throw ERR_USE_AFTER_CLOSE('readline');
}

/**
 * The properties that the options give an interface.
 * @param {Options} options
 */
function settingsFrom(options) {
  const { input, output, completer, history = [], historySize = 30, tabSize = 8 } = options;
  const { escapeCodeTimeout = ESCAPE_CODE_TIMEOUT } = options;
  checkUint32(tabSize, 'tabSize', true);
  if (!Number.isFinite(escapeCodeTimeout)) {
    throw ERR_INVALID_ARG_VALUE('input.escapeCodeTimeout', escapeCodeTimeout);
  }
  checkAbortSignal(options.signal, 'options.signal');
  if (completer !== undefined && typeof completer !== 'function') {
    throw ERR_INVALID_ARG_VALUE('completer', completer);
  }
  checkArray(history, 'history');
  checkNumber(historySize, 'size', 0);
  return {
    input,
    output,
    completer,
    terminal: Boolean(options.terminal === undefined ? output?.isTTY : options.terminal),
    history,
    historySize,
    tabSize,
    escapeCodeTimeout,
    crlfDelay: Math.max(options.crlfDelay || 0, MIN_CRLF_DELAY),
    _prompt: options.prompt === undefined ? '> ' : options.prompt,
  };
}

/**
 * Adds listeners that last until the interface closes.
 * @param {Instance} rl
 * @param {InstanceType<typeof EventEmitter>} emitter
 * @param {Record<string, Function>} listeners
 */
function listenWhileOpen(rl, emitter, listeners) {
  const entries = Object.entries(listeners);
  for (const [event, listener] of entries) emitter.on(event, listener);
  rl.once('close', () => {
    for (const [event, listener] of entries) emitter.removeListener(event, listener);
  });
}

/** @param {Instance} rl */
function attachInput(rl) {
  const { input, output } = rl;
  const listeners = {
    error: (/** @type {Error} */ error) => rl.emit('error', error),
    end() {
      const rest = rl.terminal ? rl.line : rl[kSplitter].finish();
      if (rest) rl.emit('line', rest);
      rl.close();
    },
  };
  if (!rl.terminal) {
    listenWhileOpen(rl, input, {
      ...listeners,
      data: (/** @type {Chunk} */ chunk) => rl._normalWrite(chunk),
    });
    return;
  }
  rl.cursor = 0;
  emitKeypressEvents(input, rl);
  /** @type {(text: string | undefined, key: Key) => void} */
  const keypress = (text, key) => rl._ttyWrite(text, key);
  listenWhileOpen(rl, input, { ...listeners, keypress });
  rl._setRawMode(true);
  if (output) listenWhileOpen(rl, output, { resize: () => rl._refreshLine() });
}

/**
 * @this {Instance}
 * @param {Arguments} args The options, or input, output, completer and terminal.
 */
function InterfaceConstructor(...args) {
  initInterface(this, args);
}
inherit(InterfaceConstructor, EventEmitter);

/** @type {typeof InterfaceConstructor} The parent of both public classes. It has `shared`. */
function Interface(...args) {
  initInterface(this, args);
}
inherit(Interface, InterfaceConstructor);

/**
 * @param {Instance} rl
 * @param {Arguments} args
 */
function initInterface(rl, args) {
  const [input, output, completer, terminal] = args;
  const options = /** @type {Options} */ (
    /** @type {Options} */ (input)?.input ? input : { input, output, completer, terminal }
  );
  Reflect.apply(EventEmitter, rl, []);
  Object.assign(rl, settingsFrom(options), {
    line: '',
    historyManager: new HistoryManager(rl, Boolean(options.removeHistoryDuplicates)),
    historyIndex: -1,
    isFlushing: false,
    isCompletionEnabled: true,
    _questionCallback: null,
    _oldPrompt: '',
    _previousKey: null,
    [kSplitter]: new LineSplitter(),
  });
  attachInput(rl);

  const { signal } = options;
  if (signal?.aborted) {
    process.nextTick(() => rl.close());
  } else if (signal) {
    const subscription = EventEmitter.addAbortListener(signal, () => rl.close());
    rl.once('close', () => subscription[Symbol.dispose]());
  }
  rl.input.resume();
}

/**
 * Shows `query` and gives the next line to `callback`, unless a question is already open.
 * @param {Instance} rl
 * @param {string} query
 * @param {(answer: string) => void} callback
 * @param {Options['signal']} signal Withdraws the question.
 * @param {() => void} [onWithdrawn]
 */
function ask(rl, query, callback, signal, onWithdrawn) {
  checkOpen(rl);
  const onAbort = () => {
    if (rl._questionCallback !== null) {
      endQuestion(rl);
      rl.clearLine();
    }
    onWithdrawn?.();
  };
  const subscription = signal && EventEmitter.addAbortListener(signal, onAbort);
  if (rl._questionCallback === null) {
    rl._oldPrompt = rl._prompt;
    rl.setPrompt(query);
    rl._questionCallback = (/** @type {string} */ answer) => {
      subscription?.[Symbol.dispose]();
      callback(answer);
    };
  }
  rl.prompt();
}

/**
 * @param {Instance} rl
 * @param {string} query
 * @param {QuestionOptions | undefined} options
 * @returns {Promise<string>}
 */
function askWithPromise(rl, query, options) {
  return new Promise((resolve, reject) => {
    const signal = options?.signal;
    if (signal) checkAbortSignal(signal, 'options.signal');
    const fail = () => reject(new AbortError(undefined, { cause: signal?.reason }));
    if (signal?.aborted) return fail();
    rl[kRejectQuestion] = reject;
    return ask(rl, query, resolve, signal, fail);
  });
}

/**
 * @param {Instance} rl
 * @returns {Function} The question's callback.
 */
function endQuestion(rl) {
  const callback = /** @type {Function} */ (rl._questionCallback);
  rl._questionCallback = null;
  rl.setPrompt(rl._oldPrompt);
  return callback;
}

/** @type {ThisType<Instance> & Record<string | symbol, unknown>} */
const shared = {
  get columns() {
    return this.output?.columns || Infinity;
  },

  /** @param {string} prompt */
  setPrompt(prompt) {
    this._prompt = prompt;
  },

  getPrompt() {
    return this._prompt;
  },

  /** @param {boolean} [preserveCursor] */
  prompt(preserveCursor) {
    if (this.paused) this.resume();
    if (!this.terminal || isDumbTerminal()) {
      this._writeToOutput(this._prompt);
      return;
    }
    if (!preserveCursor) this.cursor = 0;
    this._refreshLine();
  },

  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this._setRawMode(false);
    this.closed = true;
    this.emit('close');
  },

  pause() {
    checkOpen(this);
    if (this.paused) return undefined;
    this.input.pause();
    this.paused = true;
    this.emit('pause');
    return this;
  },

  resume() {
    checkOpen(this);
    if (!this.paused) return undefined;
    this.input.resume();
    this.paused = false;
    this.emit('resume');
    return this;
  },

  /**
   * @param {Chunk} data
   * @param {Key} [key]
   */
  write(data, key) {
    checkOpen(this);
    if (this.paused) this.resume();
    if (this.terminal) this._ttyWrite(data, key);
    else this._normalWrite(data);
  },

  /** Leaves the current line on the screen and starts an empty one. */
  clearLine() {
    this._moveCursor(Infinity);
    this._writeToOutput('\r\n');
    Object.assign(this, { line: '', cursor: 0, prevRows: 0 });
  },

  getCursorPos() {
    return this._getDisplayPos(this._prompt + this.line.slice(0, this.cursor));
  },

  [Symbol.asyncIterator]() {
    const options = { close: ['close'], highWaterMark: LINES_BEFORE_PAUSE };
    return (this[kLines] ??= require('../../core/events/waiting').on(this, 'line', options, true));
  },

  [Symbol.dispose]() {
    this.close();
  },

  /** @param {boolean} raw */
  _setRawMode(raw) {
    const wasRaw = this.input.isRaw;
    if (typeof this.input.setRawMode === 'function') this.input.setRawMode(raw);
    return wasRaw;
  },

  /** @param {string} text */
  _writeToOutput(text) {
    checkString(text, 'stringToWrite');
    this.output?.write(text);
  },

  /** @param {string} line */
  _onLine(line) {
    if (this._questionCallback) endQuestion(this)(line);
    else this.emit('line', line);
  },

  /** @param {Chunk} chunk */
  _normalWrite(chunk) {
    if (chunk === undefined) return;
    const lines = this[kSplitter].push(chunk, this.crlfDelay);
    for (let i = 0; i < lines.length; i++) this._onLine(lines[i]);
  },

  /**
   * @param {Chunk} text
   * @param {Key} [key]
   */
  _ttyWrite(text, key) {
    const pressed = key ?? {};
    if (isDumbTerminal()) editorOf(this).pressDumb(text, pressed);
    else editorOf(this).press(text, pressed);
    this._previousKey = pressed;
  },

  /** Submits the line being edited. */
  _line() {
    const line = this._addHistory();
    editorOf(this).forgetEdits();
    this.clearLine();
    this._onLine(line);
  },

  _addHistory() {
    return remember(this);
  },

  /** @param {string} text */
  _insertString(text) {
    editorOf(this).checkpoint();
    require('./screen').insert(this, text);
  },

  /** @param {number} steps */
  _moveCursor(steps) {
    require('./screen').shiftCursor(this, steps);
  },

  _refreshLine() {
    require('./screen').redraw(this);
  },

  /** @param {string} text */
  _getDisplayPos(text) {
    return require('./screen').positionAfter(this, text);
  },
};
shared._getCursorPos = shared.getCursorPos;

/** The editor's commands that are methods of an interface too, with an underscore. */
const REPLACEABLE = words(`wordLeft wordRight deleteLeft deleteRight deleteWordLeft deleteWordRight
  deleteLineLeft deleteLineRight historyNext historyPrev`);
for (const command of REPLACEABLE) {
  /** @this {Instance} */
  shared[`_${command}`] = function () {
    Reflect.apply(Reflect.get(editorOf(this), command), editorOf(this), []);
  };
}

/** @type {Record<string, keyof LineSplitter>} */
const SPLITTER_FIELDS = { _decoder: 'decoder', _line_buffer: 'partial', _sawReturnAt: 'returnAt' };
for (const [name, field] of Object.entries(SPLITTER_FIELDS)) {
  Object.defineProperty(shared, name, {
    /** @this {Instance} */
    get() {
      return this[kSplitter]?.[field];
    },
    /** @this {Instance} */
    set(value) {
      Reflect.set(this[kSplitter], field, value);
    },
    configurable: true,
  });
}

redefine(shared, Object.keys(shared), { enumerable: false });
Object.defineProperties(Interface.prototype, Object.getOwnPropertyDescriptors(shared));

module.exports = {
  BaseInterface: Interface,
  REPLACEABLE,
  ask,
  askWithPromise,
  initInterface,
  shared,
};
