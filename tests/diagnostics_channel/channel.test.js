'use strict';

const assert = require('node:assert');
const { test } = require('node:test');
const { AsyncLocalStorage } = require('node:async_hooks');
const dc = require('node:diagnostics_channel');

function traced(name) {
  const events = [];
  const tracing = dc.tracingChannel(name);
  const names = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];
  tracing.subscribe(Object.fromEntries(names.map((event) => [event, () => events.push(event)])));
  return { tracing, events };
}

test('a subscriber that leaves does not disturb the publication', () => {
  const channel = dc.channel('leaving');
  const heard = [];
  const first = () => channel.unsubscribe(first);
  const second = (...args) => heard.push(args);
  channel.subscribe(first);
  dc.subscribe('leaving', second);
  channel.publish(1);
  assert.deepStrictEqual(heard, [[1, 'leaving']]);
  assert.strictEqual(dc.unsubscribe('leaving', second), true);
  assert.strictEqual(dc.hasSubscribers('leaving'), false);
});

test('bound stores hold the message while the function runs', () => {
  const channel = dc.channel('stores');
  const store = new AsyncLocalStorage();
  channel.bindStore(store, (message) => message.id);
  assert.strictEqual(
    channel.runStores({ id: 3 }, () => store.getStore()),
    3,
  );
  const scope = channel.withStoreScope({ id: 4 });
  assert.strictEqual(store.getStore(), 4);
  scope[Symbol.dispose]();
  assert.strictEqual(store.getStore(), undefined);
});

test('traceSync', () => {
  const { tracing, events } = traced('sync');
  assert.throws(() => tracing.traceSync(() => JSON.parse('')), SyntaxError);
  assert.strictEqual(events.join(), 'start,error,end');
});

test('tracePromise', async () => {
  const { tracing, events } = traced('promise');
  const context = {};
  assert.strictEqual(await tracing.tracePromise(async () => 5, context), 5);
  assert.strictEqual(events.join(), 'start,end,asyncStart,asyncEnd');
  assert.deepStrictEqual(context, { result: 5 });
});

test('traceCallback', async () => {
  const { tracing, events } = traced('callback');
  const later = (done) => setImmediate(done, new Error('late'));
  await new Promise((resolve) => tracing.traceCallback(later, -1, {}, null, resolve));
  assert.strictEqual(events.join(), 'start,end,error,asyncStart,asyncEnd');
});

test('a bounded channel reports both ends', () => {
  const bounded = dc.boundedChannel('bounded');
  const events = [];
  bounded.subscribe({ start: () => events.push('('), end: () => events.push(')') });
  bounded.run({}, () => events.push('run'));
  bounded.withScope({})[Symbol.dispose]();
  assert.strictEqual(events.join(''), '(run)()');
});
