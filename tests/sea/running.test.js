'use strict';

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { on, once } = require('node:events');
const fs = require('node:fs');
const { createInterface } = require('node:readline');
const { test } = require('node:test');
const { printed } = require('../module/project');
const { differsFromNode } = require('../support/node');
const { application } = require('./application');

const reported = (result) => (assert.equal(result.stderr, ''), JSON.parse(result.stdout));

for (const useCodeCache of [false, true]) {
  test(`a script runs without its file, with useCodeCache: ${useCodeCache}`, (t) => {
    const script = `#!/usr/bin/env node
      console.log(JSON.stringify({
        argv: process.argv,
        names: [__filename, __dirname, module.filename],
        isMain: require.main === module && module.exports === exports,
        frame: new Error().stack.split('\\n')[1].trim(),
        text: '${'é😊'.repeat(500)}'.length,
      }));`;
    const app = application(t, script, { useCodeCache });
    fs.rmSync(app.at('main.js'));
    const words = ['--version', '--doctor', '--', '--node-options=--x'];
    assert.deepEqual(reported(app.start(words)), {
      argv: [app.at('app'), app.at('app'), ...words],
      names: [app.at('app'), app.root, app.at('app')],
      isMain: true,
      frame: 'at main.js:6:16',
      text: 1500,
    });
  });

  test(`an ES module runs, with useCodeCache: ${useCodeCache}`, (t) => {
    const script = `import { sep } from 'path';
      const { EOL } = await import('node:os');
      const code = await import('./other.mjs').catch((error) => error.code);
      console.log(JSON.stringify([sep, EOL, code, import.meta]));`;
    const fields = { mainFormat: 'module', useCodeCache, execArgv: ['--no-warnings'] };
    const app = application(t, script, fields, { 'other.mjs': '' });
    const meta = { dirname: app.root, filename: app.at('app'), main: true, url: app.url('app') };
    assert.deepEqual(reported(app.start()), ['/', '\n', 'ERR_UNKNOWN_BUILTIN_MODULE', meta]);
  });
}

test('only createRequire reaches a file', (t) => {
  const script = async () => {
    const refusals = [() => require('./other.js'), () => import('./other.js')];
    for (const load of refusals) await Promise.try(load).catch(({ code }) => console.log(code));
    console.log(require('node:module').createRequire(__filename)('./other.js'));
  };
  const fields = { disableExperimentalSEAWarning: false };
  const { stdout, stderr } = application(t, script, fields, {
    'other.js': 'exports.a = 1',
  }).start();
  assert.equal(stdout, `${'ERR_UNKNOWN_BUILTIN_MODULE\n'.repeat(2)}{ a: 1 }\n`);
  assert.match(stderr, /ExperimentalWarning: Single executable application is/);
  assert.equal(stderr.split('only supports loading built-in modules').length, 2);
});

test('a static import of a file is refused', (t) => {
  const files = { 'other.mjs': 'console.log(1)' };
  const result = application(t, "import './other.mjs';", { mainFormat: 'module' }, files).start();
  assert.deepEqual([result.status, result.stdout], [1, '']);
  assert.match(result.stderr, /ERR_UNKNOWN_BUILTIN_MODULE/);
});

test('a snapshot runs its main function, with its assets and options', (t) => {
  const script = () => {
    const builder = process.pid;
    require('node:v8').startupSnapshot.setDeserializeMainFunction(() => {
      const asset = require('node:sea').getAsset('a', 'utf8');
      console.log(builder !== process.pid, asset, process.argv[2], process.execArgv[0]);
    });
  };
  const fields = { useSnapshot: true, execArgv: ['--no-warnings'], assets: { a: 'a.txt' } };
  const app = application(t, script, fields, { 'a.txt': 'text' });
  assert.deepEqual(app.start(['word']), printed('true text word --no-warnings\n'));
});

test('a snapshot suits the flags in execArgv', (t) => {
  const execArgv = ['--use-strict'];
  const script = "require('v8').startupSnapshot.setDeserializeMainFunction(() => console.log(1))";
  assert.deepEqual(application(t, script, { useSnapshot: true, execArgv }).start(), printed('1\n'));
});

test('other flags pass a code cache over', differsFromNode('it warns'), (t) => {
  const app = application(t, 'console.log(1)', { useCodeCache: true, execArgvExtension: 'cli' });
  assert.deepEqual(app.start(['--node-options=--no-lazy']), printed('1\n'));
});

test('execArgvExtension says where further options come from', (t) => {
  const script = () =>
    console.log(process.title.slice(-3), process.execArgv, process.argv.slice(2));
  const outcomes = {
    none: "app [ '--no-warnings' ] [ '--node-options=--title=cli' ]\n",
    env: "env [ '--no-warnings' ] [ '--node-options=--title=cli' ]\n",
    cli: "cli [ '--no-warnings', '--title=cli' ] []\n",
  };
  for (const [execArgvExtension, stdout] of Object.entries(outcomes)) {
    const app = application(t, script, { execArgv: ['--no-warnings'], execArgvExtension });
    const result = app.start(['--node-options=--title=cli'], { NODE_OPTIONS: '--title=env' });
    assert.deepEqual(result, printed(stdout));
  }
});

test('no option makes it run something else', (t) => {
  const files = { 'first.js': "console.log('first')" };
  const app = application(t, "console.log('main')", { execArgvExtension: 'cli' }, files);
  for (const options of ['--eval=1', '--test', '--watch', '--check', '--import=./first.js']) {
    assert.deepEqual(app.start([`--node-options=${options}`]), printed('main\n'));
  }
  assert.deepEqual(app.start(['--node-options=-r ./first.js']), printed('first\nmain\n'));
});

test('a fork runs the application again', (t) => {
  const script = () => {
    if (process.send) process.send(process.argv.at(-1), () => process.disconnect());
    else require('node:child_process').fork(__filename, ['child']).on('message', console.log);
  };
  assert.deepEqual(application(t, script).start(), printed('child undefined\n'));
});

test('a debugger stops in the script', async (t) => {
  const app = application(t, 'console.log(1);');
  const child = spawn(app.at('app'), { env: { NODE_OPTIONS: '--inspect-brk=127.0.0.1:0' } });
  t.after(() => child.kill());
  const [line] = await once(createInterface(child.stderr), 'line');
  const socket = new WebSocket(line.match(/ws:\S+/)[0]);
  await once(socket, 'open');
  for (const [id, method] of ['Debugger.enable', 'Runtime.runIfWaitingForDebugger'].entries()) {
    socket.send(JSON.stringify({ id, method }));
  }
  const urls = new Map();
  for await (const [{ data }] of on(socket, 'message')) {
    const { method, params } = JSON.parse(data);
    if (method === 'Debugger.scriptParsed') urls.set(params.scriptId, params.url);
    if (method !== 'Debugger.paused') continue;
    assert.equal(urls.get(params.callFrames[0].location.scriptId), 'main.js');
    return socket.close();
  }
});
