'use strict';

// Particular to gyre: Node does not survive all of these.

const assert = require('node:assert/strict');
const { test } = require('node:test');

test('a buffer that shrinks or goes in the middle of a call does no harm', () => {
  const calls = [
    (buffer, number) => buffer.toString('hex', number, 4000),
    (buffer, number) => buffer.copy(Buffer.alloc(4096), number, 0, 4096),
    (buffer, number) => Buffer.alloc(4096).copy(buffer, number),
    (buffer, number) => buffer.indexOf('x', number),
    (buffer, number) => buffer.fill(number, 0, 4096),
    (buffer, number) => buffer.writeUInt32LE(number, 4000),
    (buffer, number) => buffer.hexWrite('ff'.repeat(4096), number, 4096),
    (buffer, number) => buffer.ucs2Slice(number, 4096),
  ];
  for (const call of calls) {
    for (const spoil of [(memory) => memory.resize(8), (memory) => memory.transfer()]) {
      const memory = new ArrayBuffer(4096, { maxByteLength: 4096 });
      const number = { valueOf: () => (spoil(memory), 0) };
      try {
        const result = call(Buffer.from(memory), number);
        assert.ok((result.length ?? result) <= 16, `${call}`);
      } catch (error) {
        assert.ok(error instanceof RangeError || error instanceof TypeError, error);
      }
    }
  }
});
