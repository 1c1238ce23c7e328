'use strict';

// Programs replace functions of `fs`, and count on the others to call them where Node's do.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { scratch } = require('./scratch');

const WATCHED = ['access', 'close', 'fsync', 'open', 'read', 'write', 'writeFile']
  .flatMap((name) => [name, `${name}Sync`])
  .concat('ftruncateSync');

const bytes = Buffer.from('new');
const FLUSH = { flush: true };

// The function, its arguments after the path, what it calls, and the file's contents afterwards.
for (const [name, args, calls, contents] of [
  ['readFileSync', [], 'openSync readSync closeSync', 'old'],
  ['readFileSync', ['latin1'], 'openSync readSync closeSync', 'old'],
  ['readFileSync', ['utf8'], '', 'old'],
  ['readFile', [], '', 'old'],
  ['writeFileSync', [bytes], 'openSync writeSync closeSync', 'new'],
  ['writeFileSync', ['new', FLUSH], 'openSync writeSync fsyncSync closeSync', 'new'],
  ['writeFileSync', ['new'], '', 'new'],
  ['writeFile', [bytes, FLUSH], 'open write fsync close', 'new'],
  ['writeFile', [bytes], '', 'new'],
  ['appendFileSync', ['new'], 'writeFileSync', 'oldnew'],
  ['appendFileSync', [bytes], 'writeFileSync openSync writeSync closeSync', 'oldnew'],
  ['appendFile', ['new'], 'writeFile', 'oldnew'],
  ['truncateSync', [1], 'openSync ftruncateSync closeSync', 'o'],
  ['truncate', [1], 'open close', 'o'],
  ['exists', [], 'access', 'old'],
]) {
  test(`${name}(${args.map((it) => it.constructor.name)}) calls ${calls || 'nothing'}`, async (t) => {
    const file = scratch(t, { file: 'old' })('file');
    const call = name.endsWith('Sync') ? fs[name] : promisify(fs[name]);
    const seen = [];
    for (const watched of WATCHED) {
      const original = fs[watched];
      t.mock.method(fs, watched, (...given) => (seen.push(watched), original(...given)));
    }
    await call(file, ...args);
    t.mock.restoreAll();
    assert.deepEqual([seen.join(' '), fs.readFileSync(file, 'utf8')], [calls, contents]);
  });
}

test('short reads and writes are continued, and a failure closes the file', (t) => {
  const file = scratch(t)('file');
  for (const name of ['readSync', 'writeSync']) {
    const original = fs[name];
    t.mock.method(fs, name, (fd, view, at) => original(fd, view, at, 1));
  }
  fs.writeFileSync(file, bytes);
  assert.deepEqual(fs.readFileSync(file), bytes);
  assert.deepEqual([fs.readSync.mock.callCount(), fs.writeSync.mock.callCount()], [3, 3]);

  const close = t.mock.method(fs, 'closeSync');
  fs.writeSync.mock.mockImplementation(() => assert.fail('full'));
  assert.throws(() => fs.writeFileSync(file, bytes), /full/);
  assert.equal(close.mock.callCount(), 1);
  t.mock.restoreAll();
});

test('a replaced openSync can lead to another file', (t) => {
  const file = scratch(t, { file: 'old' })('file');
  const { openSync } = fs;
  t.mock.method(fs, 'openSync', (_path, ...rest) => openSync(file, ...rest));
  const contents = fs.readFileSync('/nowhere');
  t.mock.restoreAll();
  assert.equal(`${contents}`, 'old');
});

test('a replaced closeSync sees the end of a read, even one that fails', (t) => {
  const at = scratch(t, { file: 'old' });
  const close = t.mock.method(fs, 'closeSync');
  assert.equal(fs.readFileSync(at('file'), 'hex'), '6f6c64');
  assert.throws(() => fs.readFileSync(at()), { code: 'EISDIR', syscall: 'read' });
  assert.equal(close.mock.callCount(), 2);
});
