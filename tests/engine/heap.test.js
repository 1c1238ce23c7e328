'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { runFunction } = require('../process/run');
const { differsFromNode } = require('../support/node');

function megabytes(program, flags, env) {
  const { stdout, stderr } = runFunction(program, flags, { env });
  assert.equal(stderr, '');
  return Number(stdout) / 2 ** 20;
}

/** Keeps 48 MB, resting after each 4 MB, and prints what a semi-space then holds. */
function keepEverything() {
  const kept = [];
  for (let round = 0; round < 12; round++) {
    kept.push(Array.from({ length: 4096 }, () => [].concat(new Array(126).fill(round))));
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Number(process.env.REST));
  }
  const spaces = require('node:v8').getHeapSpaceStatistics();
  const young = spaces.find((space) => space.space_name === 'new_space');
  console.log(`${young.space_used_size + young.space_available_size}`);
}

const GROWS = differsFromNode('it grows whenever enough survives');

test('the young generation stays small while collecting it costs little', GROWS, () => {
  assert.ok(megabytes(keepEverything, [], { REST: '300' }) <= 8);
});

test('it grows when collecting is most of the work', () => {
  assert.ok(megabytes(keepEverything, [], { REST: '0' }) > 8);
});

test('it grows freely up to a size that is given', () => {
  assert.ok(megabytes(keepEverything, ['--max-semi-space-size=32'], { REST: '100' }) > 8);
});

const PILES_UP = differsFromNode('it lets 64 MB of them pile up');

test('buffers that die young are freed soon', PILES_UP, () => {
  const program = () => {
    let most = 0;
    for (let count = 0; count < 300; count++) {
      Buffer.allocUnsafe(1 << 20);
      most = Math.max(most, process.memoryUsage().arrayBuffers);
    }
    console.log(`${most}`);
  };
  assert.ok(megabytes(program) < 16);
});
