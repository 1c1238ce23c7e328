'use strict';

const assert = require('node:assert');
const { fork, spawn } = require('node:child_process');
const dgram = require('node:dgram');
const { on, once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { differsFromNode } = require('../support/node');

function peer(t, options) {
  const child = fork(require.resolve('./fixtures/peer'), { execArgv: [], ...options });
  t.after(() => child.kill());
  return child;
}

function evaluate(script) {
  return spawn(process.execPath, ['-e', script], { stdio: ['ignore', 'pipe', 'inherit', 'ipc'] });
}

async function listening(t, onConnection) {
  const server = net.createServer(onConnection);
  t.after(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return { server, connect: () => net.connect(port, '127.0.0.1') };
}

for (const serialization of ['json', 'advanced']) {
  test(`${serialization} messages of every size arrive whole and in order`, async (t) => {
    const child = peer(t, { serialization });
    const messages = [0, 1, 70_000, 3, 1_000_000, 2].map((size) => ({ body: '€\n'.repeat(size) }));
    for (const message of messages) child.send(message);
    for await (const [message] of on(child, 'message')) {
      assert.ok(message.body === messages.shift().body);
      if (messages.length === 0) break;
    }
  });
}

test('a message waits for its first listener', async () => {
  const child = evaluate('setTimeout(() => process.once("message", (m) => console.log(m)), 20)');
  child.send('early');
  assert.strictEqual(await text(child.stdout), 'early\n');
});

test('a child that does not listen exits, and sending then fails', async () => {
  const child = evaluate('console.log(process.env.NODE_CHANNEL_FD, process.connected)');
  const [output] = await Promise.all([text(child.stdout), once(child, 'close')]);
  assert.strictEqual(output, 'undefined true\n');
  await assert.rejects(promisify(child.send).call(child, 'late'), {
    code: 'ERR_IPC_CHANNEL_CLOSED',
  });
});

test(
  'disconnect loses nothing that was sent',
  differsFromNode('Node drops what is queued'),
  async () => {
    const child = evaluate('process.send("x".repeat(5e6)); process.disconnect()');
    assert.strictEqual((await once(child, 'message'))[0].length, 5e6);
  },
);

test('a socket can be handed over', async (t) => {
  const child = peer(t);
  const { connect } = await listening(t, (socket) => child.send('socket', socket));
  const answers = await Promise.all([connect(), connect(), connect()].map(text));
  assert.deepStrictEqual(answers, Array(3).fill('from the child'));
});

test('a server counts, and waits for, the sockets that it has handed over', async (t) => {
  const child = peer(t);
  const { server, connect } = await listening(t, (socket) => child.send('hold', socket));
  const client = connect();
  await once(child, 'message');
  assert.strictEqual(await promisify(server.getConnections).call(server), 1);
  server.close();
  client.end();
  await once(server, 'close');
});

test('a server can be handed over', async (t) => {
  const child = peer(t);
  const { server, connect } = await listening(t);
  child.send('server', server);
  await once(child, 'message');
  server.close();
  assert.strictEqual(await text(connect()), 'from the child');
});

test('a UDP socket can be handed over', async (t) => {
  const child = peer(t);
  const [socket, sender] = [dgram.createSocket('udp4'), dgram.createSocket('udp4')];
  t.after(() => sender.close());
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  const { port } = socket.address();
  child.send('udp', socket);
  await once(child, 'message');
  socket.close();
  sender.send('datagram', port, '127.0.0.1');
  assert.strictEqual((await once(child, 'message'))[0], 'datagram');
});

test('replies to a burst all arrive, in order, whatever the child does next', async () => {
  const endings = [
    'process.exit()',
    'process.disconnect()',
    'process.kill(process.pid, "SIGKILL")',
    'for (;;);',
    'require("child_process").execSync("kill -9 $PPID")',
  ];
  for (const ending of endings) {
    const child = evaluate(`process.on('message', (n) => {
      process.send(n, n % 7 === 3 ? () => {} : undefined);
      if (n === 19) { ${ending} }
    })`);
    // They wait for the child's first read.
    for (let n = 0; n < 20; n++) child.send(n);
    const replies = [];
    for await (const [n] of on(child, 'message')) if (replies.push(n) === 20) break;
    child.kill('SIGKILL');
    assert.deepStrictEqual(replies, [...Array(20).keys()], ending);
  }
});

test('a reply has been written when `send` returns', async (t) => {
  const child = evaluate(`process.on('message', (n) => {
    process.send(n);
    require('fs').writeSync(process.channel.fd, '"after"\\n');
  })`);
  t.after(() => child.kill());
  for (let n = 0; n < 3; n++) child.send(n);
  const replies = [];
  for await (const [reply] of on(child, 'message')) if (replies.push(reply) === 6) break;
  assert.deepStrictEqual(replies, [0, 'after', 1, 'after', 2, 'after']);
});

test(
  'a message behind a handle finds the channel closed, however soon the child ends',
  differsFromNode('it gives EPIPE in the rare case that the child is faster'),
  async (t) => {
    const { server } = await listening(t);
    const child = evaluate("process.on('message', () => process.exit())");
    child.send('first', server);
    child.send('second');
    const third = promisify(child.send)('third');
    while (
      !/State:\tZ[^]*Threads:\t1\n/.test(fs.readFileSync(`/proc/${child.pid}/status`, 'utf8'))
    );
    await assert.rejects(third, { code: 'ERR_IPC_CHANNEL_CLOSED' });
  },
);
