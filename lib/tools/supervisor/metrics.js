'use strict';

// The figures of a whole cluster, in Prometheus's text format. Counts are kept here, so that they
// outlast the processes.

const { DELAY_BOUNDS, noCounts } = require('./vitals');

/**
 * @import { Vitals } from '../../node/cluster/types'
 * @import { Instance } from './instance'
 * @typedef {[suffix: string, value: number]} Sample The suffix ends the name, and has the labels.
 */

/**
 * @param {string} name
 * @param {'counter' | 'gauge' | 'histogram'} type
 * @param {string} help
 * @param {Sample[]} samples
 */
function family(name, type, help, samples) {
  const lines = samples.map(([suffix, value]) => `gyre_${name}${suffix} ${value}\n`);
  return `# HELP gyre_${name} ${help}\n# TYPE gyre_${name} ${type}\n${lines.join('')}`;
}

class Metrics {
  #counts = noCounts();
  restarts = { exit: 0, blocked: 0, signal: 0, rolling: 0 };

  /** @param {Vitals} vitals */
  add({ requests, delays, delaySum }) {
    this.#counts.requests += requests;
    this.#counts.delaySum += delaySum;
    delays.forEach((count, bucket) => (this.#counts.delays[bucket] += count));
  }

  /** @returns {Sample[]} */
  #delaySamples() {
    let total = 0;
    /** @type {Sample[]} */
    const buckets = DELAY_BOUNDS.map((bound, bucket) => [
      `_bucket{le="${bound === Infinity ? '+Inf' : bound}"}`,
      (total += this.#counts.delays[bucket]),
    ]);
    return [...buckets, ['_sum', this.#counts.delaySum], ['_count', total]];
  }

  /** @param {Instance[]} running */
  format(running) {
    // Two processes have the same index during a restart.
    const groups = [...Map.groupBy(running, ({ index }) => index)].sort(([a], [b]) => a - b);
    /** @type {(figure: 'connections' | 'rss' | 'heapUsed') => Sample[]} */
    const byIndex = (figure) =>
      groups.map(([index, group]) => [
        `{index="${index}"}`,
        group.reduce((sum, { vitals }) => sum + (vitals?.[figure] ?? 0), 0),
      ]);
    /** @type {Sample[]} */
    const states = ['starting', 'ready', 'blocked', 'draining'].map((state) => [
      `{state="${state}"}`,
      running.filter((instance) => instance.state === state).length,
    ]);
    /** @type {Sample[]} */
    const restarts = Object.entries(this.restarts).map(([why, n]) => [`{reason="${why}"}`, n]);
    return [
      family('processes', 'gauge', 'Processes that run the program.', states),
      family('restarts_total', 'counter', 'Processes that were replaced.', restarts),
      family('requests_total', 'counter', 'HTTP requests received.', [['', this.#counts.requests]]),
      family('connections', 'gauge', 'Open connections of clients.', byIndex('connections')),
      family('loop_delay_seconds', 'histogram', 'How late a timer ran.', this.#delaySamples()),
      family('resident_memory_bytes', 'gauge', 'Resident memory.', byIndex('rss')),
      family('heap_used_bytes', 'gauge', 'JavaScript heap in use.', byIndex('heapUsed')),
    ].join('');
  }
}

module.exports = { Metrics };
