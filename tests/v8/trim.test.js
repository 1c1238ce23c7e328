'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const v8 = require('node:v8');
const { differsFromNode } = require('../support/node');

const MEGABYTE = 1 << 20;

function youngGeneration() {
  const spaces = v8.getHeapSpaceStatistics();
  return spaces.find((space) => space.space_name === 'new_space').physical_space_size;
}

test(
  'the memory that a burst took is given back when the loop is quiet',
  differsFromNode('Node leaves that to V8'),
  async () => {
    // What survives makes the young generation grow. V8 learns to allocate a literal elsewhere.
    const recent = Array.from({ length: 100 });
    for (let index = 0; youngGeneration() < 16 * MEGABYTE; index++) {
      recent[index % recent.length] = Array.from({ length: 1000 }, () => new Date());
    }
    // V8 would do it by itself, but not before eight seconds have passed.
    const deadline = performance.now() + 7000;
    while (youngGeneration() > 4 * MEGABYTE && performance.now() < deadline) await sleep(100);
    assert.ok(youngGeneration() <= 4 * MEGABYTE);
  },
);
