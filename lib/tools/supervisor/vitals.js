'use strict';

// What a process of `--cluster` measures of itself, and only under `--cluster-status`.

const { now } = require('../../core/clock');
const { setInterval } = require('../../core/timers/internal');
const { channel } = require('../../node/diagnostics_channel/channel');
const { memoryUsage } = require('../../node/process/usage');

/** @import { Vitals } from '../../node/cluster/types' */

/** Milliseconds between two samples of the loop's delay. */
const SAMPLE_INTERVAL = 100;
/** The upper ends of the histogram's buckets, in seconds. */
const DELAY_BOUNDS = [0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, Infinity];

/** @returns {Pick<Vitals, 'requests' | 'delays' | 'delaySum'>} */
const noCounts = () => ({ requests: 0, delays: DELAY_BOUNDS.map(() => 0), delaySum: 0 });

/**
 * @param {() => number} countConnections
 * @returns {() => Vitals} Its counts are those since the call before.
 */
function startMeasuring(countConnections) {
  let counts = noCounts();
  const countRequest = () => void counts.requests++;
  channel('http.server.request.start').subscribe(countRequest);
  channel('http2.server.stream.start').subscribe(countRequest);

  /** @type {number | undefined} */
  let due;
  setInterval(() => {
    const time = now();
    const delay = Math.max(0, time - (due ?? time)) / 1000;
    due = time + SAMPLE_INTERVAL;
    counts.delays[DELAY_BOUNDS.findIndex((bound) => delay <= bound)]++;
    counts.delaySum += delay;
  }, SAMPLE_INTERVAL).unref();

  return () => {
    const { rss, heapUsed } = memoryUsage();
    const vitals = { ...counts, connections: countConnections(), rss, heapUsed };
    counts = noCounts();
    return vitals;
  };
}

module.exports = { DELAY_BOUNDS, noCounts, startMeasuring };
