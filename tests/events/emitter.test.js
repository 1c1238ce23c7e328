'use strict';

const assert = require('node:assert');
const EventEmitter = require('node:events');
const { Readable } = require('node:stream');
const { test } = require('node:test');
const { differsFromNode } = require('../support/node');

const { errorMonitor, on, once } = EventEmitter;

test('an emit sees the listeners that were there when it began', () => {
  const emitter = new EventEmitter();
  const calls = [];
  const second = () => calls.push('second');
  emitter.once('x', () => {
    calls.push('first');
    emitter.off('x', second);
    emitter.on('x', () => calls.push('appended'));
    emitter.prependListener('x', () => calls.push('prepended'));
  });
  emitter.on('x', second);
  emitter.emit('x');
  emitter.emit('x');
  assert.deepStrictEqual(calls, ['first', 'second', 'prepended', 'appended']);
});

test('a once listener runs once even if the event is emitted again from inside', () => {
  const emitter = new EventEmitter();
  let count = 0;
  emitter.once('x', () => emitter.emit('x'));
  emitter.once('x', () => count++);
  emitter.emit('x');
  assert.strictEqual(count, 1);
});

test('names that objects have are ordinary event names', () => {
  const emitter = new EventEmitter();
  for (const name of ['__proto__', 'constructor', 'toString']) {
    assert.strictEqual(emitter.emit(name), false);
    emitter.on(name, () => {});
    assert.strictEqual(emitter.listenerCount(name), 1);
  }
});

test('a stream lists only the events that have listeners', () => {
  const stream = new Readable();
  const listener = () => {};
  stream.on('close', listener).on('custom', listener).on('end', listener).off('end', listener);
  assert.deepStrictEqual(stream.eventNames(), ['close', 'custom']);
});

test('old-style subclasses do not share listeners', () => {
  function Old() {
    EventEmitter.call(this);
  }
  Old.prototype = new EventEmitter();
  new Old().on('x', () => {});
  assert.strictEqual(new Old().listenerCount('x'), 0);
});

test('an error that is only monitored is still thrown', () => {
  const emitter = new EventEmitter();
  const seen = [];
  emitter.on(errorMonitor, (error) => seen.push(error));
  assert.throws(() => emitter.emit('error', 'text'), { code: 'ERR_UNHANDLED_ERROR' });
  assert.deepStrictEqual(seen, ['text']);
});

test('the leak warning comes once, whatever is removed afterwards', async () => {
  const emitter = new EventEmitter().setMaxListeners(2);
  const counts = [];
  process.on('warning', (warning) => warning.emitter === emitter && counts.push(warning.count));
  const listeners = Array.from({ length: 4 }, () => () => {});
  for (const listener of listeners) emitter.on('x', listener);
  emitter.off('x', listeners[0]).prependListener('x', listeners[0]);
  await new Promise(setImmediate);
  assert.deepStrictEqual(counts, [3]);
});

test('captureRejections turns a rejection into an error event', async () => {
  const emitter = new EventEmitter({ captureRejections: true });
  emitter.on('x', () => Promise.reject(new Error('late')));
  emitter.emit('x');
  assert.strictEqual((await once(emitter, 'error'))[0].message, 'late');
});

test('once leaves no listener behind, however it ends', async () => {
  const emitter = new EventEmitter();
  const controller = new AbortController();
  const waits = ['a', 'b'].map((name) => once(emitter, name, { signal: controller.signal }));
  emitter.emit('a', 1, 2);
  controller.abort('enough');
  assert.deepStrictEqual(await waits[0], [1, 2]);
  await assert.rejects(waits[1], { name: 'AbortError', cause: 'enough' });
  assert.deepStrictEqual(emitter.eventNames(), []);
  assert.strictEqual(EventEmitter.getEventListeners(controller.signal, 'abort').length, 0);
});

test('on yields what was emitted before an error, and minds its water marks', async () => {
  const calls = [];
  const emitter = Object.assign(new EventEmitter(), {
    pause: () => calls.push('pause'),
    resume: () => calls.push('resume'),
  });
  const events = on(emitter, 'x', { highWaterMark: 2 });
  for (const value of [1, 2, 3]) emitter.emit('x', value);
  await assert.rejects(async () => {
    for await (const [value] of events) {
      calls.push(value);
      if (value !== 3) continue;
      emitter.emit('x', 4);
      emitter.emit('error', new Error('broken'));
    }
  }, /broken/);
  assert.deepStrictEqual(calls, ['pause', 1, 2, 'resume', 3, 4]);
});

class Replaying extends EventEmitter {
  on(name, listener) {
    super.on(name, listener);
    if (name === 'size') listener(3);
    return this;
  }
}

test('once takes an event that the emitter replays to a new listener', async () => {
  const emitter = new Replaying();
  const { signal } = new AbortController();
  assert.deepStrictEqual(await once(emitter, 'size', { signal }), [3]);
  assert.strictEqual(emitter.listenerCount('size'), 0);
});

test('once lets go of its signal after a replay', differsFromNode('Node does not'), async () => {
  const { signal } = new AbortController();
  await once(new Replaying(), 'size', { signal });
  assert.deepStrictEqual(EventEmitter.getEventListeners(signal, 'abort'), []);
});

test('any one listener of several can go, and one can be put in front', () => {
  for (let count = 1; count <= 6; count++) {
    for (let index = 0; index < count; index++) {
      const all = Array.from({ length: count }, () => () => {});
      const emitter = new EventEmitter();
      for (const listener of all) emitter.on('a', listener);
      emitter.off('a', all[index]).prependListener('a', all[index]);
      assert.deepStrictEqual(emitter.listeners('a'), [all[index], ...all.toSpliced(index, 1)]);
    }
  }
});
