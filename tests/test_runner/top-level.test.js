'use strict';

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { before, test } = require('node:test');
const { setImmediate } = require('node:timers/promises');

let isPrepared = false;
before(() => setImmediate().then(() => (isPrepared = true)));

test("the file's first test waits for a `before` hook at the top level", () =>
  assert.ok(isPrepared));

test('a run whose reader has gone fails, and ends', async () => {
  const program = `const { test } = require('node:test');
    test('first', () => new Promise((done) => process.stdin.resume().on('end', done)));
    test('second', () => new Promise((done) => setTimeout(done, 20)));`;
  const child = spawn(process.execPath, ['-e', program]);
  child.stderr.resume();
  child.stdout.destroy().on('close', () => child.stdin.end());
  assert.deepEqual(await once(child, 'exit'), [1, null]);
});
