'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { makeOddCalls } = require('./odd-calls');
const { differsFromNode } = require('../support/node');

test(
  'no public function crashes on wrong, huge or odd arguments',
  differsFromNode('Node aborts on some'),
  async () => {
    const { total, faults } = await makeOddCalls('api', { seed: '1', rounds: 8 });
    assert.deepEqual(faults, []);
    assert.ok(total > 2000);
  },
);
