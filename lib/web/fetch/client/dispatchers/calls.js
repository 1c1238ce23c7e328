'use strict';

// `request`, `stream`, `upgrade` and `connect`: each is a handler for `dispatch`.

const { getContext } = require('../../../../core/callback-scope');
const { within } = require('../../../../core/callback-scope/within');
const { queueMicrotask } = require('../../../../core/ticks');
const { finished } = require('../../../../node/stream/finished');
const errors = require('../errors');
const { buffersOf } = require('../fields');
const { callOrPromise } = require('./base');
const { BodyReadable } = require('./readable-body');

/** @import { Socket } from '../../../../node/net/types' */
/** @import { Writable } from '../../../../node/stream/types' */
/** @import * as undici from '../types' */

/** @typedef {Required<undici.Handler>} Methods */

/** What the handlers share: the signal, and one call of the callback. */
class Call {
  /** @type {undici.Controller | null} */
  controller = null;
  /** @type {unknown} What the interceptors say of the request. */
  context = null;
  /** @type {undici.Callback | null} */
  #callback;
  #asyncContext = getContext();
  /** @type {unknown} */
  #abortReason;
  #onAbort = () => this.abort(this.options.signal?.reason ?? errors.aborted());

  /**
   * @param {undici.CallOptions} options
   * @param {undici.Callback} callback
   */
  constructor(options, callback) {
    this.options = options;
    this.#callback = callback;
  }

  /**
   * @param {undici.Dispatcher} dispatcher
   * @param {() => Partial<undici.DispatchOptions>} prepare Checks the options, and adds to them.
   */
  start(dispatcher, prepare) {
    const { options } = this;
    try {
      if (typeof options !== 'object' || options === null) {
        throw errors.invalidArgument('invalid opts');
      }
      const additions = prepare();
      this.#listen();
      dispatcher.dispatch({ ...options, ...additions }, this);
    } catch (error) {
      this.onResponseError(null, error);
    }
  }

  #listen() {
    const { signal } = this.options;
    if (!signal) return;
    if (signal.aborted) throw signal.reason ?? errors.aborted();
    const add = signal.addEventListener ?? signal.on;
    if (!add) throw errors.invalidArgument('signal must be an EventEmitter or EventTarget');
    add.call(signal, 'abort', this.#onAbort);
  }

