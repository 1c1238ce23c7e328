'use strict';

// The `name=value&name=value` format, as URLSearchParams and querystring share it.

const native = require('native:url');
const { UTF8 } = require('../buffer/encodings');

const NEEDS_DECODING = /[%+]/;

/**
 * Reads `+` as a space and resolves escapes. A malformed escape stays as it is.
 * @param {string} text
 * @returns {string}
 */
function decodeFormText(text) {
  return NEEDS_DECODING.test(text) ? native.percentDecode(text, true, UTF8) : text;
}

/** @type {(text: string) => string} */
const unchanged = (text) => text;

/**
 * The default decoder for the parts of `query`, most of which need none.
 * @param {string} query
 */
function decoderFor(query) {
  return NEEDS_DECODING.test(query) ? decodeFormText : unchanged;
}

/**
 * @param {string} query
 * @param {string} separator
 * @param {string} assignment
 * @param {number} limit How many fields to read. Empty ones count, and are left out.
 * @param {(text: string) => string} decode
 * @returns {string[]} Names and values in turn.
 */
function splitPairs(query, separator, assignment, limit, decode) {
  const list = [];
  // Kept from field to field, so that fields without one do not each search the rest.
  let assignmentAt = -1;
  for (let start = 0, count = 0; start < query.length && count < limit; count++) {
    let end = separator === '' ? -1 : query.indexOf(separator, start);
    if (end === -1) end = query.length;
    if (end > start) {
      if (assignmentAt < start) assignmentAt = query.indexOf(assignment, start);
      if (assignmentAt === -1) assignmentAt = query.length + 1;
      const valueAt = assignmentAt + assignment.length;
      if (valueAt > end) list.push(decode(query.slice(start, end)), '');
      else list.push(decode(query.slice(start, assignmentAt)), decode(query.slice(valueAt, end)));
    }
    start = end + separator.length;
  }
  return list;
}

module.exports = { decoderFor, splitPairs };
