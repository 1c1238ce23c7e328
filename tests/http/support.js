'use strict';

const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const net = require('node:net');
const { Duplex } = require('node:stream');
const { test } = require('node:test');

/** A Duplex that is no socket, over one that is. */
function disguise(socket) {
  const duplex = new Duplex({
    read: () => socket.resume(),
    write: (chunk, _encoding, done) => socket.write(chunk, done),
    final: (done) => socket.end(done),
    destroy(error, done) {
      socket.destroy();
      done(error);
    },
  });
  socket.on('data', (chunk) => duplex.push(chunk) || socket.pause());
  socket.on('end', () => duplex.push(null));
  socket.on('error', (error) => duplex.destroy(error));
  socket.on('close', () => socket.readableEnded || duplex.destroy());
  return duplex;
}

/** Has `listener` listen on loopback for the length of a test, and returns the port. */
async function listen(t, listener) {
  const sockets = new Set();
  listener.on('connection', (socket) => sockets.add(socket));
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  t.after(() => {
    listener.close();
    for (const socket of sockets) socket.destroy();
  });
  return listener.address().port;
}

/** Runs `body(serve)` with a server on its own sockets, then with one that is handed Duplexes. */
function testBothPaths(name, ...rest) {
  const body = rest.pop();
  const [options = {}] = rest;
  for (const path of ['socket', 'duplex']) {
    test(`${name} (${path})`, options, (t) =>
      body(async (...args) => {
        const server = http.createServer(...args);
        if (path === 'socket') return { server, port: await listen(t, server) };
        const front = net.createServer({ allowHalfOpen: true }, (socket) => {
          server.emit('connection', disguise(socket));
        });
        server.emit('listening');
        t.after(() => server.close());
        return { server, port: await listen(t, front) };
      }),
    );
  }
}

/** A raw client. `until(text)` and `closed` give all that has come, without `Date` lines. */
function dial(port) {
  const socket = net.connect(port, '127.0.0.1').setEncoding('latin1');
  let received = '';
  const seen = () => received.replaceAll(/Date: .*\r\n/g, '');
  socket.on('data', (text) => (received += text)).on('error', () => {});
  return {
    socket,
    send: (text) => socket.write(text, 'latin1'),
    closed: new Promise((resolve) => socket.on('close', () => resolve(seen()))),
    async until(text) {
      while (!received.includes(text)) await once(socket, 'data');
      return seen();
    },
  };
}

/** Sends `text` and returns what comes back before the server closes. */
function exchange(port, text) {
  const client = dial(port);
  client.send(text);
  return client.closed;
}

/** The head of a request. */
function head(line, ...fields) {
  return [`${line} HTTP/1.1`, 'Host: a', ...fields, '', ''].join('\r\n');
}

async function bodyOf(stream) {
  return Buffer.concat(await stream.toArray());
}

/** Makes a request and returns the response, with its `body` and `text`. */
async function fetchFrom(port, options = {}, body = undefined) {
  const request = http.request({ host: '127.0.0.1', port, agent: false, ...options });
  const [response] = await once(request.end(body), 'response');
  response.body = await bodyOf(response);
  response.text = response.body.toString();
  return response;
}

/** What has reached a socket's descriptor, without giving the loop a turn. */
function readNow(socket) {
  const room = Buffer.alloc(65536);
  try {
    return room.subarray(0, fs.readSync(socket._handle.fd, room));
  } catch (error) {
    if (error.code !== 'EAGAIN') throw error;
    return Buffer.alloc(0);
  }
}

module.exports = {
  bodyOf,
  dial,
  disguise,
  readNow,
  exchange,
  fetchFrom,
  head,
  listen,
  testBothPaths,
};
