'use strict';

// Packages that patch the module loader.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { project } = require('../module/project');

test('pirates transforms the files that it matches', (t) => {
  const app = project(t, {
    'a.js': 'module.exports = [ANSWER, require("./b.fact")]',
    'b.fact': '',
  });
  const transform = (code) => code.replace('ANSWER', '42') || 'module.exports = "made"';
  t.after(require('pirates').addHook(transform, { exts: ['.js', '.fact'] }));
  assert.deepEqual(app.require('./a'), [42, 'made']);
});

test('proxyquire replaces a dependency for one load', (t) => {
  const app = project(t, { 'a.js': 'module.exports = require("./b").n', 'b.js': 'exports.n = 1' });
  assert.equal(require('proxyquire')(app.at('a.js'), { './b': { n: 2 } }), 2);
  assert.equal(app.require('./a'), 1);
});

test('require-in-the-middle wraps a built-in and a package', (t) => {
  const app = project(t, { 'node_modules/p/index.js': 'exports.own = true' });
  const { Hook } = require('require-in-the-middle');
  const hook = new Hook(['os', 'p'], (exports, name) => ({ ...exports, wrapped: name }));
  t.after(() => hook.unhook());
  assert.equal(app.require('os').wrapped, 'os');
  assert.deepEqual(app.require('p'), { own: true, wrapped: 'p' });
});
