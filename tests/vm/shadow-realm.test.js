'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { project } = require('../module/project');
const { differsFromNode } = require('../support/node');

/** What `code` prints, with a new `realm` at hand and `files` in the working folder. */
function outputOf(t, code, files = {}) {
  const program = `const realm = new ShadowRealm(); (async () => { ${code} })()`;
  const flags = ['--experimental-shadow-realm', '--expose-gc'];
  const { stdout, stderr } = project(t, files).run([...flags, '-e', program]);
  assert.equal(stderr, '');
  return stdout.trim();
}

test('it needs its option', () => {
  assert.equal(typeof ShadowRealm, 'undefined');
});

test("a realm has the web's basic classes, as its own, and none of Node's globals", (t) => {
  const checks = [
    'typeof process + typeof setTimeout + typeof fetch === "undefined".repeat(3)',
    'new TextEncoder().encode("a") instanceof Uint8Array',
    'new TextDecoder().decode(Uint8Array.of(195, 169)) === "é"',
    'new URL("http://a/?b=1").searchParams.getAll("b") instanceof Array',
    'AbortSignal.abort().reason instanceof Error',
    'new EventTarget().dispatchEvent(new Event("a"))',
    'new ReadableStream().getReader().read() instanceof Promise',
    'try { new URL("") } catch (error) { error instanceof TypeError }',
  ];
  const code = `console.log(${JSON.stringify(checks)}.filter((it) => !realm.evaluate(it)))`;
  assert.equal(outputOf(t, code), '[]');
});

test('a realm has its own instance of each module', (t) => {
  const files = {
    'main.mjs': `import { step } from './step.cjs';
      import start from './start.json' with { type: 'json' };
      let count = start.count;
      export const next = () => (count += step);
      export const isOwn = start instanceof Object && (await import('./main2.mjs')).isOwn;`,
    'main2.mjs': 'export const isOwn = import.meta.resolve instanceof Function',
    'step.cjs': 'exports.step = require("./start.json").count',
    'start.json': '{ "count": 10 }',
  };
  const code = `const take = (from, name = 'next') => from.importValue('./main.mjs', name);
    const counters = [await take(realm), await take(realm), await take(new ShadowRealm())];
    counters.push((await import('./main.mjs')).next);
    console.log(counters.map((next) => next()).join(), await take(realm, 'isOwn'));`;
  assert.equal(outputOf(t, code, files), '20,30,20,20 true');
});

test('built-in modules and missing files cannot be imported', (t) => {
  const code = `for (const name of ['node:fs', 'fs', './none.mjs'])
    await realm.importValue(name, 'default').catch((error) => console.log(error.message));`;
  assert.match(
    outputOf(t, code),
    /No such built-in.*\n.*Cannot find package.*\n.*Cannot find module/,
  );
});

test('a realm does not import with the loader of the script that calls it', (t) => {
  const code = `const importModuleDynamically = vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER;
    const evaluate = vm.runInThisContext('(realm, code) => realm.evaluate(code)', { importModuleDynamically });
    evaluate(realm, '(say) => void import("node:fs").then(() => say("loaded"), () => say("refused"))')(console.log);`;
  assert.equal(outputOf(t, code), 'refused');
});

test("the main realm's prepareStackTrace does not see a realm's errors", (t) => {
  const code = `Error.prepareStackTrace = () => 'main';
    console.log(realm.evaluate('new Error("inner").stack'))`;
  assert.match(outputOf(t, code), /^Error: inner\n {4}at /);
});

test("a realm's console prints", differsFromNode('its console throws there'), (t) => {
  assert.equal(outputOf(t, 'realm.evaluate("console.log({ a: [1] })")'), '{ a: [ 1 ] }');
});

test(
  'realms are collected',
  differsFromNode('it still has most of them after these collections'),
  (t) => {
    const code = `for (let i = 0; i < 20; i++) await new ShadowRealm().importValue('./a.mjs', 'a');
    for (let i = 0; i < 3; i++) { await new Promise(setImmediate); gc(); }
    console.log(v8.getHeapStatistics().number_of_native_contexts < 10);`;
    assert.equal(outputOf(t, code, { 'a.mjs': 'export const a = `${new URL("a:b")}`' }), 'true');
  },
);
