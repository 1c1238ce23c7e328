'use strict';

// What becomes of the messages in a port that is closed.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');

const numbers = (count) => [...Array(count).keys()];

/** Posts `count` numbers, and gives those that were heard before the receiver closed. */
async function heard(count, react) {
  const { port1, port2 } = new MessageChannel();
  const seen = [];
  port2.on('message', (value) => seen.push(value) && react(port2));
  for (const value of numbers(count)) port1.postMessage(value);
  await once(port2, 'close');
  return seen;
}

test('what has arrived is still delivered when a listener closes its port', async () => {
  assert.deepEqual(await heard(3000, (port) => port.close()), numbers(3000));
  assert.deepEqual(await heard(3, (port) => queueMicrotask(() => port.close())), numbers(3));
});

test('a port that a listener has closed sends nothing, and its peer hears of the end', async () => {
  const { port1, port2 } = new MessageChannel();
  const replies = [];
  port1.on('message', (value) => replies.push(value));
  port2.on('message', (value) => {
    port2.postMessage(value);
    port2.close();
  });
  for (const value of numbers(3)) port1.postMessage(value);
  await once(port1, 'close');
  assert.deepEqual(replies, [0]);
});

test('a port that is closed from elsewhere delivers nothing', async () => {
  const { port1, port2 } = new MessageChannel();
  port2.on('message', assert.fail);
  port1.postMessage('unread');
  port2.close();
  port1.ref();
  await once(port1, 'close');
});

test('the port that was closed says so before its peer does', async () => {
  for (const [first, second] of [
    ['port1', 'port2'],
    ['port2', 'port1'],
  ]) {
    const channel = new MessageChannel();
    const order = [];
    for (const name of [second, first]) channel[name].on('close', () => order.push(name)).ref();
    channel[first].close();
    await once(channel[second], 'close');
    assert.deepEqual(order, [first, second]);
  }
});

test('parentPort delivers what has arrived when a listener closes it', async () => {
  const program = `const { parentPort, workerData } = require('node:worker_threads');
    Atomics.wait(workerData, 0, 0);
    parentPort.on('message', () => { workerData[1]++; parentPort.close(); });`;
  const shared = new Int32Array(new SharedArrayBuffer(8));
  const worker = new Worker(program, { eval: true, workerData: shared });
  for (const value of numbers(5)) worker.postMessage(value);
  Atomics.store(shared, 0, 1);
  Atomics.notify(shared, 0);
  await once(worker, 'exit');
  assert.equal(shared[1], 5);
});

test('a BroadcastChannel that is closed hears no more, as the standard has it', async () => {
  const [sender, closer, witness] = numbers(3).map(() => new BroadcastChannel('closing'));
  const seen = [];
  closer.addEventListener('message', ({ data }) => seen.push(data) && closer.close());
  for (const value of numbers(3)) sender.postMessage(value);
  await new Promise((resolve) => (witness.onmessage = ({ data }) => data === 2 && resolve()));
  await new Promise(setImmediate);
  for (const channel of [sender, witness]) channel.close();
  assert.deepEqual(seen, [0]);
});

/** Each is given a message and its transfer list, and sees to it that nobody reads it. */
const NEGLECTS = {
  'the receiver closes later'(message) {
    const { port1, port2 } = new MessageChannel();
    port1.postMessage(message, message);
    port2.close();
  },
  'the receiver has closed'(message) {
    const { port1, port2 } = new MessageChannel();
    port2.close();
    port1.postMessage(message, message);
  },
  'the sender is closed in its listener'(message) {
    const { port1, port2 } = new MessageChannel();
    port1.on('message', () => {
      port1.close();
      port1.postMessage(message, message);
    });
    port2.postMessage('go');
  },
  'the receiver is itself in an unread message'(message) {
    const { port1, port2 } = new MessageChannel();
    port1.postMessage(message, message);
    NEGLECTS['the receiver closes later']([port2]);
  },
  async 'the worker ends by itself'(message) {
    const worker = new Worker('', { eval: true });
    worker.postMessage(message, message);
    await once(worker, 'exit');
  },
  async 'the worker is stopped before it starts'(message) {
    await new Worker('', { eval: true, workerData: message, transferList: message }).terminate();
  },
  async 'the worker does nothing with its data'(message) {
    await once(new Worker('', { eval: true, workerData: message, transferList: message }), 'exit');
  },
};

function isOpen(path) {
  return fs.readdirSync('/proc/self/fd').some((fd) => {
    const link = `/proc/self/fd/${fd}`;
    return fs.existsSync(link) && fs.readlinkSync(link) === path;
  });
}

for (const [name, neglect] of Object.entries(NEGLECTS)) {
  test(`a file and a port in an unread message are closed: ${name}`, async () => {
    const path = fs.realpathSync(__filename);
    const file = await fs.promises.open(path);
    const { port1, port2 } = new MessageChannel();
    assert.equal(isOpen(path), true);
    port1.ref();
    await Promise.all([once(port1, 'close'), neglect([file, port2])]);
    assert.equal(isOpen(path), false);
  });
}
