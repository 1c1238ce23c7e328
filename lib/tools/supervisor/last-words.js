'use strict';

// How a blocked process of `--cluster` is ended, so that its stack is printed first.

const { watchSignalUrgently, writeError } = require('native:process');
const process = require('../../core/process');
const { _kill } = require('../../node/process/signals');

/** The last real-time signal. It has no name, so no program listens for it. */
const BLOCKED_SIGNAL = 64;
const SIGKILL = 9;

/** Interrupts the JavaScript that holds the loop. */
function onSignal() {
  try {
    const frames = require('../tracing/places').describeStack().split('\n');
    const stack = frames.filter((frame) => !frame.includes('supervisor/last-words')).join('\n');
    if (stack) writeError(`gyre --cluster: the stack of process ${process.pid}:\n${stack}\n`);
  } finally {
    // Not an exit: the program is in the middle of something, so none of its listeners may run.
    _kill(process.pid, SIGKILL);
  }
}

function prepareLastWords() {
  watchSignalUrgently(BLOCKED_SIGNAL, { onSignal });
}

module.exports = { BLOCKED_SIGNAL, prepareLastWords };
