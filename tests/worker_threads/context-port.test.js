'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { test } = require('node:test');
const vm = require('node:vm');
const { moveMessagePortToContext, receiveMessageOnPort } = require('node:worker_threads');

function setUp(t) {
  const { port1, port2: outside } = new MessageChannel();
  const context = vm.createContext();
  t.after(() => outside.close());
  const move = () => (context.port = moveMessagePortToContext(port1, context));
  return { original: port1, outside, move, run: (code) => vm.runInContext(code, context) };
}

const nextEvent = (port, type) => new Promise((resolve) => (port[`on${type}`] = resolve));

test("a moved port reads messages as the context's objects, earlier ones too", async (t) => {
  const { outside, move, run } = setUp(t);
  outside.postMessage(new Map([[1, [2]]]));
  const port = move();
  assert.ok(port instanceof run('Object') && port.hasRef());
  port.start();
  const { data, target, type } = await nextEvent(port, 'message');
  assert.ok(data instanceof run('Map') && data.get(1) instanceof run('Array'));
  assert.deepEqual([target, type], [port, 'message']);
  run('port.postMessage({ back: true })');
  assert.deepEqual(await once(outside, 'message'), [{ back: true }]);
  await new Promise((resolve) => port.close(resolve));
});

test('ports that arrive are of the context too, and can leave again', async (t) => {
  const { outside, move } = setUp(t);
  const [port, other] = [move(), new MessageChannel()];
  outside.postMessage(other.port1, [other.port1]);
  port.start();
  const { data, ports } = await nextEvent(port, 'message');
  assert.deepEqual([ports[0], data.constructor], [data, port.constructor]);
  port.postMessage(data, [data]);
  const [returned] = await once(outside, 'message');
  other.port2.postMessage('still open');
  assert.deepEqual(receiveMessageOnPort(returned), { message: 'still open' });
  returned.close();
});

test('an object that the context has no class for is a messageerror', async (t) => {
  const { outside, move } = setUp(t);
  const port = move();
  outside.postMessage(new Blob(['a']));
  outside.postMessage('next');
  const events = [nextEvent(port, 'messageerror'), nextEvent(port, 'message')];
  port.start();
  const [failure, next] = await Promise.all(events);
  assert.deepEqual(
    [failure.data.code, next.data],
    ['ERR_MESSAGE_TARGET_CONTEXT_UNAVAILABLE', 'next'],
  );
});

test("a moved port throws the context's errors", (t) => {
  const { move, run } = setUp(t);
  const port = move();
  const isOwn = (name) => (error) => error instanceof run('Error') && error.name === name;
  assert.throws(() => port.postMessage(() => {}), isOwn('DataCloneError'));
  assert.throws(() => port.postMessage(1, 1), isOwn('TypeError'));
  assert.throws(() => port.postMessage(), isOwn('TypeError'));
});

test('only an open port moves, and only to a context', (t) => {
  const { original, move } = setUp(t);
  assert.throws(() => moveMessagePortToContext(original, {}), { code: 'ERR_INVALID_ARG_TYPE' });
  original.close();
  assert.throws(move, { code: 'ERR_CLOSED_MESSAGE_PORT' });
});
