'use strict';

const { checkInteger, checkObject } = require('../../../core/errors/check');
const { isWatched } = require('../../../core/events/emit');
const errors = require('../errors');
const { channels } = require('../observers');
const { forEachGiven } = require('../outgoing/head');
const { OutgoingMessage, closeMessage, outputOf } = require('../outgoing/message');
const { checkName, checkValue } = require('../outgoing/syntax');
const { hasInvalidCharacter, isPrintableAscii } = require('../outgoing/syntax');
const { intern } = require('../parser/packed');
const { STATUS_CODES } = require('../status-codes');

/** @import * as http from '../types' */
/** @import { Output } from '../outgoing/output' */

/**
 * @constructor
 * @this {http.ServerResponse}
 * @param {http.ServerRequest} req
 * @param {http.OutgoingOptions} [options]
 */
function ServerResponse(req, options) {
  OutgoingMessage.call(this, options);
  this.req = req;
  this.sendDate = true;
  if (req.method === 'HEAD') this._hasBody = false;
  if (req.httpVersionMajor < 1 || req.httpVersionMinor < 1) {
    this.useChunkedEncodingByDefault = /\bchunked\b/i.test(/** @type {string} */ (req.headers.te));
    this.shouldKeepAlive = false;
  }
  if (channels.serverResponseCreated.hasSubscribers) {
    channels.serverResponseCreated.publish({ request: req, response: this });
  }
}
Object.setPrototypeOf(ServerResponse.prototype, OutgoingMessage.prototype);
Object.setPrototypeOf(ServerResponse, OutgoingMessage);

/** @type {http.Prototype<http.ServerResponse>} */
const methods = ServerResponse.prototype;
methods.statusCode = 200;
methods.statusMessage = undefined;
methods._expect_continue = false;
methods._sent100 = false;

/** @type {({ reason: string, line: string } | undefined)[]} The last plain line of each status. */
const statusLines = Array.from({ length: 1000 });

/**
 * RFC 9112, section 4.
 * @param {Output} output
 * @param {number} status
 * @param {string} reason
 */
function statusLine(output, status, reason) {
  const known = statusLines[status];
  if (known !== undefined && known.reason === reason) return known.line;
  const text = `${reason}`;
  if (hasInvalidCharacter(text)) throw errors.ERR_INVALID_CHAR('statusMessage');
  const line = `HTTP/1.1 ${status} ${text}\r\n`;
  if (isPrintableAscii(text)) statusLines[status] = { reason: text, line: intern(line) };
  else output.asciiHead = false;
  return line;
}

/**
 * Lays the headers given to `writeHead` over those set before.
 * @param {http.ServerResponse} response
 * @param {http.GivenHeaders} headers
 */
function overlay(response, headers) {
  if (Array.isArray(headers)) {
    // A list may name a header twice, and both then count.
    forEachGiven(headers, (target, name) => target.removeHeader(name), response);
    forEachGiven(
      headers,
      (target, name, value) => name && target.appendHeader(name, value),
      response,
    );
  } else {
    forEachGiven(headers, (target, name, value) => name && target.setHeader(name, value), response);
  }
}

/**
 * @this {http.ServerResponse}
 * @param {number} statusCode
 * @param {string | http.GivenHeaders} [reason]
 * @param {http.GivenHeaders} [headers]
 */
methods.writeHead = function writeHead(statusCode, reason, headers) {
  if (this._header) throw errors.ERR_HTTP_HEADERS_SENT('write');
  const status = statusCode | 0;
  if (status < 100 || status > 999) throw errors.ERR_HTTP_INVALID_STATUS_CODE(statusCode);
  if (typeof reason !== 'string') {
    headers ??= reason;
    reason = this.statusMessage || STATUS_CODES[status] || 'unknown';
  }
  this.statusCode = status;
  this.statusMessage = reason;

  const output = outputOf(this);
  if (headers && output.fields !== null) {
    overlay(this, headers);
    headers = undefined;
  }
  // RFC 9110, section 6.4.1.
  if (status < 200 || status === 204 || status === 304) this._hasBody = false;
  // A client that was not told to go on may or may not send its body.
  if (this._expect_continue && !this._sent100) this.shouldKeepAlive = false;
  this._storeHeader(statusLine(output, status, reason), headers);
  return this;
};

