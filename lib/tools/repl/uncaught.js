'use strict';

// Errors of a REPL's input, now or in its callbacks, are printed there and end nothing.

const { AsyncLocalStorage } = require('../../node/async_hooks');
const process = require('../../core/process');
const { isNativeError } = require('../../core/types');
const { ERR_INVALID_REPL_INPUT } = require('./errors');

/** @import { REPLServer } from './server' */
/** @typedef {{ getFileName(): string | undefined, getFunctionName(): string | null }} Site */

const WIDTH = 80;

/** @type {AsyncLocalStorage<REPLServer>} The REPL whose input started the running code. */
const origin = new AsyncLocalStorage();
/** @type {REPLServer | undefined} The REPL that is the whole program, if there is one. */
let standalone;

process.addUncaughtExceptionCaptureCallback((/** @type {unknown} */ error) => {
  const repl = origin.getStore() ?? standalone;
  if (repl === undefined || leavesErrorsToProgram(repl)) return false;
  repl._handleError(error);
  return true;
});

process.prependListener('newListener', (/** @type {string} */ event) => {
  // A listener would take the errors of the program that hosts the REPL.
  if (event === 'uncaughtException' && (origin.getStore() ?? standalone) !== standalone) {
    throw ERR_INVALID_REPL_INPUT();
  }
});

/** @param {REPLServer} repl */
function makeStandalone(repl) {
  standalone = repl;
}

/** @param {REPLServer} repl */
function leavesErrorsToProgram(repl) {
  return repl === standalone && process.listenerCount('uncaughtException') > 0;
}

/**
 * Has V8 format an error's stack now, so that a formatter of the program's sees only its frames.
 * @param {Error} error
 */
function formatWithoutOwnFrames(error) {
  const format = Error.prepareStackTrace;
  if (typeof format !== 'function') return;
  Reflect.set(
    Error,
    'prepareStackTrace',
    (/** @type {Error} */ it, /** @type {Site[]} */ sites) => {
      const entry = sites.findLastIndex(
        (site) => /^REPL\d+$/.test(`${site.getFileName()}`) && !site.getFunctionName(),
      );
      const isOwn = sites.some((site) => `${site.getFileName()}`.startsWith('node:internal/repl/'));
      return Reflect.apply(format, Error, [
        it,
        isOwn && entry !== -1 ? sites.slice(0, entry) : sites,
      ]);
    },
  );
  try {
    void error.stack;
  } finally {
    Reflect.set(Error, 'prepareStackTrace', format);
  }
}

/**
 * Takes the REPL's own frames out of an error's stack. Returns the faulty source that headed it.
 * @param {Error} error
 */
function trimStack(error) {
  formatWithoutOwnFrames(error);
  if (typeof error.stack !== 'string') return '';
  // No destructuring: the input may have broken the iterators of arrays.
  const header = /^REPL\d+:\d+\n.*\n.*\n\n/.exec(error.stack)?.[0] ?? '';
  const lines = error.stack.slice(header.length).split('\n');
  const isFrame = (/** @type {string} */ line) => /^\s+at /.test(line);
  const entry = lines.findLastIndex((line) => /^\s+at REPL\d+:\d+:\d+$/.test(line));
  const isOwn = header !== '' || lines.some((line) => line.includes('node:internal/repl/'));
  const end = entry !== -1 && isOwn ? entry : header ? lines.findIndex(isFrame) : -1;
  Reflect.set(error, 'stack', (end === -1 ? lines : lines.slice(0, end)).join('\n'));
  return header.slice(header.indexOf('\n') + 1);
}

/**
 * @param {REPLServer} repl
 * @param {unknown} error
 */
function describeUncaught(repl, error) {
  const source = isNativeError(error) ? trimStack(error) : '';
  let text = repl.writer(error);
  // `inspect` brackets an error that has no frames.
  if (isNativeError(error)) text = text.replace(/^\[(.*)\]( \{.*\})?$/s, '$1$2');
  const fits = text.split('\n', 1)[0].length + 'Uncaught '.length <= WIDTH;
  return `${source}Uncaught${fits ? ' ' : ':\n'}${text}\n`;
}

module.exports = { describeUncaught, leavesErrorsToProgram, makeStandalone, origin };
