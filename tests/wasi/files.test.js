'use strict';

const assert = require('node:assert');
const fs = require('node:fs');
const { test } = require('node:test');
const { project } = require('../module/project');
const { ERRNO, RIGHTS, guest } = require('./guest');
const { differsFromNode } = require('../support/node');

const [ROOT, FOLLOW, CREATE, DIRECTORY] = [3, 1, 1, 2];

function sandbox(t) {
  const app = project(t, { 'box/sub/a': 'inside', 'out/a': 'outside' });
  const g = guest({ preopens: { '/box': app.at('box') } });
  const open = (path, how, rights) =>
    g.path_open(ROOT, FOLLOW, ...g.put(path), how, rights, 0n, 0, 0);
  return { ...g, app, open };
}

test('a file is written and read through lists of buffers', (t) => {
  const g = sandbox(t);
  assert.strictEqual(
    g.open('é', CREATE, RIGHTS.READ | RIGHTS.WRITE | RIGHTS.SEEK | RIGHTS.STAT),
    0,
  );
  const fd = g.result();
  assert.strictEqual(g.fd_write(fd, ...g.vectors(g.put('abc'), g.put('def')), 0), 0);
  assert.strictEqual(g.fd_pwrite(fd, ...g.vectors(g.put('X')), 2n, 0), 0);
  assert.strictEqual(g.fd_seek(fd, -5n, 2, 0), 0);
  const rooms = [g.put('..'), g.put('....')];
  assert.strictEqual(g.fd_read(fd, ...g.vectors(...rooms), 0), 0);
  assert.deepStrictEqual([g.result(), ...rooms.map(g.text)], [5, 'bX', 'def.']);
  assert.strictEqual(g.fd_filestat_get(fd, 0), 0);
  assert.deepStrictEqual([g.bytes[16], g.bytes.readUInt32LE(32)], [4, 6]);
  assert.deepStrictEqual([g.fd_close(fd), g.fd_close(fd)], [0, ERRNO.BADF]);
  assert.strictEqual(fs.readFileSync(g.app.at('box/é'), 'utf8'), 'abXdef');
});

test('rights can be given up but not taken', (t) => {
  const g = sandbox(t);
  g.open('sub/a', 0, RIGHTS.READ);
  const fd = g.result();
  assert.strictEqual(g.fd_write(fd, ...g.vectors(g.put('x')), 0), ERRNO.NOTCAPABLE);
  assert.strictEqual(g.fd_fdstat_set_rights(fd, RIGHTS.WRITE, 0n), ERRNO.NOTCAPABLE);
  assert.strictEqual(g.fd_fdstat_set_rights(fd, 0n, 0n), 0);
  assert.strictEqual(g.fd_read(fd, ...g.vectors(g.put('x')), 0), ERRNO.NOTCAPABLE);
});

test('names are made, linked, moved, listed and removed', (t) => {
  const g = sandbox(t);
  const at = (path) => [ROOT, ...g.put(path)];
  assert.strictEqual(g.path_create_directory(...at('new/')), 0);
  assert.strictEqual(g.path_create_directory(...at('new')), ERRNO.EXIST);
  assert.strictEqual(g.path_symlink(...g.put('moved'), ...at('new/soft')), 0);
  assert.strictEqual(g.path_symlink(...g.put('sub/a'), ...at('soft')), 0);
  assert.strictEqual(g.path_link(ROOT, FOLLOW, ...g.put('soft'), ...at('hard')), 0);
  assert.strictEqual(g.path_rename(...at('hard'), ...at('new/moved')), 0);
  assert.strictEqual(
    g.path_filestat_set_times(ROOT, FOLLOW, ...g.put('new/soft'), 0n, 5n * 10n ** 9n, 4),
    0,
  );
  assert.strictEqual(fs.lstatSync(g.app.at('box/new/moved')).mtimeMs, 5000);
  assert.strictEqual(g.path_readlink(...at('new/soft'), 100, 50, 0), 0);
  assert.strictEqual(g.text([100, 5]), 'moved');

  g.open('new', DIRECTORY, RIGHTS.READDIR);
  assert.strictEqual(g.fd_readdir(g.result(), 100, 500, 0n, 0), 0);
  const names = [];
  for (let next = 100; next < 100 + g.result(); next += 24 + names.at(-1).length) {
    names.push(g.text([next + 24, g.bytes.readUInt32LE(next + 16)]));
  }
  const files = names.sort();
  assert.deepStrictEqual(files, ['moved', 'soft']);
  for (const name of files) assert.strictEqual(g.path_unlink_file(...at(`new/${name}`)), 0);
  assert.strictEqual(g.path_remove_directory(...at('new')), 0);
  assert.strictEqual(g.open('new', 0, 0n), ERRNO.NOENT);
});

