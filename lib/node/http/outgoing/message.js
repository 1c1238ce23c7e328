'use strict';

// What a server's response and a client's request have in common.

const { getContext } = require('../../../core/callback-scope');
const { Buffer } = require('../../buffer');
const { ERR_INVALID_ARG_TYPE, ERR_METHOD_NOT_IMPLEMENTED } = require('../../../core/errors');
const { checkString } = require('../../../core/errors/check');
const EventEmitter = require('../../../core/events');
const { StreamListeners } = require('../../../core/events/listener-table');
const { defineAccessors, redefine } = require('../../../core/members');
const { nextTick } = require('../../../core/ticks');
const streamErrors = require('../../stream/errors');
const { Stream } = require('../../stream/legacy');
const { getDefaultHighWaterMark } = require('../../stream/high-water-mark');
const { isUint8Array } = require('../../../core/types');
const { ERR_HTTP_BODY_NOT_ALLOWED, ERR_HTTP_HEADERS_SENT, ERR_INVALID_CHAR } = require('../errors');
const { kErrored, kOutput, kRejectsBody } = require('../symbols');
const { FieldList } = require('./field-list');
const { composeHead, linesOf } = require('./head');
const { Output, _send } = require('./output');
const { Role, checkName, findName, hasInvalidCharacter } = require('./syntax');

/** @import * as http from '../types' */

const { byteLength } = Buffer;
const { isArray } = Array;

/**
 * @constructor
 * @this {http.OutgoingMessage}
 * @param {http.OutgoingOptions} [options]
 */
function OutgoingMessage(options) {
  this._events = new StreamListeners();
  this._eventsCount = 0;
  if (EventEmitter.usingDomains) EventEmitter.call(this);
  this[kOutput] = new Output(this);
  this.socket = null;
  this.finished = false;
  this.destroyed = false;
  this.sendDate = false;
  this.chunkedEncoding = false;
  this.shouldKeepAlive = true;
  this.useChunkedEncodingByDefault = true;
  this._header = null;
  this._hasBody = true;
  this._last = false;
  this._closed = false;
  if (options !== undefined) {
    this[kOutput].highWaterMark = options?.highWaterMark;
    if (options?.rejectNonStandardBodyWrites) this[kRejectsBody] = true;
  }
}
Object.setPrototypeOf(OutgoingMessage.prototype, Stream.prototype);
Object.setPrototypeOf(OutgoingMessage, Stream);

/** @type {http.Prototype<http.OutgoingMessage>} */
const methods = OutgoingMessage.prototype;
methods.writable = true;
methods.strictContentLength = false;
methods.maxRequestsOnConnectionReached = false;
methods[kErrored] = null;

/**
 * Frameworks graft this prototype on objects that the constructor never saw.
 * @param {http.OutgoingMessage} message
 * @returns {Output}
 */
function outputOf(message) {
  return message[kOutput] ?? (message[kOutput] = new Output(message));
}

defineAccessors(/** @type {http.OutgoingMessage} */ (methods), {
  get connection() {
    return this.socket;
  },
  set connection(socket) {
    this.socket = socket;
  },
  get errored() {
    return this[kErrored];
  },
  get closed() {
    return this._closed;
  },
  get writableEnded() {
    return this.finished;
  },
  get writableFinished() {
    return outputOf(this).finished;
  },
  get writableObjectMode() {
    return false;
  },
  get writableLength() {
    return outputOf(this).pendingLength() + (this.socket?.writableLength ?? 0);
  },
  get writableHighWaterMark() {
    const own = outputOf(this).highWaterMark;
    return this.socket?.writableHighWaterMark ?? own ?? getDefaultHighWaterMark(false);
  },
  get writableCorked() {
    return outputOf(this).corks;
  },
  get writableNeedDrain() {
    return !this.destroyed && !this.finished && outputOf(this).needDrain;
  },
});

