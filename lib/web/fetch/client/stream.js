'use strict';

// One exchange on an HTTP/2 session.

const { ownTick } = require('../../../core/ticks');
const { unrefTimeout } = require('../../../core/timers/internal');
const { LONGEST } = require('../../../core/timers/timeout');
const { NGHTTP2_CANCEL, NGHTTP2_REFUSED_STREAM } = require('../../../node/http2/constants');
const { hasWholeInput } = require('../../../node/http2/exchange');
const channels = require('./channels');
const errors = require('./errors');
const { declaresLength } = require('./message');
const { RESPONSE_TIMEOUT } = require('./settings');
const { writeToStream } = require('./upload');

/** @import { Http2Stream } from '../../../node/http2/stream' */
/** @import { Exchange } from './exchange' */
/** @import { HeaderRecord } from './types' */

/** Besides those that a message keeps apart (RFC 9113, section 8.2.2). */
const CONNECTION_FIELDS = ['http2-settings', 'proxy-connection'];

/**
 * @param {Exchange} exchange
 * @returns {HeaderRecord}
 */
function headersOf({ message, route, particulars }) {
  /** @type {Record<string, string>} */
  const headers = { __proto__: /** @type {never} */ (null) };
  for (let i = 0; i < message.headers.length; i += 2) {
    const name = message.headers[i].toLowerCase();
    const value = message.headers[i + 1];
    if (CONNECTION_FIELDS.includes(name) || (name === 'te' && value !== 'trailers')) continue;
    const separator = name === 'cookie' ? '; ' : ', ';
    headers[name] = name in headers ? headers[name] + separator + value : value;
  }
  headers[':authority'] = message.host ?? route.authority;
  headers[':method'] = message.method;
  headers[':path'] = message.path;
  headers[':scheme'] = route.isSecure ? 'https' : 'http';
  if (declaresLength(message)) headers['content-length'] = `${message.contentLength}`;
  if (particulars?.expectContinue) headers.expect = '100-continue';
  return headers;
}

/**
 * @param {HeaderRecord} headers It is left without its pseudo-header.
 * @returns {number}
 */
function takeStatus(headers) {
  const status = Number(headers[':status']);
  delete headers[':status'];
  return status;
}

class Stream {
  /** @type {Http2Stream | undefined} */
  #stream;
  /** @type {import('../../../core/timers/timeout').Timeout | undefined} */
  #timer;
  /** @type {HeaderRecord | undefined} */
  #trailers;
  /** @type {unknown} */
  #error;

  /**
   * @param {import('./session').Session} session
   * @param {Exchange} exchange
   */
  constructor(session, exchange) {
    this.session = session;
    this.exchange = exchange;
    exchange.carrier = this;
  }

  get #isCarrying() {
    return this.exchange.carrier === this;
  }

  start() {
    const { exchange, session } = this;
    const headers = headersOf(exchange);
    exchange.handler.onSending?.();
    if (channels.sendHeaders.hasSubscribers) {
      const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
      const { message: request } = exchange;
      channels.sendHeaders.publish({ request, headers: lines.join(''), socket: session.socket });
    }
    if (!this.#isCarrying) return;
    try {
      if (exchange.message.upgrade !== null || exchange.message.method === 'CONNECT') {
        throw errors.notSupported('upgrades and tunnels need HTTP/1.1');
      }
      this.#open(session.http2.request(headers, { endStream: exchange.body === null }));
    } catch (error) {
      ownTick(() => exchange.fail(error));
    }
  }

  /** @param {Http2Stream} stream */
  #open(stream) {
    const { exchange } = this;
    /** @type {(event: string, listener: (value: never) => void) => void} */
    const on = (event, listener) =>
      void stream.on(event, (/** @type {never} */ value) => this.#isCarrying && listener(value));
    this.#stream = stream;
    on('headers', (headers) => exchange.handler.onInterim?.(takeStatus(headers), '', headers));
    on('response', (headers) => this.#onResponse(headers));
    on('data', (chunk) => {
      this.#timer?.refresh();
      exchange.onBody(chunk);
    });
    on('trailers', (trailers) => (this.#trailers = trailers));
    on('end', () => this.#onEnd(stream));
    // The peer may answer, and then ask for no more of the body.
    on('aborted', () => exchange.stopUpload(undefined));
    on('error', (error) => (this.#error = error));
    on('close', () => this.#onCutShort(stream));
    if (exchange.isPaused) stream.pause();
    this.#limitSilence(exchange.headersTimeout);
    const write = () => writeToStream(stream, exchange, () => this.#timer?.refresh());
    if (exchange.particulars?.expectContinue) on('continue', write);
    else write();
  }

  /** @param {HeaderRecord} headers */
  #onResponse(headers) {
    this.#limitSilence(this.exchange.bodyTimeout);
    this.exchange.onHead(takeStatus(headers), '', headers);
  }

  /** @param {Http2Stream} stream Its readable side ends after a reset too. */
  #onEnd(stream) {
    const { exchange } = this;
    if (!exchange.hasHead || !hasWholeInput(stream)) return;
    this.drop();
    exchange.onEnd(this.#trailers);
  }

  /** @param {Http2Stream} stream */
  #onCutShort(stream) {
    const { exchange, session } = this;
    const isTooLate = (stream.id ?? Infinity) > session.lastStream;
    const isRefused = isTooLate || stream.rstCode === NGHTTP2_REFUSED_STREAM;
    // The peer has not acted on the request, so it is safe to repeat (RFC 9113, section 8.7).
    if (isRefused && !exchange.hasHead && !exchange.wasRefused && exchange.body?.source !== null) {
      this.drop();
      exchange.wasRefused = true;
      exchange.stopUpload(undefined);
      exchange.route.pool.retry(exchange);
    } else if (isTooLate) {
      exchange.fail(session.cause);
    } else if (this.#error === undefined && session.http2.destroyed) {
      exchange.fail(session.brokenSocket());
    } else {
      exchange.fail(this.#error ?? errors.informational('HTTP/2: stream half-closed (remote)'));
    }
  }

  /** @param {number} [timeout] */
  #limitSilence(timeout = RESPONSE_TIMEOUT) {
    this.#timer?.close();
    this.#timer = undefined;
    if (timeout === 0) return;
    this.#timer = unrefTimeout(() => this.#onSilence(timeout), Math.min(timeout, LONGEST));
  }

  /** @param {number} timeout */
  #onSilence(timeout) {
    const { exchange } = this;
    const awaitsProgram =
      exchange.isPaused || (exchange.upload !== null && this.#stream?.writableLength === 0);
    if (awaitsProgram) this.#timer?.refresh();
    else if (exchange.hasHead) {
      exchange.fail(errors.bodyTimeout(`HTTP/2: "body timeout after ${timeout}"`));
    } else {
      exchange.fail(errors.headersTimeout(`HTTP/2: "headers timeout after ${timeout}"`));
    }
  }

  pause() {
    this.#stream?.pause();
  }

  resume() {
    this.#timer?.refresh();
    this.#stream?.resume();
  }

  drop() {
    const stream = this.#stream;
    this.exchange.carrier = null;
    this.#limitSilence(0);
    if (stream !== undefined && !(hasWholeInput(stream) && stream.writableFinished)) {
      stream.close(NGHTTP2_CANCEL);
      stream.destroy();
    } else {
      stream?.resume();
    }
    this.session.release(this);
  }
}

module.exports = { Stream };
