'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const promises = require('node:timers/promises');

test('timers fire in the order of their times', (t) => {
  t.mock.timers.enable({ now: 1000 });
  const seen = [];
  const note = (name) => seen.push(name);
  setTimeout(note, 25, 'timeout');
  const interval = setInterval(note, 10, 'interval');
  clearTimeout(setTimeout(note, 1, 'cleared'));
  setImmediate(note, 'immediate');
  t.mock.timers.tick(30);
  clearInterval(interval);
  t.mock.timers.tick(30);
  assert.deepEqual(seen, ['immediate', 'interval', 'interval', 'timeout', 'interval']);
  assert.deepEqual([Date.now(), +new Date(), +new Date(5)], [1060, 1060, 5]);
});

test('promises of timers follow the clock and their signals', async (t) => {
  t.mock.timers.enable();
  const late = promises.setTimeout(1e6, 'late');
  const aborted = promises.setTimeout(2e6, 0, { signal: AbortSignal.timeout(5) });
  t.mock.timers.tick(5);
  await assert.rejects(aborted, { name: 'AbortError' });
  t.mock.timers.runAll();
  assert.equal(await late, 'late');
});

test('only the chosen functions are replaced, and only until the reset', (t) => {
  const real = [setTimeout, Date];
  t.mock.timers.enable({ apis: ['Date'] });
  assert.deepEqual([setTimeout === real[0], Date === real[1]], [true, false]);
  assert.throws(() => t.mock.timers.enable(), { code: 'ERR_INVALID_STATE' });
  t.mock.reset();
  assert.equal(Date, real[1]);
  assert.throws(() => t.mock.timers.tick(), { code: 'ERR_INVALID_STATE' });
});
