'use strict';

const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const os = require('node:os');
const path = require('node:path');

const HOST = '127.0.0.1';

/** A server on a free loopback port, closed when the test ends. */
async function serve(t, options, onConnection) {
  const server = net.createServer(options, onConnection).listen(0, HOST);
  t.after(() => server.close());
  await once(server, 'listening');
  return server;
}

function dial(server, options) {
  return net.connect({ host: HOST, port: server.address().port, ...options });
}

/** Both ends of a connection, destroyed when the test ends. */
async function connectedPair(t, serverOptions = {}, clientOptions = {}) {
  const server = await serve(t, serverOptions);
  const client = dial(server, clientOptions);
  const [[peer]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
  t.after(() => [client, peer].forEach((socket) => socket.destroy()));
  return { server, client, peer };
}

/** Everything up to the end of the stream. Unlike iterating, it leaves the stream open. */
async function readAll(stream) {
  const chunks = [];
  await once(stream.on('data', (chunk) => chunks.push(chunk)).resume(), 'end');
  return Buffer.concat(chunks);
}

function temporaryFolder(t) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'net é '));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

module.exports = { HOST, connectedPair, dial, readAll, serve, temporaryFolder };
