'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { printed, project } = require('./project');

const FILES = {
  'main.js': `const { enableCompileCache, flushCompileCache } = require('node:module');
    console.log(enableCompileCache(process.argv[2]).status, enableCompileCache('other').status);
    require('./large');
    flushCompileCache();`,
  'large.js': 'exports.n = 1;\n'.repeat(1000),
};

test('bytecode goes to the first folder that the program names', (t) => {
  const app = project(t, FILES);
  assert.deepEqual(app.run(['main.js', 'mine']), printed('1 2\n'));
  const entries = fs.readdirSync(app.at('mine'), { recursive: true, withFileTypes: true });
  assert.ok(entries.some((entry) => entry.isFile()));
  assert.equal(fs.existsSync(app.at('other')), false);
});

test('the environment has the last word, and a folder that cannot be made is reported', (t) => {
  const app = project(t, FILES);
  const run = (folder, env) => app.run(['main.js', folder], { env });
  assert.deepEqual(run('mine', { NODE_DISABLE_COMPILE_CACHE: '1' }), printed('3 3\n'));
  assert.deepEqual(run('mine', { NODE_COMPILE_CACHE: app.at('theirs') }), printed('2 2\n'));
  assert.deepEqual(run('main.js/below'), printed('0 1\n'));
});
