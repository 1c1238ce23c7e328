'use strict';

// An exchange by a dispatcher of the program's or the `undici` package's, through its `dispatch`.

const { getContext } = require('../../../core/callback-scope');
const { within } = require('../../../core/callback-scope/within');
const { Buffer } = require('../../../node/buffer');
const { queueMicrotask } = require('../../../core/ticks');
const { viewOf } = require('../chunks');
const { aborted } = require('./errors');
const { targetOf } = require('./message');

/** @import * as undici from './types' */

/** @typedef {import('./index').Handler} Handler */
/** @typedef {import('./index').Order} Order */

/**
 * Content that is at hand goes as it is, so that a mock can match it and a retry can repeat it.
 * @param {import('../body').Body} body
 */
function contentOf(body) {
  const { source } = body;
  if (typeof source === 'string') return source;
  if (!Array.isArray(source)) return (source === null ? body : body.clone()).toStream().values();
  const bytes = viewOf(source);
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** @param {Order} order */
function optionsFor({ url, method, fields, body, upgrade }) {
  /** @type {Record<string, string>} */
  const headers = {};
  for (let i = 0; i < fields.length; i += 2) headers[fields[i]] = fields[i + 1];
  const length = body?.length ?? null;
  if (length !== null && !Object.keys(headers).some((name) => /^content-length$/i.test(name))) {
    headers['content-length'] = `${length}`;
  }
  return {
    origin: url.origin,
    path: targetOf(url),
    method,
    headers,
    body: body && contentOf(body),
    maxRedirections: 0,
    upgrade: upgrade || undefined,
  };
}

/** The dispatcher's handler, and our handler's flow control. */
class Dispatch {
  /** @type {Handler | null} Null once the exchange is over. */
  #handler;
  /** @type {undici.Controller | null} */
  #controller = null;
  /** @type {unknown} */
  #abortReason;
  /** @type {(() => void)[] | null} What the dispatcher reported before its `dispatch` returned. */
  #early = [];
  /** The dispatcher reports in the context of whoever opened its connection. */
  #context = getContext();

  /** @param {Handler} handler */
  constructor(handler) {
    this.#handler = handler;
    queueMicrotask(() => {
      for (const report of /** @type {(() => void)[]} */ (this.#early)) report();
      this.#early = null;
    });
  }

  /**
   * @param {boolean} isLast
   * @param {(handler: Handler) => void} tell
   */
  #report(isLast, tell) {
    const report = () => {
      const handler = this.#handler;
      if (isLast) this.#handler = null;
      if (handler !== null) within(this.#context, tell, undefined, handler);
    };
    if (this.#early === null) report();
    else this.#early.push(report);
  }

  /** @param {undici.Controller} controller */
  onRequestStart(controller) {
    this.#controller = controller;
    this.#handler?.onSending?.();
    if (this.#abortReason !== undefined) controller.abort(this.#abortReason);
  }

  /** @type {Required<undici.Handler>['onResponseStart']} */
  onResponseStart(controller, status, headers, statusText = '') {
    this.#controller = controller;
    if (status < 200) return;
    this.#report(false, (handler) => handler.onHead(status, statusText, headers ?? {}));
  }

  /** @type {Required<undici.Handler>['onResponseData']} */
  onResponseData(_, chunk) {
    this.#report(false, (handler) => handler.onData?.(chunk));
  }

  onResponseEnd() {
    this.#report(true, (handler) => handler.onEnd?.());
  }

  /** @type {Required<undici.Handler>['onResponseError']} */
  onResponseError(_, error) {
    this.#report(true, (handler) => handler.onError(error));
  }

  /** @type {Required<undici.Handler>['onRequestUpgrade']} */
  onRequestUpgrade(_, status, headers, socket) {
    if (this.#handler === null) socket.destroy();
    this.#report(true, (handler) =>
      /** @type {import('./index').UpgradeHandler} */ (handler).onUpgrade(
        status,
        headers ?? {},
        socket,
      ),
    );
  }

  /** @type {(self: Dispatch) => import('../incoming-body').FlowControl} */
  static flowControlOf(self) {
    return {
      pause: () => void (self.#handler && self.#controller?.pause()),
      resume: () => void (self.#handler && self.#controller?.resume()),
      abort(/** @type {unknown} */ reason) {
        if (self.#handler === null) return;
        self.#handler = null;
        self.#abortReason = reason ?? aborted();
        self.#controller?.abort(self.#abortReason);
      },
    };
  }
}

/**
 * @param {undici.Dispatcher} dispatcher
 * @param {Order} order
 * @param {Handler} handler
 * @returns {import('../incoming-body').FlowControl}
 */
function dispatch(dispatcher, order, handler) {
  const exchange = new Dispatch(handler);
  dispatcher.dispatch(optionsFor(order), exchange);
  return Dispatch.flowControlOf(exchange);
}

module.exports = { dispatch };
