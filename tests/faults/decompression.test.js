'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const zlib = require('node:zlib');
const { outcome, sourceOf, start } = require('./support');

const FORMATS = {
  gunzip: zlib.gzipSync,
  inflate: zlib.deflateSync,
  brotliDecompress: (bytes) => zlib.brotliCompressSync(bytes, { params: { 1: 2 } }),
  zstdDecompress: zlib.zstdCompressSync,
};
const ZEROS = Buffer.alloc(128 * 1024 * 1024);

/** Prints what becomes of a bomb in each form of call, and whether memory stayed small. */
async function defuse(name) {
  const { fs, util, zlib } = globalThis;
  const bomb = fs.readFileSync(0);
  const peak = () => Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status'))[1]);
  const options = { maxOutputLength: 1e6 };
  const before = peak();
  for (const call of [zlib[`${name}Sync`], util.promisify(zlib[name])]) {
    console.log(await Promise.try(call, bomb, options).catch((error) => error.code));
  }
  const stream = zlib[`create${name[0].toUpperCase()}${name.slice(1)}`]().end(bomb);
  await require('events').once(stream, 'readable');
  await require('timers/promises').setTimeout(100);
  console.log(stream.readableLength < 4e6, peak() - before < 64 * 1024);
}

for (const [name, pack] of Object.entries(FORMATS)) {
  test(`${name} stops at its limit, and a stream at its reader's pace`, async (t) => {
    const child = start(t, sourceOf(defuse, name));
    child.stdin.end(pack(ZEROS));
    const stdout = `${'ERR_BUFFER_TOO_LARGE\n'.repeat(2)}true true\n`;
    assert.deepEqual(await outcome(child), { code: 0, stdout, stderr: '' });
  });
}

test('fetch unpacks no more of a body than is read', async (t) => {
  const program = async () => {
    const { fs, http, zlib } = globalThis;
    const bomb = zlib.gzipSync(Buffer.concat(Array(16).fill(fs.readFileSync(0))));
    const server = http.createServer((_, response) => {
      response.setHeader('content-encoding', 'gzip, gzip').end(bomb);
    });
    await require('events').once(server.listen(0, '127.0.0.1'), 'listening');
    const before = process.memoryUsage.rss();
    const { body } = await fetch(`http://127.0.0.1:${server.address().port}`);
    const { value } = await body.getReader().read();
    await require('timers/promises').setTimeout(300);
    console.log(value[0], process.memoryUsage.rss() - before < 64e6);
    process.exit();
  };
  const child = start(t, program);
  child.stdin.end(zlib.gzipSync(ZEROS));
  assert.deepEqual(await outcome(child), { code: 0, stdout: '0 true\n', stderr: '' });
});
