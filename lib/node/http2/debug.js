'use strict';

// The log that `NODE_DEBUG=http2` or `NODE_DEBUG_NATIVE=http2` asks for, each in Node's layout.

const { kAsyncId } = require('../../core/callback-scope/keys');
const { debuglog } = require('../../core/debuglog');
const process = require('../../core/process');

/** @import { Exchange } from './exchange' */
/** @import { Link } from './link' */

const log = debuglog('http2');
const isNativeWanted = /(?:^|,)http2(?:,|$)/i.test(process.env.NODE_DEBUG_NATIVE ?? '');

/** @param {Link} link */
const nameOf = (link) => `Http2Session ${link.isServer ? 'server' : 'client'}`;

const logger = {
  /**
   * @param {Link} link
   * @param {string} text
   */
  session(link, text) {
    log('%s: %s', nameOf(link), text);
    if (isNativeWanted) process.stderr.write(`${nameOf(link)} (${link[kAsyncId]}) ${text}\n`);
  },

  /**
   * @param {Exchange} exchange
   * @param {string} text
   */
  stream(exchange, text) {
    const { id, link } = exchange;
    log('Http2Stream %d [%s]: %s', id, nameOf(link), text);
    if (!isNativeWanted) return;
    const session = `${nameOf(link)} (${link[kAsyncId]})`;
    process.stderr.write(`HttpStream ${id} (${exchange[kAsyncId]}) [${session}] ${text}\n`);
  },
};

/** Undefined unless it is wanted, so `debug?.session(…)` does not even build its text. */
const debug = log.enabled || isNativeWanted ? logger : undefined;

module.exports = { debug };
