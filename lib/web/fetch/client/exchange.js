'use strict';

// One request and its response on our own connections: tells the handler and the channels.

const { getContext } = require('../../../core/callback-scope');
const { within } = require('../../../core/callback-scope/within');
const channels = require('./channels');
const { rawOf } = require('./fields');
const { Message } = require('./message');

/** @import { Socket } from '../../../node/net/types' */
/** @import { Fields } from './fields' */

/**
 * What has an exchange in hand: a route's queue, an attempt to connect, a connection or a stream.
 * @typedef {object} Carrier
 * @property {(exchange: Exchange) => void} drop Gives it up, and tells nobody.
 * @property {() => void} [pause]
 * @property {() => void} [resume]
 */

class Exchange {
  /**
   * @param {import('./index').Order} order
   * @param {import('./index').Handler} handler
   * @param {import('./route').Route} route
   */
  constructor(order, handler, route) {
    const { settings } = route;
    const { particulars } = order;
    this.message = new Message(order, settings);
    this.body = order.body;
    this.particulars = particulars;
    this.handler = handler;
    this.route = route;
    /** @type {Carrier | null} Null again once the exchange is over. */
    this.carrier = null;
    /**
     * The reader of a body that is still being sent.
     * @type {{ cancel(reason: unknown): Promise<unknown> } | null}
     */
    this.upload = null;
    this.hasSent = false;
    this.hasHead = false;
    this.isPaused = false;
    this.wasRefused = false;
    this.received = 0;
    this.headersTimeout = particulars?.headersTimeout ?? settings.headersTimeout;
    this.bodyTimeout = particulars?.bodyTimeout ?? settings.bodyTimeout;
    if (channels.create.hasSubscribers) channels.create.publish({ request: this.message });
    /** The async context of the caller, which the connection takes on while it carries this. */
    this.context = getContext();
  }

  /** For how long the peer may now be silent, if the request or its agent has set a limit. */
  get ownTimeout() {
    return this.hasHead ? this.bodyTimeout : this.headersTimeout;
  }

  pause() {
    this.isPaused = true;
    this.carrier?.pause?.();
  }

  resume() {
    if (!this.isPaused) return;
    this.isPaused = false;
    const { carrier } = this;
    if (carrier?.resume) within(this.context, carrier.resume, carrier);
  }

  /** @param {unknown} [reason] */
  abort(reason) {
    const { carrier } = this;
    if (carrier === null) return;
    carrier.drop(this);
    this.#giveUp(reason ?? require('./errors').aborted());
  }

  /** @param {unknown} error */
  fail(error) {
    if (this.carrier === null) return;
    this.carrier.drop(this);
    this.onError(error);
  }

  get reportsChunks() {
    return channels.bodyChunkSent.hasSubscribers || this.handler.onChunkSent !== undefined;
  }

  /** @param {Uint8Array} chunk */
  onChunkSent(chunk) {
    if (channels.bodyChunkSent.hasSubscribers) {
      channels.bodyChunkSent.publish({ request: this.message, chunk });
    }
    this.handler.onChunkSent?.(chunk);
  }

  onSent() {
    this.hasSent = true;
    if (channels.bodySent.hasSubscribers) channels.bodySent.publish({ request: this.message });
    this.handler.onSent?.();
  }

  /** @type {import('./index').Handler['onHead']} */
  onHead(status, statusText, fields) {
    this.#announce(status, statusText, fields);
    if (this.carrier !== null) this.handler.onHead(status, statusText, fields);
  }

  /** @param {Uint8Array} chunk */
  onBody(chunk) {
    if ((this.received += chunk.length) > this.route.settings.maxResponseSize) {
      return this.fail(require('./errors').responseTooLarge());
    }
    if (channels.bodyChunkReceived.hasSubscribers) {
      channels.bodyChunkReceived.publish({ request: this.message, chunk });
    }
    this.handler.onData?.(chunk);
  }

  /** @param {Fields} [trailers] */
  onEnd(trailers) {
    this.#complete(trailers);
    this.handler.onEnd?.(trailers);
  }

  /**
   * @param {number} status
   * @param {string} statusText
   * @param {Fields} fields
   * @param {Socket} socket
   */
  onUpgrade(status, statusText, fields, socket) {
    this.#announce(status, statusText, fields);
    this.#complete(undefined);
    /** @type {import('./index').UpgradeHandler} */ (this.handler).onUpgrade(
      status,
      fields,
      socket,
    );
  }

  /** @param {unknown} error Its carrier has let go of it already. */
  onError(error) {
    within(this.context, () => {
      this.#giveUp(error);
      this.handler.onError(error);
    });
  }

  /** @type {import('./index').Handler['onHead']} */
  #announce(statusCode, statusText, fields) {
    this.hasHead = true;
    if (!channels.headers.hasSubscribers) return;
    const response = { statusCode, headers: rawOf(fields), statusText };
    channels.headers.publish({ request: this.message, response });
  }

  /** @param {Fields | undefined} trailers */
  #complete(trailers) {
    const request = this.message;
    this.carrier = null;
    request.completed = true;
    this.stopUpload(undefined);
    if (!channels.trailers.hasSubscribers) return;
    channels.trailers.publish({ request, trailers: trailers ? rawOf(trailers) : [] });
  }

  /** @param {unknown} error */
  #giveUp(error) {
    this.carrier = null;
    this.message.aborted = true;
    this.stopUpload(error);
    if (channels.error.hasSubscribers) channels.error.publish({ request: this.message, error });
  }

  /** @param {unknown} reason */
  stopUpload(reason) {
    this.upload?.cancel(reason).catch(() => {});
    this.upload = null;
  }
}

module.exports = { Exchange };
