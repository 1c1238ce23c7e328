'use strict';

const { execFileSync } = require('node:child_process');
const { createHash } = require('node:crypto');
const http = require('node:http');
const net = require('node:net');
const { pipeline } = require('node:stream');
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

/** A key and its self-signed certificate, in one text. */
function makePem(altName) {
  const options =
    '-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=test';
  const args = ['req', ...options.split(' '), '-addext', `subjectAltName=${altName}`];
  return execFileSync('openssl', args, { encoding: 'utf8', stdio: 'pipe' });
}

/** A proxy that logs its requests, and opens tunnels to `origin` for those with credentials. */
async function serveProxy(t, origin) {
  const log = [];
  const tunnels = [];
  const note = ({ method, url, headers }) =>
    log.push([method, url, headers['proxy-authorization']]);
  const server = http.createServer((request, response) => echo(request, response, note(request)));
  server.on('connect', (request, socket) => {
    note(request);
    if (!request.headers['proxy-authorization']) return socket.end('HTTP/1.1 403 No\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    tunnels.push(socket);
    pipeline(socket, net.connect(new URL(origin).port, '127.0.0.1'), socket, () => {});
  });
  return { log, tunnels, host: new URL(await serve(t, server)).host };
}

/** The `Sec-WebSocket-Accept` that a handshake asks for. */
function acceptanceOf(request) {
  const key = request.headers['sec-websocket-key'];
  return createHash('sha1').update(`${key}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`).digest('base64');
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

module.exports = { acceptanceOf, causedBy, echo, fetchJson, makePem, serve, serveProxy, serveRaw };
