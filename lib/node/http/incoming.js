'use strict';

// A message that is being received. Most are never read as a stream and many never have
// `headers` looked at, so both are built on first use.

const EventEmitter = require('../../core/events');
const { isWatched } = require('../../core/events/emit');
const { StreamListeners } = require('../../core/events/listener-table');
const { redefine } = require('../../core/members');
const { nextTick } = require('../../core/ticks');
const Readable = require('../stream/readable');
const { mergeDistinct, mergeJoining, mergeUsual } = require('./header-objects');
const { EMPTY_SECTION, keyOf, rawFieldsOf, versionOf } = require('./parser/packed');
const { kInput } = require('./symbols');

/** @import { AbortController } from '../../core/events/abort' */
/** @import { ReadableState } from '../stream/types' */
/** @import * as http from './types' */
/** @import { Merge } from './header-objects' */

// How far a stream that has not been built would have got.
const OPEN = 0;
const ENDED = 1;
const CLOSED = 2;

/** The objects that have been made of a message's raw headers or trailers. */
class Fields {
  constructor() {
    this.limit = 2 ** 30 - 1;
    /** @type {http.IncomingHeaders | null} */
    this.merged = null;
    /** @type {http.IncomingHeaders | null} */
    this.distinct = null;
  }

  /**
   * @param {string[] | undefined} raw An object that the constructor never saw may have none.
   * @param {Merge} merge
   * @param {http.IncomingHeaders} target
   */
  collect(raw, merge, target) {
    if (!raw) return target;
    for (let at = 0; at < raw.length && at >> 1 < this.limit; at += 2) {
      merge(target, keyOf(raw[at]), raw[at + 1]);
    }
    return target;
  }
}

/** @typedef {Input} PrivateState */

/** The private state of a message. Its shape stays the same whatever programs do to the message. */
class Input extends Fields {
  constructor() {
    super();
    /** @type {Fields | null} */
    this.trailers = null;
    /** @type {ReadableState | null} */
    this.stream = null;
    this.progress = OPEN;
    /** @type {AbortController | null} */
    this.aborter = null;
    /** A server has answered the request. */
    this.answered = false;
  }
}

/**
 * @constructor
 * @this {http.IncomingMessage}
 * @param {http.HttpSocket | null} [socket]
 */
function IncomingMessage(socket) {
  this._events = new StreamListeners();
  this._eventsCount = 0;
  if (EventEmitter.usingDomains) EventEmitter.call(this);
  this[kInput] = new Input();
  this.socket = socket;
  this.client = socket;
  this.httpVersionMajor = null;
  this.httpVersionMinor = null;
  this.httpVersion = null;
  this.complete = false;
  this.rawHeaders = [];
  this.rawTrailers = [];
  this.upgrade = null;
  this.url = '';
  this.method = null;
  this.statusCode = null;
  this.statusMessage = null;
  this._consuming = false;
  this._dumped = false;
}
Object.setPrototypeOf(IncomingMessage.prototype, Readable.prototype);
Object.setPrototypeOf(IncomingMessage, Readable);

/** @type {http.Prototype<http.IncomingMessage>} */
const methods = IncomingMessage.prototype;
methods.aborted = false;
methods.joinDuplicateHeaders = false;

/**
 * Frameworks graft this prototype on objects that the constructor never saw.
 * @param {http.IncomingMessage} message
 * @returns {Input}
 */
function inputOf(message) {
  return message[kInput] ?? (message[kInput] = new Input());
}

/** @param {http.IncomingMessage} message */
function trailersOf(message) {
  return (inputOf(message).trailers ??= new Fields());
}

/** @param {http.IncomingMessage} message */
function mergeOf(message) {
  return message.joinDuplicateHeaders ? mergeJoining : mergeUsual;
}

/**
 * @param {http.IncomingMessage} message
 * @param {Input} input
 */
function buildStream(message, input) {
  const options = { highWaterMark: message.socket?.readableHighWaterMark };
  const state = new Readable.ReadableState(options, message, false);
  // No reading ahead: the first `_read` must mean that the program wants the body.
  state.readingMore = true;
  if (input.progress !== OPEN) state.ended = true;
  if (input.progress === CLOSED) markClosed(state);
  return state;
}

