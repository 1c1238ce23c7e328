'use strict';

const binding = require('native:child_process');
const { Resource } = require('../../core/callback-scope');
const diagnostics = require('../diagnostics_channel');
const { checkArray, checkObject, checkOneOf, checkString } = require('../../core/errors/check');
const { ERRNO, socketError } = require('../../core/errors/system');
const EventEmitter = require('../../core/events');
const { track, untrack } = require('../../core/resources');
const { nextTick } = require('../../core/ticks');
const { listedPairs, planOf, spawnError } = require('./plan');
const { signalName, signalNumber } = require('./signals');
const { planStdio } = require('./stdio');

/**
 * @import { Group, TracingChannel } from '../diagnostics_channel/tracing'
 * @import { Socket } from '../net/types'
 * @import { StreamHandle } from '../net/stream-handle'
 * @import * as types from './types'
 */

const creations = diagnostics.channel('child_process');
const spawns = /** @type {TracingChannel & Group} */ (
  diagnostics.tracingChannel('child_process.spawn')
);

/** Failures that depend on the state of the machine. They are emitted, and the others thrown. */
const CIRCUMSTANTIAL = [ERRNO.ENOENT, ERRNO.EACCES, ERRNO.EAGAIN, ERRNO.EMFILE, ERRNO.ENFILE];

/** Sockets that another child reads from. */
const lentSockets = new WeakSet();

/** @typedef {Process} ProcessHandle */

/** A child's `_handle`. */
class Process extends Resource {
  #child;
  /** @type {number | undefined} */
  #key;
  #referenced = true;

  /** @param {types.ChildProcess} child */
  constructor(child) {
    super('PROCESSWRAP');
    this.#child = child;
  }

  get owner() {
    return this.#child;
  }

  /**
   * @param {object} plan
   * @returns {{ errno: number, fds: (number | undefined)[] }}
   */
  start(plan) {
    const [result, key, fds] = binding.spawn(plan, this);
    if (result < 0) return { errno: result, fds };
    this.pid = result;
    this.#key = key;
    track(this, 'ProcessWrap');
    return { errno: 0, fds };
  }

