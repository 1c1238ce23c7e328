'use strict';

// `--cluster`: the signals that are meant for the program.

const assert = require('node:assert');
const { describe, test } = require('node:test');
const { program, serve } = require('./fixtures/supervised');
const { differsFromNode } = require('../support/node');

const SUITE = { concurrency: 2, timeout: 100_000, ...differsFromNode('Node has no --cluster') };

describe('signals to the supervisor', SUITE, () => {
  for (const signal of ['SIGUSR2', 'SIGURG']) {
    test(`${signal} reaches every process`, async (t) => {
      const listener = `process.on('${signal}', (name) => console.log(name, process.pid));`;
      const { child, pids, until } = await serve(t, 2, program({}, listener));
      child.kill(signal);
      for (const pid of pids) await until(new RegExp(`^${signal} ${pid}$`));
    });
  }

  test('SIGUSR2 ends no process that does not listen for it', async (t) => {
    const listener = `if (process.env.GYRE_CLUSTER_INDEX === '1')
      process.on('SIGUSR2', () => console.log('heard'));`;
    const { ask, child, pids, until } = await serve(t, 2, program({}, listener));
    child.kill('SIGUSR2');
    await until(/^heard/);
    const seen = new Set();
    while (seen.size < 2) seen.add((await ask()).pid);
    assert.deepStrictEqual(seen, new Set(pids));
  });

  for (const [signal, ...options] of [['SIGUSR2'], ['SIGALRM', '--report-signal=SIGALRM']]) {
    test(`every process writes a report on ${signal}`, async (t) => {
      const args = ['--report-on-signal', ...options];
      const { ask, child, pids, until } = await serve(t, 2, program(), args);
      child.kill(signal);
      for (const pid of pids) await until(new RegExp(`report\\.\\d+\\.\\d+\\.${pid}\\.`));
      assert.ok(pids.includes((await ask()).pid));
    });
  }
});
