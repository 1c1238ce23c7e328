'use strict';

// `process.kill`, and signals as events of `process`.

const native = require('native:process');
const { Resource } = require('../../core/callback-scope');
const { ERR_INVALID_ARG_TYPE, ERR_UNKNOWN_SIGNAL } = require('../../core/errors');
const { socketError } = require('../../core/errors/system');
const { withLength } = require('../../core/members');
const { hooks } = require('../../core/probes/inspector');
const { signals } = require('../os/constants');
const process = require('../../core/process');
const { onSave, snapshot } = require('../../core/snapshot');

/** The signals that do not end a process that does not listen for them. */
const HARMLESS = 'SIGCHLD SIGCONT SIGPIPE SIGSTOP SIGTSTP SIGURG SIGUSR1 SIGWINCH'.split(' ');

/** @type {Map<number, SignalWatcher>} */
const watchers = new Map();
/** @type {Map<string, (emit: () => void) => void>} */
const interceptors = new Map();

class SignalWatcher extends Resource {
  /** @type {Set<string>} A signal may have two. */
  names = new Set();

  /** @param {number} number */
  constructor(number) {
    super('SIGNALWRAP');
    this.number = number;
  }

  onSignal() {
    for (const name of this.names) {
      const intercept = interceptors.get(name);
      if (intercept === undefined) process.emit(name, name, this.number);
      else intercept(() => process.emit(name, name, this.number));
    }
  }
}

/** @param {string} name */
const numberOf = (name) =>
  /** @type {number} */ (signals[/** @type {keyof typeof signals} */ (name)]);

/** @param {string} name */
function checkSignal(name) {
  if (typeof numberOf(name) !== 'number') throw ERR_UNKNOWN_SIGNAL(name);
}

/** @param {string} name */
function startWatching(name) {
  const number = numberOf(name);
  if (number === undefined) return;
  if (name === 'SIGPROF' && hooks.onContext !== null) {
    return process.emitWarning('process.on(SIGPROF) is reserved while debugging');
  }
  let watcher = watchers.get(number);
  if (watcher === undefined) {
    watcher = new SignalWatcher(number);
    const errno = native.watchSignal(number, watcher);
    if (errno !== 0) throw socketError(errno, 'uv_signal_start');
    watchers.set(number, watcher);
  }
  watcher.names.add(name);
}

/** @param {string} name */
function stopWatching(name) {
  const watcher = watchers.get(numberOf(name));
  if (watcher === undefined || process.listenerCount(name) > 0 || interceptors.has(name)) return;
  watcher.names.delete(name);
  if (watcher.names.size > 0) return;
  watchers.delete(watcher.number);
  native.unwatchSignal(watcher.number);
  watcher.emitDestroy();
}

onSave(() => watchers.forEach(({ number }) => native.unwatchSignal(number)));
// Not sooner, since the program's listeners take the place of the runtime's own.
if (snapshot.isBuilding) {
  snapshot.deserializers.unshift(() => watchers.forEach((it) => native.watchSignal(it.number, it)));
}

/**
 * Takes a signal in place of the program's listeners, and of its default action.
 * @param {string} name
 * @param {(emit: () => void) => void} interceptor `emit` passes it on to the listeners.
 * @returns {() => void} Undoes this.
 */
function interceptSignal(name, interceptor) {
  interceptors.set(name, interceptor);
  startWatching(name);
  return () => {
    interceptors.delete(name);
    stopWatching(name);
  };
}

/**
 * @param {number} pid
 * @param {string | number} [signal] A name or a number.
 */
function kill(pid, signal) {
  // oxlint-disable-next-line eqeqeq -- a string that spells a number is allowed
  if (pid != (pid | 0)) throw ERR_INVALID_ARG_TYPE('pid', 'number', pid);
  const number =
    signal === (/** @type {number} */ (signal) | 0)
      ? signal
      : numberOf(/** @type {string} */ (signal || 'SIGTERM'));
  if (number === undefined) throw ERR_UNKNOWN_SIGNAL(signal);
  const errno = process._kill(pid, number);
  if (errno) throw socketError(errno, 'kill');
  return true;
}

/** @type {(pid: number, signal: number) => number} */
function _kill(pid, signal) {
  // A signal to ourselves may be the end.
  if (+pid === process.pid && signal !== 0 && !watchers.has(signal)) {
    const { flushAll, flushOutput } = require('./flush');
    if (HARMLESS.map(numberOf).includes(signal)) {
      flushOutput();
    } else {
      flushAll();
      hooks.beforeSelfKill?.();
    }
  }
  return native.kill(+pid, +signal);
}

withLength(_kill, 0);

module.exports = { _kill, checkSignal, interceptSignal, kill, startWatching, stopWatching };
