'use strict';

// The private side of a stream: where its request and response stand.

const native = require('native:http2');
const { Resource, getContext, setContext } = require('../../core/callback-scope');
const { encodingId } = require('../buffer/encodings');
const { ERRNO, socketError } = require('../../core/errors/system');
const { kIdleTimer, stopIdleTimer } = require('../net/idle-timeout');
const { nextTick } = require('../../core/ticks');
const { setImmediate } = require('../../core/timers/internal');
const constants = require('./constants');
const { debug } = require('./debug');
const errors = require('./errors');
const { StreamMeter } = require('./observers');
const { Allowed } = require('./outgoing-headers');
const { kExchange } = require('./symbols');

const { NGHTTP2_CANCEL, NGHTTP2_FLAG_END_STREAM, NGHTTP2_INTERNAL_ERROR, NGHTTP2_NO_ERROR } =
  constants;

/** @import { Context } from '../../core/callback-scope' */
/** @import { IdleTimer } from '../net/idle-timeout' */
/** @import { Done } from '../stream/types' */
/** @import { Link } from './link' */
/** @import { OutgoingHeaders } from './outgoing-headers' */
/** @import { Http2Stream } from './stream' */
/** @import { IncomingHeaders } from './types' */

/** How the body that we send ends. */
const Ending = { PLAIN: 0, TRAILERS: 1, TRAILERS_DUE: 2, DONE: 3 };

const NOTHING = new Uint8Array(0);

class Exchange extends Resource {
  /** Zero while a request waits for the socket. */
  id = 0;
  /** @type {OutgoingHeaders | undefined} */
  sentHeaders;
  /** @type {OutgoingHeaders | undefined} */
  sentTrailers;
  /** @type {object[] | undefined} */
  sentInfoHeaders;
  /** @type {IdleTimer | null} */
  [kIdleTimer] = null;
  meter = StreamMeter.ifObserved();
  ending = Ending.PLAIN;
  /** @type {Done | null} Waits for the written bytes to leave. */
  onceDrained = null;
  /** @type {Context} The writer's async context, which its callback gets. */
  writeContext;
  /** The length of the write in progress, as the Writable counts it. */
  writeLength = 0;
  /** Bytes that were pushed and whose window the peer gets back at the next read. */
  withheld = 0;
  code = NGHTTP2_NO_ERROR;
  hasHeadersSent = false;
  hasDrained = false;
  hasInputEnded = false;
  /** The peer has ended its side, and no reset has ended it instead. */
  isInputWhole = false;
  endsAfterHeaders = false;
  isHead = false;
  isAborted = false;
  /** By either side. A reset of ours may still be on its way. */
  isClosed = false;
  /** Rust has let go of the stream. */
  isGone = false;

  /**
   * @param {Link} link
   * @param {Http2Stream} stream
   */
  constructor(link, stream) {
    super('HTTP2STREAM');
    this.link = link;
    this.stream = stream;
  }

  /** @param {number} id */
  open(id) {
    this.id = id;
    this.link.adopt(this);
    debug?.stream(this, 'opened');
  }

  get hasUnreadBody() {
    return this.isGone && this.stream.readableLength > 0;
  }

  queuedBytes() {
    return this.id === 0 ? 0 : native.queuedBytes(this.link.key, this.id);
  }

  /** Starts the stream's and the session's idle time anew. */
  touch() {
    this[kIdleTimer]?.restart();
    this.link[kIdleTimer]?.restart();
  }

  /** @param {number} status Of a call into Rust that the stream cannot do without. */
  check(status) {
    if (status < 0) this.stream.destroy(errors.libraryError(status));
  }

  /**
   * Notes that our side's headers are submitted, and what follows them.
   * @param {OutgoingHeaders | undefined} headers A pushed stream has none.
   * @param {boolean} hasBody
   * @param {boolean} hasTrailers
   */
  noteHeaders(headers, hasBody, hasTrailers) {
    this.sentHeaders = headers;
    this.hasHeadersSent = true;
    this.touch();
    if (!hasBody) this.ending = Ending.DONE;
    else if (hasTrailers && this.ending === Ending.PLAIN) this.ending = Ending.TRAILERS;
  }

