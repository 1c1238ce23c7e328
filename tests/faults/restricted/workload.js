'use strict';

// Does a little of all that uses a system call which sandboxes refuse. It runs in an empty folder
// with a FIFO, with pipes for its standard streams and a stray descriptor 9.

const assert = require('node:assert/strict');
const { execFile, spawn, spawnSync } = require('node:child_process');
const dgram = require('node:dgram');
const { once } = require('node:events');
const fs = require('node:fs');
const { text } = require('node:stream/consumers');
const { promisify } = require('node:util');
const { forms } = require('../../fs/scratch');

async function files() {
  fs.symlinkSync('file', 'link');
  // More than once, since the first look-up on a mount takes another path than the next.
  for (const [form, call] of [...forms, ...forms]) {
    await call('writeFile', 'file', form);
    await call('utimes', 'file', 1, 2.5);
    const { size, mtimeMs, birthtimeMs } = await call('stat', 'link');
    assert.deepEqual([size, mtimeMs, birthtimeMs > 0], [form.length, 2500, true]);
    assert.ok((await call('lstat', 'link')).isSymbolicLink());
    await assert.rejects(call('stat', 'missing'), { code: 'ENOENT' });
    await call('access', 'file');
    await call('mkdir', 'tree/branch', { recursive: true });
    await call('copyFile', 'file', 'tree/branch/leaf');
    assert.equal(await call('readFile', await call('realpath', 'tree/branch/leaf'), 'utf8'), form);
    assert.deepEqual(await call('readdir', 'tree', { recursive: true }), ['branch', 'branch/leaf']);
    await call('rm', 'tree', { recursive: true });
  }
  fs.writeFileSync('module.js', 'module.exports = 42');
  assert.equal(require(`${process.cwd()}/module.js`), 42);
}

async function descriptors() {
  const handle = await fs.promises.open('parts', 'w+');
  const parts = (...texts) => texts.map((part) => Buffer.from(part.repeat(1000)));
  await handle.writev(parts('a', 'b'));
  await handle.writev(parts('c', 'd'), 2000);
  await handle.write('e', 3999);
  const [rest, start] = [parts('.', '.'), parts('.', '.')];
  await handle.readv(rest);
  await handle.readv(start, 0);
  assert.deepEqual([start, rest[0]], [parts('a', 'b'), parts('c')[0]]);
  assert.equal(`${(await handle.read(Buffer.alloc(2), 0, 2, 3998)).buffer}`, 'de');
  assert.equal((await handle.stat()).size, 4000);
  await handle.close();

  const fifo = await fs.promises.open('fifo', 'r+');
  await fifo.write('short');
  assert.equal((await fifo.read(Buffer.alloc(100))).bytesRead, 5);
  await fifo.close();
}

async function children() {
  const { status, stdout } = spawnSync('sh', ['-c', 'cat; exit 3'], { input: 'in' });
  assert.deepEqual([status, `${stdout}`], [3, 'in']);
  assert.equal(spawnSync('sleep', ['60'], { timeout: 1 }).signal, 'SIGTERM');
  assert.equal(spawnSync('./missing').error.code, 'ENOENT');
  assert.equal(spawnSync('test', ['-e', '/proc/self/fd/9']).status, 1);
  const words = ['one', 'two', 'three'];
  const echo = async (word) => (await promisify(execFile)('echo', ['-n', word])).stdout;
  assert.deepEqual(await Promise.all(words.map(echo)), words);
  const sleeper = spawn('sleep', ['60']);
  sleeper.kill('SIGKILL');
  assert.deepEqual(await once(sleeper, 'exit'), [null, 'SIGKILL']);
}

async function datagrams() {
  const [server, client] = [dgram.createSocket('udp4'), dgram.createSocket('udp4')];
  for (const socket of [server, client]) await once(socket.bind(0, '127.0.0.1'), 'listening');
  server.on('message', (message, from) => server.send(message, from.port, from.address));
  const [sent, echoed] = [['a', 'b', 'c', 'd'], []];
  for (const message of sent) client.send(message, server.address().port, '127.0.0.1');
  await new Promise((resolve) => {
    client.on('message', (message) => echoed.push(`${message}`) === sent.length && resolve());
  });
  assert.deepEqual(echoed, sent);
  server.close();
  client.close();
}

async function main() {
  for (const part of [files, descriptors, children, datagrams]) await part();
  process.stdout.write(await text(process.stdin));
}

void main();
