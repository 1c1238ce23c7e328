'use strict';

const assert = require('node:assert');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { describe, test } = require('node:test');
const { printed, project } = require('../module/project');
const { differsFromNode } = require('../support/node');

const HOME = `gyre-${process.geteuid()}`;

function asNode(t, files) {
  const app = project(t, files);
  const env = { TMPDIR: app.root, PATH: `${app.root}:/usr/bin:/bin` };
  return { ...app, env, run: (...words) => app.run(['--as-node', ...words], { env }) };
}

describe('--as-node', differsFromNode('Node has no such option'), () => {
  test('node means this executable, in a command and in a #! line', (t) => {
    const { run, at } = asNode(t, { tool: '#!/usr/bin/env node\nconsole.log(process.execPath)' });
    fs.chmodSync(at('tool'), 0o755);
    assert.deepStrictEqual(run('tool'), printed(`${process.execPath}\n`));
    assert.deepStrictEqual(run('node', '-p', 'process.execPath'), printed(`${process.execPath}\n`));
    assert.deepStrictEqual(
      run('printf', '%s|', '--version', 'a b', ''),
      printed('--version|a b||'),
    );
    assert.deepStrictEqual(fs.readdirSync(at(HOME)), []);
  });

  test('the exit code is that of the command', (t) => {
    const { run } = asNode(t);
    assert.strictEqual(run('sh', '-c', 'exit 7').status, 7);
    assert.strictEqual(run('no-such-program').status, 127);
    assert.match(run().stderr, /--as-node requires a command/);
  });

  test('a signal reaches the command, and the link goes all the same', async (t) => {
    const { env, at } = asNode(t);
    const child = spawn(process.execPath, ['--as-node', 'sh', '-c', 'echo; exec sleep 60'], {
      env,
    });
    await once(child.stdout, 'data');
    child.kill('SIGINT');
    assert.deepStrictEqual(await once(child, 'close'), [null, 'SIGINT']);
    assert.deepStrictEqual(fs.readdirSync(at(HOME)), []);
  });

  test('a folder that others can write to is refused, and so is a link', (t) => {
    const { run, at, root } = asNode(t);
    fs.mkdirSync(at(HOME));
    fs.chmodSync(at(HOME), 0o777);
    assert.match(run('true').stderr, /not a private folder/);
    fs.rmdirSync(at(HOME));
    fs.symlinkSync(root, at(HOME));
    assert.match(run('true').stderr, /not a private folder/);
  });
});
