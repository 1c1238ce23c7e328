'use strict';

const assert = require('node:assert');
const { test } = require('node:test');
const { spawnSync } = require('node:child_process');
const { Console } = require('node:console');
const { Writable } = require('node:stream');

function printed(use, options) {
  let text = '';
  use(
    new Console({ stdout: { write: (chunk) => (text += chunk) }, ignoreErrors: false, ...options }),
  );
  return text;
}

const run = (code) => spawnSync(process.execPath, ['-e', code], { encoding: 'utf8' });

test('groups indent every line', () => {
  const text = printed((console) => {
    console.group('outer');
    console.log('a\nb');
    console.groupEnd();
    console.count();
    console.count();
  });
  assert.strictEqual(text, 'outer\n  a\n  b\ndefault: 1\ndefault: 2\n');
});

test('table aligns wide characters', () => {
  const text = printed((console) => console.table([{ name: '東京' }, 5]));
  const expected = [
    '┌─────────┬────────┬────────┐',
    '│ (index) │ name   │ Values │',
    '├─────────┼────────┼────────┤',
    "│ 0       │ '東京' │        │",
    '│ 1       │        │ 5      │',
    '└─────────┴────────┴────────┘',
  ];
  assert.strictEqual(text, `${expected.join('\n')}\n`);
});

test('timers, traces and assertions', () => {
  const text = printed((console) => {
    console.time('job');
    console.timeEnd('job');
    console.assert(false, '%d left', 2);
    console.trace('here');
  });
  assert.match(text, /^job: [\d.]+m?s\nAssertion failed: 2 left\nTrace: here\n.*console\.test/);
});

test('colour applies to values, not to text', () => {
  const text = printed((console) => console.log('n %O', 'a', 1), { colorMode: true });
  assert.strictEqual(text, "n \x1b[32m'a'\x1b[39m \x1b[33m1\x1b[39m\n");
});

test('a broken stream does not end the program', async () => {
  const stdout = new Writable({ write: (_chunk, _encoding, done) => done(new Error('gone')) });
  new Console(stdout).log('lost');
  await new Promise((resolve) => stdout.on('close', resolve));
  assert.strictEqual(stdout.errored.message, 'gone');
});

test('the global console keeps its order with process.stdout', () => {
  const { stdout, stderr } = run(
    "console.log(1); process.stdout.write('2\\n'); console.log('3'); console.error({})",
  );
  assert.deepStrictEqual([stdout, stderr], ['1\n2\n3\n', '{}\n']);
});

test('the global console honours a patched or replaced process.stdout', () => {
  const toStderr = "(text) => process.stderr.write('>' + text)";
  assert.strictEqual(
    run(`console.log('a'); process.stdout.write = ${toStderr}; console.log('b')`).stderr,
    '>b\n',
  );
  const stream = `Object.assign(new (require('stream'))(), { write: ${toStderr} })`;
  const replace = `Object.defineProperty(process, 'stdout', { value: ${stream} })`;
  assert.strictEqual(run(`${replace}; console.log('c')`).stderr, '>c\n');
});

test("the global console's methods require no arguments", () => {
  for (const name of ['assert', 'dir', 'log', 'table']) assert.strictEqual(console[name].length, 0);
});
