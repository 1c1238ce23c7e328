'use strict';

// Acts on the tracing options, before any of the program runs. Tracers listen to async hooks and
// diagnostics channels, and wrap bindings (`intercept.js`). Native code takes no interrupt, so
// while one is on, calls that can block note their stack first.

const { writeError } = require('native:process');
const { inWorker } = require('native:host');
const native = require('native:tracing');
const { INVALID_ARGUMENT } = require('../../core/exit-codes');
const process = require('../../core/process');
const { option } = require('../../core/options');
const { intercept } = require('./intercept');

/** @param {() => string[]} [lister] */
function holdSignals(lister) {
  native.holdSignals(lister);
  // A program that signals itself expects the effect before its next statement.
  intercept(require('native:process'), 'kill', (send) => {
    const errno = send();
    native.settleSignals();
    return errno;
  });
}

function startEach() {
  const categories = require('./categories').startFromOptions();
  const [loop, blocked] = [option('--trace-loop'), option('--trace-blocked')];
  if (loop) require('./timeline').recordTimeline(loop);
  if (!inWorker() && option('--trace-alive')) holdSignals(require('./alive').followHolders());
  else if (!inWorker() && (categories || loop)) holdSignals();
  if (blocked) require('./blocked').watchForHolds(blocked);
  if (option('--trace-promises')) require('./promises').tracePromises();
}

/** @param {() => void} start Throws if an option has a bad value. */
function startOrExit(start) {
  try {
    start();
  } catch (error) {
    if (inWorker()) throw error;
    writeError(`${process.argv0}: ${/** @type {Error} */ (error).message}\n`);
    process.reallyExit(INVALID_ARGUMENT);
  }
}

const startTracers = () => startOrExit(startEach);

const startDeadline = () =>
  startOrExit(() => require('./deadline').setDeadline(`${option('--process-timeout')}`));

module.exports = { startDeadline, startTracers };