  /**
   * @param {IncomingHeaders} headers
   * @param {number} flags
   * @param {string[]} raw
   */
  onHeaders(headers, flags, raw) {
    const { stream, link } = this;
    const status = headers[':status'];
    this.meter?.countHeaders();
    if (flags & NGHTTP2_FLAG_END_STREAM) this.onEnd();
    if (status === undefined) return stream.emit('trailers', headers, flags, raw);
    if (status < 200) {
      if (status === 100) stream.emit('continue');
      return stream.emit('headers', headers, flags, raw);
    }
    const isPushed = this.id % 2 === 0;
    if (status === 421 && link.encrypted && !isPushed) {
      // The server does not speak for this origin after all (RFC 8336).
      const request = /** @type {OutgoingHeaders} */ (this.sentHeaders);
      const authority = request.get(':authority') ?? request.get('host');
      link.origins.delete(`${request.get(':scheme')}://${authority}`);
    }
    stream.emit(isPushed ? 'push' : 'response', headers, flags, raw);
    const { finish } = link.channels;
    return finish.hasSubscribers && finish.publish({ stream, headers, flags });
  }

  /** @param {Uint8Array} chunk */
  onData(chunk) {
    if (this.hasInputEnded) return;
    this.meter?.countRead(chunk.length);
    this.withheld += chunk.length;
    if (this.stream.push(chunk)) this.releaseWindow();
  }

  releaseWindow() {
    if (this.withheld === 0) return;
    native.consume(this.link.key, this.id, this.withheld);
    this.withheld = 0;
  }

  onEnd() {
    this.isInputWhole ||= !this.hasInputEnded;
    this.endInput();
  }

  endInput() {
    if (this.hasInputEnded) return;
    this.hasInputEnded = true;
    this.stream.push(null);
  }

  /**
   * Queues part of the body. Set `onceDrained` to hear when it has left.
   * @param {string | Uint8Array} chunk
   * @param {string} [encoding]
   */
  send(chunk, encoding) {
    const { key } = this.link;
    const count =
      typeof chunk === 'string'
        ? native.writeText(key, this.id, chunk, /** @type {number} */ (encodingId(encoding)))
        : native.writeBytes(key, this.id, chunk);
    this.meter?.countWritten(count);
  }

  /**
   * Follows the `send` calls of one write.
   * @param {number} length
   * @param {Done} callback
   */
  awaitWrite(length, callback) {
    this.writeLength = length;
    this.onceDrained = callback;
    this.writeContext = getContext();
    this.touch();
    this.endWithLastWrite();
  }

  /** Lets the last `DATA` frame end the stream, which spares an empty one. */
  endWithLastWrite() {
    if (this.onceDrained === null || this.writeLength === 0 || this.ending !== Ending.PLAIN) return;
    const { stream } = this;
    if (stream.writableEnded && stream.writableLength === this.writeLength) this.endOutput();
  }

  forgoTrailers() {
    if (this.ending === Ending.TRAILERS) this.ending = Ending.PLAIN;
  }

  endOutput() {
    this.ending = Ending.DONE;
    native.end(this.link.key, this.id);
  }

  onDrained() {
    const callback = this.onceDrained;
    this.onceDrained = null;
    this.hasDrained = true;
    if (callback === null) return;
    setContext(this.writeContext);
    callback();
  }

  /**
   * Everything was written.
   * @param {Done} callback
   */
  finishOutput(callback) {
    if (this.ending === Ending.TRAILERS && !this.isClosed) {
      if (!this.hasDrained) {
        // Trailers must not overtake the headers, which have left once a write has.
        this.send(NOTHING);
        this.writeContext = getContext();
        this.onceDrained = (error) => (error ? callback(error) : this.finishOutput(callback));
        return;
      }
      this.ending = Ending.TRAILERS_DUE;
      nextTick(askForTrailers, this);
    } else {
      if (this.ending !== Ending.DONE) this.endOutput();
      this.#refuseUnreadInput();
    }
    callback();
  }

  /** @param {OutgoingHeaders} trailers */
  sendTrailers(trailers) {
    const block = trailers.pack(Allowed.TRAILERS, this.link.isStrict);
    this.sentTrailers = trailers;
    this.touch();
    if (block === '') this.endOutput();
    else this.check(native.sendTrailers(this.link.key, this.id, block));
    this.ending = Ending.DONE;
    this.#refuseUnreadInput();
  }

