'use strict';

// `--cluster` on SIGHUP.

const assert = require('node:assert');
const { once } = require('node:events');
const http2 = require('node:http2');
const https = require('node:https');
const { describe, test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { ca, identity } = require('../tls/support');
const { keepAlive, launch, program, serve } = require('./fixtures/supervised');
const { differsFromNode } = require('../support/node');

/** Has each client ask again and again during `work`, and once after. Gives the versions seen. */
async function underLoad(clients, work) {
  const versions = new Set();
  let isOver = false;
  const run = async (ask, index) => {
    while (!isOver) {
      versions.add((await ask()).version);
      // Some leave their connections idle, at moments that differ.
      if (index > 1) await sleep(index);
    }
    return (await ask()).version;
  };
  await Promise.all(clients.map((ask) => ask().then(({ version }) => versions.add(version))));
  const working = work().finally(() => (isOver = true));
  const [verdict, ...last] = await Promise.all([working, ...clients.map(run)]);
  return { verdict, seen: [...versions], last: [...new Set(last)] };
}

const times = (count, make) => Array.from({ length: count }, make);
const REPLACED = { verdict: 'restarted', seen: [1, 2], last: [2] };

/** Asks on one session until the server sends it away. */
function http2Client(t, port) {
  let session;
  t.after(() => session.destroy());
  return async function ask() {
    if (session === undefined || session.closed) {
      const fresh = (session = http2.connect(`http://127.0.0.1:${port}`));
      fresh.on('goaway', (code, lastStream) => (fresh.lastStream = lastStream));
    }
    const stream = session.request({ ':method': 'POST' }, { endStream: true });
    try {
      await once(stream, 'response');
    } catch (error) {
      // This client holds back a request that it has not sent when any GOAWAY comes.
      assert.match(error.message, /REFUSED_STREAM/);
      assert.strictEqual(session.lastStream, 2 ** 31 - 1, 'the server has refused nothing');
      return ask();
    }
    return JSON.parse(Buffer.concat(await stream.toArray()));
  };
}

describe(
  'SIGHUP',
  { concurrency: 3, timeout: 100_000, ...differsFromNode('Node has no --cluster') },
  () => {
    test('loses no request, on kept connections or new ones', async (t) => {
      const { ask, deploy } = await serve(t, 2);
      const agents = [false, ...times(7, () => keepAlive(t))];
      const clients = agents.map((agent) => () => ask('/', agent));
      assert.deepStrictEqual(
        await underLoad(clients, () => deploy(program({ version: 2 }))),
        REPLACED,
      );
    });

    test('nor with one process, that exits on SIGTERM and insists on keep-alive', async (t) => {
      const headers = { connection: 'keep-alive' };
      const text = (version) =>
        program({ version, headers }, "process.on('SIGTERM', () => process.exit())");
      const { ask, deploy } = await serve(t, 1, text(1));
      const clients = times(4, () => keepAlive(t)).map((agent) => () => ask('/', agent));
      assert.deepStrictEqual(await underLoad(clients, () => deploy(text(2))), REPLACED);
    });

    test('nor over HTTPS', async (t) => {
      const text = (version) => program({ version, module: 'https', ...identity });
      const { ask, deploy } = await serve(t, 2, text(1));
      const agents = times(4, () => keepAlive(t, https, { ca }));
      const clients = agents.map((agent) => () => ask('/', agent));
      assert.deepStrictEqual(await underLoad(clients, () => deploy(text(2))), REPLACED);
    });

    test('nor over HTTP/2', async (t) => {
      const text = (version) => program({ version, module: 'http2' });
      const { deploy, port } = await serve(t, 2, text(1));
      const clients = times(4, () => http2Client(t, port));
      assert.deepStrictEqual(await underLoad(clients, () => deploy(text(2))), REPLACED);
    });

    test('the old code serves on if the new fails to start', async (t) => {
      const { ask, deploy, pids } = await serve(t, 2);
      const clients = [false, keepAlive(t)].map((agent) => () => ask('/', agent));
      const failsLater = program({ version: 2 }, "server.on('listening', () => process.exit(4))");
      for (const [text, fate] of [
        ['not JavaScript', /code 1$/],
        [failsLater, /code 4$/],
        ['', /code 0$/],
      ]) {
        const { verdict, seen } = await underLoad(clients, () => deploy(text));
        assert.match(verdict, fate);
        assert.deepStrictEqual(seen, [1]);
      }
      assert.ok(pids.includes((await ask()).pid));
      assert.strictEqual(await deploy(program({ version: 3 })), 'restarted');
      assert.strictEqual((await ask()).version, 3);
    });

    test('or if it does not listen in time', async (t) => {
      const { ask, deploy } = await serve(t, 1, program(), ['--cluster-timeout=300']);
      assert.match(
        await deploy('setInterval(() => {}, 1e6)'),
        /listened on 0 of 1 sockets after 300/,
      );
      assert.strictEqual((await ask()).version, 1);
    });

    test('reads --env-file again, and spares the processes a signal to the group', async (t) => {
      const { ask, child, lines, until, write } = await serve(
        t,
        1,
        program(),
        ['--env-file=.env'],
        {
          '.env': 'SETTING=old',
        },
      );
      assert.strictEqual((await ask()).setting, 'old');
      write('.env', 'SETTING=new');
      process.kill(-child.pid, 'SIGHUP');
      await until(/restarted$/);
      assert.strictEqual((await ask()).setting, 'new');
      assert.doesNotMatch(lines.join('\n'), /died/);
    });

    test('a second signal meanwhile gets a round of its own', async (t) => {
      const { ask, child, deploy, until, write } = await serve(t, 1);
      write('main.js', program({ version: 2 }));
      child.kill('SIGHUP');
      await until(/^listening/);
      await deploy(program({ version: 3 }));
      await until(/restarted$/);
      assert.strictEqual((await ask()).version, 3);
    });

    test('replaces a program that never listens', async (t) => {
      const text = (version) => `setInterval(() => {}, 1e6);
      process.on('SIGTERM', () => process.exit(console.log('down ${version}')));
      console.log('up ${version}');`;
      const { child, closed, deploy, lines, until } = launch(t, ['--cluster=1'], text(1));
      await until(/^up 1/);
      assert.match(await deploy('throw 1'), /given up/);
      assert.strictEqual(await deploy(text(2)), 'restarted');
      child.kill('SIGTERM');
      assert.strictEqual(await closed, 0);
      const events = lines.filter((line) => /^(up|down) /.test(line));
      assert.deepStrictEqual(events, ['up 1', 'up 2', 'down 1', 'down 2']);
    });
  },
);
