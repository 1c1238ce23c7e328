'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { Readable } = require('node:stream');
const { buffer } = require('node:stream/consumers');
const { test } = require('node:test');
const { promisify } = require('node:util');
const zlib = require('node:zlib');
const { seeded } = require('../buffer/random');
const { FORMATS, prose } = require('./formats');

const { Z_DEFAULT_STRATEGY, Z_FINISH, Z_SYNC_FLUSH } = zlib.constants;

for (const { pack, unpack, packSync, unpackSync, packer, unpacker } of FORMATS) {
  test(`${pack} and ${unpack}: however the input is cut`, async () => {
    const random = seeded(16);
    // The last size is a whole number of the batches that a job makes.
    for (const [size, maxChunk] of [
      [300, 3],
      [90_000, 5000],
      [512 * 1024, 2 ** 20],
    ]) {
      const input = prose(size);
      const packed = await buffer(Readable.from(random.split(input, maxChunk)).pipe(packer()));
      const stream = Readable.from(random.split(packed, maxChunk)).pipe(
        unpacker({ chunkSize: 1024 }),
      );
      const pieces = [];
      await once(
        stream.on('data', (piece) => pieces.push(piece)),
        'end',
      );
      assert.ok(pieces.every((piece) => piece.length <= 1024));
      assert.ok(Buffer.concat(pieces).equals(input));
      assert.equal(stream.bytesWritten, packed.length);
    }
  });

  test(`${pack}: a flush lets the other side read all so far`, async () => {
    const stream = packer();
    const reader = stream.pipe(unpacker());
    for (const text of ['first', 'second']) {
      stream.write(text);
      stream.flush();
      assert.equal(`${await once(reader, 'data')}`, text);
    }
    stream.end();
    await once(reader, 'end');
  });

  test(`${unpack}: waits for its reader`, async () => {
    const stream = unpacker();
    stream.end(packSync(Buffer.alloc(2 ** 22)));
    await once(stream, 'readable');
    await promisify(zlib.gzip)(Buffer.alloc(100_000));
    assert.ok(stream.readableLength <= 2 * stream.readableHighWaterMark);
    assert.equal((await buffer(stream)).length, 2 ** 22);
  });

  test(`${unpack}: an input that ends early is an error`, async () => {
    const stream = unpacker().end(packSync(prose(1000)).subarray(0, -2));
    await assert.rejects(buffer(stream), { code: 'Z_BUF_ERROR' });
  });

  test(`${pack}: _processChunk, with the handle kept open as minizlib keeps it`, () => {
    const stream = packer();
    const handle = Object.assign(stream._handle, { close() {} });
    const parts = [
      ['a', 0],
      ['b', 0],
      ['', stream._finishFlushFlag],
    ].map(([text, flush]) => {
      stream._handle = handle;
      return Buffer.from(stream._processChunk(Buffer.from(text), flush));
    });
    assert.equal(`${unpackSync(Buffer.concat(parts))}`, 'ab');
  });
}

test('params and reset in the middle of a stream', async () => {
  const stream = zlib.createDeflateRaw();
  const send = async () => {
    stream.write('a'.repeat(1000));
    await promisify(stream.flush).call(stream, Z_SYNC_FLUSH);
    return stream.read();
  };
  const packed = await send();
  stream.reset();
  assert.deepEqual(await send(), packed);
  await promisify(stream.params).call(stream, 0, Z_DEFAULT_STRATEGY);
  stream.reset();
  assert.ok((await send()).length > 1000);
  // The next stream must not inherit the level.
  stream.close();
  assert.ok(zlib.deflateRawSync('a'.repeat(1000)).length < 50);
});

test('destroying a stream in the middle of its work', async () => {
  const busy = zlib.createGzip();
  busy.write(prose(200_000));
  await once(busy.destroy(), 'close');
  const stalled = zlib.createGunzip();
  stalled.write(zlib.gzipSync(Buffer.alloc(2 ** 21)));
  await once(stalled, 'readable');
  await once(stalled.destroy(), 'close');
  assert.deepEqual([busy._handle, stalled._handle], [null, null]);
});

test("_handle.writeSync fills the caller's buffer, as pngjs has it do", () => {
  const stream = zlib.createInflate();
  const input = zlib.deflateSync('abcdef');
  stream._handle.writeSync(Z_FINISH, input, 0, input.length, stream._outBuffer, 2, 10);
  assert.equal(stream._outBuffer.toString('utf8', 2, 8), 'abcdef');
  assert.deepEqual([...stream._writeState], [4, 0]);
});
