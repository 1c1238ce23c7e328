'use strict';

// libuv's functions, through an addon of our own that is compiled against libuv's own header.

const assert = require('node:assert/strict');
const os = require('node:os');
const path = require('node:path');
const { test } = require('node:test');
const { compileFile } = require('./addon/compile');
const { differsFromNode } = require('../support/node');

const uv = require(compileFile('uv.c'));
const [READABLE, WRITABLE, DISCONNECT] = [1, 2, 4];

/** The status, the events, and whether the watcher is still active. */
const watch = (events) => new Promise((resolve) => uv.watch(events, resolve));

function openPair(t, kind = 'sockets') {
  assert.equal(uv.openPair(kind), 'ok 1 1');
  t.after(uv.closeWatcher);
}

test('a watcher reports only the events that it wants', async (t) => {
  openPair(t);
  assert.equal(await watch(READABLE | WRITABLE), 'ok 2 1');
  setImmediate(uv.sendByte);
  assert.equal(await watch(READABLE), 'ok 1 1');
  assert.equal(await watch(READABLE | WRITABLE | DISCONNECT), 'ok 3 1');
  setImmediate(uv.closePeer);
  assert.equal(await watch(DISCONNECT), 'ok 4 1');
});

test('an error on the descriptor stops its watcher', async (t) => {
  openPair(t, 'pipe');
  uv.closePeer();
  assert.equal(await watch(WRITABLE), 'EBADF 0 0');
});

test("closing a stopped watcher leaves the next user of its descriptor's number alone", async (t) => {
  openPair(t);
  assert.equal(uv.reuseDescriptor(), '1');
  setImmediate(uv.sendByte);
  assert.equal(await watch(READABLE), 'ok 1 1');
  uv.closePeer();
});

test('a regular file cannot be watched', () => {
  assert.equal(uv.pollFile(__filename), 'EPERM');
});

test("an addon's own loop runs children and timers, and closes after its handles", () => {
  assert.equal(uv.runOnOwnLoop('exit 3'), 'ok, exit 3 0, EBUSY, 2 handles, ok');
  assert.equal(uv.runOnOwnLoop('exec sleep 100'), 'ok, exit 0 9, EBUSY, 2 handles, ok');
  assert.equal(uv.runOnOwnLoop('/absent'), 'ENOENT, EBUSY, 2 handles, ok');
});

test("the program's loop cannot be re-entered", differsFromNode('libuv allows it'), () => {
  assert.throws(uv.reenter, { code: 'ERR_NOT_BUILT', message: /uv_run/ });
});

test('files are used at once, or on the pool', async () => {
  const { promise, resolve } = Promise.withResolvers();
  assert.equal(uv.useFile(path.join(os.tmpdir(), 'gyre-uv-XXXXXX'), resolve), '6 ok ENOENT');
  assert.equal(await promise, '4 cdef ok');
});

test('a timer tells of itself, and a closing handle keeps the loop from sleeping', () => {
  assert.equal(uv.timerFacts(), '7 1 1 1 1 0');
});

test('locks that are taken say so', () => {
  assert.equal(uv.locks(), 'ok ETIMEDOUT EAGAIN ok EBUSY kept');
});

test('errors have names and messages', () => {
  assert.equal(uv.describeError(-2), 'ENOENT|no such file or directory|no s');
  assert.equal(uv.describeError(-9999), `${'Unknown system error -9999|'.repeat(2)}Unkn`);
});

test('facts of the process are those that JavaScript has', () => {
  const cpus = os.cpus();
  const expected = [
    ['ENOBUFS', process.cwd(), os.tmpdir(), process.pid, process.ppid, process.versions.uv],
    [cpus.length, cpus[0].model, os.availableParallelism(), os.totalmem(), 1],
  ];
  assert.equal(uv.facts(), expected.flat().join('\n'));
});