  stopListening() {
    const signal = this.options?.signal;
    (signal?.removeEventListener ?? signal?.removeListener)?.call(signal, 'abort', this.#onAbort);
  }

  /** @param {unknown} reason */
  abort(reason) {
    this.#abortReason = reason;
    this.controller?.abort(reason);
  }

  /**
   * @param {unknown} error
   * @param {object} [result]
   */
  settle(error, result) {
    const callback = this.#callback;
    if (callback === null) return;
    this.#callback = null;
    const data = { ...result, opaque: this.options?.opaque ?? null };
    if (!error) return within(this.#asyncContext, callback, undefined, null, data);
    within(this.#asyncContext, queueMicrotask, undefined, () => callback(error, data));
  }

  /**
   * @param {undici.Controller} controller
   * @param {undici.HeaderRecord} headers
   */
  headersFrom({ rawHeaders }, headers) {
    if (this.options.responseHeaders !== 'raw') return headers;
    const raw = /** @type {Buffer[]} */ (buffersOf(rawHeaders ?? headers));
    return raw.map((bytes) => bytes.toString('latin1'));
  }

  /** @type {Methods['onRequestStart']} */
  onRequestStart(controller, context) {
    this.controller = controller;
    this.context = context;
    if (this.#abortReason !== undefined) controller.abort(this.#abortReason);
  }

  /** @type {Methods['onResponseError']} */
  onResponseError(_, error) {
    this.stopListening();
    this.settle(error);
  }
}

/** A call whose response has a body, which goes into a stream. */
class BodyCall extends Call {
  /** @type {undici.HeaderRecord} */
  trailers = {};
  /** @type {BodyReadable | Writable | null} */
  sink = null;

  /**
   * @param {undici.Dispatcher} dispatcher
   * @param {() => Partial<undici.DispatchOptions>} [prepare]
   */
  start(dispatcher, prepare) {
    super.start(dispatcher, () => {
      const { method, onInfo, highWaterMark: mark } = this.options;
      if (mark != null && !(mark >= 0)) throw errors.invalidArgument('invalid highWaterMark');
      if (method === 'CONNECT') throw errors.invalidArgument('invalid method');
      if (onInfo && typeof onInfo !== 'function') {
        throw errors.invalidArgument('invalid onInfo callback');
      }
      return prepare?.() ?? {};
    });
  }

  /** @param {unknown} reason */
  abort(reason) {
    super.abort(reason);
    this.sink?.on('error', () => {}).destroy(/** @type {Error} */ (reason));
  }

  /** @type {Methods['onResponseStart']} */
  onResponseStart(controller, statusCode, record, statusText) {
    const headers = this.headersFrom(controller, record);
    if (statusCode < 200) return this.options.onInfo?.({ statusCode, headers });
    return this.open(controller, { statusCode, statusText, headers }, record);
  }

  /**
   * @param {undici.Controller} controller
   * @param {object} head
   * @param {undici.HeaderRecord} record
   */
  open(controller, head, record) {
    const type = `${record['content-type'] ?? ''}`;
    const body = new BodyReadable(controller, type, this.options.highWaterMark);
    this.sink = body.on('close', () => this.stopListening());
    this.settle(null, { ...head, trailers: this.trailers, body, context: this.context });
  }

  /** @type {Methods['onResponseData']} */
  onResponseData(controller, chunk) {
    if (!(/** @type {BodyReadable} */ (this.sink).push(chunk))) controller.pause();
  }

  /** @type {Methods['onResponseEnd']} */
  onResponseEnd(_, trailers) {
    Object.assign(this.trailers, trailers);
    this.end();
  }

  end() {
    /** @type {BodyReadable} */ (this.sink).push(null);
  }

  /** @type {Methods['onResponseError']} */
  onResponseError(controller, error) {
    super.onResponseError(controller, error);
    this.sink?.on('error', () => {}).destroy(/** @type {Error} */ (error));
  }
}

class StreamCall extends BodyCall {
  /**
   * @param {undici.CallOptions} options
   * @param {(response: object) => unknown} factory
   * @param {undici.Callback} callback
   */
  constructor(options, factory, callback) {
    super(options, callback);
    this.factory = factory;
  }

  /** @type {BodyCall['open']} */
  open(controller, head) {
    const { factory, context, options } = this;
    const response = { ...head, opaque: options.opaque ?? null, context };
    const sink = /** @type {Writable | undefined} */ (factory(response));
    if (typeof sink?.write !== 'function' || typeof sink.on !== 'function') {
      throw errors.invalidReturnValue('expected Writable');
    }
    this.sink = sink.on('drain', () => controller.resume());
    finished(sink, { readable: false }, (/** @type {unknown} */ error) => {
      if (error) controller.abort(error);
      this.stopListening();
      this.settle(error, { trailers: this.trailers });
    });
  }

  /** @type {Methods['onResponseData']} */
  onResponseData(controller, chunk) {
    if (!(/** @type {Writable} */ (this.sink).write(chunk))) controller.pause();
  }

  end() {
    /** @type {Writable} */ (this.sink).end();
  }
}

/** A call that ends with a socket. */
class SocketCall extends Call {
  /** @type {Methods['onResponseStart']} */
  onResponseStart(_, statusCode) {
    if (statusCode >= 200) throw errors.socketError('bad upgrade');
  }

  /** @type {(controller: undici.Controller, status: number, headers: undici.HeaderRecord, socket: Socket) => void} */
  onRequestUpgrade(controller, statusCode, record, socket) {
    this.stopListening();
    const headers = this.headersFrom(controller, record);
    this.settle(null, { statusCode, headers, socket, context: this.context });
  }
}

/** @typedef {(dispatcher: undici.Dispatcher, options: undici.CallOptions, callback?: undici.Callback) => Promise<unknown> | void} Caller */

/** @type {Caller} */
const request = (dispatcher, options, callback) =>
  callOrPromise(callback, (done) => new BodyCall(options, done).start(dispatcher));

/**
 * @param {undici.Dispatcher} dispatcher
 * @param {undici.CallOptions} options
 * @param {(response: object) => unknown} factory
 * @param {undici.Callback} [callback]
 */
const stream = (dispatcher, options, factory, callback) =>
  callOrPromise(callback, (done) =>
    new StreamCall(options, factory, done).start(dispatcher, () => {
      if (typeof factory !== 'function') throw errors.invalidArgument('invalid factory');
      return {};
    }),
  );

/** @type {Caller} */
const upgrade = (dispatcher, options, callback) =>
  callOrPromise(callback, (done) =>
    new SocketCall(options, done).start(dispatcher, () => ({
      method: options.method || 'GET',
      upgrade: options.protocol || 'Websocket',
    })),
  );

/** @type {Caller} */
const connect = (dispatcher, options, callback) =>
  callOrPromise(callback, (done) =>
    new SocketCall(options, done).start(dispatcher, () => ({ method: 'CONNECT' })),
  );

module.exports = { BodyCall, connect, request, stream, upgrade };
