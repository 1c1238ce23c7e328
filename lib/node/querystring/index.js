'use strict';

// `node:querystring`. It shares the splitting of pairs (`pairs.js`) and the percent-encoding
// (`percent.js`) with `URLSearchParams`, and takes its fast paths only while the program has not
// replaced `escape` or `unescape`.

const native = require('native:url');
const { codedError } = require('../../core/errors/define');
const { LATIN1, UTF8 } = require('../buffer/encodings');
const { fromText } = require('../buffer/text');
const { decodeFormText, splitPairs } = require('./pairs');
const { percentEncoder } = require('./percent');

/** @typedef {Record<string, string | string[]>} Query */
/** @typedef {{ encodeURIComponent?: (text: string) => string }} StringifyOptions */
/** @typedef {{ maxKeys?: number, decodeURIComponent?: (text: string) => string }} ParseOptions */

const DEFAULT_MAX_KEYS = 1000;
/** With this flag, only a lone one matches. */
const SURROGATE = /[\ud800-\udfff]/u;
const percentEncode = percentEncoder("!'()*-._~");

/** @type {(text: string, plusAsSpace?: boolean) => Uint8Array} */
function unescapeBuffer(text, plusAsSpace) {
  return fromText(native.percentDecode(text, Boolean(plusAsSpace), LATIN1), LATIN1);
}

/**
 * Unlike `decodeURIComponent`, it lets malformed input through.
 * @param {unknown} value
 * @param {unknown} [decodeSpaces] Whether `+` is a space. As in Node, only in malformed text.
 */
function unescape(value, decodeSpaces) {
  const text = `${value}`;
  if (!text.includes('%')) return text;
  return native.percentDecode(text, Boolean(decodeSpaces) && isMalformed(text), UTF8);
}

/** @param {string} text */
function isMalformed(text) {
  try {
    decodeURIComponent(text);
    return false;
  } catch {
    return true;
  }
}

/**
 * Node pairs a surrogate with whatever follows it, and fails only at the end of the text.
 * @param {string} units
 */
function forcePair(units) {
  if (units.length < 2) throw codedError('ERR_INVALID_URI', URIError, 'URI malformed');
  const bits = (/** @type {number} */ index) => units.charCodeAt(index) & 0x3ff;
  return String.fromCharCode(0xd800 | bits(0), 0xdc00 | bits(1));
}

/** @type {(value: unknown) => string} */
function escape(value) {
  const text = typeof value === 'string' ? value : `${value}`;
  const encoded = percentEncode(text);
  if (encoded.length === text.length || !SURROGATE.test(text)) return encoded;
  return percentEncode(text.replace(/[\ud800-\udfff].?/gs, forcePair));
}

/**
 * Only finite numbers, BigInts, booleans and strings have a text.
 * @param {unknown} value
 */
function textOf(value) {
  if (typeof value === 'string') return value;
  const hasText = Number.isFinite(value) || typeof value === 'bigint' || typeof value === 'boolean';
  return hasText ? `${value}` : '';
}

/** @type {(table: unknown, separator?: string, assignment?: string, options?: StringifyOptions) => string} */
function stringify(table, separator, assignment, options) {
  if (typeof table !== 'object' || table === null) return '';
  const custom = options?.encodeURIComponent;
  const encode = typeof custom === 'function' ? custom : querystring.escape;
  const between = separator || '&';
  // The digits of a whole number need no escape.
  const keepsIntegers = encode === escape;
  let query = '';
  /** @type {(name: string, value: unknown) => void} */
  const add = (name, value) => {
    const text = keepsIntegers && Number.isSafeInteger(value) ? value : encode(textOf(value));
    query = query === '' ? name + text : query + between + name + text;
  };
  for (const key of Object.keys(table)) {
    const value = /** @type {Record<string, unknown>} */ (table)[key];
    const name = encode(key) + (assignment || '=');
    if (Array.isArray(value)) for (const item of value) add(name, item);
    else add(name, value);
  }
  return query;
}

/**
 * A program's decoder is spared empty text and plus signs, and may throw to get the default.
 * @param {(text: string) => string} custom
 * @returns {(text: string) => string}
 */
function wrapDecoder(custom) {
  return (text) => {
    if (text === '') return text;
    const escaped = text.replaceAll('+', '%20');
    try {
      return custom(escaped);
    } catch {
      return querystring.unescape(escaped);
    }
  };
}

/** @type {(query: unknown, separator?: string, assignment?: string, options?: ParseOptions) => Query} */
function parse(query, separator, assignment, options) {
  /** @type {Query} */
  const table = Object.create(null);
  if (typeof query !== 'string' || query === '') return table;

  const maxKeys = typeof options?.maxKeys === 'number' ? options.maxKeys : DEFAULT_MAX_KEYS;
  const given = options?.decodeURIComponent;
  const custom = typeof given === 'function' ? given : querystring.unescape;
  const list = splitPairs(
    query,
    String(separator || '&'),
    String(assignment || '='),
    maxKeys > 0 ? maxKeys : Infinity,
    custom === unescape ? decodeFormText : wrapDecoder(custom),
  );
  for (let i = 0; i < list.length; i += 2) {
    const name = list[i];
    const earlier = table[name];
    if (earlier === undefined) table[name] = list[i + 1];
    else if (Array.isArray(earlier)) earlier.push(list[i + 1]);
    else table[name] = [earlier, list[i + 1]];
  }
  return table;
}

/** Programs may replace `escape` and `unescape`, so the others reach them through here. */
const querystring = {
  unescapeBuffer,
  unescape,
  escape,
  stringify,
  encode: stringify,
  parse,
  decode: parse,
};

module.exports = querystring;
