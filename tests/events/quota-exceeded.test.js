'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

test('QuotaExceededError keeps its amounts through cloning', () => {
  const clone = structuredClone(new QuotaExceededError('full', { quota: 1 }));
  assert.ok(clone instanceof QuotaExceededError && clone instanceof DOMException);
  assert.deepEqual(
    [clone.message, clone.code, clone.quota, clone.requested],
    ['full', 22, 1, null],
  );
  assert.throws(() => new QuotaExceededError('', { quota: 2, requested: 1 }), RangeError);
});

test('retired exception names have no code', () => {
  assert.equal(new DOMException('', 'ValidationError').code, 0);
});