/** @type {ThisType<http.OutgoingMessage> & Record<string, unknown>} Programs can redefine these. */
const views = {
  get headersSent() {
    return Boolean(this._header);
  },
  // Proxy agents rewrite the head in here before the request gets its socket.
  get outputData() {
    return outputOf(this).queue ?? [];
  },
  get outputSize() {
    return outputOf(this).queuedLength;
  },
  get _headerSent() {
    return outputOf(this).headSent;
  },
  set _headerSent(value) {
    outputOf(this).headSent = value;
  },
  get _contentLength() {
    const { statedLength, wholeLength } = outputOf(this);
    if (statedLength !== null) return Number(statedLength);
    return wholeLength < 0 ? null : wholeLength;
  },
  set _contentLength(length) {
    outputOf(this).wholeLength = length ?? -1;
  },
};
defineAccessors(methods, views, { configurable: true });
redefine(methods, 'headersSent', { enumerable: true });

// Adapters that frame a body themselves ask whether the program has removed these headers.
for (const [name, role] of Object.entries({
  _removedConnection: Role.CONNECTION,
  _removedContLen: Role.CONTENT_LENGTH,
  _removedTE: Role.TRANSFER_ENCODING,
})) {
  Object.defineProperty(methods, name, {
    configurable: true,
    get() {
      return (outputOf(this).removedRoles & role) !== 0;
    },
    set(isRemoved) {
      const output = outputOf(this);
      output.removedRoles = isRemoved ? output.removedRoles | role : output.removedRoles & ~role;
    },
  });
}

/**
 * @param {Output} output
 * @param {unknown} name
 * @param {unknown} value
 */
function checkField(output, name, value) {
  const checked = checkName(name);
  if (!checked.check(value, output.relaxed)) output.asciiHead = false;
  return checked;
}

/**
 * @param {http.OutgoingMessage} message
 * @param {unknown} name
 */
function findField(message, name) {
  checkString(name, 'name');
  const { fields } = outputOf(message);
  return fields === null ? null : fields.find(findName(name));
}

/** @param {http.OutgoingMessage} message */
function allFields(message) {
  return outputOf(message).fields?.all() ?? [];
}

/**
 * @param {string} name
 * @param {http.HeaderValue} value
 */
methods.setHeader = function setHeader(name, value) {
  if (this._header) throw ERR_HTTP_HEADERS_SENT('set');
  const output = outputOf(this);
  const checked = checkField(output, name, value);
  (output.fields ??= new FieldList()).set(checked, value);
  return this;
};

/** @param {Map<string, http.HeaderValue>} headers */
methods.setHeaders = function setHeaders(headers) {
  if (this._header) throw ERR_HTTP_HEADERS_SENT('set');
  if (typeof headers?.keys !== 'function' || typeof headers.get !== 'function') {
    throw ERR_INVALID_ARG_TYPE('headers', ['Headers', 'Map'], headers);
  }
  // `Headers` yields each cookie as an entry of its own.
  const cookies = [];
  for (const [name, value] of headers) {
    if (name === 'set-cookie') cookies.push(value);
    else this.setHeader(name, value);
  }
  if (cookies.length > 0) this.setHeader('set-cookie', cookies.flat());
  return this;
};

/**
 * @param {string} name
 * @param {http.HeaderValue} value
 */
methods.appendHeader = function appendHeader(name, value) {
  if (this._header) throw ERR_HTTP_HEADERS_SENT('append');
  const output = outputOf(this);
  const checked = checkField(output, name, value);
  const field = output.fields?.find(checked);
  if (!field) return this.setHeader(name, value);
  if (!isArray(field.value)) field.value = [field.value];
  for (const item of isArray(value) ? value.slice() : [value]) field.value.push(item);
  return this;
};

/** @param {string} name */
methods.getHeader = function getHeader(name) {
  return findField(this, name)?.value;
};

/** @param {string} name */
methods.hasHeader = function hasHeader(name) {
  return findField(this, name) !== null;
};

