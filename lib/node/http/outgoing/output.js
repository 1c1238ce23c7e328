'use strict';

// The private state of an outgoing message, and the way its bytes take to the socket. It is an
// object of its own so that its shape stays the same whatever programs do to the message.

const { getContext } = require('../../../core/callback-scope');
const { Buffer } = require('../../buffer');
const { LATIN1, UTF8, checkEncoding } = require('../../buffer/encodings');
const { isWatched } = require('../../../core/events/emit');
const { listOf } = require('../../../core/list');
const { nextTick } = require('../../../core/ticks');
const { ERR_STREAM_DESTROYED } = require('../../stream/errors');
const { getDefaultHighWaterMark } = require('../../stream/high-water-mark');
const { ERR_HTTP_CONTENT_LENGTH_MISMATCH } = require('../errors');
const { kOutput } = require('../symbols');
const { CHUNK_END, chunkStart, lastChunk } = require('./chunked');
const { KEEP_ALIVE_LINE, inUtf8 } = require('./head');
const { Parts, append } = require('./parts');
const { MAX_GATHERED, isClear, isPlain, streamKeyOf } = require('./wire');
const { sendFramed, sendParts, sendPieces } = require('./wire');

/** @import { Context } from '../../../core/callback-scope' */
/** @import { Timing } from '../observers' */
/** @import * as http from '../types' */
/** @import { FieldList } from './field-list' */
/** @import { Body } from './parts' */
/** @typedef {{ data: http.Chunk, encoding?: string, callback?: http.Done }} Piece */

const { byteLength } = Buffer;

/** @template {http.OutgoingMessage} [Message=http.OutgoingMessage] */
class Output {
  /** @param {Message} message */
  constructor(message) {
    this.message = message;
    /** @type {http.OutputOwner | null} */
    this.owner = null;
    /** @type {Output<Message> | null} The response that follows this one on its connection. */
    this.next = null;

    /** @type {FieldList | null} */
    this.fields = null;
    /** @type {Set<string> | null} */
    this.uniqueNames = null;
    /** The roles of the fields that the program has removed, which are then not added for it. */
    this.removedRoles = 0;
    this.relaxed = false;
    this.keepAliveLines = KEEP_ALIVE_LINE;
    /** The server is draining, which overrules a `Connection` header of the program's. */
    this.isFinal = false;
    /** Such a head is the same in UTF-8, so it can be joined to a body. */
    this.asciiHead = true;
    this.headSent = false;
    this.trailers = '';

    /** The length of the body, if `end` got all of it before the head was written. */
    this.wholeLength = -1;
    /** @type {string | number | null} The value of the `Content-Length` header. */
    this.statedLength = null;
    this.bodyLength = 0;

    /** @type {Body | null} The small writes since it was corked, which leave as one chunk. */
    this.held = null;
    /** @type {Piece[] | null} What was written while the message had no socket. */
    this.queue = null;
    this.queuedLength = 0;
    /** @type {number | undefined} */
    this.highWaterMark = undefined;
    this.corks = 0;
    /** @type {http.HttpSocket | null} The socket, if `write` has corked it until the next tick. */
    this.corkedForTick = null;
    this.needDrain = false;
    this.finished = false;
    /** @type {http.Done[] | null} */
    this.endCallbacks = null;
    /** @type {Timing | null} */
    this.timing = null;
    /** @type {Context} The async context of the message's last use while it waited for its turn. */
    this.context = undefined;
  }

  /** The socket, if it is this message's turn on it and it takes writes. */
  openSocket() {
    const { socket } = this.message;
    return socket && socket._httpMessage === this.message && socket.writable ? socket : null;
  }

  /**
   * The head, the first time that it is asked for, with one character for each byte.
   * @param {boolean} isUtf8 As in Node, a head is in UTF-8 if it leaves alone or with such text.
   */
  takeHead(isUtf8) {
    if (this.headSent) return '';
    this.headSent = true;
    const head = this.message._header ?? '';
    return this.asciiHead || !isUtf8 ? head : inUtf8(head);
  }

  sendHead() {
    this.releaseHeld();
    this.put(this.takeHead(true), 'latin1', undefined);
  }

  /**
   * Enforces `strictContentLength`.
   * @param {number} length
   * @param {boolean} isLast
   */
  countStrictly(length, isLast) {
    const total = this.bodyLength + length;
    const { message } = this;
    if (this.statedLength !== null && message._hasBody && !message.chunkedEncoding) {
      const stated = Number(this.statedLength);
      if (isLast ? total !== stated : total > stated) {
        throw ERR_HTTP_CONTENT_LENGTH_MISMATCH(total, stated);
      }
    }
    this.bodyLength = total;
  }

