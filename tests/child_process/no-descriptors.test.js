'use strict';

// Handles that are sent to a process which has closed a standard descriptor, or has no other left.

const assert = require('node:assert/strict');
const { execFileSync, spawn } = require('node:child_process');
const dgram = require('node:dgram');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { sourceOf } = require('../faults/support');
const { project } = require('../module/project');
const { differsFromNode } = require('../support/node');

const LIMITED = ['-c', 'ulimit -n 100; exec "$0" "$@"', process.execPath];

function receiver() {
  const fs = require('fs');
  process.on('message', (message, handle) => {
    try {
      if (message === 'fill') for (;;) fs.openSync('/dev/null');
    } catch {}
    if (message === 'close input') fs.closeSync(0);
    if (message === 'hang up') handle.destroy();
    process.send(`${message}: ${typeof handle}`);
  });
}

function startReceiver(t) {
  const stdio = ['ignore', 'inherit', 'inherit', 'ipc'];
  const child = spawn('sh', [...LIMITED, '-e', sourceOf(receiver)], { stdio });
  t.after(() => child.kill());
  async function ask(...args) {
    child.send(...args);
    return (await once(child, 'message'))[0];
  }
  return { ask, child };
}

async function listen(t) {
  const server = net.createServer().listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  return server;
}

test(
  'a handle that only a standard descriptor is free for is refused, and the receiver goes on',
  differsFromNode('it takes that descriptor'),
  async (t) => {
    const udp = dgram.createSocket('udp4').bind(0, '127.0.0.1');
    t.after(() => udp.close());
    const server = await listen(t);
    const { ask } = startReceiver(t);
    const handles = [server._handle, server, udp];
    for (const handle of handles) assert.equal(await ask('take', handle), 'take: object');
    await ask('fill');
    await ask('close input');
    const warn = t.mock.method(process, 'emitWarning', () => {});
    for (const handle of handles) {
      void ask('take', handle);
      assert.equal(await ask('next'), 'next: undefined');
    }
    const kinds = warn.mock.calls.map((call) => call.arguments[1]);
    assert.deepEqual(kinds, Array(3).fill('SentHandleNotReceivedWarning'));
  },
);

test(
  'a socket can be closed though it arrived in the place of the standard input',
  differsFromNode('it never closes that descriptor'),
  async (t) => {
    const server = await listen(t);
    const { ask } = startReceiver(t);
    const client = net.connect(server.address().port, '127.0.0.1');
    const [socket] = await once(server, 'connection');
    await ask('close input');
    await ask('hang up', socket);
    assert.equal(await text(client), '');
  },
);

test(
  'a FIFO that is not announced as a stream, as Node would send it, arrives as one',
  differsFromNode('it cannot send a descriptor by its number'),
  async (t) => {
    const fifo = project(t).at('fifo');
    execFileSync('mkfifo', [fifo]);
    const fd = fs.openSync(fifo, 'r+');
    t.after(() => fs.closeSync(fd));
    const handle = Object.create((await listen(t))._handle, { fd: { value: fd } });
    assert.equal(await startReceiver(t).ask('take', handle), 'take: object');
  },
);

test(
  "a cluster's worker with no descriptor for a shared socket gets EMFILE",
  differsFromNode('it waits for ever'),
  (t) => {
    const app = project(t, {
      'main.js': `const cluster = require('cluster');
        cluster.schedulingPolicy = cluster.SCHED_NONE;
        const listen = (done) => require('net').createServer().listen(0, '127.0.0.1', done);
        if (cluster.isPrimary) cluster.fork().on('message', console.log);
        else listen(() => {
          // A development build reads its library from files.
          require('net').createServer().listen({ fd: 99 }).on('error', () => {
            try { for (;;) require('fs').openSync('/dev/null'); } catch {}
            listen().on('error', ({ code }) => process.send(code, () => process.exit()));
          });
        });`,
    });
    const options = { cwd: app.root, encoding: 'utf8' };
    assert.match(execFileSync('sh', [...LIMITED, 'main.js'], options), /^EMFILE/);
  },
);
