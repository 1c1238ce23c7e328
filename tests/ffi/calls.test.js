'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { once } = require('node:events');
const ffi = require('node:ffi');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');
const { collectUntil } = require('../support/collection');

const signature = (result, ...parameters) => ({ return: result, arguments: parameters });

function libc(t) {
  const library = new ffi.DynamicLibrary('libc.so.6');
  t.after(() => library.close());
  return library;
}

/** A function that goes to C and back into `body`. */
function throughC(library, shape, body) {
  return library.toFunction(library.registerCallback(shape, body), shape);
}

function run(code, ...flags) {
  const args = ['--no-warnings', ...flags, '-e', `const ffi = require('node:ffi'); ${code}`];
  const command = ['-c', 'ulimit -c 0; exec "$0" "$@"', process.execPath, ...args];
  return spawnSync('/bin/sh', command, { encoding: 'utf8' });
}

test('functions take numbers, strings and buffers', () => {
  const { lib, functions } = ffi.dlopen('libc.so.6', {
    abs: signature('int32', 'int32'),
    strlen: signature('uint64', 'string'),
    strtod: signature('double', 'string', 'pointer'),
    memset: signature('pointer', 'buffer', 'int32', 'uint64'),
  });
  assert.equal(functions.abs(-7), 7);
  assert.equal(functions.strlen('né'), 3n);
  assert.equal(functions.strtod('2.5', null), 2.5);
  const small = new Uint8Array(4);
  assert.equal(functions.memset(small.subarray(1), 9, 2), ffi.getRawPointer(small) + 1n);
  assert.deepEqual([...small], [0, 9, 9, 0]);
  ffi.dlclose(lib);
  assert.throws(() => functions.abs(1), { code: 'ERR_FFI_LIBRARY_CLOSED' });
});

test('each type crosses in both directions, and refuses what it cannot hold', (t) => {
  const library = libc(t);
  for (const [type, fitting, unfit] of [
    ['i8', [-128, 127], [128, 0.5, 1n]],
    ['bool', [0, 255], [-1, true]],
    ['i16', [-32768, 32767], [32768]],
    ['u16', [65535], [65536]],
    ['i32', [-(2 ** 31)], [2 ** 31, NaN, '1']],
    ['u32', [2 ** 32 - 1], [2 ** 32, Infinity]],
    ['i64', [-(2n ** 63n)], [2n ** 63n, 2 ** 53]],
    ['u64', [2n ** 64n - 1n], [-1n, -1]],
    ['f32', [0.5, Infinity], [1n]],
    ['f64', [0.1, NaN, -0], [null]],
    ['pointer', [0n, 2n ** 64n - 1n], [-1n, 1, {}, 'a\0']],
  ]) {
    const echo = throughC(library, signature(type, type), (value) => value);
    for (const value of fitting) assert.equal(echo(value), value);
    for (const value of unfit) assert.throws(() => echo(value), { code: 'ERR_INVALID_ARG_VALUE' });
  }
});

test('arguments that miss the registers arrive too', (t) => {
  const values = Array.from({ length: 24 }, (_, i) => (i % 2 ? i + 0.5 : -i - 1));
  const shape = signature('void', ...values.map((_, i) => (i % 2 ? 'f32' : 'i16')));
  let seen;
  const call = throughC(libc(t), shape, (...given) => void (seen = given));
  call(...values);
  assert.deepEqual(seen, values);
  assert.throws(() => call(1), { message: 'Invalid argument count: expected 24, got 1' });
});

test('C sorts with a callback', (t) => {
  const library = libc(t);
  const qsort = library.getFunction('qsort', signature('void', 'ptr', 'u64', 'u64', 'function'));
  const compare = library.registerCallback(
    signature('i32', 'ptr', 'ptr'),
    (one, other) => ffi.getInt32(one) - ffi.getInt32(other),
  );
  const numbers = Int32Array.of(3, -1, 2);
  qsort(numbers, 3, 4, compare);
  assert.deepEqual([...numbers], [-1, 2, 3]);
  library.unregisterCallback(compare);
  assert.throws(() => library.refCallback(compare), { message: 'Callback not found' });
});

