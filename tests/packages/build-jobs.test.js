'use strict';

const assert = require('node:assert');
const { test } = require('node:test');
const { printed } = require('../module/project');
const { workbench } = require('./workbench');

const SOURCES = {
  'src/index.js': "import { twice } from './twice.js';\nconsole.log(twice(21));",
  'src/twice.js': 'export const twice = (number) => number * 2;\nexport const unused = "spare";',
};

test('tsc compiles, and finds a wrong type', (t) => {
  const { tool, run } = workbench(t, {
    'tsconfig.json': { compilerOptions: { lib: ['es5'], types: [], skipLibCheck: true } },
    'main.ts': 'declare const console: any;\nconst n: string = 42;\nconsole.log(n);',
  });
  assert.match(tool('tsc', [], 2), /^main\.ts\(2,7\): error TS2322/);
  assert.deepStrictEqual(run(['main.js']), printed('42\n'));
});

test('eslint reports and fixes, on worker threads', (t) => {
  const { tool, read } = workbench(t, {
    'eslint.config.mjs': "export default [{ rules: { 'prefer-const': 2, 'no-undef': 2 } }];",
    'a.js': 'let a = 1; export { a };',
    'b.js': 'missing();',
  });
  assert.match(tool('eslint', ['--fix', '--concurrency=2'], 1), /'missing' is not defined/);
  assert.strictEqual(read('a.js'), 'const a = 1; export { a };');
});

test('prettier formats by its configuration', (t) => {
  const { tool, read } = workbench(t, {
    '.prettierrc': 'singleQuote: true',
    'a.ts': 'let a:string="é"',
    'a.css': 'a{color:red}',
  });
  tool('prettier', ['--write', 'a.*']);
  assert.strictEqual(read('a.ts'), "let a: string = 'é';\n");
  assert.strictEqual(read('a.css'), 'a {\n  color: red;\n}\n');
});

test('esbuild bundles with a plugin, and transforms synchronously', async (t) => {
  const esbuild = require('esbuild');
  t.after(() => esbuild.stop());
  const { at, run } = workbench(t, SOURCES);
  const contents = 'export const twice = (number) => [number, number].join()';
  const setup = (build) => build.onLoad({ filter: /twice/ }, () => ({ contents }));
  await esbuild.build({
    entryPoints: [at('src/index.js')],
    bundle: true,
    outfile: at('out.js'),
    plugins: [{ name: 'other', setup }],
  });
  assert.deepStrictEqual(run(['out.js']), printed('21,21\n'));
  assert.strictEqual(esbuild.transformSync('let a: 1', { loader: 'ts' }).code, 'let a;\n');
});

test('webpack bundles and minifies', (t) => {
  const { tool, run, read } = workbench(t, SOURCES);
  assert.match(tool('webpack', ['--mode=production']), /compiled successfully/);
  assert.deepStrictEqual(run(['dist/main.js']), printed('42\n'));
  assert.doesNotMatch(read('dist/main.js'), /spare/);
});
