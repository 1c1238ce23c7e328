'use strict';

// `--cluster`: keeps a number of processes of one program running, and replaces them on request.
// The supervisor is a round-robin primary that runs none of the program's code. It holds the
// listening sockets, so that they and their queues outlive any of the others. A drain asks clients
// to leave, since closing an idle connection races with its next request.

const { INVALID_ARGUMENT } = require('../../core/exit-codes');
const process = require('../../core/process');
const { option, withoutOptions } = require('../../core/options');
const { clearTimeout, setTimeout } = require('../../core/timers/internal');
const { cluster } = require('../../node/cluster/base');
const { Instance } = require('./instance');
const { holdSocketsFor, stopAccepting } = require('../../node/cluster/services');

const MOST_PROCESSES = 1024;
const LONGEST_TIMEOUT = 86_400_000;
/** In milliseconds, like the rest. Kubernetes kills after 30 seconds. */
const DEFAULT_TIMEOUT = 25_000;
/** Longer than clients and proxies usually wait, so that slow work is not taken for a hang. */
const DEFAULT_BLOCKED_TIMEOUT = 60_000;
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

/** Those that are meant for the program or its diagnostics, and that the supervisor has no use for. */
function signalsToPassOn() {
  const named = [option('--report-signal'), option('--heapsnapshot-signal')];
  const signals = new Set(['SIGUSR2', 'SIGURG', ...named.filter((name) => name !== undefined)]);
  for (const own of ['SIGHUP', 'SIGINT', 'SIGTERM']) signals.delete(own);
  return signals;
}

class Supervisor {
  #settings;
  /** @type {Set<Slot>} Without those whose program has finished. */
  #slots = new Set();
  /** @type {Set<Instance>} With those that are on trial or draining. */
  #running = new Set();
  #hasStarted = false;
  #hasExplainedPrimary = false;
  #isRolling = false;
  #isRollWanted = false;
  /** @type {string | undefined} The signal that the cluster is stopping with. */
  #stopSignal;

  /** @param {import('./instance').Settings} settings */
  constructor(settings) {
    this.#settings = settings;
  }

  isReady() {
    return [...this.#running].some((instance) => instance.state === 'ready');
  }

  formatMetrics() {
    return this.#settings.metrics?.format([...this.#running]) ?? '';
  }

  start() {
    holdSocketsFor(this.#settings.timeout);
    process.on('SIGHUP', () => this.#roll());
    process.on('SIGTERM', () => this.#stop('SIGTERM'));
    process.on('SIGINT', () => this.#interrupt());
    // It asks for a debugger, and this is not the process to debug.
    process.on('SIGUSR1', () => {});
    for (const signal of signalsToPassOn()) {
      process.on(signal, () => this.#running.forEach((instance) => instance.passOn(signal)));
    }
    // A log that has gone away is no reason to stop serving.
    process.stderr.on('error', () => {});
    for (let index = 0; index < this.#settings.size; index++) {
      this.#fill({ index, instance: /** @type {never} */ (null), backOff: FIRST_BACK_OFF });
    }
  }

  /** @param {Slot} slot */
  #launch(slot) {
    const instance = new Instance(slot.index, this.#settings);
    this.#running.add(instance);
    instance.started.then(() => (this.#hasStarted = true));
    instance.signalled.then((signal) => {
      if (this.#stopSignal !== undefined) return;
      instance.retire(signal);
      if (slot.instance !== instance) return;
      this.#countRestart('signal');
      this.#fill(slot);
    });
    instance.blocked.then(() => {
      const limit = `${this.#settings.blockedTimeout} ms (--cluster-blocked-timeout)`;
      say(`the loop of ${instance} has been blocked for ${limit}; ending it`);
    });
    instance.askedIfPrimary.then((place) => this.#explainPrimary(place));
    instance.ended.then(() => {
      this.#running.delete(instance);
      if (instance.wasKilled) {
        const fault = instance.wasBlocked
          ? 'gave no stack from native code'
          : 'did not end in time';
        say(`${instance} ${fault}, and was killed`);
      }
      if (slot.instance === instance && this.#stopSignal === undefined) this.#onVacancy(slot);
    });
    return instance;
  }

  /** @param {string} place */
  #explainPrimary(place) {
    if (this.#hasExplainedPrimary) return;
    this.#hasExplainedPrimary = true;
    say(
      `${place} asks whether it is the primary, and no process is: work for the primary, such as ` +
        'migrations, does not run. Do it before the cluster starts, or run without --cluster',
    );
  }

  /** @param {keyof import('./metrics').Metrics['restarts']} reason */
  #countRestart(reason) {
    const { metrics } = this.#settings;
    if (metrics) metrics.restarts[reason]++;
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
      this.#countRestart(instance.wasBlocked ? 'blocked' : 'exit');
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
      this.#countRestart('rolling');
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
 * @param {number} least
 * @param {number} most
 * @returns {number | undefined}
 */
function countOption(name, least, most) {
  const value = option(name);
  if (typeof value !== 'string') return undefined;
  if (!/^(0|[1-9]\d*)$/.test(value) || Number(value) < least || Number(value) > most) {
    refuse(`${name} must be a whole number from ${least} to ${most}`);
  }
  return Number(value);
}

/**
 * No process starts unless the status can be served.
 * @param {import('./instance').Settings} settings
 * @param {string} text The address.
 */
function startWithStatus(settings, text) {
  const { Metrics } = require('./metrics');
  const { parseAddress, serveStatus } = require('./status');
  const address = parseAddress(text);
  if (address === undefined) return refuse('--cluster-status must be PORT or HOST:PORT');
  const supervisor = new Supervisor({ ...settings, metrics: new Metrics() });
  serveStatus(address, supervisor).then(
    (url) => {
      supervisor.start();
      say(`status at ${url}`);
    },
    (/** @type {Error} */ error) => refuse(`--cluster-status: ${error.message}`),
  );
}

function supervise() {
  const [, script] = process.argv;
  const hasProgram = script === undefined ? option('--snapshot-blob') : script !== '-';
  if (!hasProgram) refuse('--cluster requires specifying a file');
  const size =
    countOption('--cluster', 1, MOST_PROCESSES) ?? require('../../node/os').availableParallelism();
  const timeout = countOption('--cluster-timeout', 1, LONGEST_TIMEOUT) ?? DEFAULT_TIMEOUT;
  const blockedTimeout =
    (countOption('--cluster-blocked-timeout', 0, LONGEST_TIMEOUT) ?? DEFAULT_BLOCKED_TIMEOUT) ||
    Infinity;
  cluster.schedulingPolicy = cluster.SCHED_RR;
  // A snapshot with a main function needs no script.
  const exec = script ?? '--';
  cluster.setupPrimary({ exec, execArgv: withoutOptions(process.execArgv, /^--cluster/) });
  const settings = { size, timeout, blockedTimeout };
  const address = option('--cluster-status');
  if (address === undefined) new Supervisor(settings).start();
  else startWithStatus(settings, address);
}

module.exports = { supervise };
