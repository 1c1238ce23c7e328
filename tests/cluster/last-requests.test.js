'use strict';

// `--cluster`: requests that meet the end of a drained connection.

const assert = require('node:assert');
const { once } = require('node:events');
const net = require('node:net');
const { describe, test } = require('node:test');
const { keepAlive, program, serve, untilDraining } = require('./fixtures/supervised');
const { differsFromNode } = require('../support/node');

const SUITE = { concurrency: 2, timeout: 100_000, ...differsFromNode('Node has no --cluster') };

const LOGS = "server.prependListener('request', ({ url }) => console.log('got', url));";
const post = (path) => `POST ${path} HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\n\r\nhi`;
const connectionHeaders = (text) => text.match(/(?<=^Connection: ).*/gm);

/** A cluster of one, and a connection that has had one answer. */
async function start(t, text, options = {}) {
  const cluster = await serve(t, 1, text, ['--cluster-timeout=1000000']);
  const socket = net.connect({ port: cluster.port, host: '127.0.0.1', ...options });
  t.after(() => socket.destroy());
  socket.setEncoding('latin1').write('HEAD / HTTP/1.1\r\nHost: x\r\n\r\n');
  await once(socket, 'data');
  socket.pause();
  async function drain() {
    const agent = keepAlive(t);
    await cluster.ask('/', agent);
    cluster.child.kill('SIGTERM');
    await untilDraining(cluster.port, agent);
  }
  const rest = async () => (await socket.toArray()).join('');
  return { ...cluster, drain, rest, socket };
}

describe('a drained connection', SUITE, () => {
  test('answers the pipelined requests that were under way', async (t) => {
    const { drain, pids, rest, socket, until } = await start(t, program());
    socket.write(post('/hold') + post('/hold'));
    await until(/^holding/);
    await until(/^holding/);
    await drain();
    process.kill(pids[0], 'SIGUSR2');
    assert.deepStrictEqual(connectionHeaders(await rest()), ['keep-alive', 'close']);
  });

  test('answers all the requests of one read, and only the last says close', async (t) => {
    const { closed, drain, rest, socket } = await start(t, program());
    await drain();
    socket.write(post('/a') + post('/b') + post('/c'));
    assert.deepStrictEqual(connectionHeaders(await rest()), ['keep-alive', 'keep-alive', 'close']);
    assert.strictEqual(await closed, 0);
  });

  test('keeps a request behind the last response from the program', async (t) => {
    const reads = `server.on('request', ({ url, socket }) => url === '/hold' &&
        socket.on('data', (chunk) => chunk.includes('/late') && console.log('read')));`;
    const cluster = await start(t, program({}, LOGS + reads));
    await cluster.drain();
    cluster.socket.write(post('/hold'));
    await cluster.until(/^holding/);
    cluster.socket.write(post('/late'));
    await cluster.until(/^read/);
    process.kill(cluster.pids[0], 'SIGUSR2');
    assert.deepStrictEqual(connectionHeaders(await cluster.rest()), ['close']);
    assert.strictEqual(await cluster.closed, 0);
    assert.ok(!cluster.lines.includes('got /late'));
  });

  test('reads on after its last response, so that no reset overtakes that', async (t) => {
    const total = `server.on('connection', (socket) =>
      socket.on('close', () => console.log('closed after', socket.bytesRead)));`;
    const cluster = await start(t, program({}, LOGS + total), { allowHalfOpen: true });
    const { socket } = cluster;
    await cluster.drain();
    socket.write(post('/last'));
    await once(socket.resume(), 'end');
    await once(socket.end(post('/late')), 'close');
    await cluster.until(new RegExp(`^closed after ${socket.bytesWritten}$`));
    assert.strictEqual(await cluster.closed, 0);
    assert.ok(!cluster.lines.includes('got /late'));
  });

  test('answers a request that is still unread when its time is up', async (t) => {
    const holds = `process.on('SIGUSR2', () => {
      require('fs').writeSync(1, 'held\\n');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 6500);
    });`;
    const { drain, pids, rest, socket, until } = await start(t, program({}, holds));
    await drain();
    process.kill(pids[0], 'SIGUSR2');
    await until(/^held/);
    socket.write(post('/'));
    assert.deepStrictEqual(connectionHeaders(await rest()), ['close']);
  });
});