/** @param {ReadableState} state */
function markClosed(state) {
  state.ended = state.endEmitted = state.destroyed = state.closed = state.closeEmitted = true;
}

/**
 * @param {http.IncomingMessage} message
 * @param {Input} input
 */
function buildAborter(message, input) {
  const aborter = new (require('../../core/events/abort').AbortController)();
  const wasCut = message.aborted || (message.socket?.destroyed && !input.answered);
  if (wasCut) aborter.abort();
  return aborter;
}

/**
 * @template T
 * @param {string} name
 * @param {(this: http.IncomingMessage) => T} get
 * @param {(this: http.IncomingMessage, value: T) => void} [set]
 */
function defineAccessor(name, get, set) {
  Object.defineProperty(methods, name, { configurable: true, get, set });
}

/**
 * Defines the two objects of the headers or of the trailers.
 * @param {string} name
 * @param {'rawHeaders' | 'rawTrailers'} rawName
 * @param {(message: http.IncomingMessage) => Fields} fieldsOf
 */
function defineFields(name, rawName, fieldsOf) {
  defineAccessor(
    name,
    function () {
      const fields = fieldsOf(this);
      return (fields.merged ??= fields.collect(this[rawName], mergeOf(this), {}));
    },
    function (value) {
      fieldsOf(this).merged = value;
    },
  );
  defineAccessor(
    `${name}Distinct`,
    function () {
      const fields = fieldsOf(this);
      return (fields.distinct ??= fields.collect(
        this[rawName],
        mergeDistinct,
        /** @type {{}} */ ({ __proto__: null }),
      ));
    },
    function (value) {
      fieldsOf(this).distinct = value;
    },
  );
}

defineFields('headers', 'rawHeaders', inputOf);
defineFields('trailers', 'rawTrailers', trailersOf);

defineAccessor(
  '_readableState',
  function () {
    const input = this[kInput];
    return input && (input.stream ??= buildStream(this, input));
  },
  function (state) {
    inputOf(this).stream = state;
  },
);

defineAccessor(
  'connection',
  function () {
    return this.socket;
  },
  function (socket) {
    this.socket = socket;
  },
);

defineAccessor('signal', function () {
  const input = inputOf(this);
  return (input.aborter ??= buildAborter(this, input)).signal;
});

redefine(methods, 'connection headers headersDistinct trailers trailersDistinct', {
  configurable: false,
});

/**
 * @param {number} ms
 * @param {() => void} [listener]
 */
methods.setTimeout = function setTimeout(ms, listener) {
  if (listener) this.on('timeout', listener);
  /** @type {http.HttpSocket} */ (this.socket).setTimeout(ms);
  return this;
};

/** @this {http.IncomingMessage} */
methods._read = function _read() {
  if (!this._consuming) {
    this._consuming = true;
    this._readableState.readingMore = false;
  }
  resumeSocket(this.socket);
};

/**
 * @this {http.IncomingMessage}
 * @param {Error | null} error
 * @param {http.Done} done
 */
methods._destroy = function _destroy(error, done) {
  // Few programs listen for a message's errors, and a peer that leaves must not crash the others.
  const report = () => done(this.listenerCount('error') > 0 ? error : null);
  if (this.complete && this.readableEnded) {
    report();
    return;
  }
  this.aborted = true;
  this.emit('aborted');
  abortSignal(this);
  const { socket } = this;
  if (!socket || socket.destroyed) {
    nextTick(report);
    return;
  }
  socket.destroy(error);
  const unwatch = require('../stream/finished').finished(socket, () => {
    unwatch();
    nextTick(report);
  });
};

/**
 * Throws away the body, so that the connection can go on to the next message.
 * @this {http.IncomingMessage}
 */
methods._dump = function _dump() {
  if (this._dumped) return;
  this._dumped = true;
  this.removeAllListeners('data');
  this.resume();
  if (this.complete && this.readableLength === 0) this.read();
};

/**
 * @param {string[]} raw
 * @param {number} length How much of `raw` counts.
 */
methods._addHeaderLines = function _addHeaderLines(raw, length) {
  if (!raw?.length) return;
  const fields = this.complete ? trailersOf(this) : inputOf(this);
  if (this.complete) this.rawTrailers = raw;
  else this.rawHeaders = raw;
  fields.limit = length / 2;
  if (fields.merged !== null) fields.collect(raw, mergeOf(this), fields.merged);
};

