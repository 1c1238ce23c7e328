'use strict';

const assert = require('node:assert');
const { test } = require('node:test');
const util = require('node:util');
const { differsFromNode } = require('../support/node');

test('format specifiers', () => {
  assert.strictEqual(
    util.format('%s|%d|%i|%f|%j|%c|%%', 1n, '2', 3.5, '4.5x', [5], 'css'),
    '1n|2|3|4.5|[5]||%',
  );
  assert.strictEqual(util.format('%s %s', 'only'), 'only %s');
  assert.strictEqual(util.format('%x', 'rest', { a: 1 }), '%x rest { a: 1 }');
  assert.strictEqual(util.format('100%%'), '100%%');
});

test('%s uses a toString of the program, and inspects the rest', () => {
  assert.strictEqual(util.format('%s', { toString: () => 'mine' }), 'mine');
  assert.strictEqual(util.format('%s', [1, [2]]), '[ 1, [Array] ]');
});

test('%j survives a cycle', () => {
  const loop = [];
  loop.push(loop);
  assert.strictEqual(util.format('%j', loop), '[Circular]');
});

test('styleText nests', () => {
  const style = (format, text) => util.styleText(format, text, { validateStream: false });
  assert.strictEqual(
    style('red', `a${style('blue', 'b')}c`),
    '\x1b[31ma\x1b[34mb\x1b[31mc\x1b[39m',
  );
  assert.strictEqual(style('#f80', 'x'), '\x1b[38;2;255;136;0mx\x1b[39m');
  assert.throws(() => style('plaid', 'x'), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('stripVTControlCharacters', () => {
  const link = '\x1b]8;;file:///a b\x07\x1b[1;4mtext\x1b[0m\x1b]8;;\x07';
  assert.strictEqual(util.stripVTControlCharacters(link), 'text');
});

test('a diff rebuilds both of its inputs', () => {
  let seed = 7;
  const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const word = () => Array.from({ length: 1 + random(12) }, () => 'abc'[random(3)]);
  for (let i = 0; i < 300; i++) {
    const [actual, expected] = [word(), word()];
    const edits = util.diff(actual, expected);
    const without = (side) => edits.filter((edit) => edit[0] !== side).map((edit) => edit[1]);
    assert.deepStrictEqual([without(-1), without(1)], [actual, expected]);
  }
  assert.deepStrictEqual(util.diff('ab', 'ac'), [
    [0, 'a'],
    [1, 'b'],
    [-1, 'c'],
  ]);
});

test('parseEnv', () => {
  const text = 'export A = 1 # note\r\nnot an assignment\nB="x\\ny"\nC=\'#\nkept\'\nA=2\nD="open';
  assert.deepStrictEqual(
    { ...util.parseEnv(text) },
    { A: '2', B: 'x\ny', C: '#\nkept', D: '"open' },
  );
});

test(
  'parseEnv skips a BOM, and ends an empty value at its line',
  differsFromNode('Node keeps the BOM, and reads on into the next line'),
  () => {
    assert.deepStrictEqual({ ...util.parseEnv('\ufeffA= \nB=1') }, { A: '', B: '1' });
  },
);

test('MIMEType', () => {
  const type = new util.MIMEType('Text/HTML; Charset="utf\\"8"; charset=other; bad');
  assert.strictEqual(type.essence, 'text/html');
  assert.deepStrictEqual([...type.params], [['charset', 'utf"8']]);
  type.params.set('q', 'a b');
  assert.strictEqual(`${type}`, 'text/html;charset="utf\\"8";q="a b"');
  assert.throws(() => new util.MIMEType('text'), { code: 'ERR_INVALID_MIME_SYNTAX' });
  assert.strictEqual(util.MIMEType.parse('text'), null);
});
