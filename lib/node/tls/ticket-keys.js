'use strict';

// `context.onticketkeycallback`, which gives the keys of each session ticket.

const native = require('native:tls');
const { Buffer } = require('../buffer');

/** @import { TlsHandle } from './handle' */

const BLOCK_SIZE = 16;

/**
 * Tickets stay with the context that a connection began with, whichever its server name picks.
 * @type {WeakMap<TlsHandle, TlsHandle['context'] & { onticketkeycallback?: Function }>}
 */
const firstContexts = new WeakMap();

/** @param {TlsHandle} handle */
function useTicketKeys(handle) {
  firstContexts.set(handle, handle.context);
  native.useTicketKeys(handle.link, handle);
}

/**
 * @param {TlsHandle} handle
 * @param {Uint8Array} [keyName] Of the client's ticket. There is none when one is to be issued.
 * @param {Uint8Array} [iv]
 * @returns {unknown} A status, the keys for HMAC and AES, and for a new ticket its key name and IV.
 */
function findTicketKeys(handle, keyName, iv) {
  const label = [keyName, iv].map((block) => block ?? Buffer.alloc(BLOCK_SIZE));
  return firstContexts.get(handle)?.onticketkeycallback?.(...label, keyName === undefined);
}

module.exports = { findTicketKeys, useTicketKeys };
