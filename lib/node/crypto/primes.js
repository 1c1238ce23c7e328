'use strict';

const native = require('native:crypto');
const { ERR_INVALID_ARG_TYPE, ERR_OUT_OF_RANGE } = require('../../core/errors');
const { checkBoolean, checkInt32, checkObject } = require('../../core/errors/check');
const { BINARY_TYPES, fromInteger, isBinary, toArrayBuffer, toBigInt } = require('./bytes');
const { runLater, runNow } = require('./job');

/** @typedef {import('./job').Job} Job */

/** @type {(value: unknown, name: string) => import('../buffer/types').Binary} */
function toNumber(value, name) {
  if (isBinary(value)) return value;
  if (typeof value !== 'bigint')
    throw ERR_INVALID_ARG_TYPE(name, [...BINARY_TYPES, 'bigint'], value);
  if (value < 0n) throw ERR_OUT_OF_RANGE(name, '>= 0', value);
  return fromInteger(value);
}

/** @type {(size: unknown, options?: unknown) => Job} */
function generationJob(size, options = {}) {
  checkInt32(size, 'size', 1);
  checkObject(options, 'options');
  const { safe = false, bigint = false, add, rem } = options;
  checkBoolean(safe, 'options.safe');
  checkBoolean(bigint, 'options.bigint');
  const modulus = add === undefined ? add : toNumber(add, 'options.add');
  const remainder = rem === undefined ? rem : toNumber(rem, 'options.rem');
  return {
    type: 'RANDOMPRIMEREQUEST',
    start: (request) => native.generatePrime(size, safe, modulus, remainder, request),
    finish: bigint ? toBigInt : toArrayBuffer,
  };
}

/** @type {(candidate: unknown, options?: unknown) => import('./job').Job<boolean>} */
function checkJob(candidate, options = {}) {
  const number = toNumber(candidate, 'candidate');
  checkObject(options, 'options');
  const { checks = 0 } = options;
  checkInt32(checks, 'options.checks', 0);
  return {
    type: 'CHECKPRIMEREQUEST',
    start: (request) => native.checkPrime(number, checks, request),
  };
}

/** @type {(size: unknown, options: unknown, callback?: unknown) => void} */
function generatePrime(size, options, callback) {
  if (typeof options === 'function') runLater(generationJob(size), options);
  else runLater(generationJob(size, options), callback);
}

/** @type {(candidate: unknown, options: unknown, callback?: unknown) => void} */
function checkPrime(candidate, options = undefined, callback = undefined) {
  if (typeof options === 'function') runLater(checkJob(candidate), options);
  else runLater(checkJob(candidate, options), callback);
}

/** @type {(size: unknown, options?: unknown) => unknown} */
const generatePrimeSync = (size, options = undefined) => runNow(generationJob(size, options));

/** @type {(candidate: unknown, options?: unknown) => boolean} */
const checkPrimeSync = (candidate, options = undefined) => runNow(checkJob(candidate, options));

module.exports = { checkPrime, checkPrimeSync, generatePrime, generatePrimeSync };
