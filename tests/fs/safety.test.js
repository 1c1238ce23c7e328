'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { scratch } = require('./scratch');
const { differsFromNode } = require('../support/node');

const REMOVES_IT = differsFromNode('Node removes the destination');

test('a refused reflink leaves the old destination whole', REMOVES_IT, (t) => {
  const at = scratch(t, { source: 'new', dest: 'old' });
  let expected = 'new';
  try {
    fs.copyFileSync(at('source'), at('dest'), fs.constants.COPYFILE_FICLONE_FORCE);
  } catch {
    expected = 'old';
  }
  assert.equal(fs.readFileSync(at('dest'), 'utf8'), expected);
});

test('copying a folder over a file leaves the file', REMOVES_IT, (t) => {
  const at = scratch(t, { dest: 'old' });
  assert.throws(() => fs.copyFileSync(at(), at('dest')), { code: 'EISDIR' });
  assert.equal(fs.readFileSync(at('dest'), 'utf8'), 'old');
});

test(
  'a recursive listing does not go round a cycle of links',
  differsFromNode('Node goes round'),
  (t) => {
    const at = scratch(t, { 'a/up': { link: '..' }, 'a/self': { link: '.' } });
    assert.deepEqual(fs.readdirSync(at(), { recursive: true }), ['a', 'a/self', 'a/up']);
  },
);

test(
  'a read into a buffer that shrinks meanwhile fills what is left',
  differsFromNode('Node fails with EFAULT'),
  async (t) => {
    const handle = await fs.promises.open(scratch(t, { file: 'x'.repeat(1 << 20) })('file'));
    t.after(() => handle.close());
    const memory = new ArrayBuffer(1 << 20, { maxByteLength: 1 << 20 });
    await handle.read(new Uint8Array(memory), 0, 1 << 20, 0);
    assert.equal(new Uint8Array(memory).at(-1), 120);
    const reading = handle.read(new Uint8Array(memory), 0, 1 << 20, 0);
    memory.resize(0);
    assert.equal((await reading).bytesRead, 1 << 20);
  },
);

test('flushing a Utf8Stream whose file does not open gives the reason', async (t) => {
  const log = new fs.Utf8Stream({ dest: scratch(t)('no/log') }).on('error', () => {});
  log.write('lost');
  assert.equal((await new Promise((resolve) => log.flush(resolve))).code, 'ENOENT');
});

test(
  'flushing a Utf8Stream after its file failed to open is an error',
  differsFromNode('Node throws, of a descriptor of -1'),
  async (t) => {
    const log = new fs.Utf8Stream({ dest: scratch(t)('no/log') });
    log.write('lost');
    await new Promise((resolve) => log.on('error', resolve));
    assert.equal((await new Promise((resolve) => log.flush(resolve))).code, 'ERR_INVALID_STATE');
  },
);

test('a burst of reads on one descriptor keeps each result with its request', async (t) => {
  const bytes = Buffer.from(Array.from({ length: 1000 }, (_, i) => i % 251));
  const handle = await fs.promises.open(scratch(t, { file: bytes })('file'));
  t.after(() => handle.close());
  const reads = Array.from(bytes, (_, position) => handle.read(Buffer.alloc(1), { position }));
  assert.deepEqual(Buffer.concat((await Promise.all(reads)).map((read) => read.buffer)), bytes);
});
