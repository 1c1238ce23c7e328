'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { makeOddCalls } = require('./odd-calls');
const { differsFromNode } = require('../support/node');

test(
  'no binding crashes on wrong, huge or odd arguments',
  differsFromNode("the bindings are gyre's own"),
  async () => {
    const { total, faults } = await makeOddCalls('bindings', { seed: '1', rounds: 30 });
    assert.deepEqual(faults, []);
    assert.ok(total > 500);
  },
);
