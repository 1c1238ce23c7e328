'use strict';

const assert = require('node:assert/strict');
const { resolveObjectURL } = require('node:buffer');
const { test } = require('node:test');

test('a Blob keeps a copy of its sources', async () => {
  const bytes = Uint16Array.of(0x6362);
  const blob = new Blob(['a', bytes, new Blob(['é']), 1], { type: 'Text/Plain' });
  bytes[0] = 0;
  (await blob.bytes()).fill(0);
  assert.deepEqual([await blob.text(), blob.size, blob.type], ['abcé1', 6, 'text/plain']);
  assert.equal((await blob.arrayBuffer()).byteLength, 6);
});

test('slices cross the boundaries of parts', async () => {
  const blob = new Blob(['ab', 'c', '', 'def']);
  for (let start = -7; start <= 7; start++) {
    for (let end = -7; end <= 7; end++) {
      assert.equal(await blob.slice(start, end).text(), 'abcdef'.slice(start, end));
    }
  }
});

test('a File has a name and a time', async () => {
  const file = new File(['a\r\n'], 'ü.txt', { lastModified: 5, endings: 'native' });
  assert.deepEqual([file.name, file.lastModified, await file.text()], ['ü.txt', 5, 'a\n']);
  assert.throws(() => File.prototype.name, { code: 'ERR_INVALID_THIS' });
});

test('an object URL lasts until it is revoked', async () => {
  const url = URL.createObjectURL(new Blob(['kept']));
  assert.equal(await resolveObjectURL(url).text(), 'kept');
  URL.revokeObjectURL(url);
  assert.equal(resolveObjectURL(url), undefined);
});

test('structuredClone copies a Blob and a File', async () => {
  const file = new File(['a', 'b'], 'name', { type: 'x/y', lastModified: 1 });
  const [copy, slice] = structuredClone([file, file.slice(1)]);
  assert.deepEqual([copy.name, copy.type, copy.lastModified], ['name', 'x/y', 1]);
  assert.deepEqual([await copy.text(), await slice.text(), slice.constructor], ['ab', 'b', Blob]);
});

test("a Blob asks once for its sources' iterator", async () => {
  let reads = 0;
  const sources = {
    get [Symbol.iterator]() {
      reads++;
      return Array.prototype.values;
    },
    length: 2,
    0: 'a',
    1: 'b',
  };
  assert.deepEqual([await new Blob(sources).text(), reads], ['ab', 1]);
});
