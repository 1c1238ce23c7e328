'use strict';

const assert = require('node:assert');
const fs = require('node:fs');
const { stripTypeScriptTypes } = require('node:module');
const { test } = require('node:test');
const { printed, project } = require('./project');
const { differsFromNode } = require('../support/node');

test('each extension runs by require, by import and as the entry', async (t) => {
  const app = project(t, {
    'a.cts': 'const n: number = 1; exports.n = n; if (require.main === module) console.log(n);',
    'b.mts': 'export const n: number = 2; if (import.meta.main) console.log(n);',
    'c.ts':
      '\ufeffinterface I {}\r\nexports.n = 3 as number;\r\nif (require.main === module) console.log(3);',
    'esm/package.json': { type: 'module' },
    'esm/d.ts': 'export const n = 4 satisfies number; if (import.meta.main) console.log(n);',
    'e.ts':
      'import type { X } from "none"; export let n: X = 5; if (import.meta.main) console.log(n);',
  });
  for (const [i, name] of ['a.cts', 'b.mts', 'c.ts', 'esm/d.ts', 'e.ts'].entries()) {
    assert.strictEqual((await app.import(name)).n, i + 1);
    assert.strictEqual(app.require(`./${name}`).n, i + 1);
    assert.deepStrictEqual(app.run(['--no-warnings', name]), printed(`${i + 1}\n`));
  }
});

test('lines and columns stay where they are', (t) => {
  const app = project(t, {
    'a.ts': 'type T = {\n  a: 1 };\nconst é: T = null; throw new Error();',
  });
  assert.throws(() => app.require('./a.ts'), { stack: /a\.ts:3:26/ });
});

test('a syntax error names its place and its kind', (t) => {
  const app = project(t, { 'bad.ts': 'let a;\nlet é: = 1;', 'enum.ts': 'enum A {}' });
  assert.throws(() => app.require('./bad.ts'), {
    name: 'SyntaxError',
    code: 'ERR_INVALID_TYPESCRIPT_SYNTAX',
    stack: /bad\.ts:2\n[^]*let é: = 1;\n {7}\^\n/,
  });
  assert.throws(() => app.require('./enum.ts'), { code: 'ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX' });
});

test('installed packages are not stripped, unless private ones are allowed', async (t) => {
  const app = project(t, {
    'node_modules/open/a.ts': 'let a: 1;',
    'node_modules/@our/own/package.json': { private: true },
    'node_modules/@our/own/lib/a.mts': 'console.log(1 as 1);',
  });
  const code = 'ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING';
  assert.throws(() => app.require('open/a.ts'), { code });
  await assert.rejects(app.import('node_modules/@our/own/lib/a.mts'), { code });
  const run = (file) => app.run(['--experimental-strip-private-modules', '--no-warnings', file]);
  assert.deepStrictEqual(run('node_modules/@our/own/lib/a.mts'), printed('1\n'));
  assert.match(run('node_modules/open/a.ts').stderr, new RegExp(code));
});

test('a type that is imported as a value is a missing export', async (t) => {
  const app = project(t, { 'a.ts': 'export type A = 1;', 'b.mts': 'import { A } from "./a.ts";' });
  await assert.rejects(app.import('b.mts'), /does not provide an export named 'A'/);
});

test('input is TypeScript only if it is not JavaScript, or if it is said to be', (t) => {
  const app = project(t);
  const ambiguous = 'const f = (x) => x, T = 0; f<T>(7)';
  assert.deepStrictEqual(app.run(['-p', ambiguous]), printed('false\n'));
  assert.deepStrictEqual(
    app.run(['--input-type=commonjs-typescript', '-p', ambiguous]),
    printed('7\n'),
  );
  const input = 'import os from "node:os"; const end: string = os.EOL; console.log(end.length)';
  assert.deepStrictEqual(app.run([], { input }), printed('1\n'));
  assert.match(app.run(['-e', 'enum A {}']).stderr, /enum is not supported[^]*reserved word/);
});

test('--no-strip-types turns it off', (t) => {
  const app = project(t, { 'a.ts': 'let a: 1;' });
  assert.strictEqual(process.features.typescript, 'strip');
  assert.deepStrictEqual(
    app.run(['--no-strip-types', '-p', 'process.features.typescript']),
    printed('false\n'),
  );
  assert.match(app.run(['--no-strip-types', 'a.ts']).stderr, /Unexpected token ':'/);
});

test('the test runner finds TypeScript, and workers run it', (t) => {
  const app = project(t, {
    'work.mts':
      'import { parentPort } from "node:worker_threads"; parentPort!.postMessage("hello");',
    'a.test.ts':
      'new (require("node:worker_threads").Worker)("./work.mts").on("message", (m: string) => console.log(m));',
  });
  const { status, stdout } = app.run(['--test'], { env: { NODE_TEST_CONTEXT: undefined } });
  assert.strictEqual(status, 0);
  assert.match(stdout, /hello/);
});

test('a cached file that has changed is stripped anew', (t) => {
  const source = (n) => `${'type T = 1;\n'.repeat(2000)}console.log(${n} as T);`;
  const app = project(t, { 'a.ts': source(1) });
  assert.deepStrictEqual(app.run(['a.ts']), printed('1\n'));
  assert.deepStrictEqual(app.run(['a.ts']), printed('1\n'));
  fs.writeFileSync(app.at('a.ts'), source(2));
  assert.deepStrictEqual(app.run(['a.ts']), printed('2\n'));
});

test('stripTypeScriptTypes', () => {
  assert.strictEqual(
    stripTypeScriptTypes('let a: 1;', { sourceUrl: 'a.ts' }),
    'let a   ;\n\n//# sourceURL=a.ts',
  );
  assert.throws(() => stripTypeScriptTypes('', { mode: 'transform' }), {
    code: 'ERR_INVALID_ARG_VALUE',
  });
});

test(
  'deep nesting does not overflow the stack',
  differsFromNode("Node's stripper overflows"),
  () => {
    for (const opening of ['(', '!', 'a=>']) {
      assert.throws(() => stripTypeScriptTypes(opening.repeat(1e6)), { code: 'ERR_OUT_OF_RANGE' });
    }
    for (const opening of ['(', '[', '{', '!', 'a=>', '`${', 'a?1:', 'if(a)', '({a:']) {
      assert.throws(() => stripTypeScriptTypes(`${opening.repeat(2000)}@`), SyntaxError, opening);
    }
    const sum = `1${'+1'.repeat(20000)}`;
    assert.strictEqual(stripTypeScriptTypes(sum), sum);
  },
);