methods._implicitHeader = function _implicitHeader() {
  this.writeHead(this.statusCode);
};

/**
 * Sends an interim response (RFC 9110, section 15.2).
 * @param {number} statusCode
 * @param {http.GivenHeaders | null} [headers]
 * @param {http.Done} [callback]
 */
methods.writeInformation = function writeInformation(statusCode, headers, callback) {
  if (this._header) throw errors.ERR_HTTP_HEADERS_SENT('write');
  checkInteger(statusCode, 'statusCode', 100, 199);
  if (statusCode === 101) throw errors.ERR_HTTP_INVALID_STATUS_CODE(statusCode);
  const output = outputOf(this);
  const lines = [statusLine(output, statusCode, STATUS_CODES[statusCode] ?? 'unknown')];
  /** @type {(lines: string[], name: string, value: http.HeaderValue) => void} */
  const addLine = (target, name, value) => {
    const { prefix } = checkName(name);
    const text = value === undefined ? value : `${value}`;
    checkValue(name, text, output.relaxed);
    target.push(`${prefix}${text}\r\n`);
  };
  if (headers != null) forEachGiven(headers, addLine, lines);
  return this._writeRaw(`${lines.join('')}\r\n`, 'latin1', callback);
};

/**
 * @this {http.ServerResponse}
 * @param {http.Done} [callback]
 */
methods.writeContinue = function writeContinue(callback) {
  this.writeInformation(100, null, callback);
  this._sent100 = true;
};

/** @param {http.Done} [callback] */
methods.writeProcessing = function writeProcessing(callback) {
  this.writeInformation(102, null, callback);
};

/**
 * @param {http.OutgoingHeaders} hints
 * @param {http.Done} [callback]
 */
methods.writeEarlyHints = function writeEarlyHints(hints, callback) {
  checkObject(hints, 'hints');
  const { link, ...others } = hints;
  const links = require('../outgoing/link').joinLinks(link);
  if (links !== '') this.writeInformation(103, { Link: links, ...others }, callback);
};

/**
 * Gives a response its turn on a socket.
 * @param {http.ServerResponse} response
 * @param {http.HttpSocket} socket
 */
function attachSocket(response, socket) {
  socket._httpMessage = response;
  response.socket = socket;
  if (isWatched(response)) response.emit('socket', socket);
  const output = outputOf(response);
  if (output.queue !== null || output.corks > 0 || response.finished) output.flush();
}

/**
 * Has a response say `Connection: close`, unless its head has left.
 * @param {http.OutgoingMessage} response
 */
function makeFinal(response) {
  response.shouldKeepAlive = false;
  outputOf(response).isFinal = true;
}

/** @this {http.HttpSocket} */
function closeAssigned() {
  if (this._httpMessage) closeMessage(this._httpMessage);
}

/**
 * For responses that the program makes itself. A server's own are seen to by their connection.
 * @param {http.HttpSocket} socket
 */
methods.assignSocket = function assignSocket(socket) {
  if (socket._httpMessage) throw errors.ERR_HTTP_SOCKET_ASSIGNED();
  socket.on('close', closeAssigned);
  attachSocket(this, socket);
};

/** @param {http.HttpSocket} socket */
methods.detachSocket = function detachSocket(socket) {
  socket.removeListener('close', closeAssigned);
  socket._httpMessage = null;
  this.socket = null;
};

module.exports = {
  ServerResponse: /** @type {http.ServerResponseConstructor} */ (
    /** @type {Function} */ (ServerResponse)
  ),
  attachSocket,
  makeFinal,
};
