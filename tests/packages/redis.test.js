'use strict';

// ioredis against a Redis of its own, over TLS.

const assert = require('node:assert/strict');
const { randomBytes } = require('node:crypto');
const { once } = require('node:events');
const { before, test } = require('node:test');
const { Redis } = require('ioredis');
const { startRedis } = require('./servers');

let login;
before(async () => (login = await startRedis()));

function connect(t, options) {
  const client = new Redis({ ...login, ...options });
  t.after(() => client.disconnect());
  return client;
}

test('values of every size come back whole and in order', async (t) => {
  const redis = connect(t, { enableAutoPipelining: true });
  const values = Array.from({ length: 23 }, (_, power) => randomBytes(2 ** power));
  await Promise.all(values.map((value, key) => redis.set(`value:${key}`, value)));
  const read = await Promise.all(values.map((_, key) => redis.getBuffer(`value:${key}`)));
  assert.deepEqual(read, values);
});

test('a pipeline answers each command, and a scan streams each key', async (t) => {
  const redis = connect(t);
  const keys = Array.from({ length: 3000 }, (_, index) => `clé:${index}`);
  const commands = [...keys.map((key) => ['incr', key]), ['lpop', keys[0]]];
  const answers = await redis.pipeline(commands).exec();
  assert.match(answers.pop()[0].message, /^WRONGTYPE/);
  assert.deepEqual(
    answers,
    keys.map(() => [null, 1]),
  );
  const pages = await redis.scanStream({ match: 'clé:*', count: 500 }).toArray();
  assert.deepEqual(new Set(pages.flat()), new Set(keys));
});

test('a subscriber that the server drops comes back and subscribes again', async (t) => {
  const [subscriber, publisher] = [connect(t), connect(t)];
  const id = await subscriber.client('ID');
  await subscriber.subscribe('news');
  const back = new Promise((resolve) => subscriber.once('ready', resolve));
  assert.equal(await publisher.client('KILL', 'ID', id), 1);
  await back;
  await subscriber.ping();
  const heard = once(subscriber, 'message');
  assert.equal(await publisher.publish('news', 'naïve'), 1);
  assert.deepEqual(await heard, ['news', 'naïve']);
});
