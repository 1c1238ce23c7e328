'use strict';

// Writes out a head, and with that settles how the body is framed and whether the connection lasts
// (RFC 9112, sections 6 and 9.3).

const { Buffer } = require('../../buffer');
const { ERR_INVALID_ARG_VALUE } = require('../../../core/errors');
const { unrefTimeout } = require('../../../core/timers/internal');
const { ERR_HTTP_TRAILER_INVALID } = require('../errors');
const { intern } = require('../parser/packed');
const { Role, checkName } = require('./syntax');
const { onSave } = require('../../../core/snapshot');

/** @import * as http from '../types' */
/** @import { Output } from './output' */
/** @import { Name } from './syntax' */

const { CONNECTION, CONTENT_LENGTH, DATE, EXPECT, KEEP_ALIVE, TRAILER, TRANSFER_ENCODING } = Role;
const { isArray } = Array;

const SAYS_CLOSE = /\bclose\b/i;
const SAYS_CHUNKED = /\bchunked\b/i;

let dateLine = '';
onSave(() => (dateLine = ''));

/** RFC 9110, section 6.6.1. */
function currentDateLine() {
  if (dateLine === '') {
    const now = new Date();
    dateLine = intern(`Date: ${now.toUTCString()}\r\n`);
    unrefTimeout(() => (dateLine = ''), 1000 - now.getMilliseconds());
  }
  return dateLine;
}

/**
 * The lines that tell a client that, and for how long, the connection stays open.
 * @param {number} timeout
 * @param {number} maxRequests
 */
function keepAliveLines(timeout, maxRequests) {
  const lines = 'Connection: keep-alive\r\n';
  if (!timeout) return lines;
  const max = maxRequests > 0 ? `, max=${Number(maxRequests)}` : '';
  return intern(`${lines}Keep-Alive: timeout=${Math.floor(timeout / 1000)}${max}\r\n`);
}

const KEEP_ALIVE_LINE = keepAliveLines(0, 0);

/**
 * Calls `visit` with each header of an object, a list of pairs, or a flat list.
 * @template T
 * @param {http.GivenHeaders} headers
 * @param {(target: T, name: string, value: http.HeaderValue) => void} visit
 * @param {T} target
 */
function forEachGiven(headers, visit, target) {
  if (!isArray(headers)) {
    for (const name of Object.keys(headers)) visit(target, name, headers[name]);
  } else if (isArray(headers[0])) {
    for (const pair of /** @type {[string, string][]} */ (headers)) visit(target, pair[0], pair[1]);
  } else if (headers.length % 2 === 0) {
    for (let at = 0; at < headers.length; at += 2) {
      visit(target, /** @type {string} */ (headers[at]), headers[at + 1]);
    }
  } else {
    throw ERR_INVALID_ARG_VALUE('headers', headers);
  }
}

/**
 * The values of a list that get a line each. Cookies and `uniqueHeaders` share one.
 * @param {Output} output
 * @param {Name} name
 * @param {(string | number)[]} list
 */
function linesOf(output, { key }, list) {
  const shared = (key === 'cookie' && list.length > 1) || output.uniqueNames?.has(key);
  return shared ? [list.join('; ')] : list;
}

class Head {
  /**
   * @param {Output} output
   * @param {string} startLine
   */
  constructor(output, startLine) {
    this.output = output;
    this.text = startLine;
    this.roles = 0;
  }

  /**
   * @param {Name} name
   * @param {http.HeaderValue} value
   */
  add(name, value) {
    if (!isArray(value)) this.addUnchecked(name, value);
    else for (const item of linesOf(this.output, name, value)) this.addUnchecked(name, item);
  }

  /**
   * @param {Name} name
   * @param {string | number} value
   */
  addUnchecked(name, value) {
    // Convert first, so that what is checked is what is sent.
    const text = value === undefined || typeof value === 'number' ? value : `${value}`;
    if (!name.check(text, this.output.relaxed)) this.output.asciiHead = false;
    this.addLine(name, text);
  }

  /**
   * @param {Name} name
   * @param {string | number} value
   */
  addLine(name, value) {
    if (name.role === CONNECTION && this.output.isFinal) value = 'close';
    this.text += name.lineOf(value);
    if (name.role !== 0) this.note(name.role, value);
  }

