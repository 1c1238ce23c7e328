'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const os = require('node:os');
const { test } = require('node:test');

test('navigator describes the runtime', () => {
  assert.ok(navigator instanceof Navigator);
  assert.equal(navigator.userAgent, 'Node.js/26');
  assert.equal(navigator.platform, `Linux ${os.machine()}`.replace('aarch64', 'arm64'));
  assert.equal(navigator.hardwareConcurrency, os.availableParallelism());
  assert.deepEqual(navigator.languages, [navigator.language]);
});

test('an option removes it', () => {
  const args = ['--no-experimental-global-navigator', '-p', 'typeof navigator'];
  assert.equal(execFileSync(process.execPath, args, { encoding: 'utf8' }), 'undefined\n');
});

test('its attributes refuse other objects', () => {
  for (const name of Object.keys(Navigator.prototype)) {
    assert.notEqual(navigator[name], undefined);
    assert.throws(() => Navigator.prototype[name], TypeError, name);
  }
});
