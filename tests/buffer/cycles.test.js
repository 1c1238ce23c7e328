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