  /**
   * @param {number} role
   * @param {string | number} value
   */
  note(role, value) {
    const { output } = this;
    this.roles |= role;
    if (role === CONTENT_LENGTH) {
      output.statedLength = value;
    } else if (role === CONNECTION) {
      if (SAYS_CLOSE.test(/** @type {string} */ (value))) output.message._last = true;
      else output.message.shouldKeepAlive = true;
    } else if (role === TRANSFER_ENCODING && SAYS_CHUNKED.test(/** @type {string} */ (value))) {
      output.message.chunkedEncoding = true;
    }
  }

  /** @param {http.OutgoingMessage} message */
  connectionLines(message) {
    const { output, roles } = this;
    if (roles & CONNECTION) return '';
    if (output.removedRoles & CONNECTION) {
      message._last = !message.shouldKeepAlive;
      return '';
    }
    const canDelimit = message.useChunkedEncodingByDefault || roles & CONTENT_LENGTH;
    if (!message.shouldKeepAlive || !(canDelimit || message.agent)) message._last = true;
    else if (!message.maxRequestsOnConnectionReached) {
      return roles & KEEP_ALIVE ? KEEP_ALIVE_LINE : output.keepAliveLines;
    }
    return 'Connection: close\r\n';
  }

  /**
   * The last lines of the head, with the empty one. They say where the body ends (RFC 9112,
   * section 6.3).
   * @param {http.OutgoingMessage} message
   */
  framingLines(message) {
    const { output, roles } = this;
    if (roles & (CONTENT_LENGTH | TRANSFER_ENCODING) || !message._hasBody) return '\r\n';
    if (message.useChunkedEncodingByDefault) {
      const mayState = ((roles & TRAILER) | (output.removedRoles & CONTENT_LENGTH)) === 0;
      if (mayState && output.wholeLength >= 0) {
        return 'Content-Length: ' + output.wholeLength + '\r\n\r\n';
      }
      if ((output.removedRoles & TRANSFER_ENCODING) === 0) {
        message.chunkedEncoding = true;
        return 'Transfer-Encoding: chunked\r\n\r\n';
      }
    }
    // Only the end of the connection can mark the end of this body.
    message._last = true;
    return '\r\n';
  }
}

/**
 * @param {Head} head
 * @param {string} name
 * @param {http.HeaderValue} value
 */
function addGiven(head, name, value) {
  head.add(checkName(name), value);
}

/**
 * Sets `message._header`.
 * @param {Output} output
 * @param {string} startLine
 * @param {http.GivenHeaders} [given] Headers to send in place of those that were set one by one.
 */
function composeHead(output, startLine, given) {
  const { message } = output;
  const head = new Head(output, startLine);
  if (given) {
    forEachGiven(given, addGiven, head);
  } else if (output.fields !== null) {
    for (let field = output.fields.first; field !== null; field = field.next) {
      // A string was checked when it was set. Anything else can have changed since.
      if (typeof field.value === 'string') head.addLine(field.name, field.value);
      else head.add(field.name, field.value);
    }
  }
  if (message.chunkedEncoding && (message.statusCode === 204 || message.statusCode === 304)) {
    // Peers disagree on whether a last chunk follows, so nothing may come after this message.
    message.chunkedEncoding = false;
    message.shouldKeepAlive = false;
  }
  const date = message.sendDate && (head.roles & DATE) === 0 ? currentDateLine() : '';
  const text = head.text + date + head.connectionLines(message) + head.framingLines(message);
  if (head.roles & TRAILER && !message.chunkedEncoding) throw ERR_HTTP_TRAILER_INVALID();
  message._header = text;
  output.headSent = false;
  // The peer has to see the expectation before it can answer it (RFC 9110, section 10.1.1).
  if (head.roles & EXPECT) output.sendHead();
}

/**
 * A head's UTF-8, with one character for each byte. Programs give a file's name as bytes already.
 * @param {string} head
 */
function inUtf8(head) {
  return head.replace(/^(?!content-disposition:).+/gim, (line) =>
    Buffer.from(line).toString('latin1'),
  );
}

module.exports = { KEEP_ALIVE_LINE, composeHead, forEachGiven, inUtf8, keepAliveLines, linesOf };