test(
  'no path leads out of a preopened folder',
  differsFromNode('Node follows links out of it'),
  (t) => {
    const g = sandbox(t);
    fs.symlinkSync('../out', g.app.at('box/up'));
    fs.symlinkSync(g.app.at('out'), g.app.at('box/far'));
    fs.symlinkSync('../out/b', g.app.at('box/dangling'));
    const inside = [ROOT, ...g.put('sub/a')];
    for (const name of [
      '..',
      '/',
      '../out/a',
      'sub/../../out/a',
      'up/a',
      'far/a',
      'up/b',
      g.app.at('out/a'),
    ]) {
      const path = g.put(name);
      const outcomes = [
        g.open(name, CREATE, RIGHTS.WRITE),
        g.path_filestat_get(ROOT, 0, ...path, 0),
        g.path_filestat_set_times(ROOT, 0, ...path, 0n, 0n, 5),
        g.path_readlink(ROOT, ...path, 100, 50, 0),
        g.path_create_directory(ROOT, ...path),
        g.path_remove_directory(ROOT, ...path),
        g.path_unlink_file(ROOT, ...path),
        g.path_symlink(...g.put('x'), ROOT, ...path),
        g.path_rename(...inside, ROOT, ...path),
        g.path_rename(ROOT, ...path, ...inside),
        g.path_link(ROOT, 0, ...path, ROOT, ...g.put('copy')),
      ];
      assert.deepStrictEqual(new Set(outcomes), new Set([ERRNO.NOTCAPABLE]), name);
    }
    assert.strictEqual(g.open('dangling', CREATE, RIGHTS.WRITE), ERRNO.NOTCAPABLE);
    assert.strictEqual(g.path_filestat_get(ROOT, 0, ...g.put('up/'), 0), ERRNO.NOTCAPABLE);
    assert.deepStrictEqual(fs.readdirSync(g.app.at('out')), ['a']);
  },
);

test(
  'a path inside the folder resolves as it does on the host',
  differsFromNode('Node resolves dots as text'),
  (t) => {
    const g = sandbox(t);
    const links = { near: 'sub', back: 'sub/../near/a', loop: 'loop', none: 'no', 'sub/up': '..' };
    for (const [name, target] of Object.entries(links)) {
      fs.symlinkSync(target, g.app.at(`box/${name}`));
    }
    const names = ['sub', 'a', 'near', 'back', 'loop', 'none', 'up', '.', ''];
    const paths = ['sub', 'near', 'back', '.', 'sub/..'].flatMap((first) =>
      names.flatMap((second) => names.map((third) => `${first}/${second}/${third}`)),
    );
    const codes = { ENOENT: ERRNO.NOENT, ENOTDIR: ERRNO.NOTDIR, ELOOP: ERRNO.LOOP };
    for (const path of paths) {
      for (const [lookup, stat] of [fs.lstatSync, fs.statSync].entries()) {
        let expected;
        try {
          expected = stat(`${g.app.at('box')}/${path}`, { bigint: true }).ino;
        } catch (error) {
          expected = codes[error.code];
        }
        const errno = g.path_filestat_get(ROOT, lookup, ...g.put(path), 0);
        assert.strictEqual(errno || g.bytes.readBigUInt64LE(8), expected, path);
      }
    }
  },
);

test("an absolute link is followed under the guest's name for the folder, and no further", (t) => {
  const g = sandbox(t);
  const follow = (target) => {
    fs.rmSync(g.app.at('box/sub/link'), { force: true });
    fs.symlinkSync(target, g.app.at('box/sub/link'));
    return g.open('sub/link', 0, RIGHTS.READ);
  };
  assert.strictEqual(follow('/box/sub/a'), 0);
  for (const target of ['/box/../out/a', '/out/a', g.app.at('box/sub/a')]) {
    assert.strictEqual(follow(target), ERRNO.NOTCAPABLE, target);
  }
});
