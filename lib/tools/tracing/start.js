'use strict';

// All that a program pays for tracing while it is off.

const { option } = require('../../core/options');

function startTracing() {
  const isWanted =
    option('--trace-alive') ??
    option('--trace-blocked') ??
    option('--trace-loop') ??
    option('--trace-promises') ??
    option('--trace-event-categories') ??
    option('--trace-events-enabled');
  if (isWanted) require('./tracers').startTracers();
}

/** Also for the test runner, which leaves tracing to its children. */
function startDeadline() {
  if (option('--process-timeout')) require('./tracers').startDeadline();
}

module.exports = { startDeadline, startTracing };
