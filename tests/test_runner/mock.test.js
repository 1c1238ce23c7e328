'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

test('a mock records arguments, results and errors', (t) => {
  const parse = t.mock.fn(JSON.parse);
  parse('[1]');
  assert.throws(() => parse('['), SyntaxError);
  const [good, bad] = parse.mock.calls;
  assert.deepEqual([good.arguments, good.result], [['[1]'], [1]]);
  assert.ok(bad.error instanceof SyntaxError);
});

test('an implementation holds once, or a number of times', (t) => {
  const letter = t.mock.fn(
    () => 'a',
    () => 'b',
    { times: 3 },
  );
  letter.mock.mockImplementationOnce(() => 'c', 1);
  assert.deepEqual([letter(), letter(), letter(), letter()], ['b', 'c', 'b', 'a']);
});

test('methods, accessors and properties come back when the test ends', async (t) => {
  const object = {
    plain: 1,
    method: () => 1,
    get accessor() {
      return 1;
    },
  };
  const read = () => [object.plain, object.method(), object.accessor];
  await t.test((inner) => {
    inner.mock.property(object, 'plain', 2);
    inner.mock.method(object, 'method', () => 2);
    inner.mock.getter(object, 'accessor', () => 2);
    assert.deepEqual(read(), [2, 2, 2]);
  });
  assert.deepEqual(read(), [1, 1, 1]);
});
