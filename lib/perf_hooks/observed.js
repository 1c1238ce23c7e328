'use strict';

// Lets net, http and dns report entries. While nobody observes, that costs one property read:
// `if (observed.http > 0) report(…)`.

/** @type {Record<string, number>} The number of observers of each type of entry. */
const observed = {
  dns: 0,
  function: 0,
  gc: 0,
  http: 0,
  http2: 0,
  mark: 0,
  measure: 0,
  net: 0,
  quic: 0,
  resource: 0,
};

/**
 * Hands observers an entry for something that has just ended.
 * @param {string} entryType
 * @param {string} name
 * @param {number} startTime From `now()` of process/clock.
 * @param {object} detail
 */
function report(entryType, name, startTime, detail) {
  const duration = require('../process/clock').now() - startTime;
  const entry = require('./entry').nodeEntry(name, entryType, startTime, duration, detail);
  require('./observer').notify(entry);
}

module.exports = { observed, report };
