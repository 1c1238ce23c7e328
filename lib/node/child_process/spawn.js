'use strict';

const { checkAbortSignal, checkArray, checkObject } = require('../../core/errors/check');
const process = require('../../core/process');
const { nextTick } = require('../../core/ticks');
const { ChildProcess } = require('./child');
const { ERR_CHILD_PROCESS_IPC_REQUIRED } = require('./errors');
const { normalize, pathOf, refuseNul } = require('./plan');
const { killSignalNumber } = require('./signals');
const { expandStdio } = require('./stdio');

/** @import { Arguments, SpawnOptions } from './types' */

/**
 * @param {string} file
 * @param {Arguments | SpawnOptions | null} [args]
 * @param {SpawnOptions} [given]
 */
function spawn(file, args, given) {
  const options = normalize(file, args, given);
  const { signal, timeout } = options;
  checkAbortSignal(signal, 'options.signal');
  const killSignal = killSignalNumber(options.killSignal);
  const child = new ChildProcess();
  child.spawn(options);
  if (child.pid === undefined) return child;

  if (timeout) {
    const { clearTimeout, setTimeout } = require('../../core/timers/internal');
    const onTimeout = () => {
      child.timedOut = true;
      child.kill(killSignal);
    };
    const timer = setTimeout(onTimeout, timeout);
    child.once('exit', () => clearTimeout(timer));
  }
  if (signal) {
    const { abortErrorOf, addAbortListener } = require('../../core/events/abort-listener');
    const onAbort = () => {
      if (child.kill(killSignal)) child.emit('error', abortErrorOf(signal));
    };
    if (signal.aborted) nextTick(onAbort);
    else child.once('exit', addAbortListener(signal, onAbort)[Symbol.dispose]);
  }
  return child;
}

/**
 * This process's own flags, without the code of `-e`, which would run in place of the module.
 * @returns {string[]}
 */
function inheritedFlags() {
  const flags = [...process.execArgv];
  const at = process._eval == null ? -1 : flags.lastIndexOf(process._eval);
  if (at > 0) flags.splice(at - 1, 2);
  return flags.filter((flag) => !flag.startsWith('--eval='));
}

/**
 * @param {string | Uint8Array | import('../url/url').URL} modulePath
 * @param {Arguments | SpawnOptions | null} [args]
 * @param {SpawnOptions} [given]
 */
function fork(modulePath, args = [], given = undefined) {
  const script = pathOf(modulePath, 'modulePath');
  if (typeof args === 'object' && args !== null && !Array.isArray(args))
    [args, given] = [[], /** @type {SpawnOptions} */ (args)];
  if (args != null) checkArray(args, 'args');
  if (given != null) checkObject(given, 'options');
  const options = /** @type {SpawnOptions} */ ({ __proto__: null, ...given, shell: false });
  const execPath = options.execPath || process.execPath;
  refuseNul(execPath, 'options.execPath');
  const inherits = !options.execArgv || options.execArgv === process.execArgv;
  const flags = inherits ? inheritedFlags() : [.../** @type {string[]} */ (options.execArgv)];
  flags.forEach((flag, index) => refuseNul(flag, `options.execArgv[${index}]`));

  const { stdio } = options;
  if (!Array.isArray(stdio)) {
    const usual = options.silent ? 'pipe' : 'inherit';
    options.stdio = [...expandStdio(typeof stdio === 'string' ? stdio : usual), 'ipc'];
  } else if (!stdio.includes('ipc')) {
    throw ERR_CHILD_PROCESS_IPC_REQUIRED('options.stdio');
  }
  return spawn(execPath, [...flags, script, ...(args ?? [])], options);
}

module.exports = { fork, spawn };
