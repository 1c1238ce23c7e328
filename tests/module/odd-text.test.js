'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { differsFromNode } = require('../support/node');
const { printed, project } = require('./project');

test(
  'a byte order mark may precede a hashbang',
  differsFromNode('Node refuses it in CommonJS'),
  (t) => {
    const { run, write } = project(t, {
      'hooks.cjs':
        'require("module").registerHooks({ load: (url, context, next) => next(url, context) });',
    });
    for (const name of ['a.cjs', 'a.mjs', 'a.js', 'a.cts', 'a.mts', 'a.ts', 'detected.js']) {
      const tail = name === 'detected.js' ? 'export {};' : '';
      write(
        name,
        `\ufeff#!/usr/bin/env node\nconsole.log(/:(\\d+):/.exec(Error().stack)[1]);${tail}`,
      );
      for (const args of [
        [name],
        ['-e', `require('./${name}')`],
        ['-e', `import('./${name}')`],
        ['-r', './hooks.cjs', '-e', `import('./${name}')`],
      ]) {
        assert.deepEqual(run(['--no-warnings', ...args]), printed('2\n'), args.join(' '));
      }
      assert.deepEqual(run(['--check', name]), printed(''));
    }
    assert.deepEqual(run([], { input: '\ufeff#!/bin/sh\nconsole.log(2)' }), printed('2\n'));
  },
);

test('brackets in strings and comments do not hide the names of CommonJS', async (t) => {
  const app = project(t, { 'a.cjs': `${'"\\"("; \'{\'; // (\n'.repeat(3000)}exports.last = 1;` });
  assert.equal((await app.import('a.cjs')).last, 1);
});

test(
  'TypeScript of any depth is stripped or refused',
  differsFromNode('Node has other limits'),
  (t) => {
    const nested = (depth) => `type T = ${'['.repeat(depth)}1${']'.repeat(depth)}; console.log(1);`;
    const { run } = project(t, {
      'deep.ts': nested(9000),
      'deeper.ts': nested(20_000),
      // More tokens than any machine has stack for.
      'long.ts': `/* ${'.'.repeat(20_000_000)} */ console.log(1 as 1);`,
    });
    assert.deepEqual(run(['deep.ts']), printed('1\n'));
    assert.deepEqual(run(['long.ts']), printed('1\n'));
    assert.match(run(['deeper.ts']).stderr, /nested too deeply/);
  },
);
