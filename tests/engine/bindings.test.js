'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { run, runFunction } = require('../process/run');
const { differsFromNode } = require('../support/node');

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

test('every built-in module loads', () => {
  for (const id of require('node:module').builtinModules) assert.ok(require(id), id);
});

test('an unbuilt function says so', differsFromNode('Node has them all'), () => {
  assert.throws(() => require('node:crypto').setFips(true), {
    code: 'ERR_NOT_BUILT',
    message: /FIPS/,
  });
});

test('an error that deoptimises the caller of a binding still reaches its catch', () => {
  const program = () => {
    const fs = require('node:fs');
    const [zero, byte] = [fs.openSync('/dev/zero'), Buffer.alloc(1)];
    function attempt(call, fd) {
      try {
        Error.captureStackTrace({});
        return call(fd, byte, 0, 1, null);
      } catch (error) {
        return error?.code;
      }
    }
    let last;
    for (let i = 200_000; i >= 0; i--) last = attempt(fs.readSync, i > 0 ? zero : 999);
    console.log(last);
  };
  assert.equal(runFunction(program, ['--stack-trace-limit=1']).stdout, 'EBADF\n');
});

test(
  'a wrong argument of a fast call changes no shape that its caller relies on',
  differsFromNode('it has other bindings'),
  () => {
    const program = () => {
      const { checksum } = process.binding('native:zlib');
      function attempt(bytes) {
        try {
          globalThis.kept = new TypeError('the same shape');
          globalThis.kept.code = 1;
          return checksum(bytes, 0, false);
        } catch (error) {
          return error?.code;
        }
      }
      const byte = Buffer.alloc(1);
      let last;
      for (let i = 200_000; i >= 0; i--) last = attempt(i > 0 ? byte : null);
      console.log(last);
    };
    assert.equal(runFunction(program, ['--expose-internals']).stdout, 'ERR_INVALID_ARG_TYPE\n');
  },
);

test(
  'an optimised loop with a short loop inside can be interrupted',
  differsFromNode('its V8 drops the check'),
  () => {
    const program = () => {
      const spin = '(() => { for (const kept = []; ; ) kept[0] = new Array(1000).fill(0); })()';
      try {
        require('node:vm').runInThisContext(spin, { timeout: 500 });
      } catch (error) {
        console.log(error.code);
      }
    };
    assert.equal(runFunction(program).stdout, 'ERR_SCRIPT_EXECUTION_TIMEOUT\n');
  },
);
