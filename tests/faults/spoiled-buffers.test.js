'use strict';

// A buffer is shrunk or detached while a call has it.

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const fs = require('node:fs');
const { test } = require('node:test');
const { promisify } = require('node:util');
const v8 = require('node:v8');
const vm = require('node:vm');
const zlib = require('node:zlib');
const { differsFromNode } = require('../support/node');

v8.setFlagsFromString('--expose-gc');
const collect = vm.runInNewContext('gc');

/** Large enough to go to the pool, and to be unmapped when it is freed. */
const SIZE = 4 * 1024 * 1024;

const SPOILERS = {
  shrunk: [{ maxByteLength: SIZE }, (memory) => memory.resize(0)],
  detached: [undefined, (memory) => void memory.transfer(0)],
  'moved and collected': [undefined, (memory) => (memory.transfer(), collect())],
};

async function withFile(path, flags, use) {
  const fd = fs.openSync(path, flags);
  return use(fd).finally(() => fs.closeSync(fd));
}

const ONES = Buffer.alloc(SIZE, 1);
const digestOf = (bytes) => crypto.hash('sha256', bytes, 'buffer');

/** Each starts a call and checks its result. */
const CALLS = {
  'Buffer.fill': (buffer, spoil) => {
    const fill = () => buffer.fill({ valueOf: () => (spoil(), 2) }, 0, SIZE);
    if (buffer.buffer.resizable) assert.equal(fill().length, 0);
    else assert.throws(fill, { name: 'TypeError', message: /fill on a detached ArrayBuffer$/ });
  },
  'fs.read': (buffer) =>
    withFile('/dev/urandom', 'r', async (fd) => {
      const { bytesRead } = await promisify(fs.read)(fd, buffer, 0, SIZE, null);
      assert.equal(bytesRead, SIZE);
    }),
  'fs.readv': (buffer) =>
    withFile('/dev/urandom', 'r', async (fd) => {
      assert.equal((await promisify(fs.readv)(fd, [buffer])).bytesRead, SIZE);
    }),
  'fs.write': (buffer) =>
    withFile('/dev/null', 'w', async (fd) => {
      assert.equal((await promisify(fs.write)(fd, buffer)).bytesWritten, SIZE);
    }),
  async 'zlib.gzip'(buffer) {
    assert.ok(zlib.gunzipSync(await promisify(zlib.gzip)(buffer)).equals(ONES));
  },
  async 'a zlib stream'(buffer) {
    // A stream takes its input in parts, and so comes back to the buffer.
    const packing = zlib.createGzip({ level: 0 }).end(buffer).toArray();
    if (buffer.buffer.resizable) {
      const back = zlib.gunzipSync(Buffer.concat(await packing));
      assert.ok(back.length > 0 && back.equals(ONES.subarray(0, back.length)));
    } else {
      await assert.rejects(packing, { name: 'TypeError', message: /on a detached ArrayBuffer$/ });
    }
  },
  async 'crypto.randomFill'(buffer) {
    assert.equal(await promisify(crypto.randomFill)(buffer), buffer);
  },
  async 'subtle.digest'(buffer) {
    assert.deepEqual(Buffer.from(await crypto.subtle.digest('SHA-256', buffer)), digestOf(ONES));
  },
};

const crashesNode = differsFromNode('Node uses the freed memory');

for (const [name, call] of Object.entries(CALLS)) {
  for (const [how, [options, spoiler]] of Object.entries(SPOILERS)) {
    test(`a buffer that is ${how} during ${name} does no harm`, crashesNode, async () => {
      const memory = new ArrayBuffer(SIZE, options);
      const spoil = () => memory.detached || spoiler(memory);
      const result = Promise.try(call, Buffer.from(memory).fill(1), spoil);
      spoil();
      await result;
    });
  }
}
