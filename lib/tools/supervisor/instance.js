'use strict';

// One process of `--cluster`, as its supervisor sees it. `supervised.js` is the other end.

const { kill } = require('native:process');
const { signalNumber } = require('../../node/child_process/signals');
const process = require('../../core/process');
const { clearTimeout, setImmediate, setTimeout } = require('../../core/timers/internal');
const { Line, cluster } = require('../../node/cluster/base');
const { lineTo } = require('../../node/cluster/primary');
const { countSockets, setWithheld, withdraw } = require('../../node/cluster/services');
const { BLOCKED_SIGNAL } = require('./last-words');
const { Pulse } = require('./pulse');

/** @import { Vitals, Worker } from '../../node/cluster/types' */

/**
 * What all processes of a cluster have in common.
 * @typedef {object} Settings
 * @property {number} size
 * @property {number} timeout
 * @property {number} blockedTimeout Infinity if there is none.
 * @property {import('./metrics').Metrics} [metrics] Only if someone can ask for them.
 */

/** Milliseconds that a program must stay up for, where nothing else shows that it has started. */
const TRIAL = 1000;
/** A process ends by itself at its deadline, unless its loop is blocked. */
const KILL_DELAY = 1000;
/** A blocked process prints its stack and ends by itself, unless it is in native code. */
const STACK_DELAY = 3000;
/** After this much silence a process is not counted as ready. */
const LONGEST_SILENCE = 3000;

/** It gets no connection before `admit`. */
class Instance {
  /** @type {Worker | undefined} Undefined if it could not be started. */
  #worker;
  /** @type {Line | undefined} */
  #line;
  /** @type {Pulse | undefined} */
  #pulse;
  #timeout;
  #isAdmitted = false;
  #isServing = false;
  #birth = process.uptime();
  /** @type {PromiseWithResolvers<void>} */
  #loading = Promise.withResolvers();
  /** @type {PromiseWithResolvers<void>} */
  #starting = Promise.withResolvers();
  /** @type {PromiseWithResolvers<string>} */
  #signalling = Promise.withResolvers();
  /** @type {PromiseWithResolvers<void>} */
  #ending = Promise.withResolvers();
  /** @type {PromiseWithResolvers<void>} */
  #blocking = Promise.withResolvers();
  /** @type {PromiseWithResolvers<string>} */
  #asking = Promise.withResolvers();
  /** @type {string | undefined} The signal that it is being retired with. */
  #lastSignal;
  /** @type {import('../../core/timers/timeout').Timeout | undefined} */
  #deadline;

  /** It has listened, or has stayed up for a while. */
  started = this.#starting.promise;
  /** Someone else has asked it to end. */
  signalled = this.#signalling.promise;
  ended = this.#ending.promise;
  /** Its loop has not turned for too long, and it is being ended. */
  blocked = this.#blocking.promise;
  /** The place where the program has read `cluster.isPrimary`. */
  askedIfPrimary = this.#asking.promise;
  hasListened = false;
  wasBlocked = false;
  wasKilled = false;
  /** @type {Vitals | undefined} The last that it reported. */
  vitals;
  /** @type {number | undefined} As a shell would give it, but 0 if it only obeyed `retire`. */
  exitCode;
  /** @type {string | undefined} How it ended, in words. */
  fate;

  /**
   * @param {number} index
   * @param {Settings} settings
   */
  constructor(index, settings) {
    const { size, timeout } = settings;
    this.index = index;
    this.#timeout = timeout;
    const env = { GYRE_CLUSTER_INDEX: index, GYRE_CLUSTER_SIZE: size };
    try {
      this.#watch(cluster.fork({ ...env, GYRE_CLUSTER_TIMEOUT: timeout }), settings);
    } catch (error) {
      this.#onNoProcess(/** @type {Error} */ (error));
    }
  }

