'use strict';

// `process.emitWarning`, and the printing of warnings.

const { ERR_INVALID_ARG_TYPE } = require('../../core/errors');
const { checkString } = require('../../core/errors/check');
const process = require('../../core/process');
const { option } = require('../../core/options');
const { nextTick } = require('../../core/ticks');
const seams = require('../../core/seams');
const { captureStackTrace } = require('../../core/errors/define');
const { onSave } = require('../../core/snapshot');

/** @typedef {Error & { code?: string, detail?: unknown }} Warning */
/** @typedef {{ type?: string, code?: string, detail?: string, ctor?: Function }} WarningOptions */

const DEPRECATION = 'DeprecationWarning';

let hasHinted = false;
onSave(() => (hasHinted = false));

/**
 * @param {string | Warning} warning
 * @param {string | WarningOptions | Function} [type]
 * @param {string | Function} [code]
 * @param {Function} [above] The stack starts at this function's caller.
 */
function emitWarning(warning, type, code, above) {
  let detail;
  if (typeof type === 'object' && type !== null && !Array.isArray(type)) {
    ({ code, detail, ctor: above } = type);
    type = type.type || undefined;
  }
  if (typeof type === 'function') [above, type, code] = [type, undefined, undefined];
  if (typeof code === 'function') [above, code] = [code, undefined];
  if (type !== undefined) checkString(type, 'type');
  if (code !== undefined) checkString(code, 'code');

  if (typeof warning === 'string') {
    warning = Object.assign(new Error(warning), { name: type || 'Warning' });
    if (code !== undefined) warning.code = code;
    if (typeof detail === 'string') warning.detail = detail;
    captureStackTrace(warning, above || emitWarning);
  } else if (!(warning instanceof Error)) {
    throw ERR_INVALID_ARG_TYPE('warning', ['Error', 'string'], warning);
  }

  const isDeprecation = warning.name === DEPRECATION;
  if (isDeprecation && process.noDeprecation) return;
  const isFatal = isDeprecation && process.throwDeprecation;
  nextTick(() => {
    if (isFatal) throw warning;
    process.emit('warning', warning);
  });
}

/** The name to use in advice on how to run the program. */
function programName() {
  return require('../path').basename(process.argv0);
}

/** @param {unknown} warning */
function printWarning(warning) {
  if (!(warning instanceof Error)) return;
  const { name, code, detail } = /** @type {Warning} */ (warning);
  const isDeprecation = name === DEPRECATION;
  const silenced = option('--disable-warning') ?? [];
  if (
    (isDeprecation && process.noDeprecation) ||
    silenced.includes(/** @type {string} */ (code)) ||
    silenced.includes(name)
  )
    return;

  const isTraced = process.traceProcessWarnings || (isDeprecation && process.traceDeprecation);
  const summarize =
    typeof warning.toString === 'function' ? warning.toString : Error.prototype.toString;
  let text = `(node:${process.pid}) ${code ? `[${code}] ` : ''}`;
  text += (isTraced && warning.stack) || summarize.call(warning);
  if (typeof detail === 'string') text += `\n${detail}`;
  if (!isTraced && !hasHinted) {
    const flag = isDeprecation ? '--trace-deprecation' : '--trace-warnings';
    text += `\n(Use \`${programName()} ${flag} ...\` to show where the warning was created)`;
    hasHinted = true;
  }
  if (!redirect(`${text}\n`)) seams.console().error(text);
}

/**
 * Returns whether the text went to the file that was asked for.
 * @param {string} text
 */
function redirect(text) {
  const file = option('--redirect-warnings');
  try {
    if (file) require('../fs').appendFileSync(file, text);
    return !!file;
  } catch {
    return false;
  }
}

module.exports = { emitWarning, printWarning, programName };
