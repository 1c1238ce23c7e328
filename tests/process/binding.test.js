'use strict';

const assert = require('node:assert/strict');
const { constants } = require('node:buffer');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { runFunction } = require('./run');

test('process.binding has what packages read as they load', (t) => {
  assert.equal(process.binding('buffer').kStringMaxLength, constants.MAX_STRING_LENGTH);
  const { TTY, isTTY } = process.binding('tty_wrap');
  const terminal = new TTY(fs.openSync('/dev/ptmx', 'r+'), {});
  t.after(() => terminal.close());
  assert.deepEqual([isTTY(terminal.fd), terminal.getWindowSize([])], [true, 0]);
  assert.throws(() => process.binding('none'), /No such module: none/);
});

test('a TCP wrap can be bound, and then listened on', async () => {
  const { TCP, constants: kinds } = process.binding('tcp_wrap');
  const handle = new TCP(kinds.SERVER);
  assert.equal(handle.bind('127.0.0.1', 0), 0);
  const bound = {};
  handle.getsockname(bound);
  const server = net.createServer((socket) => socket.end('served')).listen(handle);
  await once(server, 'listening');
  const client = net.connect(bound.port, '127.0.0.1');
  assert.ok(client._handle instanceof TCP);
  assert.equal(await text(client), 'served');
  server.close();
});

test('a pipe wrap makes a socket of a descriptor', () => {
  const program = () => {
    const { Pipe, constants: kinds } = process.binding('pipe_wrap');
    const handle = new Pipe(kinds.SOCKET);
    handle.open(0);
    new (require('node:net').Socket)({ handle, writable: false }).pipe(process.stdout);
  };
  assert.equal(runFunction(program, [], { input: 'piped' }).stdout, 'piped');
});

test('process.binding has the constants of the public modules', () => {
  const { crypto, zlib } = process.binding('constants');
  assert.equal(crypto.RSA_NO_PADDING, require('node:crypto').constants.RSA_NO_PADDING);
  assert.equal(zlib.Z_FINISH, require('node:zlib').constants.Z_FINISH);
  assert.equal(process.binding('config').hasIntl, typeof Intl === 'object');
});
