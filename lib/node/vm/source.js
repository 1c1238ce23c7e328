'use strict';

// The options that scripts, functions and modules are compiled with.

const { ERR_INVALID_ARG_TYPE } = require('../../core/errors');
const { checkBoolean, checkInt32, checkObject, checkString } = require('../../core/errors/check');
const { isSharedToken } = require('./dynamic-import');

/**
 * The text and options in the form that the binding takes.
 * @param {string} code
 * @param {unknown} options
 * @param {string} defaultName
 * @param {() => symbol} importToken Called once the rest has been checked.
 */
function describeSource(code, options, defaultName, importToken) {
  checkObject(options, 'options');
  const { filename = defaultName, lineOffset = 0, columnOffset = 0, cachedData } = options;
  const { produceCachedData = false } = options;
  checkString(filename, 'options.filename');
  checkInt32(lineOffset, 'options.lineOffset');
  checkInt32(columnOffset, 'options.columnOffset');
  if (cachedData !== undefined && !ArrayBuffer.isView(cachedData)) {
    throw ERR_INVALID_ARG_TYPE(
      'options.cachedData',
      ['Buffer', 'TypedArray', 'DataView'],
      cachedData,
    );
  }
  checkBoolean(produceCachedData, 'options.produceCachedData');
  return [code, filename, lineOffset, columnOffset, importToken(), cachedData];
}

/**
 * Whether other code is compiled with the same import token.
 * @param {ReturnType<typeof describeSource>} source
 */
function sharesToken({ 4: token }) {
  return isSharedToken(token);
}

/**
 * Tells a script or function what became of its cached data.
 * @param {object} compiled
 * @param {import('./types').SourceOptions} options
 * @param {boolean} usedCachedData
 * @param {() => Uint8Array} produce
 */
function reportCachedData(compiled, options, usedCachedData, produce) {
  /** @type {{ cachedData?: Uint8Array, cachedDataProduced?: boolean, cachedDataRejected?: boolean }} */
  const report = compiled;
  if (options.cachedData !== undefined) {
    report.cachedDataRejected = !usedCachedData;
  } else if (options.produceCachedData) {
    report.cachedData = produce();
    report.cachedDataProduced = report.cachedData.length > 0;
  }
}

module.exports = { describeSource, reportCachedData, sharesToken };