  /**
   * The line that opens a chunk, or nothing if none is needed.
   * @param {Body} data
   * @param {string | undefined} encoding
   */
  sizeLine(data, encoding) {
    if (!this.message.chunkedEncoding || data.length === 0) return '';
    const length = data instanceof Parts ? data.byteLength() : byteLength(data, encoding);
    return length === 0 ? '' : chunkStart(length);
  }

  /**
   * Whether the head and framing can be joined to `data` and be encoded along with it.
   * @param {http.Chunk} data
   * @param {number} encodingId
   * @returns {data is string}
   */
  canJoin(data, encodingId) {
    if (typeof data !== 'string' || data.length > MAX_GATHERED) return false;
    return encodingId === LATIN1 || (encodingId === UTF8 && this.asciiHead && !this.trailers);
  }

  /**
   * Sends part of the body. The writes of one tick leave together.
   * @param {http.Chunk} data
   * @param {string | undefined} encoding
   * @param {http.Done | undefined} callback
   */
  write(data, encoding, callback) {
    const socket = this.openSocket();
    if (socket !== null && this.corks === 0 && !socket.writableCorked) {
      this.cork();
      this.corkedForTick = socket;
      nextTick(uncorkAfterTick, this);
    }
    if (socket !== null && callback === undefined && this.canHold(socket, data, encoding)) {
      this.held = append(this.held, data);
      return true;
    }
    this.releaseHeld();
    const hasRoom = this.putFramed(data, encoding, '', callback);
    if (!hasRoom) this.needDrain = true;
    return hasRoom;
  }

  cork() {
    this.corks++;
    this.openSocket()?.cork();
  }

  /** Taking out the last cork, even that of `write`, sends all that waits. */
  uncork() {
    if (this.corks === 0) return;
    const socket = this.corkedForTick ?? this.openSocket();
    if (--this.corks > 0) {
      socket?.uncork();
      return;
    }
    this.corkedForTick = null;
    // What is held joins what the socket has buffered, or else takes the short way past it.
    if (socket !== null && socket.writableLength > 0) this.releaseHeld();
    socket?.uncork();
    this.releaseHeld();
  }

  /**
   * @param {http.HttpSocket} socket
   * @param {http.Chunk} data
   * @param {string | undefined} encoding
   */
  canHold(socket, data, encoding) {
    if (this.corks === 0 || !isJoinable(data, encoding) || !this.message.chunkedEncoding) {
      return false;
    }
    const length = socket.writableLength + (this.held?.length ?? 0) + data.length;
    return length < MAX_GATHERED && length < socket.writableHighWaterMark && isPlain(socket);
  }

  releaseHeld() {
    const { held } = this;
    if (held === null) return;
    this.held = null;
    const socket = this.openSocket();
    const key = this.directKey(socket);
    if (key === undefined) {
      this.putFramed(held, undefined, '', undefined);
      return;
    }
    const rest = this.sendDirectly(key, held, undefined, '');
    if (rest !== undefined) /** @type {http.HttpSocket} */ (socket).write(rest);
  }

  /** What has been written but has not reached the socket. */
  pendingLength() {
    const { held } = this;
    if (!held) return this.queuedLength;
    const framing = this.sizeLine(held, undefined).length + CHUNK_END.length;
    return this.queuedLength + framing + held.length;
  }

  /**
   * The key of the socket's stream, if bytes can go straight to it now.
   * @param {http.HttpSocket | null} socket
   */
  directKey(socket) {
    const isNext = socket !== null && this.queue === null && isClear(socket);
    return isNext && this.message._send === _send ? streamKeyOf(socket) : undefined;
  }

  /**
   * Sends the rest of the message.
   * @param {http.Chunk} last
   * @param {string | undefined} encoding
   */
  end(last, encoding) {
    const { message } = this;
    /** @type {Body} */
    let data = last;
    const closing = message.chunkedEncoding && message._hasBody ? lastChunk(this.trailers) : '';
    if (this.held !== null && isJoinable(last, encoding) && last.length <= MAX_GATHERED) {
      data = append(this.held, last);
      encoding = undefined;
      this.held = null;
    }
    const socket = this.openSocket();
    if (this.corks > 0) {
      // With nothing buffered behind the corks, the rest can take the short way.
      if (socket?.writableLength === 0) uncorkFully(socket);
      this.corks = 0;
      this.corkedForTick = null;
    }
    this.releaseHeld();
    const key = data.length <= MAX_GATHERED ? this.directKey(socket) : undefined;
    if (key !== undefined) {
      const rest = this.sendDirectly(key, data, encoding, closing);
      this.finishAfter(/** @type {http.HttpSocket} */ (socket), rest);
    } else if (socket === null) {
      this.putFramed(data, encoding, closing, undefined);
      return;
    } else {
      socket.cork();
      this.putFramed(data, encoding, closing, (error) => finish(this, error));
      uncorkFully(socket);
    }
    this.submitted();
  }

