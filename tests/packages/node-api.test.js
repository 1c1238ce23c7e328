'use strict';

// Node-API, through an addon of our own that is compiled against the published headers.

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { after, test } = require('node:test');
const { Worker } = require('node:worker_threads');
const headers = require('node-api-headers');
const { compileAddon, symbolsOf } = require('./addon/compile');
const { differsFromNode } = require('../support/node');

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre addon é-'));
after(() => fs.rmSync(folder, { recursive: true }));

const compile = (name, source) => compileAddon(path.join(folder, `${name}.node`), source);
const file = compile('addon');
const addon = require(file);
const prelude = `const addon = require(${JSON.stringify(file)});`;

function run(code, ...flags) {
  const options = { encoding: 'utf8', timeout: 30_000 };
  return spawnSync(process.execPath, [...flags, '-e', prelude + code], options);
}

test('every function of version 10 is exported', () => {
  assert.equal(process.versions.napi, '10');
  const exported = symbolsOf(process.execPath, '--defined-only');
  const missing = Object.values(headers.symbols.v10)
    .flat()
    .filter((name) => !exported.has(name));
  assert.deepEqual(missing, []);
});

test('text is cut at a whole character, and a wrong type is named', () => {
  assert.equal(addon.clip('aé€', 6), 'aé');
  assert.equal(addon.clip('aé€', 7), 'aé€');
  assert.throws(() => addon.clip(1, 7), { code: 'ERR_CLIP', message: 'A string was expected' });
});

test('an exception stays pending until the addon takes it', () => {
  const error = new Error('caught in C');
  const thrower = () => {
    throw error;
  };
  assert.equal(addon.thrownBy(thrower), error);
});

test('a view must be aligned, and lie inside its buffer', () => {
  const { buffer } = Float64Array.of(1, 2, 3);
  assert.deepEqual(addon.doubles(buffer, 8, 2), Float64Array.of(2, 3));
  assert.throws(() => addon.doubles(buffer, 4, 1), /multiple of 8/);
  assert.throws(() => addon.doubles(buffer, 8, 3), { code: 'ERR_NAPI_INVALID_TYPEDARRAY_LENGTH' });
});

test('objects, frozen objects and externals take type tags', () => {
  for (const value of [{}, Object.freeze({}), addon.external()]) {
    assert.equal(addon.isTagged(value), false);
    assert.equal(addon.isTagged(addon.tag(value)), true);
  }
});

test('a class can be extended, and its methods refuse other receivers', () => {
  const counter = new (class extends addon.Counter {})();
  assert.deepEqual([counter.increment(), counter.increment()], [1, 2]);
  assert.throws(() => counter.increment.call({}), /Illegal invocation/);
});

test('native memory is freed once its value is collected', () => {
  const { stdout } = run(
    `globalThis.kept = new addon.Counter();
    (() => [new addon.Counter(), addon.external(), addon.lentBuffer()])();
    console.log(addon.blocksHeld());
    (function collect() {
      gc();
      if (addon.blocksHeld() > 1) setImmediate(collect);
      else console.log(kept.increment());
    })();`,
    '--expose-gc',
  );
  assert.equal(stdout, '4\n1\n');
});

test(
  'work calls back in the async context that queued it',
  differsFromNode('Node gives no store here'),
  async () => {
    const storage = new AsyncLocalStorage();
    const square = (value) =>
      new Promise((resolve) => {
        storage.run(value, addon.square, value, (result) => resolve([storage.getStore(), result]));
      });
    assert.deepEqual((await Promise.all([3, 4].map(square))).flat(), [3, 9, 4, 16]);
  },
);

test('an exception in a callback from the loop is uncaught', () => {
  const { status, stderr } = run(`addon.square(2, () => { throw new Error('from the pool'); });`);
  assert.equal(status, 1);
  assert.match(stderr, /from the pool/);
});

test('calls from another thread all arrive, in order', async () => {
  const seen = [];
  assert.equal(await addon.countTo(2000, (value) => seen.push(value)), 'done');
  assert.deepEqual(seen, [...Array(2000).keys()]);
});

