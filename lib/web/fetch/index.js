'use strict';

// `fetch`, after the WHATWG Fetch Standard. This file is one call of it: it follows redirects, obeys
// the signal, and makes the response.
//
// Requests leave by `client/`, which has its own pool of connections, on the HTTP/1 reader that
// `node:http` uses. A response's headers stay packed until they are read (`header-list.js`), and a
// web stream is built only for `.body` (`body.js`). A body is held weakly unless the program waits
// for it, so a dropped one frees its connection (`incoming-body.js`).

const { queueMicrotask } = require('../../core/ticks');
const { checkPort } = require('./blocked-ports');
const { Body, chunksOf } = require('./body');
const { startExchange } = require('./client');
const { listOf } = require('./client/fields');
const { IncomingBody } = require('./incoming-body');
const { stateFrom } = require('./request');
const { fieldsOf } = require('./request-fields');
const { ResponseState, forbidsBody, immutableResponse, isRedirect } = require('./response');
const { Timing } = require('./timing');

/** @typedef {import('./header-list').HeaderList} HeaderList */
/** @typedef {import('./response').ResponseWithBody} Response */

const PROXY_AUTHENTICATION_REQUIRED = 407;

/** The handler of each exchange that it starts, and the sender of the last one's body. */
class Fetch {
  /**
   * @param {import('./request-state').RequestState} request
   * @param {(response: Response) => void} resolve
   * @param {(reason: unknown) => void} reject
   */
  constructor(request, resolve, reject) {
    this.request = request;
    // Null once called: they hold the response, which must be free to be collected.
    /** @type {typeof resolve | null} */
    this.resolve = resolve;
    /** @type {typeof reject | null} */
    this.reject = reject;
    this.redirects = 0;
    this.hasLeftOrigin = false;
    /** @type {import('./incoming-body').FlowControl | null} */
    this.exchange = null;
    /** @type {Pick<IncomingBody, 'push' | 'end' | 'fail'> | null} Where the body goes. */
    this.sink = null;
    /** @type {Disposable | null} */
    this.abortListener = null;
    this.isRedirecting = false;
    this.timing = new Timing(request.url);
  }

  start() {
    const { signal } = this.request;
    if (signal?.aborted) return this.abort(signal.reason);
    if (signal !== null) {
      const { addAbortListener } = require('../../core/events/abort-listener');
      this.abortListener = addAbortListener(signal, () => this.abort(signal.reason));
    }
    this.send();
  }

  send() {
    const { request } = this;
    const { url, method, body, dispatcher } = request;
    try {
      if (url.protocol === 'http:' || url.protocol === 'https:') {
        checkPort(url);
        const order = { url, method, fields: fieldsOf(request), body, upgrade: '' };
        this.exchange = startExchange(order, dispatcher, this);
      } else {
        const response = require('./local').respondLocally(request);
        this.stopListening();
        this.respond(response);
      }
    } catch (error) {
      this.fail(error);
    }
  }

  onSending() {
    this.timing.noteRequest();
  }

  /** @type {import('./client').Handler['onHead']} */
  onHead(status, statusText, fields) {
    const { request } = this;
    const headers = listOf(fields);
    this.timing.noteResponse();
    if (isRedirect(status) && request.redirect !== 'manual') {
      if (request.redirect === 'error') return this.fail(new Error('unexpected redirect'));
      if (headers.has('location')) {
        this.isRedirecting = true;
        // By then a body that came with the head has been read, and the connection is free again.
        return queueMicrotask(() => this.follow(status, headers));
      }
    }
    if (status === PROXY_AUTHENTICATION_REQUIRED) {
      return this.fail(new Error('proxy authentication required'));
    }
    this.timing.status = status;
    const type = this.hasLeftOrigin ? 'cors' : 'basic';
    const response = new ResponseState(type, status, statusText, headers);
    if (request.method !== 'HEAD' && !forbidsBody(status)) {
      const incoming = new IncomingBody(this, request.signal);
      response.body = new Body(null, null, incoming);
      incoming.belongTo(response.body);
      const codings = headers.get('content-encoding');
      try {
        this.sink = codings === null ? incoming : this.decodeInto(incoming, codings);
      } catch (error) {
        return this.fail(error);
      }
    }
    this.respond(response);
  }

  /**
   * @param {IncomingBody} incoming
   * @param {string} codings
   */
  decodeInto(incoming, codings) {
    return require('./decoding').decodeInto(incoming, codings, this.timing, (error) =>
      this.fail(error),
    );
  }

  /** @param {Uint8Array} chunk */
  onData(chunk) {
    if (this.sink === null) return;
    this.timing.encodedBodySize += chunk.length;
    this.sink.push(chunk);
  }

  onEnd() {
    if (this.isRedirecting) return;
    this.stopListening();
    if (!this.timing.isDecoding) this.timing.finish();
    this.sink?.end();
  }

  /** @param {unknown} error */
  onError(error) {
    if (!this.isRedirecting) this.fail(error);
  }

  /**
   * @param {number} status
   * @param {HeaderList} headers
   */
  follow(status, headers) {
    if (this.reject === null) return;
    /** @type {import('./incoming-body').FlowControl} */ (this.exchange).abort();
    this.isRedirecting = false;
    const { origin } = this.request.url;
    try {
      require('./redirect').redirect(this.request, status, headers, this.redirects++);
    } catch (error) {
      return this.fail(error);
    }
    this.timing.noteRedirect();
    this.hasLeftOrigin ||= this.request.url.origin !== origin;
    this.send();
  }

  /** @param {ResponseState} response */
  respond(response) {
    response.href = this.request.url.href;
    response.redirected = this.redirects > 0;
    if (this.request.integrity === '') this.deliver(response);
    else this.verify(response).catch((error) => this.fail(error));
  }

  /** @param {ResponseState} response */
  async verify(response) {
    const chunks = response.body && chunksOf(await response.body.readAll());
    if (!chunks || !require('./integrity').hasIntegrity(chunks, this.request.integrity)) {
      throw new Error('integrity mismatch');
    }
    response.body = new Body(chunks);
    this.deliver(response);
  }

  /** @param {ResponseState} response */
  deliver(response) {
    this.resolve?.(/** @type {Response} */ (immutableResponse(response)));
    this.resolve = this.reject = null;
  }

  /** @param {unknown} cause */
  fail(cause) {
    this.abort(new TypeError(this.reject === null ? 'terminated' : 'fetch failed', { cause }));
  }

  /** @param {unknown} [reason] */
  abort(reason) {
    const { reject } = this;
    this.resolve = this.reject = null;
    this.stopListening();
    this.timing.finish();
    reject?.(reason);
    this.exchange?.abort(reason);
    this.sink?.fail(reason);
    const stream = this.request.body?.stream;
    if (stream?.locked === false) stream.cancel(reason).catch(() => {});
  }

  pause() {
    this.exchange?.pause();
  }

  resume() {
    this.exchange?.resume();
  }

  stopListening() {
    this.abortListener?.[Symbol.dispose]();
    this.abortListener = null;
  }
}

/**
 * @param {unknown} input
 * @param {unknown} init
 * @returns {Promise<Response>}
 */
function fetch(input, init) {
  return new Promise((resolve, reject) =>
    new Fetch(stateFrom(input, init), resolve, reject).start(),
  );
}

module.exports = { fetch };
