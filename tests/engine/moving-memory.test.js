'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { scratch } = require('../fs/scratch');
const { run } = require('../process/run');

const PROGRAM = require.resolve('./fixtures/moving-memory');
const ROUNDS = 70;

// Only a debug build of V8 heeds `--gc-interval`. A young generation that soon fills takes its place.
const STRESSES = [['--max-semi-space-size=1'], ['--stress-scavenge=1'], ['--stress-compaction']];

for (const flags of STRESSES) {
  test(`bindings read and write small arrays and young strings under ${flags.join(' ')}`, (t) => {
    const args = [...flags, PROGRAM, scratch(t)('data'), `${ROUNDS}`];
    const { stdout, stderr, status } = run(args);
    assert.deepEqual({ stdout, stderr, status }, { stdout: `${ROUNDS}\n`, stderr: '', status: 0 });
  });
}

test('a small array keeps what a binding wrote when it leaves the heap', () => {
  const bytes = new TextEncoder().encode('abc');
  const alias = Buffer.from(bytes.buffer);
  alias.write('X', 1);
  assert.deepEqual([[...bytes], bytes.buffer.byteLength], [[97, 88, 99], 3]);
});

test('Web Crypto takes a small array and refuses a view of shared memory', async () => {
  const digest = (data) => crypto.subtle.digest('SHA-1', data);
  const expected = 'a9993e364706816aba3e25717850c26c9cd0d89d';
  assert.equal(Buffer.from(await digest(Uint8Array.of(97, 98, 99))).toString('hex'), expected);
  await assert.rejects(digest(new Uint8Array(new SharedArrayBuffer(3))), { name: 'TypeError' });
});
