'use strict';

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { printed, project } = require('./project');
const { differsFromNode } = require('../support/node');

const TEXT_HOOKS = `
  import { readFile } from 'node:fs/promises';
  let suffix = '';
  export function initialize(data) { suffix = data ?? ''; }
  export async function load(url, context, next) {
    if (!url.endsWith('.txt')) return next(url);
    const text = JSON.stringify(await readFile(new URL(url), 'utf8') + suffix);
    return { format: 'module', source: 'export default ' + text, shortCircuit: true };
  }`;

function runWith(t, hooks, main) {
  const app = project(t, { 'hooks.mjs': hooks, 'main.mjs': main });
  return app.run(['--no-warnings', '--loader', './hooks.mjs', 'main.mjs']);
}

test('register() passes data to hooks that serve later imports', (t) => {
  const app = project(t, {
    'hooks.mjs': TEXT_HOOKS,
    'a.txt': 'hello',
    'main.mjs': `import { register } from 'node:module';
      register('./hooks.mjs', import.meta.url, { data: '!' });
      console.log((await import('./a.txt')).default);`,
  });
  assert.deepEqual(app.run(['--no-warnings', 'main.mjs']), printed('hello!\n'));
});

test('a loader is loaded through those before it, and workers have them too', (t) => {
  const app = project(t, {
    'first.mjs': TEXT_HOOKS,
    'second.mjs': `import target from './target.txt';
      export const resolve = (name, context, next) => next(name === 'alias' ? target : name);`,
    'target.txt': './a.txt',
    'a.txt': 'found',
    'main.mjs': `import text from 'alias';
      import { Worker, isMainThread } from 'node:worker_threads';
      console.log(text, isMainThread);
      if (isMainThread) new Worker(new URL(import.meta.url));`,
  });
  const loaders = ['--loader', './first.mjs', '--experimental-loader', './second.mjs'];
  assert.deepEqual(
    app.run(['--no-warnings', ...loaders, 'main.mjs']),
    printed('found true\nfound false\n'),
  );
});

test('what a hook throws reaches the importer with its properties', (t) => {
  const hooks = `export function resolve(name, context, next) {
    if (name === 'bad') throw Object.assign(new RangeError('no'), { code: 'MINE' });
    return next(name);
  }`;
  const main = 'import("bad").catch((e) => console.log(e instanceof RangeError, e.code))';
  assert.deepEqual(runWith(t, hooks, main), printed('true MINE\n'));
});

test('a hook that never settles does not hang the program', (t) => {
  const hooks = `export const resolve = (name, context, next) =>
    name === 'stuck' ? new Promise(() => {}) : next(name);`;
  assert.equal(runWith(t, hooks, 'await import("stuck")').status, 13);
});

test('the end of the hooks thread is the end of the program', (t) => {
  assert.equal(runWith(t, 'export const load = () => process.exit(42)', '').status, 42);
});

test(
  'an uncaught error on the hooks thread is one of the program',
  differsFromNode('Node aborts'),
  (t) => {
    const crash = 'export const load = () => new Promise(() => setTimeout(() => missing()))';
    const { status, stderr } = runWith(t, crash, '');
    assert.equal(status, 1);
    assert.match(stderr, /missing is not defined/);
  },
);

test(
  'a hooks thread that runs out of memory does not leave the program waiting',
  differsFromNode('Node waits for ever'),
  (t) => {
    const app = project(t, {
      'hooks.mjs':
        'export function load() { for (const all = []; ; ) all.push(Array(1e5).fill(1)) }',
      'main.mjs': '',
    });
    const { status } = app.run(['--max-old-space-size=32', '--loader', './hooks.mjs', 'main.mjs']);
    assert.notEqual(status, 0);
  },
);

test('a hook must call the next one or say that it does not', (t) => {
  const { stderr } = runWith(t, 'export const resolve = (url) => ({ url })', '');
  assert.match(stderr, /ERR_LOADER_CHAIN_INCOMPLETE.*hooks\.mjs 'resolve'/);
});

test(
  'a warning of a hook is printed, however soon the program ends',
  differsFromNode('it loses the warning'),
  (t) => {
    for (const ending of ['return next("node:os")', 'throw new Error()']) {
      const app = project(t, {
        'hooks.mjs': `export function resolve(name, context, next) {
          if (name !== 'other') return next(name);
          process.emitWarning('careful');
          ${ending};
        }`,
        'main.mjs': 'import("other").finally(() => process.exit())',
      });
      assert.match(app.run(['--loader', './hooks.mjs', 'main.mjs']).stderr, /Warning: careful/);
    }
  },
);

test('what hooks have printed reaches a slow reader before the program ends', async (t) => {
  const app = project(t, {
    'hooks.mjs': 'console.log("x".repeat(3e6));',
    'main.mjs': 'process.on("exit", () => console.error("ending"));',
  });
  const args = ['--no-warnings', '--loader', './hooks.mjs', 'main.mjs'];
  const child = spawn(process.execPath, args, { cwd: app.root });
  // A listener keeps the stream from being emptied when the child exits.
  child.stdout.on('readable', () => {});
  await once(child.stderr, 'data');
  assert.equal((await text(child.stdout)).length, 3e6 + 1);
});
