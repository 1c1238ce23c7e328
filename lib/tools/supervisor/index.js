'use strict';

// `--cluster`: keeps a number of processes of one program running, and replaces them on request.
// The supervisor is a round-robin primary that runs none of the program's code. It holds the
// listening sockets, so that they and their queues outlive any of the others. A drain asks clients
// to leave, since closing an idle connection races with its next request.

const process = require('../../core/process');
const { option, withoutOptions } = require('../../core/options');
const { clearTimeout, setTimeout } = require('../../core/timers/internal');
const { cluster } = require('../../node/cluster/base');
const { Instance } = require('./instance');
const { holdSocketsFor, stopAccepting } = require('../../node/cluster/services');

const INVALID_ARGUMENT = 9;
const MOST_PROCESSES = 1024;
const LONGEST_TIMEOUT = 86_400_000;
/** In milliseconds, like the rest. Kubernetes kills after 30 seconds. */
const DEFAULT_TIMEOUT = 25_000;
const FIRST_BACK_OFF = 100;
/** A process that has lived this long also starts the back-off afresh. */
const LONGEST_BACK_OFF = 10_000;

/**
 * The place of one process.
 * @typedef {object} Slot
 * @property {number} index
 * @property {Instance} instance
 * @property {number} backOff
 * @property {import('../../core/timers/timeout').Timeout} [restart] The timer that will start the next one.
 */

/** @param {string} text */
function say(text) {
  process.stderr.write(`gyre --cluster: ${text}\n`);
}

class Supervisor {
  #size;
  #timeout;
  /** @type {Set<Slot>} Without those whose program has finished. */
  #slots = new Set();
  /** @type {Set<Instance>} With those that are on trial or draining. */
  #running = new Set();
  #hasStarted = false;
  #isRolling = false;
  #isRollWanted = false;
  /** @type {string | undefined} The signal that the cluster is stopping with. */
  #stopSignal;

  /**
   * @param {number} size
   * @param {number} timeout
   */
  constructor(size, timeout) {
    this.#size = size;
    this.#timeout = timeout;
  }

