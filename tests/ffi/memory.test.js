'use strict';

const assert = require('node:assert/strict');
const ffi = require('node:ffi');
const { test } = require('node:test');

const memory = Buffer.alloc(16);
const address = ffi.getRawPointer(memory);

test('values are read and written at any offset, and touch no other byte', () => {
  const view = new DataView(memory.buffer, memory.byteOffset);
  for (const [type, width, value] of [
    ['Int8', 1, -2],
    ['Uint8', 1, 200],
    ['Int16', 2, -300],
    ['Uint16', 2, 60000],
    ['Int32', 4, -70000],
    ['Uint32', 4, 2 ** 32 - 2],
    ['Int64', 8, -(2n ** 60n)],
    ['Uint64', 8, 2n ** 63n],
    ['Float32', 4, 1.5],
    ['Float64', 8, 0.1],
  ]) {
    memory.fill(7);
    ffi[`set${type}`](address, 1, value);
    assert.equal(view[`get${typeof value === 'bigint' ? 'Big' : ''}${type}`](1, true), value);
    assert.equal(ffi[`get${type}`](address + 1n), value);
    assert.deepEqual([memory[0], memory[1 + width]], [7, 7]);
  }
});

test('memory is copied, unless a view is asked for', () => {
  memory.fill(1);
  const [copy, view] = [ffi.toBuffer(address, 2), ffi.toBuffer(address, 2, false)];
  const whole = ffi.toArrayBuffer(address, 2, false);
  view[0] = 5;
  assert.deepEqual([copy[0], memory[0], new Uint8Array(whole)[0]], [1, 5, 5]);
  assert.equal(ffi.toBuffer(0n, 0).length, 0);
});

test('strings are written with their terminator, and read up to it', () => {
  memory.fill(1);
  ffi.exportString('é!', address, 4);
  assert.equal(ffi.toString(address), 'é!');
  ffi.exportString('ab', address, 6, 'utf16le');
  assert.deepEqual([...memory.subarray(0, 7)], [97, 0, 98, 0, 0, 0, 1]);
  assert.throws(() => ffi.exportString('ab', address, 2), { code: 'ERR_OUT_OF_RANGE' });
  assert.equal(ffi.toString(0n), null);
});

test('buffers and views are written out', () => {
  memory.fill(0);
  ffi.exportBuffer(Buffer.of(1), address, 16);
  ffi.exportArrayBuffer(Uint8Array.of(2).buffer, address + 1n, 1);
  ffi.exportArrayBufferView(Uint16Array.of(9, 3).subarray(1), address + 2n, 2);
  assert.deepEqual([...memory.subarray(0, 5)], [1, 2, 3, 0, 0]);
});

test('what cannot be a valid access is refused', () => {
  const detached = new ArrayBuffer(1);
  detached.transfer();
  for (const [use, code] of [
    [() => ffi.getInt8(0n), 'ERR_FFI_INVALID_POINTER'],
    [() => ffi.toBuffer(0n, 1), 'ERR_FFI_INVALID_POINTER'],
    [() => ffi.getInt8(1), 'ERR_INVALID_ARG_TYPE'],
    [() => ffi.getInt8(address, -1), 'ERR_INVALID_ARG_VALUE'],
    [() => ffi.getInt64(2n ** 64n - 2n), 'ERR_INVALID_ARG_VALUE'],
    [() => ffi.setUint8(address, 0, 256), 'ERR_INVALID_ARG_VALUE'],
    [() => ffi.toArrayBuffer(address, 2 ** 53), 'ERR_OUT_OF_RANGE'],
    [() => ffi.getRawPointer(detached), 'ERR_INVALID_ARG_VALUE'],
    [() => ffi.exportArrayBuffer(detached, address, 1), 'ERR_INVALID_ARG_VALUE'],
  ]) {
    assert.throws(use, { code });
  }
});
