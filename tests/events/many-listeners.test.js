'use strict';

const assert = require('node:assert/strict');
const { EventEmitter, getEventListeners, setMaxListeners } = require('node:events');
const { test } = require('node:test');
const { seeded } = require('../buffer/random');

const numbered = (count, log) => Array.from({ length: count }, (_, i) => () => log.push(i));

test('an emit calls those that listened when it began, however long the list', () => {
  const random = seeded(5);
  for (let round = 0; round < 300; round++) {
    const [emitter, log] = [new EventEmitter().setMaxListeners(0), []];
    const pool = numbered(60, log);
    const model = pool.slice(0, 1 + (round % 40));
    const change = () => {
      for (let step = 0; step < 30; step++) {
        const [listener, method] = [
          random.pick(pool),
          random.pick(['on', 'prependListener', 'off']),
        ];
        emitter[method]('a', listener);
        if (method === 'on') model.push(listener);
        else if (method !== 'off') model.unshift(listener);
        else if (model.includes(listener)) model.splice(model.lastIndexOf(listener), 1);
      }
    };
    const expected = model.map((_, index) => index);
    for (const listener of model) emitter.on('a', listener);
    emitter.prependListener('a', change).emit('a');
    assert.deepEqual(log, expected);
    assert.deepEqual(emitter.off('a', change).listeners('a'), model);
  }
});

test('a removal from a long list does not copy it', () => {
  const emitter = new EventEmitter().setMaxListeners(0);
  const listeners = numbered(100, []);
  for (const listener of listeners) emitter.on('a', listener);
  const list = emitter._events.a;
  for (const index of [99, 0, 50]) emitter.off('a', listeners[index]);
  assert.equal(emitter._events.a, list);
  assert.equal(list.length, 97);
});

test('thousands of single-use listeners run in order and leave', () => {
  for (const source of [new EventEmitter(), new EventTarget()]) {
    const log = [];
    setMaxListeners(0, source);
    for (const listener of numbered(3000, log)) {
      if (source.once) source.once('a', listener);
      else source.addEventListener('a', listener, { once: true });
    }
    if (source.emit) source.emit('a');
    else source.dispatchEvent(new Event('a'));
    assert.deepEqual(log, [...Array(3000).keys()]);
    assert.deepEqual(getEventListeners(source, 'a'), []);
  }
});

test('a target tells the two phases of one callback apart, and skips what was removed', () => {
  const [target, log] = [new EventTarget(), []];
  const [both, removed] = numbered(2, log);
  target.addEventListener('a', () => target.removeEventListener('a', removed));
  for (const capture of [true, false, true]) target.addEventListener('a', both, { capture });
  target.addEventListener('a', removed);
  target.dispatchEvent(new Event('a'));
  target.removeEventListener('a', both, { capture: true });
  target.dispatchEvent(new Event('a'));
  assert.deepEqual(log, [0, 0, 0]);
});
