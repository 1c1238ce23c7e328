'use strict';

// The options that servers and client requests share, on how strictly messages are checked.

const { Strictness } = require('native:http');
const { ERR_INVALID_ARG_VALUE } = require('../../core/errors');
const { checkBoolean, checkInteger, checkOneOf } = require('../../core/errors/check');
const { option } = require('../../core/options');
const process = require('../../core/process');
const { onSave } = require('../../core/snapshot');

/** @import * as http from './types' */

const { STRICT, RELAXED, INSECURE } = Strictness;
const LEVELS = new Map([
  ['strict', STRICT],
  ['relaxed', RELAXED],
  ['insecure', INSECURE],
]);

let hasWarned = false;
/** @type {number | undefined} */
let defaultStrictness;
/** @type {number | undefined} */
let defaultSize;
onSave(() => (defaultStrictness = defaultSize = undefined));

/**
 * Checks the options and stores them on the server or request.
 * @param {http.Validation} target
 * @param {http.Validation} options
 */
function storeValidationOptions(target, options) {
  const { maxHeaderSize, insecureHTTPParser, httpValidation, joinDuplicateHeaders } = options;
  if (maxHeaderSize !== undefined) checkInteger(maxHeaderSize, 'maxHeaderSize', 0);
  if (insecureHTTPParser !== undefined) {
    checkBoolean(insecureHTTPParser, 'options.insecureHTTPParser');
  }
  if (httpValidation !== undefined) {
    checkOneOf(httpValidation, 'options.httpValidation', [...LEVELS.keys()]);
    if (insecureHTTPParser !== undefined) {
      const why = 'cannot be used together with options.insecureHTTPParser';
      throw ERR_INVALID_ARG_VALUE('options.httpValidation', httpValidation, why);
    }
  }
  if (joinDuplicateHeaders !== undefined) {
    checkBoolean(joinDuplicateHeaders, 'options.joinDuplicateHeaders');
  }
  target.maxHeaderSize = maxHeaderSize;
  target.insecureHTTPParser = insecureHTTPParser;
  target.httpValidation = httpValidation;
  target.joinDuplicateHeaders = joinDuplicateHeaders;
}

/**
 * @param {http.Validation} source
 * @returns {number}
 */
function strictnessOf({ httpValidation, insecureHTTPParser }) {
  if (httpValidation !== undefined) return LEVELS.get(httpValidation) ?? STRICT;
  if (insecureHTTPParser !== undefined) return insecureHTTPParser ? INSECURE : STRICT;
  defaultStrictness ??= option('--insecure-http-parser') ? INSECURE : STRICT;
  if (defaultStrictness === INSECURE && !hasWarned) {
    hasWarned = true;
    process.emitWarning('Using insecure HTTP parsing');
  }
  return defaultStrictness;
}

function defaultMaxHeaderSize() {
  return (defaultSize ??= Number(option('--max-http-header-size') ?? 16 * 1024));
}

/**
 * @param {{ maxHeadersCount: number | null }} source
 * @returns {number}
 */
function maxFieldsOf({ maxHeadersCount }) {
  if (typeof maxHeadersCount !== 'number') return 1000;
  return maxHeadersCount > 0 ? maxHeadersCount : Infinity;
}

module.exports = {
  INSECURE,
  RELAXED,
  STRICT,
  defaultMaxHeaderSize,
  maxFieldsOf,
  storeValidationOptions,
  strictnessOf,
};