test('a libuv timer repeats, with ticks run after each callback', () => {
  const { stdout, status } = run(`addon.tick(2, (left) => {
    process.nextTick(console.log, 'tick');
    console.log(left);
  });`);
  assert.deepEqual([stdout, status], ['1\ntick\n0\ntick\n', 0]);
});

test('cleanup hooks run newest first, but not after process.exit()', () => {
  assert.equal(run('addon.sayGoodbye()').stdout, 'last added\nfirst added\n');
  assert.equal(run('addon.sayGoodbye(); process.exit()').stdout, '');
});

test('a worker that is stopped while busy frees all that its addon holds', async () => {
  // A copy has a count of its own.
  const copy = path.join(folder, 'copy.node');
  fs.copyFileSync(file, copy);
  const worker = new Worker(
    `const { parentPort, workerData } = require('node:worker_threads');
    const addon = require(workerData);
    globalThis.kept = [new addon.Counter(), addon.external(), addon.lentBuffer()];
    (function again() { addon.square(2, again); })();
    addon.countTo(1e9, (value) => value === 10 && parentPort.postMessage(addon.blocksHeld()));`,
    { eval: true, workerData: copy },
  );
  assert.deepEqual(await once(worker, 'message'), [5]);
  await worker.terminate();
  assert.equal(require(copy).blocksHeld(), 0);
});

test('the finalisers of an experimental addon have run by the end of a collection', () => {
  const source = `#include <node_api.h>
    static int32_t freed;
    static void count(napi_env env, void* data, void* hint) { freed++; }
    static napi_value watch(napi_env env, napi_callback_info info) {
      napi_value object, result;
      napi_create_object(env, &object);
      napi_add_finalizer(env, object, NULL, count, NULL, NULL);
      napi_create_int32(env, freed, &result);
      return result;
    }
    int32_t node_api_module_get_api_version_v1(void) { return INT32_MAX; }
    napi_value napi_register_module_v1(napi_env env, napi_value exports) {
      napi_create_function(env, "watch", NAPI_AUTO_LENGTH, watch, NULL, &exports);
      return exports;
    }`;
  const code = `const watch = require(${JSON.stringify(compile('experimental', source))});
    watch(), watch(), gc(), console.log(watch());`;
  assert.equal(run(code, '--expose-gc').stdout, '2\n');
});

test(
  'an addon that needs more of libuv than gyre has is told so',
  differsFromNode('Node has all of libuv'),
  () => {
    const source = 'void uv_tcp_init(void); void start(void) { uv_tcp_init(); }';
    assert.throws(() => require(compile('uv', source)), {
      code: 'ERR_DLOPEN_FAILED',
      message: /uv_tcp_init.*part of libuv/,
    });
  },
);

test('what cannot be loaded gets an error that says why', () => {
  assert.throws(() => require(compile('plain', 'int unused;')), {
    code: 'ERR_DLOPEN_FAILED',
    message: /did not self-register/,
  });
  assert.throws(() => process.dlopen({ exports: {} }, path.join(folder, 'absent')), /No such file/);
  assert.match(run('', '--no-addons').stderr, /ERR_DLOPEN_DISABLED/);
});

test("an addon's exit handlers and destructors run, however the program ends", () => {
  const source = `#include <node_api.h>
    #include <stdio.h>
    #include <stdlib.h>
    static void on_exit_call(void) { puts("atexit"); }
    __attribute__((destructor)) static void on_unload(void) { puts("destructor"); }
    NAPI_MODULE_INIT() { atexit(on_exit_call); return exports; }`;
  const load = `require(${JSON.stringify(compile('exiting', source))});`;
  for (const [ending, code] of [
    ['', 0],
    ['process.exit(3)', 3],
    ['throw 1', 1],
    [
      "new worker_threads.Worker('for (;;);', { eval: true }).on('online', () => process.exit(4))",
      4,
    ],
  ]) {
    const { status, stdout } = run(load + ending);
    assert.deepEqual([status, stdout], [code, 'atexit\ndestructor\n']);
  }
});
