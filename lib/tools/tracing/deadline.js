'use strict';

// `--process-timeout`

const { writeError } = require('native:process');
const native = require('native:tracing');
const { now } = require('../../core/clock');
const { option } = require('../../core/options');
const process = require('../../core/process');
const { activeWorkers } = require('../../core/resources');
const { reallyExit } = require('../../node/process/exit');
const { describeStack } = require('./places');

/** @type {Record<string, number>} */
const MILLISECONDS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const { EXIT_CODE } = native.Deadline;

function describeResources() {
  const byType = Map.groupBy(
    [...process.getActiveResourcesInfo(), ...activeWorkers()],
    (type) => type,
  );
  if (byType.size === 0) return 'No resources keeping the event loop alive were found.';
  const lines = [...byType].map(([type, { length }]) => (length > 1 ? `${type} x${length}` : type));
  return ['Resources keeping the event loop alive:', ...lines].join('\n    ');
}

/** @param {boolean} isInJavaScript This interrupts it. */
function expire(isInJavaScript) {
  try {
    const activity = isInJavaScript
      ? `Main thread was executing JavaScript:\n${describeStack()}`
      : 'Main thread was not executing JavaScript.';
    writeError(`${activity}\n${describeResources()}\n`);
    if (option('--report-on-process-timeout')) require('../../node/process/report').writeReport();
  } finally {
    reallyExit(EXIT_CODE);
  }
}

/** @param {string} duration From the start of the process. */
function setDeadline(duration) {
  const [, amount, unit] = /^0*([1-9]\d*)(ms|s|m|h)$/.exec(duration) ?? [];
  if (unit === undefined) {
    throw new RangeError(
      `invalid value for --process-timeout: '${duration}'. ` +
        'Expected a positive integer followed by a unit (ms, s, m or h), e.g. 30s',
    );
  }
  const notice =
    `(node:${process.pid}) Process timed out after ${duration} (--process-timeout). ` +
    `Exiting with code ${EXIT_CODE}.\n`;
  native.setDeadline(Number(amount) * MILLISECONDS[unit] - now(), notice, expire);
}

module.exports = { setDeadline };
