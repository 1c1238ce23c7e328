'use strict';

const assert = require('node:assert/strict');
const { constants } = require('node:perf_hooks');
const { test } = require('node:test');

test('the constants are fixed, and some are not listed', () => {
  assert.equal(Reflect.set(constants, 'NODE_PERFORMANCE_GC_MAJOR', 0), false);
  assert.equal(constants.NODE_PERFORMANCE_ENTRY_TYPE_HTTP, 1);
  assert.ok(Object.keys(constants).every((name) => name.startsWith('NODE_PERFORMANCE_GC_')));
});

test('members have their names, and refuse other objects', () => {
  const { get } = Object.getOwnPropertyDescriptor(
    PerformanceResourceTiming.prototype,
    'fetchStart',
  );
  assert.equal(get.name, 'get fetchStart');
  for (const method of [get, PerformanceEntry.prototype.toJSON, performance.toJSON]) {
    assert.throws(() => method.call({}), TypeError);
  }
  assert.deepEqual(Object.keys(PerformanceMark.prototype), ['detail']);
});