methods.getHeaderNames = function getHeaderNames() {
  return allFields(this).map((field) => field.name.key);
};

methods.getRawHeaderNames = function getRawHeaderNames() {
  return allFields(this).map((field) => field.name.text);
};

methods.getHeaders = function getHeaders() {
  const headers = /** @type {http.OutgoingHeaders} */ ({ __proto__: /** @type {never} */ (null) });
  for (const field of allFields(this)) headers[field.name.key] = field.value;
  return headers;
};

/**
 * @this {http.OutgoingMessage}
 * @param {string} name
 */
methods.removeHeader = function removeHeader(name) {
  checkString(name, 'name');
  if (this._header) throw ERR_HTTP_HEADERS_SENT('remove');
  const output = outputOf(this);
  const known = findName(name);
  if (known?.role === Role.DATE) this.sendDate = false;
  output.removedRoles |= known?.role ?? 0;
  output.fields?.delete(known);
};

/** @param {http.OutgoingHeaders | [string, http.HeaderValue][]} trailers */
methods.addTrailers = function addTrailers(trailers) {
  const output = outputOf(this);
  let text = '';
  for (const [given, value] of isArray(trailers) ? trailers : Object.entries(trailers)) {
    const name = checkName(given, 'Trailer name');
    for (const item of isArray(value) ? linesOf(output, name, value) : [value]) {
      const line = `${name.prefix}${item}`;
      if (hasInvalidCharacter(line, output.relaxed)) {
        throw ERR_INVALID_CHAR('trailer content', given);
      }
      text += `${line}\r\n`;
    }
  }
  output.trailers = text;
};

methods._implicitHeader = function _implicitHeader() {
  throw ERR_METHOD_NOT_IMPLEMENTED('_implicitHeader()');
};

/**
 * @param {string} startLine
 * @param {http.GivenHeaders} [headers]
 */
methods._storeHeader = function _storeHeader(startLine, headers) {
  composeHead(outputOf(this), startLine, headers);
};

methods.flushHeaders = function flushHeaders() {
  if (!this._header) this._implicitHeader();
  outputOf(this).sendHead();
};

/**
 * Writes bytes that are neither head nor body.
 * @param {string | Uint8Array} data
 * @param {string | http.Done | null} [encoding]
 * @param {http.Done | null} [callback]
 */
methods._writeRaw = function _writeRaw(data, encoding, callback) {
  const output = outputOf(this);
  output.releaseHeld();
  if (typeof encoding === 'function') return output.put(data, undefined, encoding);
  return output.put(data, encoding ?? undefined, callback ?? undefined);
};

methods._send = _send;

/**
 * @param {unknown} chunk
 * @returns {asserts chunk is http.Chunk}
 */
function checkChunk(chunk) {
  if (typeof chunk === 'string' || isUint8Array(chunk)) return;
  if (chunk === null) throw streamErrors.ERR_STREAM_NULL_VALUES();
  throw ERR_INVALID_ARG_TYPE('chunk', ['string', 'Buffer', 'Uint8Array'], chunk);
}

/**
 * Reports a write that came too late.
 * @param {http.OutgoingMessage} message
 * @param {http.Done | undefined} callback
 */
function refuse(message, callback) {
  const error = message.finished
    ? streamErrors.ERR_STREAM_WRITE_AFTER_END()
    : streamErrors.ERR_STREAM_DESTROYED('write');
  const isQuiet = message.destroyed;
  nextTick(() => {
    if (typeof callback === 'function') callback(error);
    if (!isQuiet && !message._closed) message.emit('error', error);
  });
}

/**
 * @param {http.Chunk} chunk
 * @param {string | http.Done} [encoding]
 * @param {http.Done} [callback]
 */
