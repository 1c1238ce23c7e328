'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test } = require('node:test');

const run = (...args) => spawnSync(process.execPath, args, { encoding: 'utf8' });

test('a private key goes on the secure heap', () => {
  const code = `globalThis.pair = crypto.generateKeyPairSync('ed25519');
    JSON.stringify(crypto.secureHeapUsed())`;
  const { total, used, utilization } = JSON.parse(run('--secure-heap=65536', '-p', code).stdout);
  assert.deepEqual([total, utilization], [65536, used / 65536]);
  assert.ok(used > 0);
});

test('its size must be a power of 2', () => {
  const { status, stderr } = run('--secure-heap=1000', '-p', '1');
  assert.equal(status, 9);
  assert.match(stderr, /--secure-heap must be a power of 2/);
});
