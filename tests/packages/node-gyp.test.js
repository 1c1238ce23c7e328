'use strict';

// Addons that npm and node-gyp build with the headers that gyre carries, and no Node anywhere.

const assert = require('node:assert/strict');
const { AsyncLocalStorage, executionAsyncId, executionAsyncResource } = require('node:async_hooks');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { after, test } = require('node:test');
const { Worker } = require('node:worker_threads');
const { NODE_HEADERS, compileAddon, source } = require('./addon/compile');
const { workbench } = require('./workbench');
const { differsFromNode } = require('../support/node');

const TOOLS = 'as cc g++ grep ld ln make mkdir printf python3 rm sed touch'.split(' ');
const GYRE_ONLY = differsFromNode("these are gyre's own headers");

const target = (name) => ({
  target_name: path.parse(name).name,
  sources: [name],
  include_dirs: [path.dirname(require.resolve('nan/package.json'))],
});
const NAMES = ['nan.cc', 'single.cc', 'addon.c'];
const bench = workbench(
  { after },
  {
    'package.json': { name: 'app', dependencies: { ours: '1' } },
    'node_modules/ours/package.json': { name: 'ours', version: '1.0.0' },
    'node_modules/ours/binding.gyp': { targets: NAMES.map(target) },
    ...Object.fromEntries(NAMES.map((name) => [`node_modules/ours/${name}`, source(name)])),
  },
);
for (const name of TOOLS) fs.symlinkSync(`/usr/bin/${name}`, bench.at(`.bin/${name}`));

const cache = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-gyp-'));
after(() => fs.rmSync(cache, { recursive: true }));

// Under gyre, no setting may say where headers are, and a download goes nowhere.
const unset = Object.keys(process.env).filter((name) => /^npm_config_/i.test(name));
bench.tool('npm', ['rebuild'], 0, {
  ...Object.fromEntries(unset.map((name) => [name, undefined])),
  npm_config_globalconfig: bench.at('none'),
  npm_config_nodedir: process.versions.gyre ? undefined : path.join(NODE_HEADERS, '../..'),
  NODEJS_ORG_MIRROR: 'http://127.0.0.1:1',
  XDG_CACHE_HOME: cache,
  CFLAGS: '-O0',
  CXXFLAGS: '-O0',
});

const built = (name) => bench.at(`node_modules/ours/build/Release/${name}.node`);
const addon = require(built('nan'));
const run = (code, ...flags) =>
  bench.run([...flags, '-e', `const addon = require(${JSON.stringify(built('nan'))}); ${code}`]);

test('a Node-API addon is built', async () => {
  const { clip, tick } = require(built('addon'));
  assert.equal(clip('aé€', 6), 'aé');
  assert.equal(await new Promise((resolve) => tick(1, resolve)), 0);
});

test('a wrapped class can be extended, and its methods refuse other receivers', () => {
  const counter = new (class extends addon.Counter {})();
  assert.deepEqual([counter.increment(), counter.increment(), addon.ENOENT], [1, 2, 2]);
  assert.throws(() => counter.increment.call({}), /Illegal invocation/);
});

test('native memory is freed once its last user is collected', () => {
  const { stdout } = run(
    `globalThis.kept = addon.alias(addon.ownMemory());
    (() => [new addon.Counter(), addon.buffers(Buffer.of()), addon.ownMemory()])();
    console.log(addon.blocksHeld());
    (function collect() {
      gc();
      if (addon.blocksHeld() > 1) setImmediate(collect);
      else console.log(Buffer.from(kept) + '');
    })();`,
    '--expose-gc',
  );
  assert.equal(stdout, '4\nown\n');
});

test('buffers are made, and backing stores are shared', () => {
  const buffers = addon.buffers(Buffer.from('_copy').subarray(1));
  assert.deepEqual(buffers.map(String), ['copy', 'given', 'lent', 'hi']);
  for (const memory of [new ArrayBuffer(1), new SharedArrayBuffer(1)]) {
    const other = addon.alias(memory);
    new Uint8Array(other)[0] = 7;
    assert.deepEqual([other.constructor, new Uint8Array(memory)[0]], [memory.constructor, 7]);
  }
});

test('text is decoded by whole characters, and encoded', () => {
  assert.deepEqual(addon.recode('éa€', 'UTF-8', 'hex'), ['c3a961', 6]);
  assert.deepEqual(addon.recode('6869', 'hex', 'buffer'), [Buffer.from('hi'), 2]);
  assert.deepEqual(addon.recode('é', 'unknown', 'binary'), ['é', 1]);
});

test('JSON, dictionaries and code caches cross over', () => {
  assert.deepEqual(addon.parse('{"a":[1]}'), { a: [1] });
  assert.throws(() => addon.parse('{'), SyntaxError);
  assert.deepEqual(addon.point(1, 2), { x: 1, second: 2 });
  assert.deepEqual(addon.runFromCache('6 * 7'), [42, false]);
});

