'use strict';

const assert = require('node:assert');
const fs = require('node:fs');
const Module = require('node:module');
const { test } = require('node:test');
const { printed, project } = require('./project');

test('files load as people save them', (t) => {
  const { require } = project(t, {
    'bom.js': '\ufeffmodule.exports = "é";\r\n',
    'bom.json': '\ufeff{\r\n  "name": "é"\r\n}\r\n',
    tool: '#!/usr/bin/env node\r\nexports.ran = true; // no newline',
    'long.js': `/* ${'-'.repeat(5000)} */ module.exports = "日本語";`,
    'latin1.js': Buffer.from('// caf\xe9\nmodule.exports = 1;', 'latin1'),
  });
  assert.strictEqual(require('./bom'), 'é');
  assert.deepStrictEqual(require('./bom.json'), { name: 'é' });
  assert.deepStrictEqual(require('./tool'), { ran: true });
  assert.strictEqual(require('./long'), '日本語');
  assert.strictEqual(require('./latin1'), 1);
});

test('a module knows its place and its family', (t) => {
  const { require, at } = project(t, {
    'a.js':
      'require("./lib/b"); require("./lib/b"); module.exports = { module, self: this, __dirname };',
    'lib/b.js': '',
  });
  const { module: a, self, __dirname: folder } = require('./a');
  assert.deepStrictEqual([a.id, a.loaded, a.path, self], [at('a.js'), true, folder, {}]);
  assert.deepStrictEqual(a.children, [require.cache[at('lib/b.js')]]);
  assert.strictEqual(a.children[0].parent, a);
  assert.deepStrictEqual(a.children[0].paths.slice(0, 2), [
    at('lib/node_modules'),
    at('node_modules'),
  ]);
});

test('a module runs again only if it failed or left the cache', (t) => {
  const { require, write } = project(t, { 'a.js': 'throw new Error("first")' });
  assert.throws(() => require('./a'), /first/);
  write('a.js', 'module.exports = 2');
  assert.strictEqual(require('./a'), 2);
  write('a.js', 'module.exports = 3');
  assert.strictEqual(require('./a'), 2);
  delete require.cache[require.resolve('./a')];
  assert.strictEqual(require('./a'), 3);
});

test('a package installed in the middle of a load is found', (t) => {
  const { require } = project(t, {
    'setup.js': `
      const fs = require('fs');
      try { require('late'); } catch (error) { exports.before = error.code; }
      fs.mkdirSync(__dirname + '/node_modules');
      fs.writeFileSync(__dirname + '/node_modules/late.js', 'module.exports = "here"');
      exports.after = require('late');`,
  });
  assert.deepStrictEqual(require('./setup'), { before: 'MODULE_NOT_FOUND', after: 'here' });
});

test('errors name the file at fault', (t) => {
  const { require, at } = project(t, {
    'a.js': 'require("./gone")',
    'bad.js': '\nlet a b;',
    'bad.json': '{',
    'node_modules/p/package.json': { exports: './index.js' },
  });
  assert.throws(() => require('./a'), {
    code: 'MODULE_NOT_FOUND',
    requireStack: [at('a.js'), at('main.js')],
  });
  assert.throws(
    () => require('./bad.js'),
    (error) => error.stack.startsWith(`${at('bad.js')}:2\nlet a b;\n`),
  );
  assert.throws(
    () => require('./bad.json'),
    (error) => error.message.startsWith(at('bad.json')),
  );
  assert.throws(() => require('p/inner'), { code: 'ERR_PACKAGE_PATH_NOT_EXPORTED' });
  assert.throws(() => require('node:nothing'), { code: 'ERR_UNKNOWN_BUILTIN_MODULE' });
});

test('a cycle sees unfinished exports and warns of missing ones', (t) => {
  const { run } = project(t, {
    'a.js':
      'exports.early = 1; require("./b"); console.log(exports.__proto__ === Object.prototype);',
    'b.js': 'const a = require("./a"); console.log(a.early, a.late);',
    'main.js': 'console.log(Object.getPrototypeOf(require("./a")) === Object.prototype)',
  });
  const { stdout, stderr } = run(['main.js']);
  assert.match(stdout, /^1 undefined\n\w+\ntrue\n$/);
  assert.match(stderr, /non-existent property 'late'/);
});

test('transpilers and aliases can patch the loader', (t) => {
  const { require, at } = project(t, { 'a.up.txt': 'quiet' });
  const { _resolveFilename: original } = Module;
  t.after(() => {
    Module._resolveFilename = original;
    delete require.extensions['.up.txt'];
  });
  Module._resolveFilename = (request, ...rest) => original(request.replace(/^~/, at('.')), ...rest);
  require.extensions['.up.txt'] = (module, filename) => {
    const compile = module._compile;
    module._compile = (text) =>
      compile.call(module, `exports.text = '${text.toUpperCase()}'`, filename);
    require.extensions['.js'](module, filename);
  };
  assert.deepStrictEqual(require('~/a'), { text: 'QUIET' });
});

test('source is read through a patched fs.readFileSync', (t) => {
  const { require } = project(t, { 'a.js': 'module.exports = "disk"' });
  const { readFileSync } = fs;
  t.after(() => (fs.readFileSync = readFileSync));
  fs.readFileSync = (...args) => readFileSync(...args).replace('disk', 'patched');
  assert.strictEqual(require('./a'), 'patched');
});

test('NODE_PATH and --conditions steer the search', (t) => {
  const { run, at } = project(t, {
    'shared/p/package.json': { exports: { beta: './beta.js', default: './stable.js' } },
    'shared/p/beta.js': 'console.log("beta")',
  });
  const env = { NODE_PATH: at('shared') };
  assert.deepStrictEqual(run(['-C', 'beta', '-e', 'require("p")'], { env }), printed('beta\n'));
});

test('findPackageJSON finds the root of a package or the scope of a file', (t) => {
  const { at, url } = project(t, {
    'package.json': {},
    'lib/a.js': '',
    'node_modules/p/package.json': { exports: {} },
  });
  assert.strictEqual(
    Module.findPackageJSON('p', url('main.js')),
    at('node_modules/p/package.json'),
  );
  assert.strictEqual(Module.findPackageJSON('./lib/a.js', at('main.js')), at('package.json'));
});