  /**
   * A client that uploads to a server which has answered without reading would wait forever. A reset
   * with `NO_ERROR` asks it to stop (RFC 9113, 8.1).
   */
  #refuseUnreadInput() {
    if (!this.link.isServer || this.hasInputEnded || !this.hasHeadersSent) return;
    setImmediate(() => this.#isIgnored && this.stream.close());
  }

  get #isIgnored() {
    return !this.stream.readableDidRead && this.stream.readableFlowing === null;
  }

  /**
   * Closes the stream for the program. Returns whether it was open.
   * @param {number} code
   */
  markClosed(code) {
    if (this.isClosed) return false;
    const { stream } = this;
    this.isClosed = true;
    this.code = code;
    stopIdleTimer(this);
    if (!stream.writableEnded) {
      // A body that was cut off must not look whole to the peer.
      if (code !== NGHTTP2_NO_ERROR || stream.destroyed || stream.writableLength > 0) {
        this.ending = Ending.DONE;
      }
      this.isAborted = true;
      stream.emit('aborted');
      stream.end();
    }
    const { close } = this.link.channels;
    if (close.hasSubscribers) close.publish({ stream });
    return true;
  }

  /** @param {number} code */
  close(code) {
    const { stream } = this;
    const isFlushing =
      code === NGHTTP2_NO_ERROR && stream.writableEnded && !stream.writableFinished;
    if (!this.markClosed(code)) return;
    if (this.id === 0) this.endInput();
    if (isFlushing) stream.once('finish', () => this.#reset());
    else if (this.id === 0) stream.once('ready', () => this.#reset());
    else this.#reset();
  }

  #reset() {
    if (this.isGone || this.link.isDestroyed) return;
    // A program that cuts a stream short may be about to exit.
    if (this.code !== NGHTTP2_NO_ERROR || this.stream.destroyed) native.flush(this.link.key);
    native.reset(this.link.key, this.id, this.code);
  }

  /** @param {number} code */
  onClosed(code) {
    const { stream } = this;
    debug?.stream(this, `closed with code ${code}`);
    this.isGone = true;
    this.markClosed(code);
    if (code !== NGHTTP2_NO_ERROR || !stream.readable) return stream.destroy();
    stream.on('end', destroySelf);
    this.endInput();
    return this.link.isServer && this.#isIgnored ? stream.resume() : stream.read(0);
  }

  /**
   * @param {Error | null} error
   * @returns {Error | null} The error to emit.
   */
  destroy(error) {
    const { link, stream } = this;
    debug?.stream(this, 'tearing down stream');
    let code = link.goAway?.code || link.code;
    if (error) code ||= error.name === 'AbortError' ? NGHTTP2_CANCEL : NGHTTP2_INTERNAL_ERROR;
    this.markClosed(code);
    if (this.id !== 0) this.#reset();
    this.endInput();
    stopIdleTimer(this);
    link.forget(this);
    this.meter?.finish(this.id, link.meter);
    this.emitDestroy();

    const unanswered = this.onceDrained;
    this.onceDrained = null;
    // Later than 'close', since a failed write would keep 'end' from being emitted.
    if (unanswered) setImmediate(() => unanswered(socketError(ERRNO.ECANCELED, 'write')));

    if (this.code !== NGHTTP2_NO_ERROR && this.code !== NGHTTP2_CANCEL) {
      error ??= errors.ERR_HTTP2_STREAM_ERROR(this.code);
    }
    if (error && link.channels.error.hasSubscribers) link.channels.error.publish({ stream, error });
    return error;
  }
}

/** @this {Http2Stream} */
function destroySelf() {
  this.destroy();
}

/** @param {Exchange} exchange */
function askForTrailers({ stream }) {
  if (!stream.closed && !stream.emit('wantTrailers')) stream.sendTrailers({});
}

/** @param {Http2Stream} stream A client's, which has just been created. */
function hasRequestBody(stream) {
  return stream[kExchange].ending !== Ending.DONE;
}

/** @param {Http2Stream} stream */
const hasWholeInput = (stream) => stream[kExchange].isInputWhole;

/** @param {Http2Stream} stream Its events run in the scope of what this returns. */
const asyncResourceOf = (stream) => stream[kExchange];

module.exports = { Ending, Exchange, asyncResourceOf, hasRequestBody, hasWholeInput };
