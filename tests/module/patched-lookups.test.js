'use strict';

// Packagers and zip-backed installs replace what the loaders know of the disk.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { printed, project } = require('./project');

const PRELUDE = 'const fs = require("fs"), Module = require("module"), root = __dirname;';

function run(t, main, files = {}) {
  return project(t, { ...files, 'main.js': PRELUDE + main }).run(['--no-warnings', 'main.js']);
}

test('fs.realpathSync steers require() and import', (t) => {
  const files = { 'a.js': 'exports.is = "a"', 'b.js': 'exports.is = "b"' };
  Object.assign(files, { 'a.mjs': 'export let is = "a"', 'b.mjs': 'export let is = "b"' });
  const main = `
    fs.realpathSync = (path) => path.replace('/a.', '/b.');
    import('./a.mjs').then(({ is }) => console.log(require('./a').is, is));`;
  assert.deepEqual(run(t, main, files), printed('b b\n'));
});

test('require() finds what is only in Module._stat and Module._readPackage', (t) => {
  const main = `
    const files = { [root + '/node_modules/p/lib/x.js']: 'exports.n = require("./y") + 1' };
    files[root + '/node_modules/p/lib/y.json'] = '41';
    const { _stat, _readPackage } = Module;
    const isFolder = (path) => Object.keys(files).some((file) => file.startsWith(path + '/'));
    Module._stat = (path) => (path in files ? 0 : isFolder(path) ? 1 : _stat(path));
    Module._readPackage = (path) =>
      path.endsWith('/p') ? { exists: true, type: 'none', exports: './lib/x.js' } : _readPackage(path);
    const { readFileSync } = fs;
    fs.realpathSync = (path) => path;
    fs.readFileSync = (path, encoding) => files[path] ?? readFileSync(path, encoding);
    console.log(require('p').n, require('q').is);
    import('p').catch((error) => console.log(error.code));`;
  const files = { 'node_modules/q/package.json': { main: 'm' } };
  files['node_modules/q/m.js'] = 'exports.is = "real"';
  assert.deepEqual(run(t, main, files), printed('42 real\nERR_MODULE_NOT_FOUND\n'));
});

test('what a patch throws comes out of require(), and a patch may load modules', (t) => {
  const main = `
    const { _stat } = Module;
    Module._stat = (path) => {
      if (path.endsWith('/bad')) throw 'refused';
      if (path.endsWith('/a')) require('./b');
      return _stat(path);
    };
    try { require('./bad'); } catch (error) { console.log(error); }
    require('./a');`;
  const files = { 'bad.js': '', 'a.js': 'console.log("a")', 'b.js': 'console.log("b")' };
  assert.deepEqual(run(t, main, files), printed('refused\nb\na\n'));
});

test('import asks a patched fs.readFileSync by URL, and require() by path', (t) => {
  const main = `
    const { readFileSync } = fs;
    fs.readFileSync = (file, encoding) => {
      console.log(file instanceof URL, encoding);
      return readFileSync(file, encoding);
    };
    require('./a.js');
    import('./b.mjs').then(() => import('./c.cjs'));`;
  assert.deepEqual(
    run(t, main, { 'a.js': '', 'b.mjs': '', 'c.cjs': '' }),
    printed('false utf8\ntrue undefined\ntrue undefined\n'),
  );
});
