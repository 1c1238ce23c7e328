'use strict';

// `Network.loadNetworkResource` and the `IO` domain, which give debuggers what the program has put
// in `inspector.NetworkResources`, such as source maps. Nothing is ever fetched.

const { checkInteger, checkString } = require('../../core/errors/check');
const { option } = require('../../core/options');
const { native } = require('./thread');

const DEFAULT_SIZE = 2 ** 20;

/** @type {Map<string, { session: number, text: string, offset: number }>} By handle. */
const streams = new Map();
let lastHandle = 0;

/** @type {(url: unknown, data: unknown) => void} */
function put(url, data) {
  if (!option('--experimental-inspector-network-resource')) {
    return require('../../core/process').emitWarning(
      'The --experimental-inspector-network-resource option is not enabled. ' +
        'Please enable it to use the putNetworkResource function',
    );
  }
  checkString(url, 'url');
  checkString(data, 'data');
  return native.putResource(url, data);
}

/** @type {Record<string, (session: number, params: { url: unknown, handle: string, offset?: unknown, size?: unknown }) => object | void>} */
const COMMANDS = {
  'Network.loadNetworkResource'(session, { url }) {
    checkString(url, 'url');
    const text = native.resource(url);
    if (text === undefined) return { resource: { success: false } };
    const stream = `${++lastHandle}`;
    streams.set(stream, { session, text, offset: 0 });
    return { resource: { success: true, stream } };
  },

  'IO.read'(_, { handle, offset, size = DEFAULT_SIZE }) {
    const stream = streams.get(handle);
    if (stream === undefined) return { data: '', eof: true };
    offset ??= stream.offset;
    checkInteger(offset, 'offset', 0);
    checkInteger(size, 'size', 0);
    const data = stream.text.slice(offset, offset + size);
    stream.offset = offset + data.length;
    // As in Node, the end comes in a read of its own.
    return { data, eof: offset >= stream.text.length };
  },

  'IO.close': (_, { handle }) => void streams.delete(handle),
};

/** @param {number} session */
function forget(session) {
  for (const [handle, stream] of streams) if (stream.session === session) streams.delete(handle);
}

module.exports = { COMMANDS, forget, put };
