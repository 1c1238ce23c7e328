'use strict';

const assert = require('node:assert');
const fs = require('node:fs');
const { test } = require('node:test');
const { printed, project } = require('./project');

test('the main file is found like a require() and through links', (t) => {
  const { run, at } = project(t, {
    'app/index.js': 'console.log(require.main === module, module.id, __filename)',
    'esm.js': 'console.log(import.meta.main)',
  });
  fs.symlinkSync('app/index.js', at('link'));
  assert.deepStrictEqual(run(['app']), printed(`true . ${at('app/index.js')}\n`));
  assert.deepStrictEqual(run(['link']), printed(`true . ${at('app/index.js')}\n`));
  assert.deepStrictEqual(run(['esm']), printed('true\n'));
  const { status, stderr } = run(['absent.js']);
  assert.strictEqual(status, 1);
  assert.ok(stderr.includes(`Cannot find module '${at('absent.js')}'`), stderr);
});

test('--eval, --print and standard input run scripts and modules', (t) => {
  const { run } = project(t, { 'n.cjs': 'module.exports = 2' });
  assert.deepStrictEqual(run(['-p', 'path.basename("a/b") + require("./n.cjs")']), printed('b2\n'));
  assert.deepStrictEqual(run(['-e', 'import n from "./n.cjs"; console.log(n)']), printed('2\n'));
  assert.deepStrictEqual(run([], { input: 'console.log(__filename)\r\n' }), printed('[stdin]\n'));
  const input = 'console.log(typeof require)';
  assert.deepStrictEqual(run(['--input-type=module', '-'], { input }), printed('undefined\n'));
  const crypto = 'typeof crypto.createHash + typeof globalThis.crypto.createHash';
  assert.deepStrictEqual(run(['-p', crypto]), printed('functionundefined\n'));
  assert.match(run(['-p', 'await 1']).stderr, /ERR_EVAL_ESM_CANNOT_PRINT/);
});

test('--require runs before --import, and each is awaited', (t) => {
  const { run } = project(t, {
    'first.js': 'console.log(1, module.isPreloading)',
    'second.mjs': 'await new Promise(setImmediate); console.log(2)',
    'main.js': 'console.log(3, require.main === module)',
  });
  const args = ['--import', './second.mjs', '-r', './first', 'main.js'];
  assert.deepStrictEqual(run(args), printed('1 true\n2\n3 true\n'));
});

test('--check compiles without running', (t) => {
  const { run } = project(t, { 'good.js': 'console.log(1); return', 'bad.mjs': '\nreturn' });
  assert.deepStrictEqual(run(['-c', 'good.js']), printed(''));
  const { status, stderr } = run(['-c', 'bad.mjs']);
  assert.strictEqual(status, 1);
  assert.match(stderr, /bad\.mjs:2\nreturn\n\^+\n\nSyntaxError/);
});

test('an await that can never settle ends with code 13 and says where', (t) => {
  const { run, url } = project(t, {
    'main.mjs': 'import "./stuck.mjs"',
    'stuck.mjs': '\nawait new Promise(() => {});',
    'rescued.mjs': 'await new Promise((resolve) => process.once("beforeExit", resolve));',
  });
  const { status, stderr } = run(['main.mjs']);
  assert.strictEqual(status, 13);
  assert.ok(stderr.includes(`top-level await at ${url('stuck.mjs')}:2\nawait new`), stderr);
  assert.deepStrictEqual(run(['rescued.mjs']), printed(''));
});

test('a failed import says what require() would have found', (t) => {
  const { run } = project(t, { 'main.mjs': 'import "./my lib"', 'my lib/index.js': '' });
  assert.match(run(['main.mjs']).stderr, /Did you mean to import "\.\/my%20lib\/index\.js"\?/);
});

test('a failed assertion in an ES module is not blamed on the code that reports it', (t) => {
  const app = project(t, { 'a.mjs': 'import assert from "assert"; assert.strictEqual(1, 2)' });
  const { stderr } = app.run(['a.mjs']);
  assert.match(stderr, /1 !== 2/);
  assert.doesNotMatch(stderr, /errors\/stack/);
});

test('a package cannot be resolved from a parent that is not a file', (t) => {
  const code = `for (const parent of ['http://localhost/a.js', 'data:,']) {
    try { import.meta.resolve('p', parent) } catch (error) { console.log(error.code) }
  }`;
  const { stdout } = project(t).run(['--experimental-import-meta-resolve', '-e', code]);
  assert.equal(stdout, 'ERR_INVALID_URL\nERR_UNSUPPORTED_RESOLVE_REQUEST\n');
});
