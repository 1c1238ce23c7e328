'use strict';

const assert = require('node:assert/strict');
const readline = require('node:readline');
const { PassThrough } = require('node:stream');
const { test } = require('node:test');

process.env.TERM = 'xterm';

function open(t, terminal) {
  const [input, output] = [new PassThrough(), new PassThrough({ encoding: 'utf8' })];
  const rl = readline.createInterface({ input, output, terminal });
  t.after(() => rl.close());
  return rl;
}

test('keys go through the methods that packages replace', (t) => {
  const rl = open(t, true);
  const methods = {
    '\x7f': '_deleteLeft',
    '\x1b[3~': '_deleteRight',
    '\x17': '_deleteWordLeft',
    '\x15': '_deleteLineLeft',
    '\x1bb': '_wordLeft',
    '\x1b[A': '_historyPrev',
    '\r': '_line',
  };
  rl.write('kept');
  for (const [keys, name] of Object.entries(methods)) {
    const { mock } = t.mock.method(rl, name, () => {});
    rl.input.emit('data', keys);
    assert.equal(mock.callCount(), 1, name);
  }
  assert.equal(rl.line, 'kept');
  assert.equal(rl._previousKey.name, 'return');
});

test('a wrapper on the prototype hides what is typed', (t) => {
  const { value: write } = Object.getOwnPropertyDescriptor(
    readline.Interface.prototype,
    '_writeToOutput',
  );
  t.mock.method(readline.Interface.prototype, '_writeToOutput', function (text) {
    write.call(this, '*'.repeat(text.length));
  });
  const rl = open(t, true);
  rl._ttyWrite('abc');
  assert.deepEqual([rl.line, rl.output.read()], ['abc', '***']);
});

test('_line_buffer holds the unfinished line', (t) => {
  const rl = open(t, false);
  const lines = [];
  rl.on('line', (line) => lines.push(line));
  rl.write('a\nb');
  assert.equal(rl._line_buffer, 'b');
  rl._line_buffer = null;
  rl.write('c\n');
  assert.deepEqual(lines, ['a', 'c']);
});
