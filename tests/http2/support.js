'use strict';

const { once } = require('node:events');
const http2 = require('node:http2');

/** Listens on loopback until the test ends, and returns the port. */
async function listen(t, server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return server.address().port;
}

/** A server and a client that is connecting to it. */
async function pair(t, serverOptions = {}, clientOptions = {}) {
  const server = http2.createServer(serverOptions);
  const port = await listen(t, server);
  const client = http2.connect(`http://127.0.0.1:${port}`, clientOptions);
  t.after(() => client.destroy());
  return { server, client, port };
}

/** Everything that a client stream receives. */
async function collect(stream) {
  const result = { informational: [] };
  stream.on('headers', (headers) => result.informational.push(headers));
  stream.on('response', (headers) => (result.headers = headers));
  stream.on('trailers', (trailers) => (result.trailers = trailers));
  result.body = Buffer.concat(await stream.toArray());
  result.text = result.body.toString();
  return result;
}

/** Bytes with no short period, so that a lost or repeated part shows. */
function pattern(length) {
  return Buffer.from(
    Uint8Array.from({ length }, (_, index) => index + (index >> 8) + (index >> 16)),
  );
}

/** Unlike `once`, it does not reject on 'error'. */
function closed(emitter) {
  return new Promise((resolve) => emitter.once('close', resolve));
}

module.exports = { closed, collect, listen, pair, pattern };
