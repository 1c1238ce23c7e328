'use strict';

// Where a request leaves: by our own connections, or by the `dispatch` method of a dispatcher.
//
// Each of our agents (`dispatchers/`) has a `pool`, with a `route` for each origin. A route `dial`s,
// and gets a `connection`, which carries one `exchange` at a time on the HTTP/1 reader that `http`
// uses too, or an HTTP/2 `session`. While an agent's `dispatch` is ours, `fetch` goes straight to
// its pool, and the response's headers stay packed until they are read.

const { Agent, poolOf } = require('./dispatchers/agent');
const { globalDispatcher } = require('./dispatchers/global');

/** @import { Socket } from '../../../node/net/types' */
/** @import { Fields } from './fields' */

/**
 * @typedef {object} Order
 * @property {import('../../../node/url/url').URL} url Its scheme is `http` or `https`.
 * @property {string} method
 * @property {string[]} fields Names and values in turn.
 * @property {import('../body').Body | null} body
 * @property {string} upgrade The protocol to change to, if any.
 * @property {Particulars} [particulars]
 */

/**
 * What a caller of `dispatch` can ask for, and `fetch` cannot.
 * @typedef {object} Particulars
 * @property {string} path Sent as it is, in place of the URL's.
 * @property {number} [headersTimeout] In milliseconds of silence, with 0 for no limit.
 * @property {number} [bodyTimeout] The same, once the head has come.
 * @property {string} [servername]
 * @property {number} [typeOfService]
 * @property {boolean} reset
 * @property {boolean} allowH2
 * @property {boolean} expectContinue
 */

/**
 * Only news of the sending can come from inside `startExchange`, and nothing comes after an end, an
 * error, an upgrade or an abort. Calls come in the async context of the caller of `startExchange`.
 * @typedef {object} Handler
 * @property {() => void} [onSending]
 * @property {(chunk: Uint8Array) => void} [onChunkSent]
 * @property {() => void} [onSent]
 * @property {(status: number, statusText: string, fields: Fields) => void} onHead
 * @property {(chunk: Uint8Array) => void} [onData]
 * @property {(status: number, statusText: string, fields: Fields) => void} [onInterim]
 * @property {(trailers?: Fields) => void} [onEnd]
 * @property {(error: unknown) => void} onError
 * @property {(status: number, fields: Fields, socket: Socket) => void} [onUpgrade]
 */

/** @typedef {Required<Pick<Handler, 'onUpgrade'>>} UpgradeHandler That of an order to upgrade. */
/** @typedef {import('./types').Dispatcher} Dispatcher */

const ownDispatch = Agent.prototype.dispatch;

/**
 * @param {Order} order
 * @param {Dispatcher | null | undefined} dispatcher
 * @param {Handler} handler
 * @returns {import('../incoming-body').FlowControl}
 */
function startExchange(order, dispatcher, handler) {
  const chosen = dispatcher ?? globalDispatcher();
  if (chosen.dispatch === ownDispatch) {
    return poolOf(/** @type {Agent} */ (chosen)).start(order, handler);
  }
  return require('./dispatcher').dispatch(chosen, order, handler);
}

module.exports = { globalDispatcher, startExchange };
