'use strict';

const assert = require('node:assert');
const { test } = require('node:test');
const { project } = require('../module/project');
const { ERRNO, command, guest } = require('./guest');
const { differsFromNode } = require('../support/node');

test('a command writes and exits, with or without the process', (t) => {
  const app = project(t, {
    'hello.wasm': command('hello\n', 7),
    'main.js': `const { WASI } = require('node:wasi');
      const wasi = new WASI({ version: 'preview1', returnOnExit: process.argv[2] === 'return' });
      const compiled = new WebAssembly.Module(require('node:fs').readFileSync('hello.wasm'));
      console.log(wasi.start(new WebAssembly.Instance(compiled, wasi.getImportObject())));`,
  });
  const run = (...args) => app.run(['--no-warnings', ...args]);
  assert.deepStrictEqual(run('main.js', 'return'), { status: 0, stdout: 'hello\n7\n', stderr: '' });
  assert.deepStrictEqual(run('main.js'), { status: 7, stdout: 'hello\n', stderr: '' });
  assert.match(run('--permission', '--allow-fs-read=*', 'main.js').stderr, /--allow-wasi/);
});

test('arguments and the environment', () => {
  const g = guest({ args: ['a', 'é'], env: { A: 1, B: undefined } });
  assert.strictEqual(g.args_sizes_get(0, 4), 0);
  assert.deepStrictEqual([g.result(), g.bytes.readUInt32LE(4)], [2, 5]);
  assert.strictEqual(g.args_get(0, 100), 0);
  assert.deepStrictEqual([g.bytes.readUInt32LE(4), g.text([100, 5])], [102, 'a\0é\0']);
  assert.strictEqual(g.environ_get(0, 200), 0);
  assert.strictEqual(g.text([200, 5]), 'A=1\0\0');
});

test('a sleep reports the clock that ran out, and no other', () => {
  const g = guest();
  const now = () => (g.clock_time_get(1, 0n, 0), g.bytes.readBigUInt64LE(0));
  const timer = (tag, nanoseconds) => [tag, 0n, 1n, nanoseconds, 0n, 0n];
  const [list] = g.put(
    new BigUint64Array([...timer(5n, 10n ** 12n), ...timer(6n, 10n ** 7n)]).buffer,
  );
  const start = now();
  assert.strictEqual(g.poll_oneoff(list, 64, 2, 0), 0);
  assert.deepStrictEqual([g.result(), g.bytes.readBigUInt64LE(64)], [1, 6n]);
  assert.ok(now() - start >= 9n * 10n ** 6n);
});

test('random bytes stay within their buffer', () => {
  const g = guest();
  assert.strictEqual(g.random_get(8, 64), 0);
  assert.ok(g.bytes.subarray(8, 72).some(Boolean) && !g.bytes.subarray(72).some(Boolean));
});

test('bad arguments are errors', differsFromNode('Node aborts'), () => {
  const g = guest();
  assert.strictEqual(g.fd_close(), ERRNO.INVAL);
  assert.strictEqual(g.fd_close(99), ERRNO.BADF);
  assert.strictEqual(g.random_get(g.bytes.length - 1, 2), ERRNO.OVERFLOW);
  assert.strictEqual(g.fd_write(1, ...g.vectors([2 ** 32 - 1, 2]), 0), ERRNO.OVERFLOW);
  assert.strictEqual(g.poll_oneoff(0, 0, 2 ** 30, 0), ERRNO.OVERFLOW);
});

test('calls reach memory that has grown', () => {
  const g = guest();
  const end = g.bytes.length;
  assert.strictEqual(g.random_get(end, 8), ERRNO.OVERFLOW);
  g.memory.grow(1);
  assert.strictEqual(g.random_get(end, 8), 0);
});
