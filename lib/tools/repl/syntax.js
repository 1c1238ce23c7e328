'use strict';

// Questions about input, all answered by having V8 compile it.

const { placeOf } = require('native:host');
const { option } = require('../../core/options');
const { Script } = require('../../node/vm/script');

const RAN_OUT = /^(Unexpected end of input|Unterminated template)/;

/** V8 blames these on the token that opens them, and not on the end of the input. */
const CLOSERS = [')', '}', '*/', '"', "'"];

/**
 * What is wrong with the code and where, or undefined if nothing is.
 * @param {string} code
 */
function faultOf(code) {
  try {
    return void new Script(code);
  } catch (error) {
    const { line, start } = placeOf(error);
    return `${/** @type {Error} */ (error).message} at ${line}:${start}`;
  }
}

/** @param {string} code */
const inAsyncFunction = (code) => `async function _() {\n${code}`;

/**
 * Whether the code is valid only where `await` is.
 * @param {string} code
 */
function needsAwait(code) {
  if (option('--no-experimental-repl-await')) return false;
  if (!/\bawait\b/.test(code) || faultOf(`${inAsyncFunction(code)}\n}`) !== undefined) return false;
  // `await (x)` is also a call of a function named `await`, except in a static block.
  return faultOf(code) !== undefined || faultOf(`(class { static {\n${code}\n} })`) !== undefined;
}

/**
 * Whether the code is valid as far as it goes, and stops short.
 * @param {string} code
 */
function isUnfinished(code) {
  const mayAwait = /\bawait\b/.test(code);
  const [text, end] = mayAwait ? [inAsyncFunction(code), '\n}'] : [code, ''];
  const finished = faultOf(text + end);
  if (finished === undefined) return false;
  const fault = mayAwait ? faultOf(text) : finished;
  if (fault === undefined) return false;
  return RAN_OUT.test(fault) || CLOSERS.some((closer) => faultOf(text + closer) !== fault);
}

/**
 * `{ a: 1 }` is meant as an object, and not as a block.
 * @param {string} code
 */
function asObject(code) {
  const looksLikeOne = /^\s*\{/.test(code) && /\}\s*$/.test(code);
  return looksLikeOne && isValidSyntax(`(${code})`) ? `(${code.trim()})\n` : code;
}

/** @param {string} code */
function isValidSyntax(code) {
  return [code, `(${code}\n)`].some((text) => faultOf(text) === undefined || needsAwait(text));
}

/** @param {string} code */
const canGoOn = (code) =>
  isUnfinished(code) || (/^\s*\{/.test(code) && !isValidSyntax(code) && isUnfinished(`(${code}`));

module.exports = { asObject, canGoOn, faultOf, isValidSyntax, needsAwait };
