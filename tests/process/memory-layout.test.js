'use strict';

const assert = require('node:assert/strict');
const { readFileSync } = require('node:fs');
const { test } = require('node:test');
const { differsFromNode } = require('../support/node');

test('the allocator asks for no huge pages, and leaves them allowed for children', () => {
  assert.doesNotMatch(readFileSync('/proc/self/smaps', 'utf8'), /^VmFlags:.* hg\b/m);
  const setting = (pid) => /THP_enabled.*/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[0];
  assert.equal(setting('self'), setting(process.ppid));
});

test("V8's built-in functions are mapped once", differsFromNode('Node maps them twice'), () => {
  const lines = readFileSync('/proc/self/maps', 'utf8').split('\n');
  const code = lines.filter((line) => line.includes(' r-xp ') && line.endsWith(process.execPath));
  assert.equal(code.length, 1);
});
