'use strict';

const assert = require('node:assert');
const { syncBuiltinESMExports } = require('node:module');
const os = require('node:os');
const { test } = require('node:test');
const { printed, project } = require('./project');

const JSON_TYPE = { with: { type: 'json' } };

test('a graph with cycles, top-level await, a BOM and CRLF runs in order', async (t) => {
  const app = project(t, {
    'log.mjs': 'export default [];',
    'a.mjs':
      '\ufeffimport log from "./log.mjs";\r\nimport "./b c.mjs";\r\nlog.push("a");\r\nexport { log };',
    'b c.mjs': 'import log from "./log.mjs"; import "./a.mjs"; await 0; log.push("b");',
  });
  assert.deepStrictEqual((await app.import('a.mjs')).log, ['b', 'a']);
});

test('import.meta describes the module and resolves from it', async (t) => {
  const app = project(t, { 'a.mjs': 'export default import.meta;' });
  const { resolve, ...meta } = (await import(`${app.url('a.mjs')}?v=1`)).default;
  assert.deepStrictEqual(meta, {
    dirname: app.root,
    filename: app.at('a.mjs'),
    main: false,
    url: `${app.url('a.mjs')}?v=1`,
  });
  assert.strictEqual(resolve('./not yet.js'), app.url('not yet.js'));
  assert.strictEqual(resolve('fs'), 'node:fs');
  assert.throws(() => resolve('absent'), { code: 'ERR_MODULE_NOT_FOUND' });
});

test('JSON needs its attribute and is shared with require()', async (t) => {
  const app = project(t, { 'a.json': '\ufeff{ "n": 1 }', 'a.mjs': '' });
  await assert.rejects(app.import('a.json'), { code: 'ERR_IMPORT_ATTRIBUTE_MISSING' });
  await assert.rejects(app.import('a.mjs', JSON_TYPE), {
    code: 'ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE',
  });
  assert.strictEqual((await app.import('a.json', JSON_TYPE)).default, app.require('./a.json'));
});

test('data: URLs hold modules', async () => {
  const base64 = Buffer.from('export default "é"').toString('base64');
  assert.strictEqual((await import(`data:text/javascript;base64,${base64}`)).default, 'é');
  assert.strictEqual((await import('data:application/json,"é%21"', JSON_TYPE)).default, 'é!');
  await assert.rejects(import('data:text/plain,'), { code: 'ERR_UNKNOWN_MODULE_FORMAT' });
});

test('a graph that missed a file loads once the file exists', async (t) => {
  const app = project(t, { 'a.mjs': 'export * from "./b.mjs"', 'b.mjs': 'export const n = 1' });
  app.write('c.mjs', 'import "./a.mjs"; import "./d.mjs"');
  await assert.rejects(app.import('c.mjs'), {
    code: 'ERR_MODULE_NOT_FOUND',
    url: app.url('d.mjs'),
  });
  assert.strictEqual((await app.import('a.mjs')).n, 1);
  app.write('d.mjs', 'export default 2');
  assert.strictEqual((await app.import('d.mjs')).default, 2);
});

test('CommonJS has named exports, also through re-exports', async (t) => {
  const app = project(t, {
    'a.cjs': '\ufeffexports.own = 1;\r\nmodule.exports = { ...require("./b.cjs"), own: 1 };',
    'b.cjs': 'exports.passed = 2; exports["hid" + "den"] = 3;',
    'wrong.mjs': 'import { hidden as h } from "./a.cjs";',
  });
  const namespace = await app.import('a.cjs');
  assert.deepStrictEqual([namespace.own, namespace.passed, namespace.hidden], [1, 2, undefined]);
  assert.strictEqual(namespace.default, app.require('./a.cjs'));
  await assert.rejects(app.import('wrong.mjs'), /const \{ hidden: h \} = pkg;/);
});

test('the scan for exports reads nothing but the text, however that ends', async (t) => {
  const app = project(t);
  for (let length = 200; length > 100; length--) {
    app.write(`${length}.cjs`, `exports.a = 1; /*${')'.repeat(length)}*/`);
    assert.strictEqual((await app.import(`${length}.cjs`)).a, 1);
  }
});

test('a file that nests too deeply for the scan still loads', async (t) => {
  const app = project(t, { 'deep.cjs': `exports.a = 1; ${'{'.repeat(2100)}${'}'.repeat(2100)}` });
  assert.strictEqual((await app.import('deep.cjs')).default.a, 1);
});

test('require() loads ES modules that do not wait', async (t) => {
  const app = project(t, {
    'named.js': 'export let n = 1; export const bump = () => n++;',
    'default.mjs': 'export default 1',
    'custom.mjs': 'const value = 5; export { value as "module.exports" };',
    'waits.mjs': 'export default await 1',
    'cycle.mjs': 'import "./cycle.cjs"',
    'cycle.cjs': 'require("./cycle.mjs")',
  });
  const named = app.require('./named.js');
  named.bump();
  assert.strictEqual(named.n, 2);
  assert.strictEqual(named, await app.import('named.js'));
  assert.deepStrictEqual({ ...app.require('./default.mjs') }, { __esModule: true, default: 1 });
  assert.strictEqual(app.require('./custom.mjs'), 5);
  assert.throws(() => app.require('./waits.mjs'), { code: 'ERR_REQUIRE_ASYNC_MODULE' });
  assert.strictEqual((await app.import('waits.mjs')).default, 1);
  await assert.rejects(app.import('cycle.mjs'), { code: 'ERR_REQUIRE_CYCLE_MODULE' });
});

test('syntax decides only where no type is stated', async (t) => {
  const app = project(t, {
    'awaits.js': 'const require = await 1; globalThis.detected = require;',
    'module/package.json': { type: 'module' },
    'module/a.js': 'module.exports = 1',
    'broken.js': 'let a b',
  });
  t.after(() => delete globalThis.detected);
  await app.import('awaits.js');
  assert.strictEqual(globalThis.detected, 1);
  await assert.rejects(app.import('module/a.js'), /module is not defined in ES module scope/);
  await assert.rejects(app.import('broken.js'), SyntaxError);
});

test('named imports of a built-in follow it on request', async (t) => {
  const namespace = await import('node:os');
  const { hostname } = os;
  t.after(() => (os.hostname = hostname));
  os.hostname = () => 'patched';
  assert.strictEqual(namespace.hostname, hostname);
  syncBuiltinESMExports();
  assert.strictEqual(namespace.hostname(), 'patched');
});

test('WebAssembly imports from and exports to JavaScript', (t) => {
  const name = (text) => [text.length, ...Buffer.from(text)];
  const section = (id, ...bytes) => [id, bytes.length + 1, 1, ...bytes];
  // (import "./n.mjs" "n" (func (result i32))) (export "get" (func 0))
  const wasm = [
    ...Buffer.from('\0asm\x01\0\0\0'),
    ...section(1, 0x60, 0, 1, 0x7f),
    ...section(2, ...name('./n.mjs'), ...name('n'), 0, 0),
    ...section(7, ...name('get'), 0, 0),
  ];
  const { run } = project(t, {
    'a.wasm': Uint8Array.from(wasm),
    'n.mjs': 'export const n = () => 7;',
    'main.mjs': `import { get } from './a.wasm';
      import source compiled from './a.wasm';
      console.log(get(), compiled instanceof WebAssembly.Module);`,
  });
  assert.deepStrictEqual(run(['--no-warnings', 'main.mjs']), printed('7 true\n'));
});
