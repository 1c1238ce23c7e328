'use strict';

const assert = require('node:assert');
const { test } = require('node:test');

const holds = (method, a, b) => {
  try {
    assert[method](a, b);
    return true;
  } catch (error) {
    assert.strictEqual(error.code, 'ERR_ASSERTION');
    return false;
  }
};

const cycle = (value) => {
  const node = { value };
  node.next = node;
  return node;
};
const bare = (object) => Object.setPrototypeOf(object, null);
const sparse = (at) => Object.assign([], { [at]: 1, length: 4e9 });
const id = Symbol('id');

// Each pair is followed by the comparisons that accept it.
const CASES = {
  'nested objects': [{ a: [1, { b: NaN }] }, { a: [1, { b: NaN }] }, 'strict loose partial'],
  'signed zeros': [[0], [-0], 'loose'],
  'a number and its text': [{ a: 1 }, { a: '1' }, 'loose'],
  'different prototypes': [{}, Object.create(null), 'loose partial'],
  'an extra property': [{ a: 1, b: 2 }, { a: 1 }, 'partial'],
  'symbol keys': [{ [id]: 1 }, { [id]: 2 }, 'loose'],
  'a hole and undefined': [Array(1), [undefined], ''],
  'huge sparse arrays': [sparse(3e9), sparse(3e9), 'strict loose partial'],
  'a subsequence': [[1, 2, 3], [1, 3], 'partial'],
  'another order': [[1, 2], [2, 1], ''],
  'a property on an array': [Object.assign([1], { a: 1 }), [1], 'partial'],
  'sets of objects': [new Set([[1], [2], [3]]), new Set([[2], [3], [1]]), 'strict loose partial'],
  'a member used twice': [new Set([[1], [2]]), new Set([[1], [1]]), ''],
  'sets without a prototype': [bare(new Set([1])), bare(new Set([1])), 'strict loose partial'],
  'maps with object keys': [
    new Map([
      [{}, 1],
      [{}, 2],
    ]),
    new Map([
      [{}, 2],
      [{}, 1],
    ]),
    'strict loose partial',
  ],
  'typed arrays of two kinds': [new Uint8Array(1), new Int8Array(1), ''],
  'different bytes': [Buffer.from('ab'), Buffer.from('ac'), ''],
  dates: [new Date(1), new Date(2), ''],
  patterns: [/a/g, /a/i, ''],
  boxes: [Object(1), Object(2), ''],
  URLs: [new URL('file:///a'), new URL('file:///b'), ''],
  'an extra cause': [new Error('x', { cause: 1 }), new Error('x'), 'partial'],
  'weak maps': [new WeakMap(), new WeakMap(), ''],
  'equal cycles': [cycle(1), cycle(1), 'strict loose partial'],
  'the start of a cycle': [cycle(1), { next: { next: { value: 1 } } }, ''],
  'unequal cycles': [cycle(1), cycle(2), ''],
};

const METHODS = {
  strict: 'deepStrictEqual',
  loose: 'deepEqual',
  partial: 'partialDeepStrictEqual',
};

for (const [name, [actual, expected, accepted]] of Object.entries(CASES)) {
  test(name, () => {
    const passing = Object.keys(METHODS).filter((mode) => holds(METHODS[mode], actual, expected));
    assert.strictEqual(passing.join(' '), accepted);
  });
}

test('an Assert can skip prototypes', () => {
  new assert.Assert({ skipPrototype: true }).deepEqual(Buffer.of(1), Uint8Array.of(1));
  assert.throws(() => new assert.Assert().deepEqual(Buffer.of(1), Uint8Array.of(1)));
});

test('a module namespace equals an object with its tag and properties', async () => {
  const expected = Object.create(null, { [Symbol.toStringTag]: { value: 'Module' } });
  const namespace = await import('data:text/javascript,export const n = 1');
  assert.deepStrictEqual(namespace, Object.assign(expected, { n: 1 }));
  assert.notDeepStrictEqual(namespace, Object.assign(expected, { n: 2 }));
});
