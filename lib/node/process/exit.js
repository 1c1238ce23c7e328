'use strict';

// How a program ends.

const native = require('native:host');
const { checkInteger } = require('../../core/errors/check');
const { runTasks } = require('../../core/timers/immediate');
const { flushAll } = require('./flush');
const process = require('../../core/process');
const { option } = require('../../core/options');
const { probes } = require('../../core/probes/tracing');
const { drain, state } = require('../../core/ticks');
const { captureStackTrace } = require('../../core/errors/define');

/** @type {number | undefined} */
let exitCode;
/** @type {(() => void) | undefined} */
let inspectDrained;

Object.defineProperties(process, {
  _exiting: {
    get: () => state.exiting,
    set(value) {
      state.exiting = !!value;
    },
    enumerable: true,
    configurable: true,
  },
  exitCode: {
    get: () => exitCode,
    set(value) {
      const spelled = typeof value === 'string' && value !== '' && !Number.isNaN(+value);
      const code = spelled ? +value : (value ?? undefined);
      if (code !== undefined) checkInteger(code, 'code');
      exitCode = code;
    },
    enumerable: true,
  },
});

/** @param {number} code */
function emitExit(code) {
  if (state.exiting) return;
  state.exiting = true;
  process.emit('exit', code);
}

/**
 * @param {number} [code]
 * @returns {never}
 */
function reallyExit(code) {
  probes.step?.('B', 'RunCleanup');
  flushAll();
  probes.step?.('E', 'RunCleanup');
  native.exit(/** @type {number} */ (code) | 0);
  // A worker is stopped at the next loop or call, which must not be one of the program's.
  for (let i = 0; i < 1e6; i++);
  // Except while it is paused in the debugger, when V8 puts that off.
  throw new Error('The worker has exited');
}

/** @param {number | string | null} [code] */
function exit(code) {
  // The setter converts it.
  if (code !== undefined) process.exitCode = /** @type {number} */ (code);
  emitExit(exitCode ?? 0);
  if (option('--trace-exit')) {
    const trace = { name: `WARNING: Exited the environment with code ${exitCode ?? 0}`, stack: '' };
    captureStackTrace(trace);
    const { id } = require('../../core/thread').thread;
    process._rawDebug(`(node:${process.pid}${id === 0 ? '' : `, thread:${id}`}) ${trace.stack}`);
  }
  process.reallyExit(exitCode ?? 0);
}

function emitBeforeExit() {
  while (runTasks());
  probes.step?.('B', 'BeforeExit');
  process.emit('beforeExit', exitCode ?? 0);
  drain();
  probes.step?.('E', 'BeforeExit');
}

/** @param {() => void} inspect Called if the loop runs empty, before the `exit` event. */
function onLoopDrained(inspect) {
  inspectDrained = inspect;
}

/** The loop is empty. */
function exitNaturally() {
  try {
    inspectDrained?.();
    emitExit(exitCode ?? 0);
    native.runMicrotasks();
  } catch (error) {
    require('./errors').raiseUncaught(error);
  }
  reallyExit(exitCode);
}

module.exports = { emitBeforeExit, emitExit, exit, exitNaturally, onLoopDrained, reallyExit };
