'use strict';

// A request as it goes on the wire. Subscribers of the diagnostics channels get this object, read
// its properties and add their fields to it.

const { hasInvalidCharacter, isToken } = require('../../../node/http/outgoing/syntax');

/** @typedef {import('./index').Order} Order */

const errors = () => require('./errors');

/** These say `content-length: 0` when they have no body (RFC 9110, section 8.6). */
const METHODS_WITH_BODY = ['POST', 'PUT', 'PATCH', 'QUERY', 'PROPFIND', 'PROPPATCH'];

/** The fields about framing and the connection, which are not passed on as they are. */
const CONTROL_FIELD =
  /^(?:con(?:tent-length|nection)|transfer-encoding|keep-alive|upgrade|expect|host)$/i;

/**
 * The path and the query, which keeps its question mark even if it is empty.
 * @param {Order['url']} url
 */
function targetOf({ href, protocol }) {
  const start = href.indexOf('/', protocol.length + 2);
  const fragment = href.indexOf('#', start);
  return fragment === -1 ? href.slice(start) : href.slice(start, fragment);
}

class Message {
  #isStrict;

  /**
   * @param {Order} order
   * @param {import('./settings').Settings} settings
   */
  constructor({ url, method, fields, body, upgrade, particulars }, settings) {
    this.#isStrict = settings.strictContentLength;
    this.method = method;
    this.origin = url.origin;
    this.path = particulars?.path ?? targetOf(url);
    /** @type {string | null} If not that of the origin. */
    this.host = null;
    this.upgrade = upgrade || null;
    this.completed = false;
    this.aborted = false;
    /** Whether the connection is to close afterwards. */
    this.reset = !settings.isPersistent || particulars?.reset === true;
    /** @type {number | null} Null for a body that goes in chunks. */
    this.contentLength = body === null ? 0 : body.length;
    /** @type {string[]} Names and values in turn. */
    this.headers = [];
    for (let i = 0; i < fields.length; i += 2) this.#add(fields[i], fields[i + 1]);
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  addHeader(name, value) {
    if (!isToken(name)) throw errors().invalidArgument('invalid header key');
    if (value !== undefined) for (const each of [value].flat()) this.#add(name, `${each}`);
    return this;
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  #add(name, value) {
    if (hasInvalidCharacter(value, false)) throw errors().invalidArgument(`invalid ${name} header`);
    if (CONTROL_FIELD.test(name)) this.#control(name.toLowerCase(), value);
    else this.headers.push(name, value);
  }

  /**
   * @param {string} key
   * @param {string} value
   */
  #control(key, value) {
    if (key === 'expect') throw errors().notSupported('expect header not supported');
    if (key === 'host') {
      if (this.host !== null) throw errors().invalidArgument('duplicate host header');
      this.host = value;
      return;
    }
    if (key === 'content-length' && /^\d{1,15}$/.test(value)) {
      const length = Number(value);
      // Proxies pass the field on with a GET whose body they have dropped.
      if (this.contentLength === 0 && !expectsBody(this)) return;
      if ((this.contentLength ??= length) === length) return;
      if (this.#isStrict) throw errors().lengthMismatch();
      this.contentLength = length;
      // The peer could take the difference for part of the next request.
      this.reset = true;
      return;
    }
    const options = value.split(',').map((option) => option.trim().toLowerCase());
    if (key !== 'connection' || !options.every(isToken)) {
      throw errors().invalidArgument(`invalid ${key} header`);
    }
    this.reset ||= options.includes('close');
  }
}

/**
 * The head, as far as its framing (RFC 9112, sections 3 and 5).
 * @param {Message} message
 * @param {{ targetPrefix: string, authority: string, fixedFields: string }} route
 */
function headOf({ method, path, upgrade, reset, headers, host }, route) {
  let head = `${method} ${path[0] === '/' ? route.targetPrefix : ''}${path} HTTP/1.1\r\n`;
  head += `host: ${host ?? route.authority}\r\n${route.fixedFields}`;
  if (upgrade !== null) head += `connection: upgrade\r\nupgrade: ${upgrade}\r\n`;
  else head += reset ? 'connection: close\r\n' : 'connection: keep-alive\r\n';
  for (let i = 0; i < headers.length; i += 2) head += `${headers[i]}: ${headers[i + 1]}\r\n`;
  return head;
}

/** @param {Message} message */
const expectsBody = ({ method }) => METHODS_WITH_BODY.includes(method);

/** @param {Message} message */
function declaresLength(message) {
  return message.contentLength === 0 ? expectsBody(message) : message.contentLength !== null;
}

/**
 * The rest of the head, which says where the body ends (RFC 9112, section 6).
 * @param {Message} message
 */
function framingOf(message) {
  if (message.contentLength === null) return 'transfer-encoding: chunked\r\n\r\n';
  return declaresLength(message) ? `content-length: ${message.contentLength}\r\n\r\n` : '\r\n';
}

module.exports = { Message, declaresLength, expectsBody, framingOf, headOf, targetOf };
