'use strict';

const assert = require('node:assert');
const { test } = require('node:test');
const readline = require('node:readline');
const { PassThrough, Readable } = require('node:stream');

process.env.TERM = 'xterm';

function terminal(options, { createInterface } = readline) {
  const input = new PassThrough();
  const output = new PassThrough({ encoding: 'utf8' });
  const rl = createInterface({ input, output, terminal: true, ...options });
  return { rl, output, type: (...keys) => keys.forEach((key) => input.emit('data', key)) };
}

test('lines do not depend on where the chunks end', async () => {
  const bytes = Buffer.from('één\r\ntwo\rthree\n\nlast');
  for (let size = 1; size <= bytes.length; size++) {
    const chunks = [];
    for (let at = 0; at < bytes.length; at += size) chunks.push(bytes.subarray(at, at + size));
    const rl = readline.createInterface({ input: Readable.from(chunks), crlfDelay: Infinity });
    assert.deepStrictEqual(await Array.fromAsync(rl), ['één', 'two', 'three', '', 'last']);
  }
});

test('keys are decoded across chunks', () => {
  const input = new PassThrough();
  const keys = [];
  readline.emitKeypressEvents(input);
  input.on('keypress', (_, { name, ctrl, meta }) =>
    keys.push(`${ctrl ? 'C-' : ''}${meta ? 'M-' : ''}${name}`),
  );
  for (const chunk of ['a\x01\x1b[1;', '5D\x1bf', '\x1b[15~']) input.emit('data', chunk);
  assert.deepStrictEqual(keys, ['a', 'C-a', 'C-left', 'M-f', 'f5']);
});

test('editing, killing, yanking and undoing', () => {
  const { rl, type } = terminal();
  type('one 😀 two', '\x17', '\x7f', '\x7f');
  assert.strictEqual(rl.line, 'one ');
  type('\x15', 'zero ', '\x19');
  assert.strictEqual(rl.line, 'zero one ');
  type('\x1f');
  assert.deepStrictEqual([rl.line, rl.getCursorPos()], ['zero ', { cols: 7, rows: 0 }]);
});

test('the history is searched by prefix', () => {
  const { rl, type } = terminal();
  type('make\r', 'ls\r', 'm', '\x1b[A');
  assert.strictEqual(rl.line, 'make');
  assert.deepStrictEqual(rl.history, ['ls', 'make']);
});

test('a first tab completes and a second lists', () => {
  const { rl, output, type } = terminal({ completer: (line) => [['start', 'status'], line] });
  type('s', '\t');
  assert.strictEqual(rl.line, 'sta');
  type('\t');
  assert.match(output.read(), /start\r\nstatus/);
});

test('a replaced _writeToOutput hides what is typed', () => {
  const { rl, output, type } = terminal();
  let answer;
  rl.question('password: ', (text) => (answer = text));
  output.read();
  rl._writeToOutput = () => {};
  type('secret\r');
  assert.deepStrictEqual([answer, output.read()], ['secret', null]);
});

test('a promised question is answered, withdrawn or interrupted', async () => {
  const { rl, type } = terminal({}, readline.promises);
  const answered = rl.question('name? ');
  type('Ada\n');
  assert.strictEqual(await answered, 'Ada');
  const controller = new AbortController();
  const withdrawn = rl.question('age? ', { signal: controller.signal });
  controller.abort();
  await assert.rejects(withdrawn, { name: 'AbortError' });
  const interrupted = rl.question('town? ');
  type('\x03');
  await assert.rejects(interrupted, { message: 'Aborted with Ctrl+C' });
  await assert.rejects(rl.question('more? '), { code: 'ERR_USE_AFTER_CLOSE' });
});

test('cursor movements', async () => {
  const output = new PassThrough({ encoding: 'utf8' });
  readline.moveCursor(output, -2, 1);
  await new readline.promises.Readline(output).cursorTo(0, 0).clearLine(1).commit();
  assert.strictEqual(output.read(), '\x1b[2D\x1b[1B\x1b[1;1H\x1b[0K');
});
