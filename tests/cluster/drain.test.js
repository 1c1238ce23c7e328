'use strict';

// `--cluster` on SIGTERM and SIGINT.

const assert = require('node:assert');
const { once } = require('node:events');
const { existsSync } = require('node:fs');
const net = require('node:net');
const { describe, test } = require('node:test');
const { keepAlive, launch, program, serve, untilDraining } = require('./fixtures/supervised');
const { differsFromNode } = require('../support/node');

async function connect(t, port) {
  const socket = net.connect(port, '127.0.0.1').setEncoding('latin1');
  t.after(() => socket.destroy());
  await once(socket, 'connect');
  return socket;
}

async function exchange(socket, text) {
  socket.write(text);
  return (await once(socket, 'data'))[0];
}

const UPGRADE = 'GET / HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: echo\r\n\r\n';
const ECHOES_UPGRADES = `const upgraded = [];
  server.on('upgrade', (request, socket) => {
    upgraded.push(socket);
    socket.write('HTTP/1.1 101 Switching Protocols\\r\\n\\r\\n');
    socket.pipe(socket);
  });`;

/** An HTTP/2 frame. */
function frame(type, flags, stream, payload = Buffer.alloc(0)) {
  const head = Buffer.from([0, 0, payload.length, type, flags, 0, 0, 0, stream]);
  return Buffer.concat([head, payload]);
}

async function* framesOf(socket) {
  let bytes = Buffer.alloc(0);
  for await (const chunk of socket) {
    bytes = Buffer.concat([bytes, Buffer.from(chunk, 'latin1')]);
    while (bytes.length >= 9 && bytes.length >= 9 + bytes.readUIntBE(0, 3)) {
      const end = 9 + bytes.readUIntBE(0, 3);
      yield { type: bytes[3], payload: bytes.subarray(9, end) };
      bytes = bytes.subarray(end);
    }
  }
}