test("members that V8 has changed since Node's keep their former forms", () => {
  const object = addon.withAccessor(Math);
  object.first = 1;
  assert.deepEqual(object.second, [1, Math]);
  object.second = 2;
  assert.deepEqual(object.first, [2, Math]);
});

test("system errors have Node's wording and fields", () => {
  assert.deepEqual(
    addon.errors().map((error) => [error.message, { ...error }]),
    [
      [
        "ENOENT, No such file or directory 'a'",
        { errno: 2, code: 'ENOENT', path: 'a', syscall: 'open' },
      ],
      [
        "EXDEV: cross-device link not permitted, rename 'a' -> 'b'",
        { errno: -18, code: 'EXDEV', syscall: 'rename', path: 'a', dest: 'b' },
      ],
    ],
  );
});

test('a callback from the loop is followed by its ticks, and what it throws is uncaught', () => {
  const { stdout } =
    run(`process.on('uncaughtException', (error) => console.log('uncaught', error));
    addon.callFatally(() => { throw 'fatal'; });
    addon.square(3, (result) => {
      setImmediate(() => addon.square(4, (result) => { throw result; }), console.log('callback'));
      process.nextTick(console.log, 'tick', result);
    });`);
  assert.equal(stdout, 'uncaught fatal\ncallback\ntick 9\nuncaught 16\n');
});

test('a nested callback has its resource, and throws to its caller', () => {
  const resource = { run: (id) => [id === executionAsyncId(), executionAsyncResource()] };
  const before = executionAsyncId();
  assert.deepEqual(addon.callInResource(resource), [true, resource]);
  assert.throws(() => addon.callInResource({ run: assert.fail }), assert.AssertionError);
  assert.equal(executionAsyncId(), before);
});

test(
  'work calls back in the async context that queued it',
  differsFromNode('Node gives no store here'),
  async () => {
    const storage = new AsyncLocalStorage();
    const store = await new Promise((resolve) => {
      storage.run('kept', addon.square, 2, () => resolve(storage.getStore()));
    });
    assert.equal(store, 'kept');
  },
);

test('profiles of time and of the heap name the functions that ran', () => {
  function sampled() {
    for (let round = 0; round < 3; round++) addon.takeSample();
  }
  assert.match(addon.profileTime(sampled), /\bsampled\b/);
  const kept = [];
  function allocating() {
    for (let round = 0; round < 1000; round++) kept.push({ round });
  }
  const [names, hasSamples] = addon.profileHeap(allocating);
  assert.match(names, /\ballocating\b/);
  assert.ok(hasSamples);
});

test('cleanup hooks run at the end', () => {
  assert.equal(run('addon.sayGoodbye()').stdout, 'goodbye\n');
});

test('only a context-aware addon loads again in a worker', async () => {
  const inWorker = (name, use) => {
    const code = `const { parentPort, workerData } = require('node:worker_threads');
      const addon = require(workerData); ${use}`;
    return once(new Worker(code, { eval: true, workerData: built(name) }), 'message');
  };
  assert.deepEqual(
    await inWorker('nan', 'addon.square(5, (it) => parentPort.postMessage(it))'),
    [25],
  );
  assert.equal(require(built('single'))(), 26);
  await assert.rejects(inWorker('single', ''), /did not self-register/);
});

test('a worker can be stopped while its addon has work in flight', async () => {
  for (let round = 0; round < 10; round++) {
    const worker = new Worker(
      `const { parentPort, workerData } = require('node:worker_threads');
      const addon = require(workerData);
      const again = () => addon.square(2, again);
      for (let jobs = 0; jobs < 8; jobs++) again();
      addon.square(2, () => parentPort.postMessage('busy'));`,
      { eval: true, workerData: built('nan') },
    );
    await once(worker, 'message');
    assert.equal(await worker.terminate(), 1);
  }
});

test("an addon for Node's V8 is refused before it runs, with one warning", GYRE_ONLY, () => {
  const code = `#include <stdlib.h>
    void _ZN2v87Isolate10GetCurrentEv(void);
    __attribute__((constructor)) static void start(void) { abort(), _ZN2v87Isolate10GetCurrentEv(); }
    void use(void) { _ZN2v87Isolate10GetCurrentEv(); }`;
  const load = `try { require(${JSON.stringify(compileAddon(bench.at('other.node'), code))}); }
    catch (error) { console.log(error.code); }`;
  const { stdout, stderr } = run(load + load);
  assert.equal(stdout, 'ERR_DLOPEN_FAILED\n'.repeat(2));
  assert.equal(stderr.match(/other\.node .*`gyre --as-node npm rebuild`/g).length, 1);
});
