'use strict';

// `--cluster-blocked-timeout`. A slow machine can only make these tests longer.

const assert = require('node:assert');
const { describe, test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { program, serve } = require('./fixtures/supervised');
const { differsFromNode } = require('../support/node');

const SUITE = { concurrency: 2, timeout: 100_000, ...differsFromNode('Node has no --cluster') };

const LIMIT = ['--cluster-blocked-timeout=2000'];
const PAST_THE_LIMIT = 4000;
const HOLD = `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${PAST_THE_LIMIT});`;

/** A program that runs `code` on a request for `/run`. */
const running = (code) =>
  program({}, `server.prependListener('request', ({ url }) => { if (url === '/run') {${code}} });`);

async function assertSpared({ ask, lines, pids }) {
  assert.strictEqual((await ask()).pid, pids[0]);
  assert.doesNotMatch(lines.join('\n'), /has been blocked/);
}

describe('a blocked process', { ...SUITE, concurrency: 4 }, () => {
  test('prints its stack and is replaced, and no waiting connection is lost', async (t) => {
    const { ask, pids, until } = await serve(t, 1, program(), LIMIT);
    const cut = assert.rejects(ask('/block'), { code: 'ECONNRESET' });
    await until(/^blocked/);
    const waiting = [ask(), ask()];
    await until(new RegExp(`loop of process ${pids[0]} has been blocked for 2000 ms`));
    await until(new RegExp(`the stack of process ${pids[0]}:`));
    assert.match((await until(/^ {4}at .*/))[0], /respond .*server\.js:\d+/);
    await cut;
    for (const { pid } of await Promise.all(waiting)) assert.notStrictEqual(pid, pids[0]);
  });

  test('is replaced from native code too', async (t) => {
    const { ask, pids, until } = await serve(
      t,
      1,
      running("require('child_process').execFileSync('sleep', ['100'])"),
      LIMIT,
    );
    await assert.rejects(ask('/run'), { code: 'ECONNRESET' });
    await until(/gave no stack from native code, and was killed/);
    assert.notStrictEqual((await ask()).pid, pids[0]);
  });

  test('is spared while it starts, up to the end of its listen callback', async (t) => {
    const text = HOLD + program({}, `server.on('listening', () => {${HOLD}});`);
    await assertSpared(await serve(t, 1, text, LIMIT));
  });

  test('is spared if the limit is 0', async (t) => {
    const cluster = await serve(t, 1, running(HOLD), ['--cluster-blocked-timeout=0']);
    await cluster.ask('/run');
    await assertSpared(cluster);
  });

  for (const whom of ['it', 'the whole cluster']) {
    test(`is spared while ${whom} is stopped`, async (t) => {
      const cluster = await serve(t, 1, program(), LIMIT);
      await cluster.ask();
      const target = whom === 'it' ? cluster.pids[0] : -cluster.child.pid;
      process.kill(target, 'SIGSTOP');
      await sleep(PAST_THE_LIMIT);
      process.kill(target, 'SIGCONT');
      await assertSpared(cluster);
    });
  }

  test('is spared while a debugger holds it', async (t) => {
    const text = running("require('inspector').open(0, '127.0.0.1', true); debugger;");
    const cluster = await serve(t, 1, text, LIMIT);
    const held = cluster.ask('/run');
    const socket = new WebSocket((await cluster.until(/ws:\S+/))[0]);
    const paused = Promise.withResolvers();
    socket.onopen = () => {
      socket.send('{"id":1,"method":"Debugger.enable"}');
      socket.send('{"id":2,"method":"Runtime.runIfWaitingForDebugger"}');
    };
    socket.onmessage = ({ data }) => data.includes('"Debugger.paused"') && paused.resolve();
    await paused.promise;
    await sleep(PAST_THE_LIMIT);
    socket.close();
    await held;
    await assertSpared(cluster);
  });
});