  /**
   * @param {number} key
   * @param {Body} data
   * @param {string | undefined} encoding
   * @param {string} closing
   */
  sendDirectly(key, data, encoding, closing) {
    const encodingId = typeof data === 'string' ? checkEncoding(encoding) : LATIN1;
    const size = this.sizeLine(data, encoding);
    const before = this.takeHead(isBareUtf8(size, data, encoding)) + size;
    const after = size === '' ? closing : CHUNK_END + closing;
    if (data instanceof Parts) return sendParts(key, before, data.list, after);
    return sendFramed(key, before, data, encodingId, after);
  }

  /**
   * @param {http.HttpSocket} socket
   * @param {Uint8Array | undefined} rest What a direct write left over.
   */
  finishAfter(socket, rest) {
    if (rest === undefined) nextTick(finish, this);
    else socket.write(rest, (error) => finish(this, error));
  }

  /**
   * @param {Body} body
   * @param {string | undefined} encoding
   * @param {string} closing
   * @param {http.Done | undefined} callback
   */
  putFramed(body, encoding, closing, callback) {
    const data = body instanceof Parts ? body.toBuffer() : body;
    const isText = typeof data === 'string';
    const encodingId = isText ? checkEncoding(encoding) : LATIN1;
    const size = this.sizeLine(data, encoding);
    const { message } = this;
    if (message._send !== _send) {
      if (size === '' && closing === '') return message._send(data, encoding, callback);
      if (size !== '') message._send(size, 'latin1');
      if (data.length > 0) message._send(data, encoding);
      return message._send(size === '' ? closing : CHUNK_END + closing, 'latin1', callback);
    }
    const head = this.takeHead(isBareUtf8(size, data, encoding));
    const { socket } = message;
    const joinable = this.canJoin(data, encodingId);
    if (socket && !isPlain(socket)) {
      // Stand-ins for a socket look for the program's chunks among the writes, so keep them apart.
      const joined = joinable && size === '';
      if (!joined && head !== '') this.put(head, 'latin1', undefined);
      if (size !== '') this.put(size, 'latin1', undefined);
      const chunk = joined ? head + data : data;
      if (chunk.length > 0) this.put(chunk, isText ? encoding : undefined, undefined);
      if (size !== '' && closing === '') return this.put(CHUNK_END, 'latin1', callback);
      if (size !== '') this.put(CHUNK_END, 'latin1', undefined);
      return this.put(closing, 'latin1', callback);
    }
    const after = size === '' ? closing : CHUNK_END + closing;
    if (joinable) return this.put(head + size + data + after, encoding, callback);
    if (head !== '' || size !== '') this.put(head + size, 'latin1', undefined);
    if (after === '') return this.put(data, isText ? encoding : undefined, callback);
    this.put(data, isText ? encoding : undefined, undefined);
    return this.put(after, 'latin1', callback);
  }

  /**
   * Writes to the socket, or queues until there is one.
   * @param {http.Chunk} data
   * @param {string | undefined} encoding
   * @param {http.Done | undefined} callback
   * @returns {boolean} Whether there is room for more.
   */
  put(data, encoding, callback) {
    const socket = this.openSocket();
    if (socket !== null) {
      if (this.queue !== null) this.writeQueue(socket);
      return socket.write(data, encoding, callback);
    }
    if (this.message.socket?.destroyed) {
      refuse(callback);
      return false;
    }
    this.context = getContext();
    (this.queue ??= listOf()).push({ data, encoding, callback });
    this.queuedLength += data.length;
    this.owner?.onQueued(data.length);
    return this.queuedLength < (this.highWaterMark ?? getDefaultHighWaterMark(false));
  }

  /** No socket will come for what is queued. */
  abandon() {
    for (const { callback } of this.takeQueue()) refuse(callback);
  }

  takeQueue() {
    /** @type {Piece[]} */
    const queue = this.queue ?? [];
    const length = this.queuedLength;
    this.queue = null;
    this.queuedLength = 0;
    if (length > 0) this.owner?.onQueued(-length);
    return queue;
  }

