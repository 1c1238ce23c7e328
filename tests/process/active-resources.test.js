'use strict';

// Monitors label their series with the names of what is active.

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const crypto = require('node:crypto');
const dns = require('node:dns');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { test } = require('node:test');
const tls = require('node:tls');
const { Worker } = require('node:worker_threads');
const zlib = require('node:zlib');
const { listen } = require('../http/support');

const objects = () => [...process._getActiveHandles(), ...process._getActiveRequests()];

/** The resource names and the objects that `start` adds. */
function addedBy(start) {
  const [namesBefore, before] = [process.getActiveResourcesInfo(), new Set(objects())];
  const result = start();
  const names = process.getActiveResourcesInfo();
  for (const name of namesBefore) names.splice(names.indexOf(name), 1);
  const added = objects().filter((object) => !before.has(object));
  const classes = added.map((object) => object.constructor.name);
  return { result, added, names: `${names.sort()} | ${classes.sort()}` };
}

const ignore = () => {};

test('file operations and look-ups are named', () => {
  assert.equal(addedBy(() => fs.stat('/', ignore)).names, 'FSReqCallback | FSReqCallback');
  assert.equal(addedBy(() => fs.promises.stat('/')).names, 'FSReqPromise | FSReqPromise');
  assert.equal(
    addedBy(() => dns.lookup('localhost', ignore)).names,
    'GetAddrInfoReqWrap | GetAddrInfoReqWrap',
  );
});

test('jobs of crypto and zlib, and workers, are not listed', () => {
  const { names } = addedBy(() => {
    crypto.pbkdf2('a', 'b', 1, 8, 'sha1', ignore);
    zlib.gzip('a', ignore);
    return new Worker('', { eval: true });
  });
  assert.equal(names, ' | ');
});

test('a write that waits is named', async (t) => {
  const port = await listen(t, net.createServer({ pauseOnConnect: true }));
  const socket = net.connect(port, '127.0.0.1');
  await once(socket, 'connect');
  const { names } = addedBy(() => socket.write(Buffer.alloc(64 << 20)));
  socket.destroy();
  assert.equal(names, 'SimpleWriteWrap | WriteWrap');
});

test('a handle is shown as the object that the program holds', () => {
  const watching = addedBy(() => fs.watch(__filename));
  watching.result.close();
  assert.equal(watching.names, 'FSEventWrap | FSWatcher');
  assert.equal(watching.added[0], watching.result);

  const running = addedBy(() => spawn('true', { stdio: ['ignore', 'ignore', 'ignore', 'ipc'] }));
  assert.equal(running.names, 'PipeWrap,ProcessWrap | ChildProcess,Pipe');
  assert.ok(running.added.includes(running.result));
});

test('a TLS connection is shown once, as its socket', async (t) => {
  const port = await listen(t, net.createServer());
  const socket = tls.connect(port, '127.0.0.1');
  await once(socket, 'connect');
  const shown = process._getActiveHandles().filter((handle) => handle === socket);
  socket.destroy();
  assert.equal(shown.length, 1);
});

test('a logger can turn those objects into JSON', async (t) => {
  const server = net.createServer();
  const socket = net.connect(await listen(t, server), '127.0.0.1');
  await once(socket, 'connect');
  const watcher = fs.watch(__filename);
  t.after(() => [socket.destroy(), watcher.close()]);
  for (const object of [server, socket, watcher, spawn('true')]) {
    assert.match(JSON.stringify(object), /"_events":/);
  }
});
