'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { scratch } = require('./scratch');

// Where gyre keeps data or ends a walk and Node does not.

test('a refused reflink leaves the old destination whole', (t) => {
  const at = scratch(t, { source: 'new', dest: 'old' });
  let expected = 'new';
  try {
    fs.copyFileSync(at('source'), at('dest'), fs.constants.COPYFILE_FICLONE_FORCE);
  } catch {
    expected = 'old';
  }
  assert.equal(fs.readFileSync(at('dest'), 'utf8'), expected);
});

test('copying a folder over a file leaves the file', (t) => {
  const at = scratch(t, { dest: 'old' });
  assert.throws(() => fs.copyFileSync(at(), at('dest')), { code: 'EISDIR' });
  assert.equal(fs.readFileSync(at('dest'), 'utf8'), 'old');
});

test('a recursive listing does not go round a cycle of links', (t) => {
  const at = scratch(t, { 'a/up': { link: '..' }, 'a/self': { link: '.' } });
  assert.deepEqual(fs.readdirSync(at(), { recursive: true }), ['a', 'a/self', 'a/up']);
});

test('a read into a buffer that shrinks meanwhile fills what is left', async (t) => {
  const handle = await fs.promises.open(scratch(t, { file: 'x'.repeat(1 << 20) })('file'));
  t.after(() => handle.close());
  const memory = new ArrayBuffer(1 << 20, { maxByteLength: 1 << 20 });
  await handle.read(new Uint8Array(memory), 0, 1 << 20, 0);
  assert.equal(new Uint8Array(memory).at(-1), 120);
  const reading = handle.read(new Uint8Array(memory), 0, 1 << 20, 0);
  memory.resize(0);
  assert.equal((await reading).bytesRead, 1 << 20);
});
