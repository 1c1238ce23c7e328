'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const vm = require('node:vm');

test('measureMemory tells what each context holds', async () => {
  const [small, large] = [vm.createContext(), vm.createContext()];
  vm.runInContext('var held = Array.from({ length: 100_000 }, (_, n) => ({ n }))', large);
  const { other, total } = await vm.measureMemory({ mode: 'detailed', execution: 'eager' });
  const sizes = other.map((it) => it.jsMemoryEstimate).sort((a, b) => a - b);
  assert.equal(sizes.length, [small, large].length);
  assert.ok(sizes[1] > sizes[0] + 1e6, `${sizes}`);
  assert.ok(total.jsMemoryEstimate >= sizes[0] + sizes[1]);
});