test('a library remembers what it has resolved, and nothing of a request that failed', (t) => {
  const library = libc(t);
  const abs = library.getFunction('abs', signature('i32', 'i32'));
  assert.equal(library.getFunction('abs', signature('int32', 'int32')), abs);
  assert.throws(() => library.getFunction('abs', {}), /different signature/);
  assert.throws(() => library.getFunctions({ atoi: {}, missing: {} }), {
    code: 'ERR_FFI_CALL_FAILED',
  });
  assert.deepEqual({ ...library.functions }, { abs });
  assert.deepEqual({ ...library.symbols }, { abs: abs.pointer });
  assert.equal(ffi.dlsym(library, 'abs'), abs.pointer);
  assert.throws(() => library.getFunction('atoi', signature('int')), /Unsupported FFI type: int/);
  assert.throws(() => ffi.dlopen('./missing.so'), { code: 'ERR_FFI_CALL_FAILED' });
});

test('an unreferenced callback can be collected, and then answers zero', async (t) => {
  const library = libc(t);
  const shape = signature('i32');
  const [kept, weak] = [7, 8].map((answer) => library.registerCallback(shape, () => answer));
  library.unrefCallback(weak);
  assert.ok(await collectUntil(() => library.toFunction(weak, shape)() === 0));
  assert.equal(library.toFunction(kept, shape)(), 7);
  assert.throws(() => library.refCallback(weak), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('a callback that gives C no result ends the process', () => {
  for (const [body, complaint] of [
    ['throw 1', /cannot throw/],
    ['return Promise.resolve(1)', /cannot return promises/],
    ['return "1"', /invalid value/],
  ]) {
    const { signal, stderr } =
      run(`const it = new ffi.DynamicLibrary(null), shape = { return: 'i32' };
      it.toFunction(it.registerCallback(shape, () => { ${body} }), shape)()`);
    assert.equal(signal, 'SIGABRT');
    assert.match(stderr, complaint);
  }
});

test('a worker that is stopped inside a callback ends alone', async () => {
  const code = `const ffi = require('node:ffi'), it = new ffi.DynamicLibrary(null);
    it.toFunction(it.registerCallback(() => {
      require('node:worker_threads').parentPort.postMessage(ffi.getCurrentEventLoop());
      for (;;);
    }), {})();`;
  const worker = new Worker(code, { eval: true, execArgv: ['--no-warnings'] });
  const [loop] = await once(worker, 'message');
  assert.notEqual(loop, ffi.getCurrentEventLoop());
  assert.equal(await worker.terminate(), 1);
});

test('it needs its own permission', () => {
  const code = `for (const use of [() => ffi.dlopen(null), () => ffi.toString(0n),
    () => ffi.toBuffer(0n, 0), () => ffi.getRawPointer(new ArrayBuffer(1)), ffi.getCurrentEventLoop])
      try { use(); console.log('ok') } catch (error) { console.log(error.permission) }`;
  assert.equal(run(code, '--permission', '--allow-addons').stdout, 'FFI\n'.repeat(5));
  assert.equal(run(code, '--permission', '--allow-ffi').stdout, 'ok\n'.repeat(5));
  for (const use of ['ffi.getInt8(1n)', 'ffi.setInt8(1n, 0, 0)']) {
    assert.match(run(use, '--permission').stderr, /ERR_ACCESS_DENIED/);
  }
});

test('the build says that it has libffi, and names its types', () => {
  assert.match(process.versions.libffi, /^\d+\.\d+/);
  assert.equal(process.config.variables.node_use_ffi, true);
  assert.deepEqual([ffi.types.ARRAY_BUFFER, ffi.types.UINT_16], ['arraybuffer', 'uint16']);
});
