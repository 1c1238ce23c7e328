'use strict';

const assert = require('node:assert/strict');
const repl = require('node:repl');
const { PassThrough } = require('node:stream');
const { test } = require('node:test');
const { stripVTControlCharacters } = require('node:util');

process.env.TERM = 'xterm';

const [CTRL_C, CTRL_R, CTRL_S, BACKSPACE, RIGHT] = ['\x03', '\x12', '\x13', '\x7f', '\x1b[C'];

/** `type` presses each key, and returns the text that the last one writes. */
function start(t, options) {
  const [input, output] = [new PassThrough(), new PassThrough({ encoding: 'utf8' })];
  const server = repl.start({ input, output, terminal: true, useColors: false, ...options });
  t.after(() => server.close());
  function type(keys) {
    for (const key of keys) {
      output.read();
      input.emit('data', key);
    }
    return stripVTControlCharacters(output.read() ?? '');
  }
  return { server, type };
}

test('the value of a line shows below it', (t) => {
  const { type } = start(t);
  type('const list = [1, 2]\r');
  assert.equal(type('list.length*3'), '3\n// 6');
  assert.match(
    type([CTRL_C, ...'list.no.x']),
    /\n\/\/ TypeError: Cannot read properties of undefined/,
  );
});

test('a line with a side effect, or without an end, has no preview', (t) => {
  const { server, type } = start(t);
  type('var n = [0]\r');
  for (const line of ['n.push(1)', 'n = 5', 'for(;;);']) {
    assert.equal(type([CTRL_C, ...line]), line.at(-1));
  }
  assert.deepEqual([...server.context.n], [0]);
});

test('the rest of a name shows, and the right arrow takes it', (t) => {
  const { server, type } = start(t);
  assert.match(type('Math.tru'), /^u \/\/ nc\n\/\/ \[Function: trunc\]$/);
  type([RIGHT]);
  assert.equal(server.line, 'Math.trunc');
});

test('there is no preview if it is off, or the evaluator is not ours', (t) => {
  for (const options of [{ preview: false }, { eval() {} }]) {
    assert.equal(start(t, options).type('1+1'), '1');
  }
});

test('a search goes through the history in both directions', (t) => {
  const { server, type } = start(t, { preview: false });
  type('"old a"\r1\r"new a"\r');
  assert.match(type([CTRL_R, 'a']), /"new a"\nbck-i-search: a_$/);
  assert.match(type([CTRL_R]), /"old a"\nbck-i-search: a_$/);
  assert.match(type([CTRL_R]), /\nfailed-bck-i-search: a_$/);
  assert.match(type([CTRL_S]), /"old a"\nfwd-i-search: a_$/);
  assert.match(type('\r'), /'old a'\n/);

  type(['7', CTRL_R, 'x', BACKSPACE, '1', CTRL_C]);
  assert.equal(server.line, '7');
});

test("a program's own stack formatter gets none of the REPL's frames", (t) => {
  const { type } = start(t, { preview: false, useGlobal: true });
  const { prepareStackTrace } = Error;
  Error.prepareStackTrace = (error, sites) =>
    `${error} in ${sites.map((it) => it.getFunctionName())}`;
  const text = type('(function f() { throw new Error("a") })()\r');
  Error.prepareStackTrace = prepareStackTrace;
  assert.match(text, /Uncaught Error: a in f\n/);
});
