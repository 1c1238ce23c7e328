'use strict';

const assert = require('node:assert');
const { test } = require('node:test');
const { workbench } = require('./workbench');

test('npm packs, installs and runs a package, and so does npx', (t) => {
  const { tool, read } = workbench(t, {
    'package.json': { name: 'app', scripts: { hello: 'greet script' } },
    'greeter/package.json': {
      name: 'greeter',
      version: '1.0.0',
      bin: { greet: 'greet.js' },
      scripts: { postinstall: 'node -p process.execPath > installed-by' },
    },
    'greeter/greet.js': '#!/usr/bin/env node\nconsole.log(process.execPath, process.argv[2])',
  });
  assert.strictEqual(tool('npm', ['pack', './greeter']), 'greeter-1.0.0.tgz\n');
  assert.match(tool('npm', ['install', '--no-audit', './greeter-1.0.0.tgz']), /added 1 package/);
  assert.strictEqual(read('node_modules/greeter/installed-by'), `${process.execPath}\n`);
  assert.match(read('package-lock.json'), /"integrity": "sha512-/);
  assert.strictEqual(tool('npm', ['run', '--silent', 'hello']), `${process.execPath} script\n`);
  assert.strictEqual(tool('npx', ['greet', 'npx']), `${process.execPath} npx\n`);
});
