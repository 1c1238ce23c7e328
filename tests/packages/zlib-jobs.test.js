'use strict';

// Packages that reach past zlib's documented interface.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { promisify } = require('node:util');
const zlib = require('node:zlib');
const { prose } = require('../zlib/formats');

test('pngjs writes an image and reads it back, at once and as a stream', async () => {
  const { PNG } = require('pngjs');
  for (const side of [1, 64, 300]) {
    const image = new PNG({ width: side, height: side });
    prose(image.data.length).copy(image.data);
    const file = PNG.sync.write(image);
    assert.ok(PNG.sync.read(file).data.equals(image.data));
    const reader = new PNG();
    assert.ok((await promisify(reader.parse).call(reader, file)).data.equals(image.data));
  }
});

test('minizlib compresses, changes level, and reports bad input', async () => {
  const { BrotliDecompress, Gunzip, Gzip } = require('minizlib');
  const text = prose(100_000);
  const packer = new Gzip();
  packer.write(text.subarray(0, 50_000));
  packer.params(1, zlib.constants.Z_DEFAULT_STRATEGY);
  const packed = await packer.end(text.subarray(50_000)).concat();
  assert.ok((await new Gunzip().end(packed).concat()).equals(text));
  assert.equal(`${await new BrotliDecompress().end(zlib.brotliCompressSync('a')).concat()}`, 'a');

  const reader = new Gunzip();
  const outcome = reader.concat();
  reader.end('not gzip');
  await assert.rejects(outcome, { code: 'Z_DATA_ERROR' });
});
