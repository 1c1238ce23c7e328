'use strict';

// `--cluster`: starting, and processes that end unasked.

const assert = require('node:assert');
const { once } = require('node:events');
const { renameSync } = require('node:fs');
const net = require('node:net');
const { availableParallelism } = require('node:os');
const { describe, test } = require('node:test');
const { project } = require('../module/project');
const { keepAlive, launch, program, serve, untilDraining } = require('./fixtures/supervised');
const { differsFromNode } = require('../support/node');

describe(
  '--cluster',
  { concurrency: 4, timeout: 100_000, ...differsFromNode('Node has no --cluster') },
  () => {
    test('every process gets connections, and has an index', async (t) => {
      const { ask, pids } = await serve(t, 3);
      const indexes = new Map();
      while (indexes.size < 3) await ask().then(({ pid, index }) => indexes.set(pid, index));
      assert.deepStrictEqual(new Set(indexes.keys()), new Set(pids));
      assert.deepStrictEqual(new Set(indexes.values()), new Set(['0', '1', '2']));
    });

    test('runs a program that finishes once for each CPU, with its options', (t) => {
      const { run } = project(t, {
        'first.js': "console.log('first')",
        'main.js': 'console.log(JSON.stringify([process.execArgv, process.argv.slice(2)]))',
      });
      const { status, stdout } = run(['--cluster', '-r', './first.js', 'main.js', '--cluster=5']);
      const lines = ['[["-r","./first.js"],["--cluster=5"]]', 'first'];
      const expected = lines.flatMap((line) => Array(availableParallelism()).fill(line));
      assert.deepStrictEqual([status, stdout.trim().split('\n').sort()], [0, expected]);
    });

    test('refuses what makes no sense', (t) => {
      const { run } = project(t, { 'main.js': '' });
      const refusals = {
        '--cluster': /requires specifying a file/,
        '--cluster=0 main.js': /whole number from 1 to 1024/,
        '--cluster=1025 main.js': /whole number from 1 to 1024/,
        '--cluster=two main.js': /whole number from 1 to 1024/,
        '--cluster --cluster-timeout=5s main.js': /--cluster-timeout must be a whole number/,
        '--cluster --cluster-blocked-timeout=-1 main.js': /whole number from 0 to/,
        '--cluster --cluster-status=localhost main.js': /must be PORT or HOST:PORT/,
        '--cluster --cluster-status=65536 main.js': /must be PORT or HOST:PORT/,
        '--cluster-status=0 main.js': /must be used with --cluster/,
        '--cluster-timeout=5 main.js': /must be used with --cluster/,
        '--cluster --watch main.js': /not both/,
        '--cluster -e 1': /not both/,
      };
      for (const [words, message] of Object.entries(refusals)) {
        const { status, stderr } = run(words.split(' '));
        assert.strictEqual(status, 9, words);
        assert.match(stderr, message);
      }
      assert.strictEqual(run(['main.js'], { env: { NODE_OPTIONS: '--cluster' } }).status, 9);
    });

    test('ends with the code of a program that cannot start', async (t) => {
      const { closed, until } = launch(t, ['--cluster=2'], 'process.exit(5)');
      await until(/failed to start: process \d+ ended with code 5/);
      assert.strictEqual(await closed, 5);
    });

    test('ends if the port is taken', async (t) => {
      const owner = net.createServer().listen(0, '127.0.0.1');
      t.after(() => owner.close());
      await once(owner, 'listening');
      const text = `require('net').createServer().listen(${owner.address().port}, '127.0.0.1')`;
      const { closed, until } = launch(t, ['--cluster=2'], text);
      await until(/EADDRINUSE/);
      assert.strictEqual(await closed, 1);
    });

    test('a program that would make its own cluster runs as its worker', async (t) => {
      const text = `const cluster = require('node:cluster');
      if (cluster.isPrimary) throw new Error('primary');
      ${program()}`;
      const { ask, pids } = await serve(t, 2, text);
      assert.ok(pids.includes((await ask()).pid));
    });

    test('restarts with back-off, and connections wait meanwhile', async (t) => {
      const { ask, at, until, write } = await serve(t, 1, program(), ['--cluster-timeout=100000']);
      write('main.js', 'process.exit(3)');
      await assert.rejects(ask('/crash'), { code: 'ECONNRESET' });
      await until(/ended with code 7; starting another in 100 ms/);
      const waiting = ask();
      await until(/ended with code 3; starting another in 200 ms/);
      await until(/ended with code 3; starting another in 400 ms/);
      // In one step: an empty file would be a program that has finished.
      write('next.js', program({ version: 2 }));
      renameSync(at('next.js'), at('main.js'));
      assert.strictEqual((await waiting).version, 2);
    });

    test('the others serve while a killed process is replaced', async (t) => {
      const { ask, pids, until } = await serve(t, 2);
      process.kill(pids[0], 'SIGKILL');
      await until(/died of SIGKILL/);
      assert.notStrictEqual((await ask()).pid, pids[0]);
      const [, successor] = await until(/^listening \d+ (\d+)/);
      while ((await ask()).pid !== Number(successor));
    });

    test('a process that dies of a signal without a name is replaced', async (t) => {
      const { ask, pids, until } = await serve(t, 1);
      const REAL_TIME_SIGNAL = 40;
      process.kill(pids[0], REAL_TIME_SIGNAL);
      await until(/died of a signal/);
      assert.notStrictEqual((await ask()).pid, pids[0]);
    });

    test('a process that is sent SIGTERM drains, and is replaced', async (t) => {
      const { ask, pids, port, until } = await serve(t, 1);
      const agent = keepAlive(t);
      const held = ask('/hold');
      await Promise.all([ask('/', agent), until(/^holding/)]);
      process.kill(pids[0], 'SIGTERM');
      await untilDraining(port, agent);
      assert.notStrictEqual((await ask()).pid, pids[0]);
      process.kill(pids[0], 'SIGUSR2');
      assert.strictEqual((await held).pid, pids[0]);
    });

    test('a process that has no descriptor left leaves connections to the others', async (t) => {
      const hoard = `if (process.env.GYRE_CLUSTER_INDEX === '0') server.prependListener('listening', () => {
      process.stdout;
      require('child_process').execFileSync('prlimit', ['--pid=' + process.pid, '--nofile=3']);
    });`;
      const { ask } = await serve(t, 2, program({}, hoard));
      for (let count = 0; count < 6; count++) assert.strictEqual((await ask()).index, '1');
    });

    test('the processes of a killed supervisor finish their requests, and end', async (t) => {
      const { ask, child, closed, until } = await serve(t, 2);
      const held = ask('/hold');
      const [, pid] = await until(/^holding (\d+)/);
      child.kill('SIGKILL');
      await once(child, 'exit');
      process.kill(Number(pid), 'SIGUSR2');
      assert.strictEqual((await held).pid, Number(pid));
      assert.strictEqual(await closed, 'SIGKILL');
    });
  },
);
