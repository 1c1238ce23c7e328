'use strict';

// MIME types, as the WHATWG MIME Sniffing standard parses and serialises them.

const { defineErrors } = require('./errors/define');

const { ERR_INVALID_MIME_SYNTAX } = defineErrors({
  ERR_INVALID_MIME_SYNTAX: [
    TypeError,
    (part, text, at) =>
      `The MIME syntax for a ${part} in "${text}" is invalid${at === -1 ? '' : ` at ${at}`}`,
  ],
});

const NOT_TOKEN = /[^!#$%&'*+\-.^_`|~A-Za-z0-9]/;
const NOT_VALUE = /[^\t -~\x80-\xff]/;
const QUOTED = /"((?:[^"\\]|\\[^]?)*)/y;

/** For each ASCII character, whether a token may have it. On short text a table beats the expression. */
const IN_TOKEN = Uint8Array.from(
  { length: 128 },
  (_, code) => +!NOT_TOKEN.test(String.fromCharCode(code)),
);

/** @param {number} code */
const isWhitespace = (code) => code === 0x20 || code === 0x09 || code === 0x0a || code === 0x0d;

/** @type {(text: string, start: number) => number} */
function skipWhitespace(text, start) {
  while (start < text.length && isWhitespace(text.charCodeAt(start))) start++;
  return start;
}

/** @type {(text: string, start: number, end: number) => string} Without whitespace at its end. */
function trimmedSlice(text, start, end) {
  while (end > start && isWhitespace(text.charCodeAt(end - 1))) end--;
  return text.slice(start, end);
}

/** @type {(text: string, start: number) => number} The next semicolon, or the end. */
function partEnd(text, start) {
  const at = text.indexOf(';', start);
  return at === -1 ? text.length : at;
}

/** @param {string} text */
function isToken(text) {
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code >= IN_TOKEN.length || IN_TOKEN[code] === 0) return false;
  }
  return text !== '';
}

/** @param {string} text A text that is no token names no parameter, in any case. */
const asName = (text) => (isToken(text) ? text.toLowerCase() : text);

/**
 * @param {string} text
 * @param {string} part What the token is, for the error.
 * @param {string} [source] What the error quotes.
 */
function token(text, part, source = text) {
  if (!isToken(text)) throw ERR_INVALID_MIME_SYNTAX(part, source, text.search(NOT_TOKEN));
  return text.toLowerCase();
}

/** @type {(params: MIMEParams) => Map<string, string>} */
let valuesOf;

class MIMEParams {
  /** @type {Map<string, string>} */
  #values = new Map();

  static {
    valuesOf = (params) => params.#values;
  }

  /** @param {unknown} name */
  delete(name) {
    this.#values.delete(asName(`${name}`));
  }

  /** @param {unknown} name */
  get(name) {
    return this.#values.get(asName(`${name}`)) ?? null;
  }

  /** @param {unknown} name */
  has(name) {
    return this.#values.has(asName(`${name}`));
  }

  /**
   * @param {unknown} name
   * @param {unknown} value
   */
  set(name, value) {
    const key = token(`${name}`, 'parameter name');
    const text = `${value}`;
    const invalid = text.search(NOT_VALUE);
    if (invalid !== -1) throw ERR_INVALID_MIME_SYNTAX('parameter value', text, invalid);
    this.#values.set(key, text);
  }

  *entries() {
    yield* this.#values.entries();
  }

  *keys() {
    yield* this.#values.keys();
  }

  *values() {
    yield* this.#values.values();
  }

  toString() {
    const pairs = [...this.#values].map(([name, value]) =>
      isToken(value) ? `${name}=${value}` : `${name}="${value.replace(/["\\]/g, '\\$&')}"`,
    );
    return pairs.join(';');
  }
}

/** @param {string} text Each parameter after its semicolon. */
function parseParams(text) {
  const params = new MIMEParams();
  const values = valuesOf(params);
  for (let end = 0; end < text.length;) {
    const start = skipWhitespace(text, end + 1);
    end = partEnd(text, start);
    let equals = start;
    while (equals < end && text[equals] !== '=') equals++;
    if (equals + 1 >= end) continue;
    let value;
    if (text[equals + 1] === '"') {
      QUOTED.lastIndex = equals + 1;
      value = /** @type {RegExpExecArray} */ (QUOTED.exec(text))[1].replace(/\\([^])/g, '$1');
      end = partEnd(text, QUOTED.lastIndex);
    } else {
      value = trimmedSlice(text, equals + 1, end);
      if (value === '') continue;
    }
    const name = text.slice(start, equals);
    if (!isToken(name) || (!isToken(value) && NOT_VALUE.test(value))) continue;
    const key = name.toLowerCase();
    if (!values.has(key)) values.set(key, value);
  }
  return params;
}

class MIMEType {
  #type;
  #subtype;
  /** @type {MIMEParams | string} As text until someone asks. */
  #params;

  /** @param {unknown} input */
  constructor(input) {
    const source = `${input}`;
    const text = trimmedSlice(source, skipWhitespace(source, 0), source.length);
    const slash = text.indexOf('/');
    this.#type = token(text.slice(0, Math.max(slash, 0)), 'type', source);
    const end = partEnd(text, slash);
    this.#subtype = token(trimmedSlice(text, slash + 1, end), 'subtype', source);
    this.#params = text.slice(end);
  }

  /**
   * Like the constructor, but gives null for text that is not a MIME type.
   * @param {unknown} input
   */
  static parse(input) {
    const source = `${input}`;
    try {
      return new MIMEType(source);
    } catch {
      return null;
    }
  }

  get type() {
    return this.#type;
  }

  set type(value) {
    this.#type = token(`${value}`, 'type');
  }

  get subtype() {
    return this.#subtype;
  }

  set subtype(value) {
    this.#subtype = token(`${value}`, 'subtype');
  }

  get essence() {
    return `${this.#type}/${this.#subtype}`;
  }

  get params() {
    if (typeof this.#params === 'string') this.#params = parseParams(this.#params);
    return this.#params;
  }

  toString() {
    const params = this.params.toString();
    return `${this.#type}/${this.#subtype}${params === '' ? '' : `;${params}`}`;
  }
}

/** @param {Function} value */
const method = (value) => ({ value, writable: true, configurable: true });

Object.defineProperty(MIMEType.prototype, 'toJSON', method(MIMEType.prototype.toString));
Object.defineProperties(MIMEParams.prototype, {
  toJSON: method(MIMEParams.prototype.toString),
  [Symbol.iterator]: method(MIMEParams.prototype.entries),
});

module.exports = { MIMEParams, MIMEType };
