'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { run } = require('../process/run');

test('a wrapper of cluster._getServer sees and changes where a worker listens', () => {
  const { stdout } = run([require.resolve('./fixtures/wrapped-get-server')], {
    env: { NO_COLOR: '1' },
  });
  assert.equal(stdout, '127.0.0.1 0 4\n127.0.0.2\n');
});

test('a handle that comes for a closed UDP socket is closed', () => {
  assert.equal(run([require.resolve('./fixtures/closed-while-binding')]).stdout, 'closed\n');
});