  /**
   * @param {Worker} worker
   * @param {Settings} settings
   */
  #watch(worker, { blockedTimeout, metrics }) {
    const { pid } = worker.process;
    if (pid === undefined) {
      worker.on('error', (/** @type {Error} */ error) => this.#onNoProcess(error));
      return;
    }
    this.#worker = worker;
    setWithheld(lineTo(worker), true);
    this.#line = new Line(worker.process, {
      loaded: () => {
        this.#loading.resolve();
        this.#survives(TRIAL).then((isUp) => isUp && this.#starting.resolve());
      },
      // If the whole group was signalled, the supervisor's own signal is handled first.
      signalled: ({ signal }) => setImmediate(this.#signalling.resolve, signal),
      askedIfPrimary: ({ place }) => this.#asking.resolve(place),
      serving: () => {
        this.#isServing = true;
        this.#pulse?.startJudging();
      },
      alive: ({ vitals }) => {
        this.#pulse?.onAnswer();
        this.vitals = vitals;
        if (vitals) metrics?.add(vitals);
      },
    });
    if (metrics) this.#line.send({ act: 'measure' });
    if (metrics || blockedTimeout < Infinity) {
      const probe = () => this.#line?.send({ act: 'probe' });
      this.#pulse = new Pulse(pid, blockedTimeout, probe, () => this.#onBlocked(pid));
    }
    worker.on('listening', () => {
      this.hasListened = true;
      this.#starting.resolve();
    });
    worker.on('exit', (/** @type {number | null} */ code, /** @type {string | null} */ signal) => {
      if (signal === null)
        return this.#onEnd(/** @type {number} */ (code), `ended with code ${code}`);
      // A real-time signal has no name.
      const failure = signal === '' ? 1 : 128 + signalNumber(signal);
      this.#onEnd(signal === this.#lastSignal ? 0 : failure, `died of ${signal || 'a signal'}`);
    });
  }

  /** @param {number} pid */
  #onBlocked(pid) {
    // One that is to end anyway keeps the time that it was given.
    if (this.#deadline !== undefined) return;
    this.wasBlocked = true;
    this.#blocking.resolve();
    kill(pid, BLOCKED_SIGNAL);
    this.#deadline = setTimeout(() => this.kill(), STACK_DELAY);
  }

  /** @param {Error} error */
  #onNoProcess(error) {
    this.#onEnd(1, `could not be started (${error.message})`);
  }

  /**
   * @param {number} exitCode
   * @param {string} fate
   */
  #onEnd(exitCode, fate) {
    clearTimeout(this.#deadline);
    this.#pulse?.stop();
    this.exitCode = exitCode;
    this.fate = fate;
    this.#ending.resolve();
  }

  /** In milliseconds. */
  get age() {
    return (process.uptime() - this.#birth) * 1000;
  }

  get state() {
    if (this.wasBlocked) return 'blocked';
    if (this.#deadline !== undefined) return 'draining';
    if (!this.#isAdmitted || !this.#isServing || this.socketCount === 0) return 'starting';
    return (this.#pulse?.silence ?? 0) < LONGEST_SILENCE ? 'ready' : 'blocked';
  }

  get socketCount() {
    return this.#worker ? countSockets(lineTo(this.#worker)) : 0;
  }

  toString() {
    return this.#worker ? `process ${this.#worker.process.pid}` : 'a process';
  }

  /**
   * Waits until `goal` is reached, the time is up or the process has ended.
   * @param {Promise<unknown>} goal
   * @param {number} millis
   */
  async #await(goal, millis) {
    const { promise: timeUp, resolve } = Promise.withResolvers();
    const timer = setTimeout(resolve, millis, false);
    const isReached = await Promise.race([goal.then(() => true), timeUp, this.ended]);
    clearTimeout(timer);
    return isReached === true;
  }

  /** @param {number} millis */
  async #survives(millis) {
    await this.#await(this.ended, millis);
    return this.fate === undefined;
  }

  /**
   * Waits until it is fit to take the place of a process that has `sockets` listening sockets.
   * @param {number} sockets
   * @param {boolean} isUntried Whether no other process has run this code.
   * @returns {Promise<string | undefined>} Why it is not.
   */
  async prove(sockets, isUntried) {
    const listening = new Promise((resolve) => {
      const check = () => this.socketCount >= sockets && resolve(true);
      this.#worker?.on('listening', check);
      check();
    });
    if (!(await this.#await(Promise.all([this.#loading.promise, listening]), this.#timeout))) {
      const lack =
        sockets > 0 ? `listened on ${this.socketCount} of ${sockets} sockets` : 'not loaded';
      return this.fate ?? `had ${lack} after ${this.#timeout} ms`;
    }
    if (isUntried || sockets === 0) await this.#survives(TRIAL);
    return this.fate ?? (this.#lastSignal && `was sent ${this.#lastSignal}`);
  }

  admit() {
    this.#isAdmitted = true;
    if (this.#worker) setWithheld(lineTo(this.#worker), false);
  }

  /**
   * As a message, since the signal itself would end a process that does not listen for it.
   * SIGURG ends none, and the tracers must get it even while the loop is blocked.
   * @param {string} signal
   */
  passOn(signal) {
    if (signal === 'SIGURG') this.#worker?.kill(signal);
    else this.#line?.send({ act: 'signal', signal });
  }

  /** From now on it has the timeout to end in. */
  setDeadline() {
    if (this.fate !== undefined || this.#deadline !== undefined) return;
    this.#deadline = setTimeout(() => this.kill(), this.#timeout + KILL_DELAY);
  }

  kill() {
    this.wasKilled = true;
    this.#worker?.kill('SIGKILL');
  }

  /**
   * Has it finish the connections that it has, and end. The order follows the last of them.
   * @param {string} signal What the program will be sent.
   */
  retire(signal) {
    if (this.#worker?.isConnected() && this.#lastSignal === undefined) {
      // If it is still starting, it gets no socket any more.
      this.#worker.exitedAfterDisconnect = true;
      withdraw(lineTo(this.#worker));
      /** @type {Line} */ (this.#line).send({ act: 'drain', signal });
    }
    this.#lastSignal ??= signal;
    this.setDeadline();
    return this.ended;
  }
}

module.exports = { Instance };