/**
 * @param {string} name
 * @param {string} value
 * @param {http.IncomingHeaders} headers
 */
methods._addHeaderLine = function _addHeaderLine(name, value, headers) {
  mergeOf(this)(headers, name.toLowerCase(), value);
};

/**
 * Reads on, unless the server holds the socket back until its responses have left.
 * @param {http.HttpSocket | null | undefined} socket
 */
function resumeSocket(socket) {
  if (socket && socket.readableFlowing !== true && !socket._paused && socket.readable) {
    socket.resume();
  }
}

/**
 * @param {http.IncomingMessage} message
 * @param {string} head
 * @param {boolean | undefined} joinDuplicateHeaders
 */
function receiveHead(message, head, joinDuplicateHeaders) {
  const version = versionOf(head);
  const minor = version % 10;
  const major = (version / 10) | 0;
  message.rawHeaders = rawFieldsOf(head);
  message.httpVersionMajor = major;
  message.httpVersionMinor = minor;
  message.httpVersion = version === 11 ? '1.1' : `${major}.${minor}`;
  if (joinDuplicateHeaders) message.joinDuplicateHeaders = true;
}

/**
 * The value of a header, without building `headers` for it.
 * @param {http.IncomingMessage} message
 * @param {string} name
 * @returns {string | undefined}
 */
function headerOf(message, name) {
  if (message[kInput]?.merged !== null) {
    return /** @type {string | undefined} */ (message.headers[name]);
  }
  const raw = message.rawHeaders;
  for (let at = 0; at < raw.length; at += 2) {
    if (raw[at].length === name.length && keyOf(raw[at]) === name) return raw[at + 1];
  }
  return undefined;
}

/**
 * Leaves the fields past `limit` out of `headers`.
 * @param {http.IncomingMessage} message
 * @param {number} limit
 */
function limitFields(message, limit) {
  if (limit < message[kInput].limit) message[kInput].limit = limit;
}

/**
 * @param {http.IncomingMessage} message
 * @param {Uint8Array} chunk
 * @param {http.HttpSocket} socket
 */
function receiveBody(message, chunk, socket) {
  if (message._dumped || message.destroyed) return;
  if (!message.push(chunk)) socket.pause();
}

/**
 * @param {http.IncomingMessage} message
 * @param {string} trailers
 */
function receiveEnd(message, trailers) {
  const input = message[kInput];
  if (trailers !== EMPTY_SECTION) {
    // An object that the program took early is filled in.
    const fields = trailersOf(message);
    const raw = (message.rawTrailers = rawFieldsOf(trailers));
    fields.distinct = null;
    if (fields.merged !== null) fields.collect(raw, mergeOf(message), fields.merged);
  }
  message.complete = true;
  if (input.stream !== null) message.push(null);
  else if (input.progress === OPEN) input.progress = ENDED;
}

/**
 * Closes a message without events.
 * @param {http.IncomingMessage} message
 */
function closeQuietly(message) {
  const input = message[kInput];
  message._dumped = true;
  input.progress = CLOSED;
  if (input.stream !== null) markClosed(input.stream);
}

/**
 * Whether the request has ended, and nobody could tell whether it runs to its 'close'.
 * @param {http.IncomingMessage} request
 */
function isIgnored(request) {
  const input = request[kInput];
  return input.stream === null && input.progress !== OPEN && !isWatched(request);
}

/**
 * Lets a request run to its end once it is answered, unless the program is reading it.
 * @param {http.IncomingMessage} request
 */
function dumpIfUnread(request) {
  if (!request._consuming && !request.readableDidRead) request._dump();
}

/** @param {http.IncomingMessage} message */
function abortSignal(message) {
  const input = inputOf(message);
  if (!input.answered) input.aborter?.abort();
}

module.exports = {
  IncomingMessage: /** @type {http.IncomingMessageConstructor} */ (
    /** @type {Function} */ (IncomingMessage)
  ),
  abortSignal,
  closeQuietly,
  dumpIfUnread,
  headerOf,
  isIgnored,
  limitFields,
  receiveBody,
  receiveEnd,
  receiveHead,
  resumeSocket,
};
