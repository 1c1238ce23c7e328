'use strict';

const assert = require('node:assert/strict');
const { Socket } = require('node:net');
const { PassThrough, duplexPair } = require('node:stream');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { TLSSocket } = require('node:tls');

test('the class behind _parentWrap makes a socket of any Duplex', async () => {
  const Wrap = new TLSSocket(new PassThrough())._handle._parentWrap.constructor;
  const [near, far] = duplexPair();
  far.pipe(far);
  const socket = new Wrap(near);
  assert.ok(socket instanceof Socket);
  assert.equal(await text(socket.end('there and back')), 'there and back');
});
