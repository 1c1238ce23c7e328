'use strict';

// The checks of `node:ffi`, whose errors are worded unlike other modules'.

const { codedError } = require('../../core/errors/define');

const LAST_ADDRESS = 2n ** 64n - 1n;

/** @param {string} message */
const wrongType = (message) => codedError('ERR_INVALID_ARG_TYPE', TypeError, message);

/** @param {string} message */
const wrongValue = (message) => codedError('ERR_INVALID_ARG_VALUE', TypeError, message);

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
const isRecord = (value) => Object(value) === value && !Array.isArray(value);

/** @type {(value: unknown, subject: string) => string} */
function toCString(value, subject) {
  if (typeof value !== 'string') throw wrongType(`${subject} must be a string`);
  if (value.includes('\0')) throw wrongValue(`${subject} must not contain null bytes`);
  return value;
}

/** @type {(value: unknown, subject?: string) => bigint} */
function toAddress(value, subject = 'The first argument') {
  if (typeof value !== 'bigint') throw wrongType(`${subject} must be a bigint`);
  if (value >= 0n && value <= LAST_ADDRESS) return value;
  throw wrongValue(`${subject} must be a non-negative bigint`);
}

/** @type {(value: unknown, subject: string) => number} */
function toSize(value, subject) {
  if (typeof value !== 'number') throw wrongType(`${subject} must be a number`);
  if (!Number.isInteger(value) || value < 0) {
    throw wrongValue(`${subject} must be a non-negative integer`);
  }
  if (Number.isSafeInteger(value)) return value;
  throw codedError('ERR_OUT_OF_RANGE', RangeError, `${subject} is too large`);
}

module.exports = { LAST_ADDRESS, isRecord, toAddress, toCString, toSize, wrongType, wrongValue };
