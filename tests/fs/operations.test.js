'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { forms, scratch } = require('./scratch');

for (const [form, call] of forms) {
  test(`${form}: contents survive a write and a read at every size`, async (t) => {
    const at = scratch(t);
    for (const size of [0, 1, 4096, 256 * 1024, 256 * 1024 + 1, 1_500_000]) {
      const bytes = Buffer.alloc(size, `${size} bytes é`);
      await call('writeFile', at('file'), bytes);
      assert.deepEqual(await call('readFile', at('file')), bytes);
      const { signal } = new AbortController();
      await call('writeFile', at('copy'), bytes, { signal, flush: true });
      assert.deepEqual(await call('readFile', at('copy'), { signal }), bytes);
    }
  });

  test(`${form}: encodings, flags and kinds of path`, async (t) => {
    const at = scratch(t);
    await call('writeFile', pathToFileURL(at('a')), 'efbbbf', 'hex');
    await call('appendFile', Buffer.from(at('a')), 'é\r\n');
    assert.equal(await call('readFile', new TextEncoder().encode(at('a')), 'utf8'), '\ufeffé\r\n');
    await assert.rejects(call('writeFile', at('a'), '', { flag: 'wx' }), { code: 'EEXIST' });
    await assert.rejects(call('readFile', at('a'), 'klingon'), { code: 'ERR_INVALID_ARG_VALUE' });
    await assert.rejects(call('readFile', 'a\0b'), { code: 'ERR_INVALID_ARG_VALUE' });
    assert.match(await call('readFile', '/proc/self/status', 'latin1'), /^Name:/);
  });

  test(`${form}: errors name the call and the paths`, async (t) => {
    const at = scratch(t);
    await assert.rejects(call('rename', at('a'), at('b')), {
      message: `ENOENT: no such file or directory, rename '${at('a')}' -> '${at('b')}'`,
      errno: -2,
      path: at('a'),
      dest: at('b'),
    });
    await assert.rejects(call('readFile', at()), { code: 'EISDIR', syscall: 'read' });
    fs.writeFileSync(at('huge'), '');
    await call('truncate', at('huge'), 2 ** 31);
    await assert.rejects(call('readFile', at('huge')), { code: 'ERR_FS_FILE_TOO_LARGE' });
  });

  test(`${form}: stats follow changes`, async (t) => {
    const at = scratch(t, { file: 'abc', link: { link: 'file' } });
    await call('chmod', at('file'), '640');
    await call('utimes', at('file'), new Date(-1500), 1713037251.36);
    const stats = await call('stat', at('link'));
    assert.deepEqual([stats.isFile(), stats.size, stats.mode & 0o777], [true, 3, 0o640]);
    assert.deepEqual([stats.atimeMs, stats.mtime.getTime()], [-1500, 1713037251360]);
    assert.equal((await call('stat', at('file'), { bigint: true })).atimeNs, -1_500_000_000n);
    assert.ok((await call('lstat', at('link'))).isSymbolicLink());
    assert.equal(await call('stat', at('none'), { throwIfNoEntry: false }), undefined);
    assert.ok((await call('statfs', at())).bsize > 0);
  });

  test(`${form}: trees are made, listed, resolved and removed`, async (t) => {
    const at = scratch(t, { 'kept/file': '', 'top/out': { link: '../kept' } });
    assert.equal(await call('mkdir', at('top/b/c'), { recursive: true }), at('top/b'));
    assert.equal(await call('mkdir', at('top/b/c'), { recursive: true }), undefined);
    const names = await call('readdir', at('top'), { recursive: true });
    assert.deepEqual(names, ['b', 'out', 'b/c', 'out/file']);
    const typed = await call('readdir', at('top'), { recursive: true, withFileTypes: true });
    assert.deepEqual(
      [typed[2].parentPath, typed[2].name, typed[2].isDirectory()],
      [at('top/b'), 'c', true],
    );
    assert.equal(await call('realpath', at('top/out/file')), at('kept/file'));
    await assert.rejects(call('rm', at('top')), { code: 'ERR_FS_EISDIR' });
    await call('rm', at('top'), { recursive: true });
    await call('rm', at('top'), { force: true });
    assert.deepEqual(fs.readdirSync(at(), { recursive: true }), ['kept', 'kept/file']);
  });

  test(`${form}: copyFile never harms its source`, async (t) => {
    const at = scratch(t, { source: 'new', old: 'old and longer', alias: { link: 'source' } });
    const { COPYFILE_EXCL, COPYFILE_FICLONE } = fs.constants;
    await call('copyFile', at('source'), at('alias'));
    await assert.rejects(call('copyFile', at('source'), at('old'), COPYFILE_EXCL), {
      code: 'EEXIST',
    });
    await call('copyFile', at('source'), at('old'), COPYFILE_FICLONE);
    assert.deepEqual(
      ['source', 'old'].map((name) => fs.readFileSync(at(name), 'utf8')),
      ['new', 'new'],
    );
  });
}

test('reads and writes take positions, options and lists of buffers', (t) => {
  const fd = fs.openSync(scratch(t)('file'), 'w+');
  t.after(() => fs.closeSync(fd));
  const many = Array.from({ length: 3000 }, () => Buffer.from('ab'));
  assert.equal(fs.writevSync(fd, many), 6000);
  fs.writeSync(fd, 'XY', 1);
  fs.writeSync(fd, Buffer.from('123'), { offset: 2, position: 3 });
  const parts = [Buffer.alloc(2), Buffer.alloc(3)];
  assert.equal(fs.readvSync(fd, parts, 0), 5);
  assert.equal(parts.join('|'), 'aX|Y3a');
  assert.equal(fs.readSync(fd, parts[1], { position: 5999n }), 1);
  assert.throws(() => fs.readSync(fd, parts[0], 1, 2, 0), { code: 'ERR_OUT_OF_RANGE' });
});

test('a disposable folder removes itself with its contents', async (t) => {
  const at = scratch(t);
  const folder = await fs.promises.mkdtempDisposable(at('work-'));
  fs.closeSync(fs.mkstempSync(`${folder.path}/file-`).fd);
  await folder[Symbol.asyncDispose]();
  assert.deepEqual(fs.readdirSync(at()), []);
});

test('a Blob of a file can be read until the file changes', async (t) => {
  const file = scratch(t, { file: '0123456789' })('file');
  const blob = await fs.openAsBlob(file, { type: 'text/plain' });
  assert.deepEqual([blob.size, blob.type], [10, 'text/plain']);
  assert.equal(await new Blob(['<', blob.slice(2).slice(1, 4), '>']).text(), '<345>');
  fs.appendFileSync(file, '!');
  await assert.rejects(blob.text(), { name: 'NotReadableError' });
});

test('a folder of many entries is listed in order, in any encoding', (t) => {
  const names = Array.from({ length: 2000 }, (_, i) => `entry é with a long name ${1e4 + i}`);
  const at = scratch(t, Object.fromEntries(names.map((name) => [name, ''])));
  assert.deepEqual(fs.readdirSync(at()), names);
  assert.equal(fs.readdirSync(at(), 'hex')[7], Buffer.from(names[7]).toString('hex'));
  const [first] = fs.readdirSync(at(), { encoding: 'buffer', withFileTypes: true });
  assert.deepEqual([first.name, first.isFile()], [Buffer.from(names[0]), true]);
});
