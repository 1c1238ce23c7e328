'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { run, runFunction } = require('../process/run');

test('an optimised caller gets the same results and errors from a binding', () => {
  const closed = fs.openSync(__filename);
  fs.closeSync(closed);
  const open = fs.openSync(__filename);
  const byte = Buffer.alloc(1);
  const read = (fd) => fs.readSync(fd, byte, 0, 1, 0);
  for (let round = 0; round < 5; round++) {
    for (let i = 0; i < 20_000; i++) assert.equal(read(open), 1);
    assert.throws(() => read(closed + 100), { code: 'EBADF', syscall: 'read' });
  }
});

test('each process has its own random numbers', () => {
  assert.notEqual(run(['-p', 'Math.random()']).stdout, run(['-p', 'Math.random()']).stdout);
});

test("V8's own tasks run: WebAssembly compiles and finalisers are called", () => {
  const program = async () => {
    await WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]));
    globalThis.registry = new FinalizationRegistry(console.log);
    globalThis.registry.register({}, 'collected');
    setImmediate(() => globalThis.gc());
  };
  assert.equal(runFunction(program, ['--expose-gc']).stdout, 'collected\n');
});

test('every built-in module loads, and an unbuilt function says so', () => {
  for (const id of require('node:module').builtinModules) assert.ok(require(id), id);
  assert.throws(() => require('node:sea').getAsset('x'), {
    code: 'ERR_NOT_BUILT',
    message: /sea\.getAsset/,
  });
});
