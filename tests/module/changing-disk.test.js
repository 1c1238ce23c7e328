'use strict';

// What the disk cannot answer, or answered earlier, must not lead to another module.

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');
const { printed, project } = require('./project');

const word = (text) => `module.exports = '${text}';`;

test('without a descriptor, a package is an error and not its index', (t) => {
  const { root } = project(t, {
    'node_modules/p/package.json': { main: 'main.js' },
    'node_modules/p/main.js': word('main'),
    'node_modules/p/index.js': word('index'),
  });
  const program = `const held = [];
    try { for (;;) held.push(fs.openSync('/dev/null')); } catch {}
    let failure;
    try { require('p'); } catch (error) { failure = error; }
    held.forEach((fd) => fs.closeSync(fd));
    console.log(failure.code, failure.message.split(': ')[1], require('p'));`;
  const command = ['-c', 'ulimit -n 64; exec "$@"', '-', process.execPath, '-e', program];
  assert.equal(
    execFileSync('sh', command, { cwd: root, encoding: 'utf8' }),
    'ERR_INVALID_PACKAGE_CONFIG too many open files. main\n',
  );
});

test('a package.json that cannot be read is an error, and a folder of that name is none', async (t) => {
  const app = project(t, {
    'node_modules/loop/index.js': '',
    'node_modules/odd/index.js': word('index'),
    'node_modules/odd/package.json/file': '',
    'importer.mjs': 'import "loop";',
  });
  fs.symlinkSync('package.json', app.at('node_modules/loop/package.json'));
  const failure = { code: 'ERR_INVALID_PACKAGE_CONFIG', message: /^Cannot read package config/ };
  assert.throws(() => app.require('loop'), failure);
  assert.throws(() => app.require('./node_modules/loop/index.js'), failure);
  await assert.rejects(app.import('importer.mjs'), failure);
  assert.equal(app.require('odd'), 'index');
});

test('a file that a running module creates is found before a later candidate', (t) => {
  const { run } = project(t, {
    'node_modules/p/index.js': word('outer'),
    'node_modules/other.js': '',
    'app/settings.json': '"json"',
    'app/deep/ask.js': 'module.exports = require("../settings");',
    'app/main.js': `const fs = require('fs');
      require('other');
      require('./settings');
      fs.mkdirSync('app/node_modules/p', { recursive: true });
      fs.writeFileSync('app/node_modules/p/index.js', "${word('inner')}");
      fs.writeFileSync('app/settings.js', "${word('js')}");
      console.log(require('p'), require('./deep/ask'));`,
  });
  assert.deepEqual(run(['app/main.js']), printed('inner js\n'));
});