methods.write = function write(chunk, encoding, callback) {
  if (typeof encoding === 'function') {
    callback = encoding;
    encoding = undefined;
  }
  if (typeof callback !== 'function') callback = undefined;
  checkChunk(chunk);
  if (this.finished || this.destroyed) {
    refuse(this, callback);
    return false;
  }
  if (!this._header) this._implicitHeader();
  if (!this._hasBody) {
    if (this[kRejectsBody]) throw ERR_HTTP_BODY_NOT_ALLOWED();
    if (callback) nextTick(callback);
    return true;
  }
  const output = outputOf(this);
  if (this.strictContentLength) output.countStrictly(byteLength(chunk, encoding), false);
  return output.write(chunk, encoding || undefined, callback);
};

/**
 * @this {http.OutgoingMessage}
 * @param {http.Chunk | http.Done} [chunk]
 * @param {string | http.Done} [encoding]
 * @param {http.Done} [callback]
 */
methods.end = function end(chunk, encoding, callback) {
  if (typeof chunk === 'function') {
    callback = chunk;
    chunk = encoding = undefined;
  } else if (typeof encoding === 'function') {
    callback = encoding;
    encoding = undefined;
  }
  const output = outputOf(this);
  if (this.finished) {
    if (chunk) refuse(this, callback);
    else if (typeof callback !== 'function') return this;
    else if (output.finished) callback(streamErrors.ERR_STREAM_ALREADY_FINISHED('end'));
    else (output.endCallbacks ??= []).push(callback);
    return this;
  }

  let data = chunk || '';
  checkChunk(data);
  if (!this._header) {
    output.wholeLength = byteLength(data, encoding);
    this._implicitHeader();
  }
  if (!this._hasBody) {
    if (chunk && this[kRejectsBody]) throw ERR_HTTP_BODY_NOT_ALLOWED();
    data = '';
  }
  if (this.strictContentLength) output.countStrictly(byteLength(data, encoding), true);
  if (typeof callback === 'function') output.endCallbacks = [callback];
  this.finished = true;
  output.end(this.destroyed ? '' : data, (data !== '' && encoding) || undefined);
  return this;
};

methods.cork = function cork() {
  if (!this.finished) outputOf(this).cork();
};

methods.uncork = function uncork() {
  outputOf(this).uncork();
};

/**
 * @param {http.OutgoingMessage} message
 * @param {(socket: http.HttpSocket) => void} action
 */
function withSocket(message, action) {
  if (message.socket) {
    action(message.socket);
    return;
  }
  outputOf(message).context = getContext();
  message.once('socket', action);
}

/**
 * @param {number} ms
 * @param {() => void} [listener]
 */
methods.setTimeout = function setTimeout(ms, listener) {
  if (listener) this.on('timeout', listener);
  withSocket(this, (socket) => socket.setTimeout(ms));
  return this;
};

/**
 * @this {http.OutgoingMessage}
 * @param {Error} [error]
 */
methods.destroy = function destroy(error) {
  if (this.destroyed) return this;
  this.destroyed = true;
  this[kErrored] = error;
  withSocket(this, (socket) => socket.destroy(error));
  return this;
};

methods.pipe = function pipe() {
  this.emit('error', streamErrors.ERR_STREAM_CANNOT_PIPE());
};

/** @param {Error} error */
methods[EventEmitter.captureRejectionSymbol] = function onRejection(error) {
  this.destroy(error);
};

/**
 * Emits 'close', once.
 * @param {http.OutgoingMessage} message
 */
function closeMessage(message) {
  if (message._closed) return;
  message.destroyed = true;
  message._closed = true;
  if (message[kOutput]?.queue) message[kOutput].abandon();
  message.emit('close');
}

/**
 * The `uniqueHeaders` option, as `Output` keeps it.
 * @param {string[] | undefined} names
 */
function uniqueNamesOf(names) {
  return isArray(names) ? new Set(names.map((name) => name.toLowerCase())) : null;
}

module.exports = {
  OutgoingMessage: /** @type {http.OutgoingMessageConstructor} */ (
    /** @type {Function} */ (OutgoingMessage)
  ),
  closeMessage,
  outputOf,
  uniqueNamesOf,
  withSocket,
};
