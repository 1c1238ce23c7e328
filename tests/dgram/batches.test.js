'use strict';

// Datagrams that are waiting together, and the answers to them.

const assert = require('node:assert/strict');
const { execFile, spawn } = require('node:child_process');
const { once } = require('node:events');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { LOOPBACK, bound, receive } = require('./sockets');

const numbers = (count) => Array.from({ length: count }, (_, index) => index);

function ask(client, server, count) {
  for (const index of numbers(count)) client.send(`${index}`, server.address().port, LOOPBACK);
}

const SIZES = {
  'one size': () => 100,
  'runs of several sizes': (index) => [0, 0, 0, 7, 7, 8, 1400, 1400][index % 8],
  'more than one packet can hold': () => 9000,
};
for (const [name, sizeOf] of Object.entries(SIZES)) {
  test(`answers keep their bounds and their order: ${name}`, async (t) => {
    const [server, client] = [await bound(t), await bound(t)];
    const answerTo = (index) => String.fromCharCode(65 + index).repeat(sizeOf(index));
    server.on('message', (message, from) => server.send(answerTo(+message), from.port, LOOPBACK));
    ask(client, server, 10);
    assert.deepEqual(await receive(client, 10), numbers(10).map(answerTo));
  });
}

test('each peer gets its own answers, however many there are', async (t) => {
  const [server, ...clients] = [await bound(t), await bound(t), await bound(t)];
  server.on('message', (message, { port }) => {
    for (const part of numbers(9)) server.send(`${port} ${message} ${part}`, port, LOOPBACK);
  });
  const answers = clients.map((client) => receive(client, 45));
  for (const client of clients) ask(client, server, 5);
  for (const [index, client] of clients.entries()) {
    const { port } = client.address();
    const expected = numbers(45).map((at) => `${port} ${Math.floor(at / 9)} ${at % 9}`);
    assert.deepEqual(await answers[index], expected);
  }
});

test('an answer that cannot be sent fails alone', async (t) => {
  const [server, client] = [await bound(t), await bound(t)];
  const { port } = client.address();
  const send = promisify(server.send).bind(server);
  await send('ready', port, LOOPBACK);
  await once(client, 'message');
  const outcomes = [];
  server.on('message', (message) => {
    const answer = +message === 2 ? Buffer.alloc(65_520) : message;
    outcomes.push(send(answer, port, LOOPBACK).catch((error) => error.code));
  });
  ask(client, server, 5);
  assert.deepEqual(await receive(client, 4), ['0', '1', '3', '4']);
  assert.deepEqual(await Promise.all(outcomes), [1, 1, 'EMSGSIZE', 1, 1]);
});

const ENDINGS = [
  'socket.close()',
  'process.exit()',
  'throw new Error()',
  'process.kill(process.pid, "SIGKILL")',
];
for (const ending of ENDINGS) {
  test(`answers that were given before \`${ending}\` arrive`, async (t) => {
    const peer = await bound(t);
    const program = `
      const socket = require('dgram').createSocket('udp4').bind(0, '${LOOPBACK}', () => {
        for (const text of 'abcde') socket.send(text, socket.address().port, '${LOOPBACK}');
      });
      socket.on('message', (message) => {
        if (message == 'd') ${ending};
        else socket.send(message, ${peer.address().port}, '${LOOPBACK}');
      });`;
    execFile(process.execPath, ['-e', program]);
    assert.deepEqual(await receive(peer, 3), ['a', 'b', 'c']);
  });
}

test('one turn delivers what has arrived, even during that turn', async (t) => {
  const socket = await bound(t);
  const events = [];
  socket.once('message', () => setImmediate(() => events.push('immediate')));
  socket.on('message', (message) => events.push(+message));
  await promisify(socket.connect).call(socket, socket.address().port, LOOPBACK);
  socket.on('message', (message) => +message < 3 && socket.send(`${+message + 1}`));
  socket.send('0');
  await receive(socket, 4);
  await new Promise(setImmediate);
  assert.deepEqual(events, [0, 1, 2, 3, 'immediate']);
});

test('a socket that a listener hands on and closes leaves the rest to its heir', async (t) => {
  const [socket, client] = [await bound(t), await bound(t)];
  const program = `process.once('message', (_, socket) => {
    socket.on('message', (message) => process.send(String(message)));
  })`;
  const heir = spawn(process.execPath, ['-e', program], { stdio: [0, 1, 2, 'ipc'] });
  t.after(() => heir.kill());
  socket.once('message', () => {
    heir.send('yours', socket);
    socket.close();
  });
  ask(client, socket, 5);
  assert.deepEqual(await receive(heir, 4), ['1', '2', '3', '4']);
});
