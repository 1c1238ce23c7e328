'use strict';

// An argument's `valueOf` shrinks or detaches the buffer in the middle of a call.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { differsFromNode } = require('../support/node');

const CRASHES = differsFromNode('Node crashes');
const OUT_OF_RANGE = { name: 'RangeError', code: 'ERR_OUT_OF_RANGE' };

/** Calls with 4096 bytes of `x`, and with a zero that spoils them when it is read. */
function spoiling(spoil, call) {
  const memory = new ArrayBuffer(4096, { maxByteLength: 4096 });
  const buffer = Buffer.from(memory).fill('x');
  return call(buffer, { valueOf: () => (spoil(memory), 0) });
}

const shrunk = (call) => spoiling((memory) => memory.resize(8), call);
const detached = (call) => spoiling((memory) => memory.transfer(), call);

test('copy moves only what is left', () => {
  const from = (buffer, zero) => buffer.copy(Buffer.alloc(4096), zero, 0, 4096);
  const into = (buffer, zero) => Buffer.alloc(4096).copy(buffer, zero);
  assert.deepEqual([shrunk(from), detached(from)], [8, 0]);
  assert.deepEqual([shrunk(into), detached(into)], [8, 0]);
});

test('writeUInt32LE refuses an offset that has gone', () => {
  const call = (buffer, zero) => buffer.writeUInt32LE(zero, 4000);
  assert.throws(() => shrunk(call), OUT_OF_RANGE);
  assert.throws(() => detached(call), { name: 'RangeError', code: 'ERR_BUFFER_OUT_OF_BOUNDS' });
});

test('toString gives what is left', differsFromNode('Node throws if some is'), () => {
  const call = (buffer, zero) => buffer.toString('hex', zero, 4000);
  assert.deepEqual([shrunk(call), detached(call)], ['78'.repeat(8), '']);
});

test('indexOf searches what is left', differsFromNode('Node reads the offset again'), () => {
  const call = (buffer, zero) => buffer.indexOf('x', zero);
  assert.deepEqual([shrunk(call), detached(call)], [0, -1]);
});

test('fill covers what is left, and refuses a detached buffer', CRASHES, () => {
  const call = (buffer, zero) => buffer.fill(zero, 0, 4096);
  assert.deepEqual(shrunk(call), Buffer.alloc(8));
  assert.throws(() => detached(call), { name: 'TypeError', message: /on a detached ArrayBuffer$/ });
});

test('hexWrite writes only what fits', CRASHES, () => {
  const call = (buffer, zero) => buffer.hexWrite('ff'.repeat(4096), zero, 4096);
  assert.deepEqual([shrunk(call), detached(call)], [8, 0]);
});

test('ucs2Slice refuses an end that has gone', CRASHES, () => {
  const call = (buffer, zero) => buffer.ucs2Slice(zero, 4096);
  assert.throws(() => shrunk(call), OUT_OF_RANGE);
  assert.throws(() => detached(call), OUT_OF_RANGE);
});
