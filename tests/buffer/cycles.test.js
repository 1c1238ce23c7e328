'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { inspect } = require('node:util');
const { differsFromNode } = require('../support/node');

test(
  'a Buffer whose properties lead back to it can be shown',
  differsFromNode('Node hangs'),
  () => {
    const buffer = Buffer.alloc(1);
    Object.assign(buffer, { a: buffer, b: buffer });
    assert.equal(
      inspect(buffer),
      '<Buffer 00, a: <Buffer 00, [Circular]>, b: <Buffer 00, [Circular]>>',
    );
  },
);

test('Buffers that all refer to each other can be shown', differsFromNode('Node hangs'), () => {
  const buffers = Array.from({ length: 16 }, () => Buffer.alloc(1));
  for (const buffer of buffers) buffers.forEach((other, i) => (buffer[`to${i}`] = other));
  assert.match(inspect(buffers[0]), /to15: <Buffer 00, \.\.\.>>$/);
  assert.match(buffers[0].inspect(0, Buffer.alloc(200_000)), /^<Buffer 00, to0: /);
});
