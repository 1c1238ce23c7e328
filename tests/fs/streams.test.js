'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { Readable } = require('node:stream');
const { pipeline } = require('node:stream/promises');
const { test } = require('node:test');
const { scratch } = require('./scratch');

test('a range goes from one file into the middle of another', async (t) => {
  const text = 'abcdefghij'.repeat(30_000);
  const at = scratch(t, { source: text, dest: '01234' });
  const reader = fs.createReadStream(at('source'), { start: 3, end: 200_002 });
  const writer = fs.createWriteStream(at('dest'), { flags: 'r+', start: 2 });
  await pipeline(reader, writer);
  assert.equal(fs.readFileSync(at('dest'), 'utf8'), `01${text.slice(3, 200_003)}`);
  assert.deepEqual([reader.bytesRead, writer.bytesWritten, writer.fd], [200_000, 200_000, null]);
});

test('a write stream goes on after short writes', async (t) => {
  const file = scratch(t)('file');
  const write = (fd, buffer, offset, _length, position, done) =>
    fs.write(fd, buffer, offset, 1, position, done);
  const writev = (fd, buffers, position, done) =>
    write(fd, buffers[0], 0, 1, position, (error, count) => done(error, count, buffers));
  await pipeline(['ab', 'cd', 'é'], fs.createWriteStream(file, { fs: { ...fs, write, writev } }));
  assert.equal(fs.readFileSync(file, 'utf8'), 'abcdé');
});

test('streams leave no descriptor open, however they end', async (t) => {
  const at = scratch(t, { file: 'x'.repeat(200_000) });
  const count = () => fs.readdirSync('/proc/self/fd').length;
  await fs.promises.writeFile(at('warm'), '');
  const before = count();
  await once(fs.createReadStream(at('file')).destroy(), 'close');
  const midway = fs.createReadStream(at('file'));
  await once(
    midway.on('data', () => midway.destroy()),
    'close',
  );
  await assert.rejects(fs.createReadStream(at()).toArray(), { code: 'EISDIR' });
  assert.equal(count(), before);
});

test('a FileHandle closes after its operations, and refuses later ones', async (t) => {
  const file = scratch(t)('file');
  const handle = await fs.promises.open(file, 'w+');
  const writing = handle.writeFile(Readable.from(['one\n', Buffer.from('two\n')]));
  await Promise.all([handle.close(), writing, handle.close()]);
  await assert.rejects(handle.stat(), { code: 'EBADF', syscall: 'fstat' });
  const again = await fs.promises.open(file);
  assert.deepEqual(await Array.fromAsync(again.readLines()), ['one', 'two']);
  await again.close();
});

test('a signal stops a write that is under way', async (t) => {
  const file = scratch(t)('file');
  const controller = new AbortController();
  function* chunks() {
    yield 'kept';
    controller.abort();
    yield 'dropped';
  }
  await assert.rejects(fs.promises.writeFile(file, chunks(), { signal: controller.signal }), {
    name: 'AbortError',
  });
  assert.equal(fs.readFileSync(file, 'utf8'), 'kept');
});

for (const sync of [false, true]) {
  test(`a Utf8Stream keeps every line across a rotation (sync: ${sync})`, async (t) => {
    const at = scratch(t);
    const log = new fs.Utf8Stream({ dest: at('logs/now'), mkdir: true, minLength: 100, sync });
    await once(log, 'ready');
    const lines = Array.from({ length: 5000 }, (_, i) => `line ${i} 🌍\n`);
    for (const line of lines) log.write(line);
    await new Promise((resolve) => log.flush(resolve));
    fs.renameSync(at('logs/now'), at('logs/old'));
    log.reopen();
    await once(log, 'ready');
    log.write('last\n');
    log.end();
    await once(log, 'close');
    const [old, now] = ['logs/old', 'logs/now'].map((name) => fs.readFileSync(at(name), 'utf8'));
    assert.equal(old + now, `${lines.join('')}last\n`);
    assert.match(now, /last\n$/);
  });
}
