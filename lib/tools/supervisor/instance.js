'use strict';

// One process of `--cluster`, as its supervisor sees it. `supervised.js` is the other end.

const { signalNumber } = require('../../node/child_process/signals');
const process = require('../../core/process');
const { clearTimeout, setImmediate, setTimeout } = require('../../core/timers/internal');
const { Line, cluster } = require('../../node/cluster/base');
const { lineTo } = require('../../node/cluster/primary');
const { countSockets, setWithheld, withdraw } = require('../../node/cluster/services');

/** @import { Worker } from '../../node/cluster/types' */

/** Milliseconds that a program must stay up for, where nothing else shows that it has started. */
const TRIAL = 1000;
/** A process ends by itself at its deadline, unless its loop is blocked. */
const KILL_DELAY = 1000;

/** It gets no connection before `admit`. */
class Instance {
  /** @type {Worker | undefined} Undefined if it could not be started. */
  #worker;
  /** @type {Line | undefined} */
  #line;
  #timeout;
  #birth = process.uptime();
  /** @type {PromiseWithResolvers<void>} */
  #loading = Promise.withResolvers();
  /** @type {PromiseWithResolvers<void>} */
  #starting = Promise.withResolvers();
  /** @type {PromiseWithResolvers<string>} */
  #signalling = Promise.withResolvers();
  /** @type {PromiseWithResolvers<void>} */
  #ending = Promise.withResolvers();
  /** @type {string | undefined} The signal that it is being retired with. */
  #lastSignal;
  /** @type {import('../../core/timers/timeout').Timeout | undefined} */
  #deadline;

  /** It has listened, or has stayed up for a while. */
  started = this.#starting.promise;
  /** Someone else has asked it to end. */
  signalled = this.#signalling.promise;
  ended = this.#ending.promise;
  hasListened = false;
  wasKilled = false;
  /** @type {number | undefined} As a shell would give it, but 0 if it only obeyed `retire`. */
  exitCode;
  /** @type {string | undefined} How it ended, in words. */
  fate;

  /**
   * @param {number} index
   * @param {number} size
   * @param {number} timeout
   */
  constructor(index, size, timeout) {
    this.#timeout = timeout;
    const env = { GYRE_CLUSTER_INDEX: index, GYRE_CLUSTER_SIZE: size };
    try {
      this.#watch(cluster.fork({ ...env, GYRE_CLUSTER_TIMEOUT: timeout }));
    } catch (error) {
      this.#onNoProcess(/** @type {Error} */ (error));
    }
  }

  /** @param {Worker} worker */
  #watch(worker) {
    if (worker.process.pid === undefined) {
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
    });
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
    this.exitCode = exitCode;
    this.fate = fate;
    this.#ending.resolve();
  }

  /** In milliseconds. */
  get age() {
    return (process.uptime() - this.#birth) * 1000;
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
    if (this.#worker) setWithheld(lineTo(this.#worker), false);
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