describe(
  'draining',
  { concurrency: 4, timeout: 100_000, ...differsFromNode('Node has no --cluster') },
  () => {
    for (const signal of ['SIGTERM', 'SIGINT']) {
      test(`${signal} to the group spares a request under way, and an idle client`, async (t) => {
        const { ask, child, closed, pids, port, until } = await serve(t, 1);
        const [busy, idle] = [keepAlive(t), keepAlive(t)];
        const held = ask('/hold', keepAlive(t));
        await Promise.all([until(/^holding/), ask('/', busy), ask('/', idle)]);
        process.kill(-child.pid, signal);
        await untilDraining(port, busy);
        assert.strictEqual((await ask('/', idle)).connection, 'close');
        await assert.rejects(ask(), { code: 'ECONNREFUSED' });
        process.kill(pids[0], 'SIGUSR2');
        assert.strictEqual((await held).connection, 'close');
        assert.strictEqual(await closed, 0);
      });
    }

    test('answers the connections that wait in the accept queue', async (t) => {
      const { child, closed, port } = await serve(t, 2);
      child.kill('SIGSTOP');
      const sockets = await Promise.all(Array.from({ length: 100 }, () => connect(t, port)));
      const answers = sockets.map((socket) => exchange(socket, 'GET / HTTP/1.0\r\n\r\n'));
      child.kill('SIGTERM');
      child.kill('SIGCONT');
      for (const answer of await Promise.all(answers)) assert.match(answer, /^HTTP\/1.1 200/);
      assert.strictEqual(await closed, 0);
    });

    test('closes an HTTP connection that stays silent, before the deadline', async (t) => {
      const { child, closed, lines, port } = await serve(t, 1, program(), [
        '--cluster-timeout=1000000',
      ]);
      const socket = await connect(t, port);
      await exchange(socket, 'GET / HTTP/1.1\r\nHost: x\r\n\r\n');
      child.kill('SIGTERM');
      await once(socket, 'end');
      assert.deepStrictEqual([await closed, lines.length], [0, 1]);
    });

    test('takes an HTTP/2 request that crosses the first GOAWAY', async (t) => {
      const [DATA, HEADERS, SETTINGS, PING, GOAWAY] = [0, 1, 4, 6, 7];
      const { child, closed, port } = await serve(t, 1, program({ module: 'http2' }));
      const socket = await connect(t, port);
      socket.write('PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n');
      socket.write(frame(SETTINGS, 0, 0));
      child.kill('SIGTERM');
      const lastStreams = [];
      let body = '';
      for await (const { type, payload } of framesOf(socket)) {
        if (type === PING) socket.write(frame(PING, 1, 0, payload));
        if (type === DATA) body += payload;
        if (type === GOAWAY && lastStreams.push(payload.readUInt32BE(0)) === 1) {
          // GET http://x/
          socket.write(frame(HEADERS, 5, 1, Buffer.from([0x82, 0x86, 0x84, 1, 1, 0x78])));
        }
      }
      assert.deepStrictEqual(new Set(lastStreams), new Set([2 ** 31 - 1, 1]));
      assert.strictEqual(JSON.parse(body).version, 1);
      assert.strictEqual(await closed, 0);
    });

    test('an upgraded connection works until its client leaves', async (t) => {
      const { ask, child, closed, port } = await serve(t, 1, program({}, ECHOES_UPGRADES));
      const [socket, agent] = [await connect(t, port), keepAlive(t)];
      await Promise.all([exchange(socket, UPGRADE), ask('/', agent)]);
      child.kill('SIGTERM');
      await untilDraining(port, agent);
      assert.strictEqual(await exchange(socket, 'still there?'), 'still there?');
      socket.end();
      assert.strictEqual(await closed, 0);
    });

    test('a plain connection is cut at the deadline', async (t) => {
      const text = `require('net').createServer((socket) => socket.pipe(socket)).listen('socket', () => {
      console.log('listening');
    });`;
      const { at, child, until } = launch(t, ['--cluster=1', '--cluster-timeout=200'], text);
      await until(/^listening/);
      const socket = net.connect(at('socket')).setEncoding('latin1');
      assert.strictEqual(await exchange(socket, 'hello'), 'hello');
      child.kill('SIGTERM');
      await Promise.all([once(socket, 'close'), once(child, 'exit')]);
      await until(/after 200 ms, with 1 connections open|was killed/);
      assert.ok(!existsSync(at('socket')));
    });

    test("the program's handler runs after the last request, and may take its time", async (t) => {
      const handler = `process.on('message', () => {}).on('SIGTERM', (signal) => {
      server.getConnections((error, count) => console.log(signal, count));
      server.close((error) => setTimeout(() => (process.exitCode = error ? 1 : 6), 50));
    });`;
      const { ask, child, closed, lines, port } = await serve(t, 1, program({}, handler));
      const agent = keepAlive(t);
      await ask('/', agent);
      child.kill('SIGTERM');
      await untilDraining(port, agent);
      assert.deepStrictEqual([await closed, lines.slice(1)], [6, ['SIGTERM 0']]);
    });

    test('or after the grace period, so that it can end lasting connections', async (t) => {
      const handler = `process.on('SIGTERM', () => {
      server.close();
      for (const socket of upgraded) socket.end('goodbye');
    });`;
      const { child, closed, port } = await serve(t, 1, program({}, ECHOES_UPGRADES + handler));
      const socket = await connect(t, port);
      await exchange(socket, UPGRADE);
      child.kill('SIGTERM');
      assert.deepStrictEqual([await socket.toArray(), await closed], [['goodbye'], 0]);
    });

    test('a handler that raises the signal again ends the process', async (t) => {
      const handler = "process.once('SIGTERM', (signal) => process.kill(process.pid, signal))";
      const { child, closed, lines } = await serve(t, 1, program({}, handler));
      child.kill('SIGTERM');
      assert.deepStrictEqual([await closed, lines.length], [0, 1]);
    });

    test('a blocked process is killed at the deadline', async (t) => {
      const { ask, child, closed, until } = await serve(t, 1, program(), ['--cluster-timeout=100']);
      const cut = assert.rejects(ask('/block'), { code: 'ECONNRESET' });
      await until(/^blocked/);
      child.kill('SIGTERM');
      await Promise.all([cut, until(/did not end in time/)]);
      assert.strictEqual(await closed, 137);
    });

    test('a second SIGINT does not wait', async (t) => {
      const { ask, child, closed, port, until } = await serve(t, 1, program(), [
        '--cluster-timeout=1000000',
      ]);
      const agent = keepAlive(t);
      const cut = assert.rejects(ask('/hold'), { code: 'ECONNRESET' });
      await Promise.all([until(/^holding/), ask('/', agent)]);
      child.kill('SIGINT');
      await untilDraining(port, agent);
      child.kill('SIGINT');
      assert.deepStrictEqual([await cut, await closed], [undefined, 137]);
    });
  },
);
