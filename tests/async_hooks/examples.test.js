'use strict';

const assert = require('node:assert/strict');
const { join } = require('node:path');
const { test } = require('node:test');
const { run } = require('../process/run');

const linesOf = (name) =>
  run([join(__dirname, '../../examples', name)])
    .stdout.trim()
    .split('\n')
    .sort();

test('the worker pool answers each job in its own context', () => {
  assert.deepEqual(linesOf('worker-pool.js').slice(0, 2), [
    'fibonacci(25) = 75025',
    'fibonacci(26) = 121393',
  ]);
});

test('request tracing names the request on each line', () => {
  assert.deepEqual(linesOf('request-tracing.js'), [
    '[first] read',
    '[first] reading',
    '[second] read',
    '[second] reading',
  ]);
});
