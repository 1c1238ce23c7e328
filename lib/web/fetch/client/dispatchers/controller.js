'use strict';

// A call of an agent's `dispatch`, on our own connections: `../dispatcher.js` the other way round.

const { destroyAny } = require('../../../../node/stream/abort');
const { isStream } = require('../../../../node/stream/kinds');
const { aborted, invalidArgument } = require('../errors');
const { rawOf, recordOf } = require('../fields');
const { orderFrom } = require('./order');

/** @import { Socket } from '../../../../node/net/types' */
/** @import { Readable } from '../../../../node/stream/types' */
/** @import { Fields } from '../fields' */
/** @import * as undici from '../types' */

const ignore = () => {};

/** What the caller's handler is given. */
class Controller {
  #relay;
  /** @type {undici.RawFields | null} */
  rawHeaders = null;
  /** @type {undici.RawFields | null} */
  rawTrailers = null;

  /** @param {Relay} relay */
  constructor(relay) {
    this.#relay = relay;
  }

  get aborted() {
    return this.#relay.reason !== null;
  }

  get paused() {
    return this.#relay.isPaused;
  }

  get reason() {
    return this.#relay.reason;
  }

  pause() {
    this.#relay.isPaused = true;
    this.#relay.exchange?.pause();
  }

  resume() {
    this.#relay.resume();
  }

  /** @param {unknown} [reason] */
  abort(reason) {
    this.#relay.abort(reason ?? aborted());
  }
}

/** The handler of our exchange. */
class Relay {
  controller = new Controller(this);
  /** @type {import('../exchange').Exchange | null} */
  exchange = null;
  /** @type {unknown} */
  reason = null;
  isPaused = false;
  /** @type {(() => void)[]} What had been read already when the caller paused. */
  #held = [];
  /** @type {undici.Handler | null} Null once the caller has heard the last. */
  #handler;
  #upload;
  /** @type {{ error: unknown } | null} Why the caller has given up. */
  #failure = null;

  /**
   * @param {undici.Handler} handler
   * @param {unknown} body
   */
  constructor(handler, body) {
    this.#handler = handler;
    const stream = /** @type {Readable} */ (body);
    this.#upload = isStream(stream) ? stream : null;
    // A stream may fail before its turn has come. Reading it then tells why.
    this.#upload?.on('error', ignore);
    /** @type {((chunk: Uint8Array) => void) | undefined} */
    this.onChunkSent =
      handler.onBodySent && ((chunk) => this.#tell((it) => it.onBodySent?.(chunk)));
  }

  /**
   * @param {import('../pool').Pool} pool
   * @param {import('../index').Order} order
   */
  start(pool, order) {
    this.#tell((handler) => handler.onRequestStart(this.controller, null));
    if (this.#handler === null) return true;
    const exchange = (this.exchange = pool.start(order, this));
    if (this.#failure !== null) exchange.abort(this.#failure.error);
    else if (this.isPaused) exchange.pause();
    const { route } = exchange;
    route.owesDrain ||= route.isBusy;
    return !route.owesDrain;
  }

  resume() {
    this.isPaused = false;
    while (!this.isPaused && this.#held.length > 0) this.#held.shift()?.();
    if (!this.isPaused) this.exchange?.resume();
  }

  /** @param {unknown} reason */
  abort(reason) {
    if (this.#handler === null) return;
    this.reason = reason;
    this.#fail(reason);
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#failure = { error };
    this.exchange?.abort(error);
    this.onError(error);
  }

  /**
   * A handler that throws has given the exchange up, but not aborted it: a retry may follow.
   * @param {(handler: undici.Handler) => void} tell
   */
  #tell(tell) {
    try {
      if (this.#handler !== null) tell(this.#handler);
    } catch (error) {
      this.#fail(error);
    }
  }

  /** @param {() => void} report */
  #unlessPaused(report) {
    if (this.isPaused || this.#held.length > 0) this.#held.push(report);
    else report();
  }

  onSent() {
    this.#tell((handler) => handler.onRequestSent?.());
  }

  /** @type {import('../index').Handler['onHead']} */
  onHead(status, statusText, fields) {
    this.controller.rawHeaders = rawOf(fields);
    this.#tell((handler) => handler.onResponseStarted?.());
    this.#tell((handler) =>
      handler.onResponseStart?.(this.controller, status, recordOf(fields), statusText),
    );
  }

  /** @type {Relay['onHead']} */
  onInterim(status, statusText, fields) {
    this.onHead(status, statusText, fields);
  }

  /** @param {Uint8Array} chunk */
  onData(chunk) {
    this.#unlessPaused(() =>
      this.#tell((handler) => handler.onResponseData?.(this.controller, chunk)),
    );
  }

  /** @param {Fields} [fields] */
  onEnd(fields) {
    const report = () => {
      this.controller.rawTrailers = fields ? rawOf(fields) : [];
      this.#tell((handler) => handler.onResponseEnd?.(this.controller, recordOf(fields ?? {})));
      this.#finish();
    };
    if (this.#held.length > 0) this.#held.push(report);
    else report();
  }

  /** @type {(status: number, fields: Fields, socket: Socket) => void} */
  onUpgrade(status, fields, socket) {
    this.controller.rawHeaders = rawOf(fields);
    this.#tell((handler) =>
      handler.onRequestUpgrade?.(this.controller, status, recordOf(fields), socket),
    );
    if (this.#failure !== null) socket.destroy();
    this.#finish();
  }

  /** @param {unknown} error */
  onError(error) {
    const handler = this.#handler;
    this.#held = [];
    this.#finish();
    handler?.onResponseError(this.controller, error);
  }

  #finish() {
    this.#handler = null;
    if (this.exchange?.hasSent !== true) destroyAny(this.#upload);
  }
}

/**
 * @param {undici.DispatchOptions} options
 * @param {undici.Handler} handler
 */
function checkHandler({ upgrade, method }, handler) {
  /** @type {(keyof undici.Handler)[]} */
  const outcomes =
    upgrade || method === 'CONNECT'
      ? ['onRequestUpgrade']
      : ['onResponseStart', 'onResponseData', 'onResponseEnd'];
  for (const name of /** @type {const} */ (['onRequestStart', 'onResponseError', ...outcomes])) {
    if (typeof handler[name] !== 'function') throw invalidArgument(`invalid ${name} method`);
  }
}

/**
 * @param {import('../pool').Pool} pool
 * @param {undici.DispatchOptions} options
 * @param {undici.Handler} handler
 * @returns {boolean} Whether there is room for more requests.
 */
function serve(pool, options, handler) {
  checkHandler(options, handler);
  const relay = new Relay(handler, options.body);
  try {
    return relay.start(pool, orderFrom(options));
  } catch (error) {
    relay.onError(error);
    return true;
  }
}

module.exports = { serve };
