'use strict';

const { isObject, isSequence, toByteString } = require('../../core/webidl/convert');
const { inspectPairs, kInspect } = require('../../core/webidl/inspect');
const { exposeUncloneable } = require('../../core/webidl/interface');
const { findName } = require('../../node/http/outgoing/syntax');
const { checkCount, illegalInvocation } = require('./arguments');
const { HeaderList } = require('./header-list');
const { addIterableMembers } = require('./iterable-members');
// Programs make a `Headers` to get the global dispatcher without a request.
require('./client/dispatchers/global');

/** A value that needs no trimming and is surely valid. */
const PLAIN_VALUE = /^[!-~](?:[ -~]*[!-~])?$/;
const FORBIDDEN_IN_VALUE = /[\0\r\n]/;

/** @type {(headers: unknown) => HeaderList} */
let listOf;
/** @type {(list: HeaderList) => Headers} */
let headersOf;

/** @param {number} code */
const isWhitespace = (code) => code === 0x20 || code === 0x09 || code === 0x0a || code === 0x0d;

/**
 * @param {string} name
 * @param {string} where
 */
function keyOf(name, where) {
  const known = findName(name);
  if (known !== undefined) return known.key;
  throw new TypeError(`${where}: "${toByteString(name)}" is an invalid header name.`);
}

/**
 * @param {string} text
 * @param {string} where
 */
function normalize(text, where) {
  if (PLAIN_VALUE.test(text)) return text;
  let start = 0;
  let end = toByteString(text).length;
  while (start < end && isWhitespace(text.charCodeAt(start))) start++;
  while (start < end && isWhitespace(text.charCodeAt(end - 1))) end--;
  const value = text.slice(start, end);
  if (!FORBIDDEN_IN_VALUE.test(value)) return value;
  throw new TypeError(`${where}: "${value}" is an invalid header value.`);
}

/** @param {HeaderList} list */
function mutable(list) {
  if (list.isImmutable) throw new TypeError('immutable');
  return list;
}

/**
 * @param {HeaderList} list
 * @param {unknown} givenName
 * @param {unknown} givenValue
 */
function append(list, givenName, givenValue) {
  const name = `${givenName}`;
  const key = keyOf(name, 'Headers.append');
  const value = normalize(`${givenValue}`, 'Headers.append');
  mutable(list).append(key, value, name);
}

/** @param {string} message */
const badInit = (message) => new TypeError(`Headers constructor: ${message}.`);

/**
 * @param {HeaderList} list
 * @param {Iterable<unknown>} pairs
 */
function appendPairs(list, pairs) {
  let index = 0;
  for (const given of pairs) {
    if (!isSequence(given)) {
      throw badInit(`init[${index}] (${String(given)}) is not iterable`);
    }
    const pair = [...given];
    if (pair.length !== 2) {
      throw badInit(`expected name/value pair to be length 2, found ${pair.length}`);
    }
    append(list, pair[0], pair[1]);
    index++;
  }
}

/**
 * @param {HeaderList} list
 * @param {import('../../core/webidl/convert').Members} record
 */
function appendRecord(list, record) {
  for (const name of Object.keys(record)) append(list, name, record[name]);
  for (const symbol of Object.getOwnPropertySymbols(record)) {
    if (!Object.prototype.propertyIsEnumerable.call(record, symbol)) continue;
    throw badInit(
      `Key ${String(symbol)} in init is a symbol, which cannot be converted to a ByteString`,
    );
  }
}

/**
 * @param {unknown} init What the `Headers` constructor takes.
 * @returns {HeaderList}
 */
function listFrom(init) {
  const list = new HeaderList();
  if (init === undefined) return list;
  if (!isObject(init)) {
    throw badInit(
      'Argument 1 could not be converted to one of: sequence<sequence<ByteString>>, ' +
        'record<ByteString, ByteString>',
    );
  }
  const iterate = init[Symbol.iterator];
  if (iterate === iterateHeaders && isHeaders(init)) return listOf(init).copy();
  if (typeof iterate === 'function')
    appendPairs(list, /** @type {Iterable<unknown>} */ (/** @type {object} */ (init)));
  else appendRecord(list, init);
  return list;
}

/** @type {(value: object) => boolean} */
let isHeaders;

class Headers {
  #list;

  static {
    isHeaders = (value) => #list in value;
    listOf = (headers) => {
      if (!isObject(headers) || !(#list in headers)) throw illegalInvocation();
      return headers.#list;
    };
    headersOf = (list) => new Headers(list);
  }

  /** @param {unknown} [init] */
  constructor(init = undefined) {
    this.#list = init instanceof HeaderList ? init : listFrom(init);
  }

  /**
   * @param {unknown} name
   * @param {unknown} value
   */
  append(name, value) {
    const list = listOf(this);
    checkCount(arguments.length, 2, 'Headers.append');
    append(list, name, value);
  }

  /** @param {unknown} name */
  delete(name) {
    const list = listOf(this);
    checkCount(arguments.length, 1, 'Headers.delete');
    const key = keyOf(`${name}`, 'Headers.delete');
    mutable(list).delete(key);
  }

  /** @param {unknown} name */
  get(name) {
    const list = listOf(this);
    checkCount(arguments.length, 1, 'Headers.get');
    return list.get(keyOf(`${name}`, 'Headers.get'));
  }

  /** @param {unknown} name */
  has(name) {
    const list = listOf(this);
    checkCount(arguments.length, 1, 'Headers.has');
    return list.has(keyOf(`${name}`, 'Headers.has'));
  }

  /**
   * @param {unknown} name
   * @param {unknown} value
   */
  set(name, value) {
    const list = listOf(this);
    checkCount(arguments.length, 2, 'Headers.set');
    const spelling = `${name}`;
    const key = keyOf(spelling, 'Headers.set');
    const normalized = normalize(`${value}`, 'Headers.set');
    mutable(list).set(key, normalized, spelling);
  }

  getSetCookie() {
    return listOf(this).cookies.slice();
  }

  /** @type {import('../../core/webidl').InspectMethod} */
  [kInspect](depth, options) {
    /** @type {[string, string][]} */
    const pairs = Array.from(listOf(this).fields.values(), ({ name, value }) => [name, value]);
    return inspectPairs('Headers', pairs, options);
  }
}
addIterableMembers(Headers, listOf, (list) => list.sorted);
exposeUncloneable(Headers);

const iterateHeaders = Reflect.get(Headers.prototype, 'entries');

module.exports = { Headers, headersOf, listFrom };
