'use strict';

// Inputs that take a codec many steps.

const assert = require('node:assert/strict');
const { buffer } = require('node:stream/consumers');
const { test } = require('node:test');
const { promisify } = require('node:util');
const zlib = require('node:zlib');
const { runFunction } = require('../process/run');
const { FORMATS, prose } = require('./formats');

const input = Buffer.concat(Array(12).fill(prose(100_001)));

for (const { pack, unpack, packSync, unpackSync, options } of FORMATS) {
  test(`${pack} and ${unpack}: a large input comes back whole`, async () => {
    const packed = await promisify(zlib[pack])(input, options);
    assert.ok(input.equals(await promisify(zlib[unpack])(packed)));
    assert.ok(input.equals(unpackSync(packSync(input))));
  });
}

test('both forms of gzip give the same bytes', async () => {
  assert.ok(zlib.gzipSync(input).equals(await promisify(zlib.gzip)(input)));
});

test('a zstd frame that is made in one call tells its size', () => {
  const SIZE_FIELD_FLAGS = 0xe0;
  assert.notEqual(zlib.zstdCompressSync(input)[4] & SIZE_FIELD_FLAGS, 0);
});

test('a small job overtakes large ones on a pool of one thread', () => {
  const program = async () => {
    const { pbkdf2, randomBytes } = require('node:crypto');
    const codecs = require('node:zlib');
    const text = randomBytes(2e6).toString('hex');
    const call = (it, ...args) => new Promise((resolve) => it(...args, () => resolve(it)));
    for (const [name, data, options] of [
      ['gzip', text],
      ['brotliCompress', text, { params: { [codecs.constants.BROTLI_PARAM_QUALITY]: 4 } }],
      ['zstdCompress', text],
      ['gunzip', codecs.gzipSync(Buffer.alloc(6e7))],
    ]) {
      const jobs = [call(codecs[name], data, options), call(pbkdf2, 'a', 'b', 5000, 8, 'sha1')];
      console.log((await Promise.race(jobs)) === pbkdf2);
      await Promise.all(jobs);
    }
  };
  const { stdout } = runFunction(program, [], { env: { UV_THREADPOOL_SIZE: '1' } });
  assert.equal(stdout, 'true\n'.repeat(4));
});

test('level 1 says so in its header, and uses codes that fit the input', async () => {
  const digits = Buffer.from(Array.from({ length: 30_000 }, (_, i) => (i * 7919) ** 2).join(''));
  for (const dictionary of [undefined, undefined, digits.subarray(0, 500)]) {
    const packed = await buffer(zlib.createDeflate({ level: 1, dictionary }).end(digits));
    assert.equal(packed[1] >> 6, 0);
    assert.ok(packed.length < digits.length * 0.55);
    assert.ok(digits.equals(zlib.inflateSync(packed, { dictionary })));
  }
});
