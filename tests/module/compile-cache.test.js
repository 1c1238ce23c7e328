'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { differsFromNode } = require('../support/node');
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

/** What the log says became of the bytecode of `name`. */
function verdictOf(app, args, name, env = { NODE_COMPILE_CACHE: 'mine' }) {
  const { status, stderr } = app.run(args, { env: { ...env, NODE_DEBUG_NATIVE: 'COMPILE_CACHE' } });
  assert.equal(status, 0, stderr);
  return new RegExp(`${name} was (accepted|rejected|not initialized)`).exec(stderr)?.[1];
}

test('the cache has no folder to tell of until it is asked for', (t) => {
  const app = project(t, {
    'main.js': `const { enableCompileCache, getCompileCacheDir } = require('node:module');
      const before = getCompileCacheDir(), { directory } = enableCompileCache('mine');
      console.log(before, directory === __dirname + '/mine', getCompileCacheDir().startsWith(directory));`,
  });
  assert.deepEqual(app.run(['main.js']), printed('undefined true true\n'));
});

test('a portable cache moves with its program', (t) => {
  for (const [portable, verdict] of [
    ['1', 'accepted'],
    ['', 'not initialized'],
  ]) {
    const app = project(t, { 'old/a.mjs': 'export {}' });
    const run = (folder) =>
      verdictOf(app, [`${folder}/a.mjs`], 'a.mjs', {
        NODE_COMPILE_CACHE: `${folder}/cache`,
        NODE_COMPILE_CACHE_PORTABLE: portable,
      });
    assert.equal(run('old'), 'not initialized');
    fs.renameSync(app.at('old'), app.at('new'));
    assert.equal(run('new'), verdict);
  }
});

test('only a flag that shapes bytecode needs its own', differsFromNode('Node has more'), (t) => {
  const app = project(t, {
    'a.js': '',
    'natives.js': 'console.log(%IsSmi(1))',
    'late.js': 'require("node:v8").setFlagsFromString(process.argv[2]); require("./a.js");',
  });
  const run = (...args) => verdictOf(app, args, 'a.js');
  assert.equal(run('a.js'), 'not initialized');
  for (const flag of [
    '--initial-old-space-size=64',
    '--expose_gc',
    '--no-opt',
    '--stack-size=900',
  ]) {
    assert.equal(run(flag, 'a.js'), 'accepted', flag);
  }
  assert.equal(run('late.js', '--expose-gc --stack-trace-limit=3'), 'accepted');
  assert.equal(run('late.js', '--expose-gc --no-lazy'), 'not initialized');
  assert.equal(run('--allow-natives-syntax', 'a.js'), 'not initialized');
  assert.equal(run('--allow-natives-syntax', '--no-opt', 'a.js'), 'accepted');
  const env = { NODE_COMPILE_CACHE: 'mine' };
  assert.deepEqual(app.run(['--allow-natives-syntax', 'natives.js'], { env }), printed('true\n'));
  assert.match(app.run(['natives.js'], { env }).stderr, /SyntaxError/);
});
