'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { test } = require('node:test');
const threads = require('node:worker_threads');
const { differsFromNode } = require('../support/node');

const REFUSED = { name: 'DataCloneError' };

test('a clone keeps types and cycles', () => {
  const value = {
    map: new Map([[1n, /a/g]]),
    date: new Date(5),
    bytes: new Int16Array([-1]),
    error: new RangeError('x'),
  };
  value.self = value;
  const clone = structuredClone(value);
  assert.deepEqual(clone, value);
  assert.equal(clone.self, clone);
});

test('a buffer moves only if the whole value could be cloned', () => {
  const buffer = new ArrayBuffer(8);
  assert.throws(() => structuredClone([buffer, () => {}], { transfer: [buffer] }), REFUSED);
  assert.equal(structuredClone(buffer, { transfer: [buffer] }).byteLength, 8);
  assert.ok(buffer.detached);
  assert.throws(() => structuredClone(0, { transfer: [buffer] }), REFUSED);
});

test("Buffer's pool and marked objects are refused", () => {
  const pooled = Buffer.from('kept');
  assert.throws(() => structuredClone(pooled, { transfer: [pooled.buffer] }), REFUSED);
  assert.equal(`${pooled}`, 'kept');
  const secret = {};
  threads.markAsUncloneable(secret);
  assert.throws(() => structuredClone({ secret }), REFUSED);
});

const database = () => new (require('node:sqlite').DatabaseSync)(':memory:');
const PLATFORM_OBJECTS = {
  URL: () => new URL('http://a/'),
  'a subclass of URL': () => new (class extends URL {})('http://a/'),
  URLSearchParams: () => new URL('http://a/?b').searchParams,
  URLPattern: () => new URLPattern(),
  Headers: () => new Headers(),
  MessageEvent: () => new MessageEvent('message'),
  CloseEvent: () => new CloseEvent('close'),
  ErrorEvent: () => new ErrorEvent('error'),
  Resolver: () => new (require('node:dns').Resolver)(),
  SecureContext: () => require('node:tls').createSecureContext(),
  Serializer: () => new (require('node:v8').Serializer)(),
  Deserializer: () => new (require('node:v8').Deserializer)(Buffer.alloc(1)),
  DatabaseSync: database,
  StatementSync: () => database().prepare('select 1'),
};
for (const [name, make] of Object.entries(PLATFORM_OBJECTS)) {
  test(`${name} is refused, and does not turn into an empty object`, (t) => {
    const { port1 } = new MessageChannel();
    t.after(() => port1.close());
    const value = { within: make() };
    assert.throws(() => structuredClone(value), REFUSED);
    assert.throws(() => port1.postMessage(value), REFUSED);
    assert.throws(() => new threads.Worker('', { eval: true, workerData: value }), REFUSED);
  });
}

test('a port moves with the messages that wait in it, and then closes', async () => {
  const [carrier, carried] = [new MessageChannel(), new MessageChannel()];
  carried.port1.postMessage('early');
  assert.throws(() => carrier.port1.postMessage(carried.port2), REFUSED);
  carrier.port1.postMessage(carried.port2, [carried.port2]);
  carried.port1.close();
  const [arrived] = await once(carrier.port2, 'message');
  const closed = once(arrived, 'close');
  assert.deepEqual(await once(arrived, 'message'), ['early']);
  await closed;
});

test(
  'a long chain of unread ports is freed without recursion',
  differsFromNode('Node overflows its stack'),
  async () => {
    let chain = new MessageChannel().port1;
    for (let link = 0; link < 50_000; link++) {
      const { port1, port2 } = new MessageChannel();
      port1.postMessage(chain, [chain]);
      port1.close();
      chain = port2;
    }
    chain.close();
    assert.equal((await once(chain, 'close')).length, 1);
  },
);

test('a broadcast reaches every other member', () => {
  const members = [1, 2, 3].map(() => new BroadcastChannel('news').unref());
  members[0].postMessage('x');
  assert.deepEqual(members.map(threads.receiveMessageOnPort), [
    undefined,
    { message: 'x' },
    { message: 'x' },
  ]);
});

test('ports that answer each other for ever do not starve timers', async () => {
  const { port1, port2 } = new MessageChannel();
  let count = 0;
  port2.on('message', () => port1.postMessage(count++));
  port1.postMessage(0);
  await once(port2, 'message');
  await new Promise((done) => setTimeout(done, 20));
  port1.close();
  assert.ok(count > 1);
});
