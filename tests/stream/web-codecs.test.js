'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { buffer, text } = require('node:stream/consumers');
const { test } = require('node:test');
const zlib = require('node:zlib');

const through = (chunks, transform) => ReadableStream.from(chunks).pipeThrough(transform);

test('text streams join characters that chunks cut in two', async () => {
  const bytes = await buffer(through(['\ud83d', '\ude00', '\ud83d'], new TextEncoderStream()));
  assert.equal(bytes.toString(), '😀\ufffd');
  const singles = Array.from(bytes, (byte) => Uint8Array.of(byte));
  assert.deepEqual(await Array.fromAsync(through(singles, new TextDecoderStream())), [
    '😀',
    '\ufffd',
  ]);
  const strict = new TextDecoderStream('utf-8', { fatal: true });
  await assert.rejects(text(through(singles.slice(0, 2), strict)), TypeError);
});

const INFLATERS = {
  brotli: zlib.brotliDecompressSync,
  deflate: zlib.inflateSync,
  'deflate-raw': zlib.inflateRawSync,
  gzip: zlib.gunzipSync,
};

for (const [format, inflate] of Object.entries(INFLATERS)) {
  test(`${format} goes both ways, and refuses input that is short or long`, async () => {
    const plain = Buffer.alloc(600_000, 'compressible');
    const packed = await buffer(through([plain], new CompressionStream(format)));
    const unpack = (...chunks) => buffer(through(chunks, new DecompressionStream(format)));
    assert.ok(inflate(packed).equals(plain));
    assert.ok((await unpack(packed.subarray(0, 9), packed.subarray(9))).equals(plain));
    await assert.rejects(unpack(packed.subarray(0, -3)), TypeError);
    await assert.rejects(unpack(packed, Buffer.from('junk')), TypeError);
  });
}

test('a Blob streams copies of its bytes, and its text', async () => {
  const blob = new Blob(['ab', new Uint8Array(3e6).fill(99), 'é']);
  for await (const chunk of blob.stream()) chunk.fill(0);
  assert.equal(await text(blob.slice(1).textStream()), `b${'c'.repeat(3e6)}é`);
});

test('a file streams through a Blob and through a FileHandle', async () => {
  const expected = fs.readFileSync(__filename, 'utf8');
  assert.equal(await text((await fs.openAsBlob(__filename)).stream()), expected);
  const handle = await fs.promises.open(__filename);
  assert.equal(await text(handle.readableWebStream({ autoClose: true })), expected);
});
