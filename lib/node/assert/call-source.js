'use strict';

// Recovers the source text of a failed `assert(...)` call.

const native = require('native:util');
const { captureStackTrace } = require('../../core/errors/define');

// The end of a chain such as `assert.ok` or `assert['ok']`, read from right to left.
const CALLEE = /(?<=((?:[\p{ID_Continue}$#]+|\??\.|\[[^[\]]*\])*))/uy;
const TOKEN = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`(?:[^`\\]|\\.)*`|\/\/.*|\/\*.*?\*\/|[();]/g;
// oxlint-disable-next-line no-control-regex
const CONTROL = /[\x00-\x08\x0b\x0c\x0e-\x1f]/g;

/**
 * The line that called `fn`, and the column of the call.
 * @param {Function} fn
 * @returns {[string, number] | undefined}
 */
function callerPosition(fn) {
  const marker = {};
  const limit = Error.stackTraceLimit;
  Reflect.set(Error, 'stackTraceLimit', 1);
  captureStackTrace(marker, fn);
  Reflect.set(Error, 'stackTraceLimit', limit);
  return native.sourcePosition(marker);
}

/**
 * The end of the call that starts at `column`, or of the line if the call goes on.
 * @param {string} line
 * @param {number} column
 */
function callEnd(line, column) {
  let depth = 0;
  for (const { 0: token, index } of line.slice(column).matchAll(TOKEN)) {
    if (token === '(') depth++;
    if (token === ')' && --depth <= 0) return column + index + 1;
    if (token === ';' && depth === 0) return column + index;
  }
  return line.length;
}

/**
 * The text of the current call of `fn`, as far as it stands on one line.
 * @param {Function} fn
 * @returns {string | undefined}
 */
function callSource(fn) {
  const [line, column] = /** @type {[string, number]} */ (callerPosition(fn) ?? []);
  if (!line || column > line.length) return undefined;
  CALLEE.lastIndex = column;
  const callee = /** @type {RegExpExecArray} */ (CALLEE.exec(line))[1].replace(/^\??\.+/, '');
  return (callee + line.slice(column, callEnd(line, column))).replace(CONTROL, (char) =>
    JSON.stringify(char).slice(1, -1),
  );
}

module.exports = { callSource };
