'use strict';

// All that a program pays for tracing while it is off.

const { inWorker } = require('native:host');
const { watchTraceSignal } = require('native:process');
const { option } = require('../../core/options');

/** It takes no async id, which programs could tell from the ids of their own resources. */
const signalListener = {
  onSignal() {
    require('./live').answerSignal();
  },
};

function startTracing() {
  const isWanted =
    option('--trace-alive') ??
    option('--trace-blocked') ??
    option('--trace-loop') ??
    option('--trace-promises') ??
    option('--trace-event-categories') ??
    option('--trace-events-enabled');
  if (isWanted) require('./tracers').startTracers();
  // These two answer the signal with their own output.
  const isTaken = option('--trace-alive') ?? option('--trace-loop');
  if (!isTaken && !inWorker() && !option('--disable-sigusr1')) watchTraceSignal(signalListener);
}

/** Also for the test runner, which leaves tracing to its children. */
function startDeadline() {
  if (option('--process-timeout')) require('./tracers').startDeadline();
}

module.exports = { startDeadline, startTracing };
