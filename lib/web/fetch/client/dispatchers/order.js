'use strict';

// The options of `dispatch`, checked, as an order for our own connections.

const { isAnyArrayBuffer } = require('../../../../node/buffer/views');
const { isToken } = require('../../../../node/http/outgoing/syntax');
const { isIP } = require('../../../../node/net');
const { URL } = require('../../../../node/url/url');
const { Body, bodyFrom, bodyOfForm } = require('../../body');
const { invalidArgument } = require('../errors');

/** @import { DispatchOptions } from '../types' */

const INVALID_IN_PATH = /[^!-\xff]/;

/** @param {DispatchOptions['origin']} origin */
function urlOf(origin) {
  const url = new URL(`${origin}`);
  if (url.protocol !== 'http:' && url.protocol !== 'https:') {
    throw invalidArgument('Invalid URL protocol: the URL must start with `http:` or `https:`.');
  }
  if (url.pathname !== '/' || url.search || url.hash) throw invalidArgument('invalid url');
  return url;
}

/** @param {DispatchOptions} options */
function pathOf({ path, query, method }) {
  if (typeof path !== 'string') throw invalidArgument('path must be a string');
  if (method !== 'CONNECT' && !/^(?:\/|https?:\/\/)/.test(path)) {
    throw invalidArgument('path must be an absolute URL or start with a slash');
  }
  if (INVALID_IN_PATH.test(path)) throw invalidArgument('invalid request path');
  if (!query) return path;
  if (/[#?]/.test(path)) {
    throw new Error('Query params cannot be passed when url already contains "?" or "#".');
  }
  const search = require('../../../../node/querystring').stringify(query);
  return search === '' ? path : `${path}?${search}`;
}

/**
 * @param {unknown} headers
 * @returns {[unknown, unknown][]}
 */
function pairsOf(headers) {
  if (headers == null) return [];
  if (typeof headers !== 'object') throw invalidArgument('headers must be an object or an array');
  if (!(Symbol.iterator in headers)) return Object.entries(headers);
  const items = [.../** @type {Iterable<unknown>} */ (headers)];
  if (Array.isArray(items[0])) return /** @type {[unknown, unknown][]} */ (items);
  if (items.length % 2 !== 0) throw invalidArgument('headers array must be even');
  return items.flatMap((name, at) => (at % 2 === 0 ? [[name, items[at + 1]]] : []));
}

/**
 * @param {unknown} headers
 * @returns {string[]} Names and values in turn. The message checks the values' characters.
 */
function fieldsOf(headers) {
  const fields = [];
  for (const [name, values] of pairsOf(headers)) {
    if (values === undefined) continue;
    if (typeof name !== 'string' || !isToken(name)) throw invalidArgument('invalid header key');
    for (const value of Array.isArray(values) ? values : [values]) {
      if (Object(value) === value) throw invalidArgument(`invalid ${name} header`);
      fields.push(name, `${value ?? ''}`);
    }
  }
  return fields;
}

/**
 * @param {string[]} fields
 * @param {string} key
 */
const valueIn = (fields, key) =>
  fields.find((_, at) => at % 2 === 1 && fields[at - 1].toLowerCase() === key);

/**
 * @param {unknown} given Also the package's own `FormData`, or an iterable of chunks.
 * @returns {Body | null}
 */
function bodyOf(given) {
  if (given == null || given === '') return null;
  if (typeof given === 'string') return new Body(given);
  if (ArrayBuffer.isView(given) || isAnyArrayBuffer(given)) return bodyFrom(given);
  const object = Object(given);
  const tag = object[Symbol.toStringTag];
  if (tag === 'FormData') return bodyOfForm(object);
  if (tag === 'Blob' || tag === 'File') return bodyFrom(given);
  if (object[Symbol.asyncIterator] || object[Symbol.iterator]) {
    // A stream that has been read from already is no fault here, as it is for `fetch`.
    const chunks = (async function* () {
      yield* object;
    })();
    return bodyFrom(chunks);
  }
  throw invalidArgument(
    'body must be a string, a Buffer, a Readable stream, an iterable, or an async iterable',
  );
}

/**
 * @param {DispatchOptions} options
 * @param {'headersTimeout' | 'bodyTimeout'} name
 */
function timeoutIn(options, name) {
  const timeout = options[name] ?? undefined;
  if (timeout === undefined || (Number.isFinite(timeout) && timeout >= 0)) return timeout;
  throw invalidArgument(`invalid ${name}`);
}

/**
 * @param {DispatchOptions} options
 * @param {URL} url
 * @param {string[]} fields
 * @returns {string | undefined} If it is not that of the origin.
 */
function servernameOf({ servername }, url, fields) {
  if (url.protocol !== 'https:') return undefined;
  const name = servername || valueIn(fields, 'host')?.replace(/:\d*$/, '');
  if (!name || name === url.hostname || name[0] === '[' || isIP(name)) return undefined;
  return name;
}

/** @param {DispatchOptions} options */
function check({ method, upgrade, reset, typeOfService: type, maxRedirections }) {
  if (typeof method !== 'string') throw invalidArgument('method must be a string');
  if (!isToken(method)) throw invalidArgument('invalid request method');
  if (upgrade && typeof upgrade !== 'string') throw invalidArgument('upgrade must be a string');
  if (upgrade && /[^ -~]/.test(upgrade)) throw invalidArgument('invalid upgrade header');
  if (reset != null && typeof reset !== 'boolean') throw invalidArgument('invalid reset');
  if (type != null && !(Number.isInteger(type) && type >= 0 && type <= 255)) {
    throw invalidArgument('typeOfService must be an integer between 0 and 255');
  }
  if (maxRedirections) {
    throw invalidArgument('maxRedirections is not supported, use the redirect interceptor');
  }
}

/**
 * @param {DispatchOptions} options
 * @returns {import('../index').Order}
 */
function orderFrom(options) {
  const url = urlOf(options.origin);
  const path = pathOf(options);
  check(options);
  const fields = fieldsOf(options.headers);
  const particulars = {
    path,
    headersTimeout: timeoutIn(options, 'headersTimeout'),
    bodyTimeout: timeoutIn(options, 'bodyTimeout'),
    servername: servernameOf(options, url, fields),
    typeOfService: options.typeOfService ?? undefined,
    reset: options.reset === true,
    allowH2: options.allowH2 !== false,
    expectContinue: options.expectContinue === true,
  };
  const body = bodyOf(options.body);
  if (body?.type && valueIn(fields, 'content-type') === undefined) {
    fields.push('content-type', body.type);
  }
  return { url, method: options.method, fields, body, upgrade: options.upgrade || '', particulars };
}

module.exports = { orderFrom };
