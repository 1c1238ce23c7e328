'use strict';

// `--trace-blocked`: what the watchdog needs from JavaScript.

const native = require('native:tracing');
const { channel } = require('../../node/diagnostics_channel/channel');
const { now } = require('../../core/clock');
const { drain } = require('../../core/ticks');
const { thread } = require('../../core/thread');
const { intercept } = require('./intercept');
const { describeStack } = require('./places');
const { currentRequest } = require('./requests');

const DEFAULT_THRESHOLD = 100;
/** A binding may note this many stacks in a row, and earns another in each interval. */
const BURST = 64;
const INTERVAL = 5;

const reports = channel('gyre.loop.blocked');

let hasStarted = false;
const isWatching = () => hasStarted;

/** @param {[number, string, string | undefined]} report */
function publish([duration, stack, request]) {
  reports.publish({ duration, stack, request, threadId: thread.id });
  drain();
}

/**
 * Native code takes no interrupt, so the stack is noted before the call. That costs more than a
 * quick call does, so one that is made very often is noted only now and then.
 * @param {Record<string, unknown>} bindings
 * @param {string} name
 */
function noteCalls(bindings, name) {
  let spentUntil = -Infinity;
  intercept(bindings, name, (proceed) => {
    const time = now();
    if (spentUntil > time) return proceed();
    spentUntil = Math.max(spentUntil, time - BURST * INTERVAL) + INTERVAL;
    native.noteCall(describeStack(), currentRequest());
    try {
      return proceed();
    } finally {
      native.noteCall(undefined, undefined);
    }
  });
}

/** @param {string | true} given The option's value. */
function watchForHolds(given) {
  if (hasStarted) return;
  const threshold = given === true ? DEFAULT_THRESHOLD : Number(given);
  if (!Number.isInteger(threshold) || threshold < 1 || threshold >= 2 ** 31) {
    throw new RangeError('--trace-blocked takes a whole number of milliseconds, from 1 up');
  }
  const mayBlock = [
    require('native:child_process'),
    require('native:crypto'),
    require('native:fs'),
    require('native:sqlite'),
    require('native:zlib'),
  ];
  native.watchForHolds(thread.id, threshold, () => [describeStack(), currentRequest()], publish);
  hasStarted = true;
  for (const bindings of mayBlock) for (const name in bindings) noteCalls(bindings, name);
}

module.exports = { isWatching, watchForHolds };
