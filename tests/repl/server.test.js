'use strict';

const assert = require('node:assert');
const { once } = require('node:events');
const repl = require('node:repl');
const { PassThrough } = require('node:stream');
const { test } = require('node:test');
const { differsFromNode } = require('../support/node');

function start(options) {
  const [input, output] = [new PassThrough(), new PassThrough({ encoding: 'utf8' })];
  return repl.start({ input, output, prompt: '', ...options });
}

/** What a REPL prints for these lines. */
async function answer(...lines) {
  const server = start();
  server.input.write(`${lines.join('\n')}\n.exit\n`);
  await once(server, 'exit');
  return server.output.read();
}

test('declarations last, and _ is the latest result', async () => {
  assert.strictEqual(await answer('const a = 6', 'a * 7', '_ + 1'), 'undefined\n42\n43\n');
  assert.strictEqual(await answer('{ a: 1 }', 'path.basename("a/b")'), "{ a: 1 }\n'b'\n");
});

test('input that stops short goes on in the next line', async () => {
  const inputs = [
    ['Math.max(1', ', 2)'],
    ['[1,', '2][1]'],
    ['`a', '`.length'],
    ['/* a', '*/ 2'],
    ['"a\\', 'b".length'],
    ['1 +', '1'],
    ['await Math.abs(', '2)'],
    ['await Math.abs(-2', ')'],
    ['if (true) {', 'await 0 } 2'],
  ];
  for (const lines of inputs) assert.strictEqual(await answer(...lines), '| 2\n', lines[0]);
  assert.strictEqual(await answer('{ a: 1,', 'b: 2 }'), '| { a: 1, b: 2 }\n');
});

test('input that cannot go on is an error at once', async () => {
  for (const line of ['1 2', '"open', 'f(1 2', 'await 1 2', '}', 'await 1 }']) {
    assert.match(await answer(line), /Uncaught:?\sSyntaxError/, line);
  }
});

test('later lines wait for an await', differsFromNode('Node runs them at once'), async () => {
  const lines = ['let n = await new Promise((r) => setTimeout(r, 5, 2n))', 'n', 'await [n]'];
  assert.strictEqual(await answer(...lines), 'undefined\n2n\n[ 2n ]\n');
});

test('a block that awaits has its value', differsFromNode('Node gives undefined'), async () => {
  assert.strictEqual(await answer('if (true) { await 0; 2 }'), '2\n');
});

test('await works at the top', async () => {
  assert.strictEqual(await answer('await (Promise.resolve(3))'), '3\n');
  assert.strictEqual(await answer('await Promise.reject(4)'), 'Uncaught 4\n');
});

test('an error is printed without the frames of the REPL', async () => {
  const printed = await answer('throw new Error("no")', '_error.message');
  assert.strictEqual(printed, "Uncaught Error: no\n'no'\n");
});

test('completion knows variables, properties and commands', () => {
  const server = start();
  server.write('const fruit = { apple: { seeds: 1 }, apricot: 2 }\n');
  const complete = (line) => {
    let found;
    server.complete(line, (_, [matches]) => (found = matches));
    return found;
  };
  assert.deepStrictEqual(complete('1 + frui'), ['fruit']);
  assert.deepStrictEqual(complete('fruit.ap'), ['fruit.apple', 'fruit.apricot']);
  assert.deepStrictEqual(complete('fruit.apple.se'), ['fruit.apple.seeds']);
  assert.deepStrictEqual(complete('.he'), ['help']);
  server.close();
});

test('commands can be added, and .clear starts afresh', async () => {
  const server = start();
  server.defineCommand('say', (text) => server.output.write(`<${text}>`));
  server.write('.say it now\n');
  assert.strictEqual(server.output.read(), '<it now>');
  assert.match(await answer('var a = 1', '.clear', 'typeof a'), /'undefined'\n$/);
});

test('require names the REPL in its errors', async () => {
  assert.match(await answer('require("./none")'), /requireStack: \[ '<repl>' \]/);
});