  start() {
    holdSocketsFor(this.#timeout);
    process.on('SIGHUP', () => this.#roll());
    process.on('SIGTERM', () => this.#stop('SIGTERM'));
    process.on('SIGINT', () => this.#interrupt());
    // It asks for a debugger, and this is not the process to debug.
    process.on('SIGUSR1', () => {});
    // A log that has gone away is no reason to stop serving.
    process.stderr.on('error', () => {});
    for (let index = 0; index < this.#size; index++) {
      this.#fill({ index, instance: /** @type {never} */ (null), backOff: FIRST_BACK_OFF });
    }
  }

  /** @param {Slot} slot */
  #launch(slot) {
    const instance = new Instance(slot.index, this.#size, this.#timeout);
    this.#running.add(instance);
    instance.started.then(() => (this.#hasStarted = true));
    instance.signalled.then((signal) => {
      if (this.#stopSignal !== undefined) return;
      instance.retire(signal);
      if (slot.instance === instance) this.#fill(slot);
    });
    instance.ended.then(() => {
      this.#running.delete(instance);
      if (instance.wasKilled) say(`${instance} did not end in time, and was killed`);
      if (slot.instance === instance && this.#stopSignal === undefined) this.#onVacancy(slot);
    });
    return instance;
  }

  /** @param {Slot} slot */
  #fill(slot, instance = this.#launch(slot)) {
    clearTimeout(slot.restart);
    this.#slots.add(slot);
    slot.instance = instance;
    instance.admit();
  }

  /** @param {Slot} slot */
  #onVacancy(slot) {
    const { instance } = slot;
    if (instance.exitCode === 0 && !instance.hasListened) {
      this.#slots.delete(slot);
      if (this.#slots.size === 0) this.#stop('SIGTERM');
    } else if (!this.#hasStarted) {
      say(`the program failed to start: ${instance} ${instance.fate}`);
      process.exitCode = instance.exitCode || 1;
      this.#stop('SIGTERM');
    } else {
      if (instance.age >= LONGEST_BACK_OFF) slot.backOff = FIRST_BACK_OFF;
      say(`${instance} ${instance.fate}; starting another in ${slot.backOff} ms`);
      slot.restart = setTimeout(() => this.#fill(slot), slot.backOff);
      slot.backOff = Math.min(slot.backOff * 2, LONGEST_BACK_OFF);
    }
  }

  /** A request that comes meanwhile may be for newer code still, and gets a round of its own. */
  async #roll() {
    this.#isRollWanted = true;
    if (this.#isRolling) return;
    this.#isRolling = true;
    while (this.#isRollWanted && this.#stopSignal === undefined) {
      this.#isRollWanted = false;
      say('restarting');
      const failure = await this.#replaceAll();
      if (this.#stopSignal !== undefined) return;
      say(failure === undefined ? 'restarted' : `restart given up: ${failure}`);
    }
    this.#isRolling = false;
  }

  /**
   * One at a time, so that there is memory for all of them.
   * @returns {Promise<string | undefined>} Why it could not.
   */
  async #replaceAll() {
    let isFirst = true;
    // A slot that finishes and is filled again would be visited twice.
    for (const slot of Array.from(this.#slots)) {
      if (this.#stopSignal !== undefined) break;
      const successor = this.#launch(slot);
      const failure = await successor.prove(slot.instance.socketCount, isFirst);
      if (this.#stopSignal !== undefined) break;
      if (failure !== undefined) {
        await successor.retire('SIGTERM');
        return `${successor} ${failure}`;
      }
      const predecessor = slot.instance;
      this.#fill(slot, successor);
      await predecessor.retire('SIGTERM');
      isFirst = false;
    }
    return undefined;
  }

  #interrupt() {
    if (this.#stopSignal !== undefined) {
      for (const instance of this.#running) instance.kill();
      return;
    }
    if (process.stderr.isTTY) say('draining; press Ctrl-C again to stop at once');
    this.#stop('SIGINT');
  }

  /** @param {string} signal */
  async #stop(signal) {
    if (this.#stopSignal !== undefined) return;
    this.#stopSignal = signal;
    for (const slot of this.#slots) clearTimeout(slot.restart);
    const instances = [...this.#running];
    for (const instance of instances) instance.setDeadline();
    const ended = Promise.all(instances.map((instance) => instance.ended));
    const { closed, dealt } = stopAccepting();
    await Promise.race([dealt, ended]);
    for (const instance of instances) instance.retire(signal);
    await Promise.all([closed, ended]);
    process.exit(process.exitCode ?? instances.find((each) => each.exitCode !== 0)?.exitCode);
  }
}

/** @param {string} problem */
function refuse(problem) {
  process.stderr.write(`${process.argv0}: ${problem}\n`);
  process.exit(INVALID_ARGUMENT);
}

/**
 * @param {keyof CommandLineOptions} name
 * @param {number} most
 * @returns {number | undefined}
 */
function countOption(name, most) {
  const value = option(name);
  if (typeof value !== 'string') return undefined;
  if (!/^[1-9]\d*$/.test(value) || Number(value) > most) {
    refuse(`${name} must be a whole number from 1 to ${most}`);
  }
  return Number(value);
}

function supervise() {
  const [, script] = process.argv;
  if (script === undefined || script === '-') refuse('--cluster requires specifying a file');
  const size =
    countOption('--cluster', MOST_PROCESSES) ?? require('../../node/os').availableParallelism();
  const timeout = countOption('--cluster-timeout', LONGEST_TIMEOUT) ?? DEFAULT_TIMEOUT;
  cluster.schedulingPolicy = cluster.SCHED_RR;
  cluster.setupPrimary({ execArgv: withoutOptions(process.execArgv, /^--cluster/) });
  new Supervisor(size, timeout).start();
}

module.exports = { supervise };
