'use strict';

const assert = require('node:assert');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { createInterface } = require('node:readline');
const { describe, test } = require('node:test');
const { project } = require('../module/project');

/** Starts a watcher. `until(pattern)` gives the lines up to the next that matches. */
function watching(t, files, args) {
  // Added first, so that the watcher has ended before its folder is removed.
  t.after(() => child.kill() && once(child, 'close'));
  const app = project(t, files);
  const child = spawn(process.execPath, args, {
    cwd: app.root,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function until(pattern) {
    const seen = [];
    while (!pattern.test(seen.at(-1) ?? '')) {
      const { value, done } = await lines.next();
      assert.ok(!done, seen.join('\n'));
      seen.push(value);
    }
    return seen.join('\n');
  }
  return { ...app, until };
}

describe('--watch', { concurrency: true, timeout: 60_000 }, () => {
  test('follows imports and requires, through a fault and a replaced file', async (t) => {
    const files = {
      'main.mjs': "import './deep/a.cjs';",
      'deep/a.cjs': "console.log(require('../b.json'))",
      'b.json': '1',
    };
    const { until, write, at } = watching(t, files, ['--watch', 'main.mjs']);
    assert.match(await until(/^Completed/), /^1$/m);
    write('b.json', '{');
    await until(/^Failed running 'main.mjs'/);
    write('new', '2');
    fs.renameSync(at('new'), at('b.json'));
    assert.match(await until(/^Completed/), /^2$/m);
  });

  test('ends the program first, and reads the env file afresh', async (t) => {
    const files = {
      'main.js': `process.on('SIGUSR2', () => process.exit(console.log('bye')));
        setInterval(() => {}, 99); console.log('value', process.env.VALUE);`,
      '.env': 'VALUE=1',
    };
    const args = ['--watch', '--watch-kill-signal=SIGUSR2', '--env-file=.env', 'main.js'];
    const { until, write } = watching(t, files, args);
    await until(/^value 1/);
    write('.env', 'VALUE=2');
    assert.match(await until(/^value/), /^bye$[^]*value 2/m);
  });

  test('watches a chosen folder', async (t) => {
    const files = { 'main.js': '', 'data/deep/a': '' };
    const { until, write } = watching(t, files, ['--watch-path', 'data', 'main.js']);
    await until(/^Completed/);
    write('data/deep/b', '');
    assert.match(await until(/^Completed/), /^Restarting 'main.js'/m);
  });

  test('runs the tests that a change concerns, and new ones', async (t) => {
    const source = (name) => `require('node:test')(${name})`;
    const files = {
      'a.test.js': source("require('./name.json')"),
      'b.test.js': source("'b'"),
      'name.json': '"first"',
    };
    const { until, write } = watching(t, files, ['--test', '--watch']);
    assert.match(await until(/duration_ms/), /first[^]*pass 2/);
    write('name.json', '"second"');
    assert.match(await until(/duration_ms/), /second[^]*pass 1/);
    write('c.test.js', source("'third'"));
    assert.match(await until(/duration_ms/), /third[^]*pass 1/);
  });
});
