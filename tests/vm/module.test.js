'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { printed, project } = require('../module/project');

/** Runs a function in a process that has the modules of `vm`. */
function check(name, body) {
  test(name, (t) => {
    const app = project(t, {
      'main.js': `(${body})(require('vm'), require('assert/strict')).then(() => console.log('done'))`,
    });
    const flags = ['--experimental-vm-modules', '--expose-gc', '--no-warnings'];
    assert.deepEqual(app.run([...flags, 'main.js']), printed('done\n'));
  });
}

check('a cycle links and runs in its context', async (vm, { deepEqual, equal }) => {
  const context = vm.createContext({ order: [] });
  const modules = {
    a: new vm.SourceTextModule('import { n } from "b"; order.push("a", n)', { context }),
    b: new vm.SourceTextModule('import "a"; export * from "c"; order.push("b")', { context }),
    c: new vm.SyntheticModule(['n'], () => modules.c.setExport('n', 7), { context }),
  };
  const linked = modules.a.link(async (specifier) => modules[specifier]);
  equal(modules.a.status, 'linking');
  await linked;
  await modules.a.evaluate();
  deepEqual(context.order, ['b', 'a', 7]);
  equal(modules.b.status, 'evaluated');
});

check(
  'import() and import.meta outlive all references to the module',
  async (vm, { deepEqual }) => {
    const other = new vm.SyntheticModule(['n'], () => other.setExport('n', 1));
    await other.link(() => {});
    await other.evaluate();
    const read = await (async () => {
      const module = new vm.SourceTextModule(
        'export default async () => [import.meta.id, (await import("x")).n]',
        {
          identifier: 'mine',
          initializeImportMeta: (meta, { identifier }) => (meta.id = identifier),
          importModuleDynamically: () => other,
        },
      );
      await module.link(() => {});
      await module.evaluate();
      return module.namespace.default;
    })();
    await new Promise(setImmediate);
    globalThis.gc();
    deepEqual(await read(), ['mine', 1]);
  },
);

check('modules that nobody holds are collected, and later ones work', async (vm, { equal, ok }) => {
  const made = [];
  async function make(n) {
    const context = vm.createContext();
    const leaf = new vm.SyntheticModule(['n'], () => leaf.setExport('n', n), { context });
    const root = new vm.SourceTextModule(`export { n } from "leaf" // ${n}`, { context });
    await root.link(() => leaf);
    await root.evaluate();
    equal(root.namespace.n, n);
    made.push(new WeakRef(root), new WeakRef(leaf));
  }
  for (let n = 0; n < 60; n++) {
    await make(n);
    await new Promise(setImmediate);
    if (n % 10 === 9) globalThis.gc({ type: 'major', flavor: 'last-resort' });
  }
  ok(made.filter((it) => it.deref()).length < 20);
});

check('cached data must fit the text', async (vm, { throws }) => {
  const cachedData = new vm.SourceTextModule('export let a').createCachedData();
  await new vm.SourceTextModule('export let a', { cachedData }).link(() => {});
  throws(() => new vm.SourceTextModule('1', { cachedData }), {
    code: 'ERR_VM_MODULE_CACHED_DATA_REJECTED',
  });
});

check('misuse and endless loops give errors', async (vm, { rejects, throws }) => {
  const module = new vm.SourceTextModule('import "x"; for (;;);');
  await rejects(module.evaluate(), { code: 'ERR_VM_MODULE_STATUS' });
  throws(() => module.instantiate(), { code: 'ERR_VM_MODULE_LINK_FAILURE' });
  throws(() => module.linkRequests([]), { code: 'ERR_MODULE_LINK_MISMATCH' });
  throws(() => module.linkRequests([{}]), { code: 'ERR_VM_MODULE_NOT_MODULE' });
  module.linkRequests([new vm.SyntheticModule([], () => {})]);
  module.instantiate();
  await rejects(module.evaluate({ timeout: 200 }), { code: 'ERR_SCRIPT_EXECUTION_TIMEOUT' });
});

check('SIGINT stops a script and spares the listeners', async (vm, { equal, fail, throws }) => {
  process.on('SIGINT', fail);
  const code = 'process.kill(process.pid, "SIGINT"); for (;;);';
  throws(() => vm.runInThisContext(code, { breakOnSigint: true }), {
    code: 'ERR_SCRIPT_EXECUTION_INTERRUPTED',
  });
  equal(vm.runInThisContext('1', { breakOnSigint: true }), 1);
  equal(process.listenerCount('SIGINT'), 1);
  await new Promise(setImmediate);
});

check('measureMemory sees what is held', async (vm, { ok }) => {
  const measure = async () =>
    (await vm.measureMemory({ execution: 'eager' })).total.jsMemoryEstimate;
  const before = await measure();
  globalThis.held = Array.from({ length: 1e6 }, () => 0.5);
  ok((await measure()) > before + 4e6);
});

check('promise hooks reach contexts, old and new', async (vm, { deepEqual }) => {
  const seen = new Set();
  const old = vm.createContext();
  const stop = require('node:v8').promiseHooks.onInit((promise) => seen.add(promise));
  const isSeen = (context) => seen.has(vm.runInContext('new Promise(() => {})', context));
  const results = [isSeen(old), isSeen(vm.createContext())];
  stop();
  deepEqual([...results, isSeen(old)], [true, true, false]);
});
