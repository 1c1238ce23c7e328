'use strict';

const { listen } = require('./listen');

/** @import { Log } from './index' */
/**
 * @typedef {object} Message Each channel has only some of these.
 * @property {{ protocol: string, host: string }} connectParams
 * @property {{ method: string, origin: string, path: string }} request
 * @property {{ statusCode: number }} response
 * @property {{ url: string }} websocket
 * @property {Error} error
 * @property {number} code
 * @property {string} reason
 */

/** @param {Message} message */
const siteOf = ({ connectParams: { host, protocol } }) => `${host} using ${protocol}`;
/** @param {Message} message */
const targetOf = ({ request: { method, origin, path } }) => `${method} ${origin}${path}`;

/** @param {Log} log */
function logFetch(log) {
  listen('undici:', {
    'client:beforeConnect': (/** @type {Message} */ it) => log('connecting to %s', siteOf(it)),
    'client:connected': (it) => log('connected to %s', siteOf(it)),
    'client:connectError': (it) =>
      log('connection to %s errored - %s', siteOf(it), it.error.message),
    'client:sendHeaders': (it) => log('sending request to %s', targetOf(it)),
    'request:headers': (it) =>
      log('received response to %s - HTTP %d', targetOf(it), it.response.statusCode),
    'request:trailers': (it) => log('trailers received from %s', targetOf(it)),
    'request:error': (it) => log('request to %s errored - %s', targetOf(it), it.error?.message),
  });
}

/** @param {Log} log */
function logWebSockets(log) {
  listen('undici:websocket:', {
    open: (/** @type {Message} */ { websocket }) => log('connection opened %s', websocket.url),
    close: (it) => log('closed connection to %s - %s %s', it.websocket.url, it.code, it.reason),
    socket_error: (error) => log('connection errored - %s', error),
    ping: () => log('ping received'),
    pong: () => log('pong received'),
  });
}

module.exports = { logFetch, logWebSockets };
