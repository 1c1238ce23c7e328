'use strict';

// The order in which a stream tells of corrupt input.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const zlib = require('node:zlib');
const { FORMATS, prose } = require('./formats');

const JUNK = Buffer.alloc(9, 255);

/** The events and callbacks of a stream that `use` feeds, until a turn after it has closed. */
function story(stream, use) {
  const log = [];
  const note = (name) => () => log.push(name);
  for (const name of ['data', 'error', 'finish', 'end']) stream.on(name, note(name));
  use(note);
  return new Promise((resolve) => stream.on('close', () => setTimeout(resolve, 20, log)));
}

for (const { pack, unpack, packSync, unpacker } of FORMATS) {
  test(`${pack} and ${unpack}: no callback follows corrupt input`, async () => {
    const stream = unpacker();
    const log = await story(stream, (note) => {
      stream.write(JUNK, note('first'));
      stream.write(JUNK, note('second'));
      stream.flush(note('flushed'));
      stream.end(note('ended'));
    });
    assert.deepEqual([log, stream.bytesWritten], [['error'], 0]);
  });

  test(`${pack} and ${unpack}: a queued last write that is cut short fails`, async () => {
    const [stream, packed] = [unpacker(), packSync(prose(200))];
    const log = await story(stream, (note) => {
      stream.write(packed.subarray(0, 1), note('first'));
      stream.write(packed.subarray(1, -3), note('last'));
      stream.end(note('ended'));
    });
    assert.deepEqual(log, ['first', 'error']);
  });
}

test('a short message with a wrong checksum gives no data', async () => {
  const [stream, packed] = [zlib.createGunzip(), zlib.gzipSync('message')];
  packed[packed.length - 5] ^= 1;
  assert.deepEqual(await story(stream, () => stream.end(packed)), ['error']);
});
