'use strict';

// The diagnostics channels of Node's `fetch`, on which tracing packages listen.

const { channel } = require('../../../node/diagnostics_channel/channel');

module.exports = {
  beforeConnect: channel('undici:client:beforeConnect'),
  connected: channel('undici:client:connected'),
  connectError: channel('undici:client:connectError'),
  sendHeaders: channel('undici:client:sendHeaders'),
  create: channel('undici:request:create'),
  bodyChunkSent: channel('undici:request:bodyChunkSent'),
  bodySent: channel('undici:request:bodySent'),
  headers: channel('undici:request:headers'),
  bodyChunkReceived: channel('undici:request:bodyChunkReceived'),
  trailers: channel('undici:request:trailers'),
  error: channel('undici:request:error'),
  proxyConnected: channel('undici:proxy:connected'),
};
