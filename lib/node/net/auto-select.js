'use strict';

// `autoSelectFamily`: its defaults, and the order in which it tries a name's addresses.

const { checkBoolean, checkInt32 } = require('../../core/errors/check');
const { applyOption } = require('../../core/options');

/** @import { LookupAddress } from './types' */

const SHORTEST_ATTEMPT = 10;

let enabled = true;
let attemptTimeout = 500;
applyOption('--no-network-family-autoselection', () => (enabled = false));
applyOption('--network-family-autoselection-attempt-timeout', (it) => (attemptTimeout = +it));

function getDefaultAutoSelectFamily() {
  return enabled;
}

/** @param {unknown} value */
function setDefaultAutoSelectFamily(value) {
  checkBoolean(value, 'value');
  enabled = value;
}

function getDefaultAutoSelectFamilyAttemptTimeout() {
  return attemptTimeout;
}

/** @param {unknown} value */
function setDefaultAutoSelectFamilyAttemptTimeout(value) {
  attemptTimeout = checkAttemptTimeout(value, 'value');
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function checkAttemptTimeout(value, name) {
  checkInt32(value, name, 1);
  return Math.max(value, SHORTEST_ATTEMPT);
}

/**
 * Drops repeats and alternates the two families, starting with that of the first address
 * (RFC 8305, section 4).
 * @param {LookupAddress[]} candidates
 */
function alternateFamilies(candidates) {
  const unique = [...new Map(candidates.map((each) => [each.address, each])).values()];
  const preferred = unique.filter((each) => each.family === unique[0].family);
  const others = unique.filter((each) => each.family !== unique[0].family);
  const paired = preferred.flatMap((each, at) => (at < others.length ? [each, others[at]] : each));
  return paired.concat(others.slice(preferred.length));
}

module.exports = {
  alternateFamilies,
  checkAttemptTimeout,
  getDefaultAutoSelectFamily,
  getDefaultAutoSelectFamilyAttemptTimeout,
  setDefaultAutoSelectFamily,
  setDefaultAutoSelectFamilyAttemptTimeout,
};