  /**
   * @param {http.HttpSocket} socket
   * @param {http.Done} [done]
   */
  writeQueue(socket, done) {
    let hasRoom = true;
    socket.cork();
    for (const piece of this.takeQueue()) {
      hasRoom = socket.write(piece.data, piece.encoding, piece.callback);
    }
    if (done !== undefined) socket.write('', 'latin1', done);
    socket.uncork();
    return hasRoom;
  }

  /** Whether the whole message waits in the queue, with no callbacks between its pieces. */
  isGatherable() {
    return this.message.finished && this.queue !== null && !this.queue.some(hasCallback);
  }

  /** Sends what was written before the message got its socket. */
  flush() {
    const socket = this.openSocket();
    if (socket === null) return;
    if (!this.message.finished) {
      for (let corks = this.corks; corks > 0; corks--) socket.cork();
      if (this.queue !== null && this.writeQueue(socket)) this.drained();
      return;
    }
    const key = isClear(socket) ? streamKeyOf(socket) : undefined;
    if (key !== undefined && this.queue === null) {
      nextTick(finish, this);
    } else if (key !== undefined && this.queuedLength <= MAX_GATHERED && this.isGatherable()) {
      this.finishAfter(socket, this.sendQueues(key));
    } else {
      this.writeQueue(socket, (error) => finish(this, error));
    }
    this.submitted();
  }

  /**
   * Sends this message in one write with the pipelined ones that are ready behind it, in the order
   * of their requests (RFC 9112, section 9.3.2).
   * @param {number} key
   */
  sendQueues(key) {
    /** @type {Piece[]} */
    const pieces = [];
    let room = MAX_GATHERED;
    /** @type {Output | null} */
    let output = this;
    while (output !== null && output.queuedLength <= room && output.isGatherable()) {
      room -= output.queuedLength;
      for (const piece of output.takeQueue()) pieces.push(piece);
      output = output.message._last || output.message.destroyed ? null : output.next;
    }
    return sendPieces(key, pieces);
  }

  submitted() {
    this.owner?.onSubmitted(this);
    if (isWatched(this.message)) this.message.emit('prefinish');
  }

  /** The socket has room again. */
  drained() {
    if (!this.needDrain || this.message.finished) return;
    this.needDrain = false;
    this.message.emit('drain');
  }
}

/**
 * @param {Body} data
 * @param {string | undefined} encoding
 */
function isUtf8Text(data, encoding) {
  return typeof data === 'string' && (encoding === undefined || encoding === 'utf8');
}

/**
 * Whether it can share a chunk with other writes.
 * @param {http.Chunk} data
 * @param {string | undefined} encoding
 */
function isJoinable(data, encoding) {
  return typeof data !== 'string' || isUtf8Text(data, encoding);
}

/**
 * Whether UTF-8 text would follow the head with no framing between them.
 * @param {string} sizeLine
 * @param {Body} data
 * @param {string | undefined} encoding
 */
function isBareUtf8(sizeLine, data, encoding) {
  return sizeLine === '' && data.length > 0 && isUtf8Text(data, encoding);
}

/**
 * The method `_send`: `_writeRaw` after the head. Bytes go through it only once it is replaced.
 * @this {http.OutgoingMessage}
 * @param {http.Chunk} data
 * @param {string | http.Done | null} [encoding]
 * @param {http.Done | null} [callback]
 */
function _send(data, encoding, callback) {
  if (this._header && !this._headerSent) this[kOutput].sendHead();
  return this._writeRaw(data, encoding, callback);
}

/** @param {Output} output */
function uncorkAfterTick(output) {
  if (output.corkedForTick === null) return;
  output.uncork();
  output.corkedForTick = null;
}

/** @param {http.Done | undefined} callback */
function refuse(callback) {
  if (callback) nextTick(callback, ERR_STREAM_DESTROYED('write'));
}

/** @param {Piece} piece */
function hasCallback(piece) {
  return piece.callback !== undefined;
}

/**
 * `cork` counts, and the next message on the socket must find it open.
 * @param {http.HttpSocket} socket
 */
function uncorkFully(socket) {
  for (let corks = socket.writableCorked || 1; corks > 0; corks--) socket.uncork();
}

/**
 * @param {Output} output
 * @param {Error | null} [error]
 */
function finish(output, error) {
  const { message, endCallbacks } = output;
  output.finished = !error;
  output.endCallbacks = null;
  try {
    if (endCallbacks !== null) for (const done of endCallbacks) done.call(message, error ?? null);
  } finally {
    // The connection moves on even if a callback throws.
    if (!error) output.owner?.onFinished(output);
  }
  if (!error) message.emit('finish');
}

module.exports = { Output, _send };