  /**
   * @param {number | undefined} code Negative if the program could not be run.
   * @param {number} [signal]
   */
  onExit(code, signal) {
    this.close();
    reportExit(this.#child, code ?? null, signalName(signal));
  }

  /** @param {number} signal */
  kill(signal) {
    return this.#key === undefined ? ERRNO.ESRCH : binding.kill(this.#key, signal);
  }

  /** @param {boolean} referenced */
  #setRef(referenced) {
    this.#referenced = referenced;
    if (this.#key !== undefined) binding.setRef(this.#key, referenced);
  }

  ref() {
    this.#setRef(true);
  }

  unref() {
    this.#setRef(false);
  }

  hasRef() {
    return this.#referenced;
  }

  /** @param {() => void} [callback] */
  close(callback) {
    if (this.#key !== undefined) binding.close(this.#key);
    this.#key = undefined;
    this.#referenced = false;
    untrack(this);
    this.emitDestroy();
    if (callback) require('../../core/timers/internal').setImmediate(callback);
  }
}

/** @this {types.ChildProcess} */
function ChildProcess() {
  EventEmitter.call(this);
  // 'close' waits for the exit, for every pipe that the child writes to, and for the channel.
  this._closesNeeded = 1;
  this._closesGot = 0;
  this.connected = false;
  this.signalCode = null;
  this.exitCode = null;
  this.killed = false;
  this.timedOut = false;
  this.spawnfile = /** @type {never} */ (null);
  this._handle = new Process(this);
  if (creations.hasSubscribers) creations.publish({ process: this });
}
Object.setPrototypeOf(ChildProcess, EventEmitter);
Object.setPrototypeOf(ChildProcess.prototype, EventEmitter.prototype);

/** @param {types.ChildProcess} child */
function countClose(child) {
  if (++child._closesGot === child._closesNeeded) {
    child.emit('close', child.exitCode, child.signalCode);
  }
}

/**
 * @param {types.ChildProcess} child
 * @param {number | null} code
 * @param {string | null} signal
 */
function reportExit(child, code, signal) {
  child.exitCode = code;
  child.signalCode = signal;
  child.stdin?.destroy();
  child._handle = null;
  if (code !== null && code < 0)
    child.emit('error', spawnError(code, 'spawn', child.spawnfile, child.spawnargs));
  else child.emit('exit', code, signal);
  // After a tick, so that an 'exit' listener can still start reading.
  nextTick(drainPipes, child);
  countClose(child);
}

/**
 * A pipe that nobody reads would never close.
 * @param {types.ChildProcess} child
 */
function drainPipes(child) {
  for (const pipe of child.stdio ?? []) {
    if (pipe?.readable && !lentSockets.has(pipe)) pipe.resume();
  }
}

/**
 * @param {types.ChildProcess} child
 * @param {number} fd
 * @param {number} slot
 */
function openPipe(child, fd, slot) {
  const { Socket } = require('../net');
  const handle = require('../net/stream-handle').StreamHandle.open(fd);
  const socket = new Socket({ handle, readable: slot > 0 });
  if (slot > 0 && child.pid !== undefined) {
    child._closesNeeded++;
    socket.on('close', () => countClose(child));
  }
  return socket;
}

/**
 * Stops reading a socket that a child now reads, until the program asks for its data again.
 * @param {Socket} socket
 */
function lend(socket) {
  lentSockets.add(socket);
  socket.pause();
  /** @type {StreamHandle} */ (socket._handle).readStop();
  socket._readableState.reading = false;
}

/** @type {Record<PropertyKey, Function>} */
const methods = ChildProcess.prototype;

/**
 * @this {types.ChildProcess}
 * @param {types.NormalOptions} options
 * @returns {number}
 */
methods.spawn = function spawn(options) {
  checkObject(options, 'options');
  const { slots, channelSlot, lent } = planStdio(options.stdio || 'pipe', false);
  checkOneOf(options.serialization, 'options.serialization', [undefined, 'json', 'advanced']);
  if (listedPairs(options) !== undefined) checkArray(options.envPairs, 'options.envPairs');
  checkString(options.file, 'options.file');
  if (options.args !== undefined) checkArray(options.args, 'options.args');
  this.spawnfile = options.file;
  this.spawnargs = options.args ?? [];

  const { serialization = 'json' } = options;
  const channelVariables =
    channelSlot === undefined
      ? []
      : [`NODE_CHANNEL_FD=${channelSlot}`, `NODE_CHANNEL_SERIALIZATION_MODE=${serialization}`];
  const handle = /** @type {Process} */ (this._handle);
  if (spawns.hasSubscribers) spawns.start.publish({ process: this, options });
  const { errno, fds } = handle.start(planOf(options, slots, channelVariables));
  if (errno === 0) {
    if (spawns.hasSubscribers) spawns.end.publish({ process: this });
    nextTick(() => this.emit('spawn'));
  } else {
    const error = socketError(errno, 'spawn');
    if (spawns.hasSubscribers) spawns.error.publish({ process: this, error });
    if (!CIRCUMSTANTIAL.includes(errno)) {
      handle.close();
      throw error;
    }
    nextTick(() => handle.onExit(errno));
    if (fds.length === 0) return errno;
  }

  this.pid = handle.pid;
  lent.forEach(lend);
  const pipes = fds.map((fd, slot) =>
    fd == null || slot === channelSlot ? null : openPipe(this, fd, slot),
  );
  [this.stdin, this.stdout, this.stderr] = pipes;
  this.stdio = pipes;
  if (channelSlot !== undefined) {
    this._closesNeeded++;
    const { connectToChild } = require('./channel');
    connectToChild(
      /** @type {types.ChildProcess & types.Endpoint} */ (this),
      /** @type {number} */ (fds[channelSlot]),
      serialization,
      () => countClose(this),
    );
  }
  return errno;
};

/**
 * @this {types.ChildProcess}
 * @param {string | number} signal
 * @returns {boolean}
 */
methods.kill = function kill(signal = 'SIGTERM') {
  const number = signal === 0 ? 0 : signalNumber(signal);
  const errno = this._handle?.kill(number) ?? ERRNO.ESRCH;
  if (errno === 0) this.killed = true;
  else if (errno === ERRNO.EINVAL) throw socketError(errno, 'kill');
  else if (errno !== ERRNO.ESRCH) this.emit('error', socketError(errno, 'kill'));
  return errno === 0;
};

/** @this {types.ChildProcess} */
methods[Symbol.dispose] = function () {
  if (!this.killed) this.kill();
};

/** @this {types.ChildProcess} */
methods.ref = function ref() {
  this._handle?.ref();
};

/** @this {types.ChildProcess} */
methods.unref = function unref() {
  this._handle?.unref();
};

module.exports = {
  ChildProcess: /** @type {new () => types.ChildProcess} */ (
    /** @type {Function} */ (ChildProcess)
  ),
};
