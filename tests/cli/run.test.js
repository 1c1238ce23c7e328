'use strict';

const assert = require('node:assert');
const fs = require('node:fs');
const { test } = require('node:test');
const { printed, project } = require('../module/project');

const scripts = { show: 'show', where: 'echo "$NODE_RUN_SCRIPT_NAME $PWD"', fail: 'exit 3' };

test('a script finds local tools, and its arguments stay text', (t) => {
  const { run, at } = project(t, {
    'package.json': `\ufeff${JSON.stringify({ scripts })}`,
    'node_modules/.bin/show': '#!/bin/sh\nprintf "%s|" "$@"',
  });
  fs.chmodSync(at('node_modules/.bin/show'), 0o755);
  const words = ["it's", '$HOME; *', '', '--help'];
  assert.deepStrictEqual(run(['--run', 'show', '--', ...words]), printed(`${words.join('|')}|`));
});

test('a script runs in its package, and its failure is ours', (t) => {
  const { run, root } = project(t, { 'package.json': { scripts } });
  assert.deepStrictEqual(run(['--run', 'where']), printed(`where ${root}\n`));
  assert.strictEqual(run(['--run', 'fail']).status, 1);
});

test('a script that cannot be found is explained', (t) => {
  const { run, write } = project(t, { 'package.json': { scripts } });
  assert.match(run(['--run', 'other']).stderr, /Missing script: "other"[^]*fail: exit 3/);
  write('package.json', '{');
  assert.match(run(['--run', 'show']).stderr, /Can't parse .*package\.json/);
});
