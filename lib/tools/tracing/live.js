'use strict';

// What `SIGURG` does: the first turns `--trace-blocked` on, and each further one takes a timeline.
// This may run in an interrupt, between any two statements of the program.

const { say } = require('native:tracing');
const { isWatching, watchForHolds } = require('./blocked');

const SECONDS = 5;

/** Returns what it has done. */
function traceMore() {
  if (!isWatching()) {
    watchForHolds(true);
    return `--trace-blocked is on. Another SIGURG takes ${SECONDS} seconds of timeline`;
  }
  const hasBegun = require('./timeline').recordFor(SECONDS * 1000);
  return hasBegun ? `taking ${SECONDS} seconds of timeline` : 'a timeline is being taken already';
}

function answerSignal() {
  try {
    say(0, `SIGURG: ${traceMore()}`);
  } catch (error) {
    say(0, `SIGURG: ${/** @type {Error} */ (error).message}`);
  }
}

module.exports = { answerSignal };
