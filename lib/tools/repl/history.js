'use strict';

// Keeps a REPL's history in a file, newest line first.

const fs = require('../../node/fs');
const { join } = require('../../node/path');
const { nextTick } = require('../../core/ticks');

/** @import { REPLServer } from './server' */

const NOT_KEPT = 'REPL session history will not be persisted.\n';
const DISABLED =
  '\nPersistent history support disabled. Set the NODE_REPL_HISTORY environment\n' +
  'variable to a valid, user-writable path to enable.\n';

/** @type {(repl: REPLServer, text: string) => void} */
function tell(repl, text) {
  repl._writeToOutput(text);
  repl._refreshLine();
}

/**
 * Says that nothing is kept, when the user first looks for an earlier line.
 * @param {REPLServer} repl
 */
function explainOnRecall(repl) {
  /** @type {(text: string, key: import('../../node/readline/keys').Key | undefined) => void} */
  const onKey = (_, key) => {
    if (key?.name !== 'up') return;
    repl.input.removeListener('keypress', onKey);
    if (repl.history.length === 0 && !repl.closed) tell(repl, DISABLED);
  };
  repl.input.prependListener('keypress', onKey);
}

/**
 * Returns whether the history will be kept.
 * @param {REPLServer} repl
 * @param {string | undefined} given
 */
function attach(repl, given) {
  if (given === '') return false;
  let problem = 'get the home directory';
  try {
    const file = given ?? join(require('../../node/os').homedir(), '.node_repl_history');
    problem = 'open history file';
    // What is typed may be secret.
    fs.appendFileSync(file, '', { mode: 0o600 });
    const lines = fs.readFileSync(file, 'utf8').split(/\r?\n/).filter(Boolean);
    repl.history = lines.slice(0, repl.historySize);
    repl.on('history', function save() {
      try {
        fs.writeFileSync(file, repl.history.join('\n'));
      } catch {
        repl.removeListener('history', save);
        repl._writeToOutput(`\nError: Could not write history file.\n${NOT_KEPT}`);
      }
    });
    return true;
  } catch {
    tell(repl, `\nError: Could not ${problem}.\n${NOT_KEPT}`);
    return false;
  }
}

/**
 * @typedef {object} HistoryOptions
 * @property {string} [filePath]
 * @property {number} [size]
 * @property {boolean} [removeHistoryDuplicates]
 * @property {Function} [onHistoryFileLoaded]
 */

/**
 * @this {REPLServer}
 * @param {HistoryOptions | string} [config] Or the file's path.
 * @param {Function} [callback]
 */
function setupHistory(config = {}, callback = undefined) {
  /** @type {HistoryOptions} */
  const options = typeof config === 'string' ? { filePath: config } : config;
  const { filePath, size, removeHistoryDuplicates, onHistoryFileLoaded = callback } = options;
  this.historySize = size ?? this.historySize;
  if (removeHistoryDuplicates !== undefined) {
    this.historyManager.removesDuplicates = removeHistoryDuplicates;
  }
  if (!attach(this, filePath?.trim())) explainOnRecall(this);
  if (onHistoryFileLoaded) nextTick(onHistoryFileLoaded, null, this);
}

module.exports = { setupHistory };
