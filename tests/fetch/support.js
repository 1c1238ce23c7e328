'use strict';

const http = require('node:http');
const net = require('node:net');
const { bodyOf, listen } = require('../http/support');

/** Serves on loopback for the length of a test, and returns the origin. */
async function serve(t, handler) {
  const server = typeof handler === 'function' ? http.createServer(handler) : handler;
  return `http://127.0.0.1:${await listen(t, server)}`;
}

/** Like `serve`, with `answer(socket)` called for each read. */
function serveRaw(t, answer) {
  const server = net.createServer((socket) => {
    socket.on('data', (chunk) => answer(socket, chunk)).on('error', () => {});
  });
  return serve(t, server);
}

/** Answers with the request, as JSON. */
async function echo(request, response) {
  const { method, url, headers, socket } = request;
  const body = await bodyOf(request).then(String, () => null);
  response.end(JSON.stringify({ method, url, headers, body, port: socket.remotePort }));
}

async function fetchJson(input, init) {
  return (await fetch(input, init)).json();
}

/** For `assert.rejects`: a TypeError whose cause has this code or message. */
function causedBy(expected, message = 'fetch failed') {
  return (error) =>
    error instanceof TypeError &&
    error.message === message &&
    [error.cause.code, error.cause.message].includes(expected);
}

module.exports = { causedBy, echo, fetchJson, serve, serveRaw };
