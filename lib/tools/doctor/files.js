'use strict';

// Reading files that may be anything.

const { readFileSync, statSync } = require('../../node/fs');

/**
 * To open a pipe or a device could take for ever.
 * @param {string} file
 */
function checkIsFile(file) {
  if (!statSync(file)?.isFile()) throw new Error('it is not a regular file');
}

/** @param {string} file */
function readText(file) {
  checkIsFile(file);
  return /** @type {string} */ (readFileSync(file, 'utf8'));
}

/**
 * A value from JSON as an object, which is empty if the value is of another type.
 * @param {unknown} value
 * @returns {Record<string, unknown>}
 */
function fieldsOf(value) {
  return typeof value === 'object' && value !== null ? { ...value } : {};
}

module.exports = { checkIsFile, fieldsOf, readText };
