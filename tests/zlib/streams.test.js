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

test('the bytes do not depend on how the input was cut', async () => {
  const random = seeded(17);
  for (const size of [200, 30_000, 65_536, 200_000]) {
    const input = prose(size);
    for (const options of [{}, { level: 1 }, { level: 9 }, { memLevel: 4 }]) {
      const pack = (parts) => buffer(Readable.from(parts).pipe(zlib.createGzip(options)));
      const whole = await pack([input]);
      assert.deepEqual(await pack(random.split(input, 3000)), whole);
      assert.deepEqual(zlib.gunzipSync(whole), input);
    }
  }
});

test('the first write is answered with the header of its level', async () => {
  for (const name of ['gzip', 'deflate']) {
    for (let level = -1; level <= 9; level++) {
      const stream = (name === 'gzip' ? zlib.createGzip : zlib.createDeflate)({ level });
      await promisify(stream.write).call(stream, 'a');
      const header = zlib[`${name}Sync`]('a', { level, memLevel: 9 });
      assert.deepEqual(stream.read(), header.subarray(0, name === 'gzip' ? 10 : 2));
    }
  }
});

test('a flush after an empty write has its marker, which WebSockets cut off', async () => {
  const stream = zlib.createDeflateRaw();
  for (const text of ['a', '', '']) {
    stream.write(Buffer.from(text));
    await promisify(stream.flush).call(stream, Z_SYNC_FLUSH);
    assert.equal(stream.read().subarray(-4).toString('hex'), '0000ffff');
  }
});

test("the handle's constructor makes a codec with no stream, as ssh2 has it do", async () => {
  const { DEFLATE, INFLATE } = zlib.constants;
  const Handle = zlib.createInflate()._handle.constructor;
  const state = new Uint32Array(2);
  const open = (mode, onWritten = () => {}) => {
    const handle = new Handle(mode);
    handle.init(15, -1, 8, Z_DEFAULT_STRATEGY, state, onWritten, undefined);
    return handle;
  };
  const step = (handle, method, input) => {
    const out = Buffer.alloc(100);
    handle[method](Z_SYNC_FLUSH, input, 0, input.length, out, 0, 100);
    return () => out.subarray(0, 100 - state[0]);
  };
  const packed = step(open(DEFLATE), 'writeSync', Buffer.from('hello'))();
  const { promise, resolve } = Promise.withResolvers();
  const unpacked = step(open(INFLATE, resolve), 'write', packed);
  await promise;
  assert.equal(`${unpacked()}`, 'hello');

  const errors = [];
  const failing = Object.assign(open(INFLATE), { onerror: (...args) => errors.push(args) });
  step(failing, 'writeSync', Buffer.from('no deflate'));
  assert.deepEqual(errors, [['incorrect header check', -3, 'Z_DATA_ERROR']]);
});
