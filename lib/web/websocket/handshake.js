'use strict';

// The opening handshake of RFC 6455.

const { createHash, randomBytes } = require('../../node/crypto');
const { checkPort } = require('../fetch/blocked-ports');
const { startExchange } = require('../fetch/client');
const { listOf } = require('../fetch/client/fields');
const { fieldsOf } = require('../fetch/request-fields');
const { RequestState } = require('../fetch/request-state');
const { queueMicrotask } = require('../../core/ticks');
const { URL } = require('../../node/url/url');

/** @typedef {import('../fetch/header-list').HeaderList} HeaderList */
/** @typedef {{ protocols: string[], headers: HeaderList, dispatcher?: import('../fetch/client').Dispatcher }} Offer */
/** @typedef {{ socket: import('../../node/net/types').Socket, protocol: string, extensions: string }} Agreement */

const ACCEPT_SUFFIX = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';

/**
 * @param {HeaderList} headers The response's.
 * @param {string} key
 * @param {string[]} protocols
 * @returns {string | undefined}
 */
function faultIn(headers, key, protocols) {
  if (headers.get('upgrade')?.toLowerCase() !== 'websocket') {
    return 'Server did not set Upgrade header to "websocket".';
  }
  const accept = createHash('sha1').update(`${key}${ACCEPT_SUFFIX}`).digest('base64');
  if (headers.get('sec-websocket-accept') !== accept) {
    return 'Incorrect hash received in Sec-WebSocket-Accept header.';
  }
  const extensions = headers.get('sec-websocket-extensions');
  if (extensions && !/^permessage-deflate[\t ]*(?:;[^,]*)?$/.test(extensions)) {
    return 'Sec-WebSocket-Extensions header does not match.';
  }
  const protocol = headers.get('sec-websocket-protocol');
  if (protocol === null) {
    return protocols.length > 0 ? 'Server did not respond with sent protocols.' : undefined;
  }
  return protocols.includes(protocol)
    ? undefined
    : 'Protocol was not set in the opening handshake.';
}

/**
 * @param {string} href
 * @param {Offer} offer
 * @param {(agreement: Agreement) => void} onOpen
 * @param {(error: unknown) => void} onError
 * @returns {{ abort: () => void } | undefined}
 */
function shakeHands(href, { protocols, headers, dispatcher }, onOpen, onError) {
  const url = new URL(`http${href.slice('ws'.length)}`);
  const key = randomBytes(16).toString('base64');
  headers.set('sec-websocket-key', key);
  headers.set('sec-websocket-version', '13');
  if (protocols.length > 0) headers.set('sec-websocket-protocol', protocols.join(', '));
  headers.set('sec-websocket-extensions', 'permessage-deflate; client_max_window_bits');
  const settings = { headers, mode: 'websocket', cache: 'no-store' };
  const fields = fieldsOf(Object.assign(new RequestState(url), settings));

  /** @type {import('../fetch/client').Handler} */
  const handler = {
    onError,
    onHead: (status) => onError(new Error(`Received non-101 status code: ${status}.`)),
    onUpgrade(_, received, socket) {
      const answer = listOf(received);
      const fault = faultIn(answer, key, protocols);
      if (fault !== undefined) {
        socket.destroy();
        return onError(new Error(fault));
      }
      const protocol = answer.get('sec-websocket-protocol') ?? '';
      onOpen({ socket, protocol, extensions: answer.get('sec-websocket-extensions') ?? '' });
    },
  };
  try {
    checkPort(url);
    const order = { url, method: 'GET', fields, upgrade: 'websocket' };
    return startExchange({ ...order, body: null }, dispatcher, handler);
  } catch (error) {
    queueMicrotask(() => onError(error));
  }
}

module.exports = { shakeHands };
