'use strict';

const assert = require('node:assert');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const path = require('node:path');
const { test } = require('node:test');
const { HOST, connectedPair, dial, readAll, serve, temporaryFolder } = require('./helpers');

test('a port in use is an error event, and the server can listen elsewhere', async (t) => {
  const { port } = (await serve(t)).address();
  const server = net.createServer().listen(port, HOST);
  const [error] = await once(server, 'error');
  assert.strictEqual(error.message, `listen EADDRINUSE: address already in use ${HOST}:${port}`);
  await once(server.listen(0, HOST), 'listening');
  server.close();
});

test('servers can share a port with reusePort', async (t) => {
  let port = 0;
  for (let count = 0; count < 2; count++) {
    const server = net.createServer().listen({ host: HOST, port, reusePort: true });
    t.after(() => server.close());
    await once(server, 'listening');
    port ||= server.address().port;
    assert.strictEqual(server.address().port, port);
  }
});

test('close waits for open connections', async (t) => {
  const { server, peer } = await connectedPair(t);
  const events = [];
  const closed = new Promise((resolve) => server.close(resolve)).then(() => events.push('server'));
  await new Promise(setImmediate);
  events.push('connection');
  peer.destroy();
  await closed;
  assert.deepStrictEqual(events, ['connection', 'server']);
  const error = await new Promise((resolve) => server.close(resolve));
  assert.strictEqual(error.code, 'ERR_SERVER_NOT_RUNNING');
});

test('connections past maxConnections are dropped', async (t) => {
  const { server } = await connectedPair(t);
  server.maxConnections = 1;
  const [[details]] = await Promise.all([once(server, 'drop'), once(dial(server), 'close')]);
  assert.strictEqual(details.localPort, server.address().port);
});

test('a blocked peer is turned away and others are not', async (t) => {
  const blockList = new net.BlockList();
  blockList.addAddress('127.0.0.2');
  const server = await serve(t, { blockList }, (socket) => socket.end('welcome'));
  assert.strictEqual(`${await readAll(dial(server, { localAddress: '127.0.0.2' }))}`, '');
  assert.strictEqual(`${await readAll(dial(server))}`, 'welcome');
});

test('a Unix socket has a file only while it listens', async (t) => {
  const file = path.join(temporaryFolder(t), 'a.sock');
  const server = net.createServer((socket) => socket.end('hello'));
  await once(server.listen({ path: file, writableAll: true }), 'listening');
  assert.strictEqual(server.address(), file);
  assert.strictEqual(fs.statSync(file).mode & 0o222, 0o222);
  assert.strictEqual(`${await readAll(net.connect(file))}`, 'hello');

  const [inUse] = await once(net.createServer().listen(file), 'error');
  assert.deepStrictEqual([inUse.code, fs.existsSync(file)], ['EADDRINUSE', true]);
  server.close();
  const [gone] = await once(net.connect(file), 'error');
  assert.strictEqual(gone.code, 'ENOENT');
});

test('the file of an unreferenced server goes when the program ends', (t) => {
  const folder = temporaryFolder(t);
  const script = `require('net').createServer().listen('a.sock').unref()`;
  assert.strictEqual(spawnSync(process.execPath, ['-e', script], { cwd: folder }).status, 0);
  assert.deepStrictEqual(fs.readdirSync(folder), []);
});

test('a path too long for the kernel is refused, not cut short', async (t) => {
  const folder = temporaryFolder(t);
  const [error] = await once(
    net.createServer().listen(path.join(folder, 'x'.repeat(200))),
    'error',
  );
  assert.deepStrictEqual([error.code, fs.readdirSync(folder)], ['EINVAL', []]);
});

test('a child listens on an inherited descriptor', async (t) => {
  const server = await serve(t, assert.fail);
  const { port } = server.address();
  const script = `const s = require('net').createServer((c) => { c.end('child'); s.close(); });
    s.listen({ fd: 3 });`;
  const child = spawn(process.execPath, ['-e', script], { stdio: [0, 1, 2, server._handle] });
  server.close();
  const [answer] = await Promise.all([readAll(net.connect(port, HOST)), once(child, 'exit')]);
  assert.strictEqual(`${answer}`, 'child');
});

test('out of descriptors, a server sheds connections and then recovers', async (t) => {
  const script = `
    const fs = require('fs');
    const hoard = [];
    const server = require('net').createServer((socket) => socket.end('served'));
    server.listen(0, '${HOST}', () => {
      process.stdin.once('data', () => {
        hoard.forEach((fd) => fs.closeSync(fd));
        process.stdout.write('freed');
      });
      process.stdout.write('');
      try { for (;;) hoard.push(fs.openSync('/dev/null')); } catch {}
      process.stdout.write(String(server.address().port));
    });`;
  const child = spawn('sh', ['-c', 'ulimit -n 64; exec "$0" -e "$1"', process.execPath, script]);
  t.after(() => child.kill());
  const port = Number(await once(child.stdout, 'data'));
  const ask = async () => `${await readAll(net.connect(port, HOST))}`;
  assert.deepStrictEqual(await Promise.all([ask(), ask(), ask()]), ['', '', '']);
  child.stdin.write('free');
  await once(child.stdout, 'data');
  assert.strictEqual(await ask(), 'served');
});
