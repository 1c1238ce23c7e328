'use strict';

// What may be written into a head. Every name and value passes through here, so that none can end
// its line early.

const { checkObject, checkOneOf } = require('../../../core/errors/check');
const {
  ERR_HTTP_INVALID_HEADER_VALUE,
  ERR_INVALID_CHAR,
  ERR_INVALID_HTTP_TOKEN,
} = require('../errors');
const { intern } = require('../parser/packed');

/** RFC 9110, section 5.6.2. */
const TOKEN = /^[!#-'*+\-.\d^-z|~A-Z]+$/;
const NOT_PRINTABLE_ASCII = /[^ -~]/;
/** RFC 9110, section 5.5. */
const NOT_VALUE = /[^\t -~\x80-\xff]/;
// oxlint-disable-next-line no-control-regex
const NOT_RELAXED_VALUE = /[\0\r\n\u0100-\uffff]/;

/** The fields that bear on how a head is completed. */
const Role = {
  CONNECTION: 1,
  CONTENT_LENGTH: 2,
  TRANSFER_ENCODING: 4,
  DATE: 8,
  EXPECT: 16,
  TRAILER: 32,
  KEEP_ALIVE: 64,
};

const ROLES = new Map(
  Object.entries(Role).map(([name, role]) => [name.toLowerCase().replace('_', '-'), role]),
);

/** Fields whose values are not kept from one message to the next. */
const SECRET = /auth|cookie|key|secret|token/;
const LONGEST_VALUE_KEPT = 1024;

/** A valid field name, with all that is derived from it. */
class Name {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
    this.key = intern(text.toLowerCase());
    this.prefix = intern(`${text}: `);
    this.role = ROLES.get(this.key) ?? 0;
    this.isSecret = SECRET.test(this.key);
    /** The last value that was plain ASCII. Most fields have the same one in every message. */
    this.value = '';
    /** The whole line of that value in one piece, once it has come twice. */
    this.line = '';
  }

  /**
   * As `checkValue`.
   * @param {unknown} value
   * @param {boolean} relaxed
   */
  check(value, relaxed) {
    if (typeof value !== 'string') return checkValue(this.text, value, relaxed);
    if (value === this.value) {
      this.line ||= [this.prefix, value, '\r\n'].join('');
      return true;
    }
    if (!checkValue(this.text, value, relaxed)) return false;
    if (!this.isSecret && value.length <= LONGEST_VALUE_KEPT) {
      this.value = value;
      this.line = '';
    }
    return true;
  }

  /** @param {string | number} value */
  lineOf(value) {
    return this.line !== '' && value === this.value ? this.line : this.prefix + value + '\r\n';
  }
}

/** @type {Map<unknown, Name>} A program uses the same few names again and again. */
const names = new Map();
const MAX_NAMES = 1024;
const LONGEST_KEPT = 128;

/**
 * @param {unknown} text
 * @returns {Name | undefined} Undefined unless `text` is a token.
 */
function findName(text) {
  let name = names.get(text);
  if (name === undefined && isValidHeaderName(text)) {
    name = new Name(text);
    if (names.size === MAX_NAMES) names.clear();
    if (text.length <= LONGEST_KEPT) names.set(text, name);
  }
  return name;
}

/**
 * @param {unknown} text
 * @param {string} [label]
 * @returns {Name}
 */
function checkName(text, label) {
  const name = findName(text);
  if (name === undefined) throw ERR_INVALID_HTTP_TOKEN(label || 'Header name', text);
  return name;
}

/** @param {unknown} text The pattern converts it, as it does the values below. */
function isToken(text) {
  return TOKEN.test(/** @type {string} */ (text));
}

/** @param {string} text */
function isPrintableAscii(text) {
  return !NOT_PRINTABLE_ASCII.test(text);
}

/**
 * @param {unknown} value
 * @param {boolean} [relaxed]
 */
function hasInvalidCharacter(value, relaxed) {
  return (relaxed ? NOT_RELAXED_VALUE : NOT_VALUE).test(/** @type {string} */ (value));
}

/**
 * @param {unknown} name
 * @param {unknown} value
 * @param {boolean} [relaxed]
 * @returns {boolean} Whether the value is plain ASCII.
 */
function checkValue(name, value, relaxed) {
  if (typeof value === 'number') return true;
  if (value === undefined) throw ERR_HTTP_INVALID_HEADER_VALUE(value, name);
  if (isPrintableAscii(/** @type {string} */ (value))) return true;
  if (hasInvalidCharacter(value, relaxed)) throw ERR_INVALID_CHAR('header content', name);
  return false;
}

/**
 * @param {unknown} name
 * @returns {name is string}
 */
function isValidHeaderName(name) {
  return typeof name === 'string' && isToken(name);
}

/**
 * @param {unknown} value
 * @param {unknown} [options]
 */
function isValidHeaderValue(value, options = {}) {
  checkObject(options, 'options');
  const { httpValidation = 'strict' } = options;
  checkOneOf(httpValidation, 'options.httpValidation', ['strict', 'relaxed']);
  if (value === undefined || typeof value === 'symbol') return false;
  return !hasInvalidCharacter(value, httpValidation === 'relaxed');
}

/**
 * @param {unknown} name
 * @param {string} [label]
 */
function validateHeaderName(name, label) {
  checkName(name, label);
}

/**
 * @param {unknown} name
 * @param {unknown} value
 */
function validateHeaderValue(name, value) {
  checkValue(name, value);
}

module.exports = {
  Name,
  Role,
  checkName,
  checkValue,
  findName,
  hasInvalidCharacter,
  isPrintableAscii,
  isToken,
  isValidHeaderName,
  isValidHeaderValue,
  validateHeaderName,
  validateHeaderValue,
};
