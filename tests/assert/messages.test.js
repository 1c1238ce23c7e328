'use strict';

const assert = require('node:assert');
const { test } = require('node:test');
const { differsFromNode } = require('../support/node');

function messageOf(fn) {
  try {
    fn();
  } catch (error) {
    return error.message;
  }
  throw new Error('nothing was thrown');
}
const says = (fn, ...lines) => assert.strictEqual(messageOf(fn), lines.join('\n'));

process.env.NODE_DISABLE_COLORS = '1';

test('short values share a line', () => {
  says(() => assert.strictEqual(1, 2), 'Expected values to be strictly equal:', '', '1 !== 2', '');
});

test('a caret marks where strings part', () => {
  assert.match(
    messageOf(() => assert.strictEqual('harbour', 'harbors')),
    /'harbors'\n {8}\^\n$/,
  );
});

test('a diff skips what is the same', () => {
  const list = (last) => [...'abcdefghi', last];
  says(
    () => assert.deepStrictEqual(list('x'), list('y'), 'custom'),
    'custom',
    '+ actual - expected',
    '... Skipped lines',
    '',
    '  [',
    ...[...'abcd'].map((letter) => `    '${letter}',`),
    '...',
    "    'i',",
    "+   'x'",
    "-   'y'",
    '  ]',
    '',
  );
});

test('ok quotes its call', () => {
  const call = "assert.ok(')'.length === 2)";
  says(
    () => assert.ok(')'.length === 2),
    'The expression evaluated to a falsy value:',
    '',
    `  ${call}`,
    '',
  );
});

test('a message may be a format, a function or an error', () => {
  says(() => assert.equal(1, 2, 'row %d', 7), 'row 7');
  says(() => assert.equal(1, 2, (a, b) => `${a} for ${b}`), '1 for 2');
  assert.throws(() => assert(false, new RangeError('mine')), RangeError);
});

test('throws compares classes, patterns and properties', () => {
  const fail = () => {
    throw Object.assign(new TypeError('bad input'), { code: 7 });
  };
  assert.throws(fail, { message: /input/, code: 7 });
  assert.match(
    messageOf(() => assert.throws(fail, RangeError)),
    /instance of "RangeError"/,
  );
  assert.match(
    messageOf(() => assert.throws(fail, { code: 8 })),
    /\+ {3}code: 7\n- {3}code: 8/,
  );
  says(() => assert.throws(() => {}, TypeError), 'Missing expected exception (TypeError).');
  assert.throws(() => assert.doesNotThrow(fail, RangeError), TypeError);
});

test('rejects', async () => {
  await assert.rejects(assert.rejects(Promise.resolve()), {
    message: 'Missing expected rejection.',
  });
  await assert.rejects(assert.doesNotReject(Promise.reject(new Error('x'))), /unwanted rejection/);
});

test('the stack starts at the caller, with the code', () => {
  assert.throws(() => assert.ifError('oops'), {
    stack:
      /^AssertionError \[ERR_ASSERTION\]: ifError got unwanted exception: 'oops'\n.*messages\.test/,
  });
});

test('assert/strict is strict', () => {
  assert.strictEqual(require('node:assert/strict').equal, assert.strictEqual);
});

test(
  'a failure over objects that all refer to each other has a message of modest size',
  differsFromNode('it prints every path, up to 128 MB'),
  () => {
    const nodes = Array.from({ length: 14 }, () => ({}));
    for (const node of nodes) nodes.forEach((other, i) => (node[`to${i}`] = other));
    assert.throws(
      () => assert.deepStrictEqual(null, nodes[0]),
      ({ code, message }) => code === 'ERR_ASSERTION' && message.length < 5e6,
    );
  },
);
