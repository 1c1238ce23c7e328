'use strict';

const assert = require('node:assert/strict');
const { posix, win32 } = require('node:path');
const { test } = require('node:test');
const { differsFromNode } = require('../support/node');

test('posix paths are tidied and taken apart', () => {
  assert.equal(posix.normalize('/../a//b/./c/../'), '/a/b/');
  assert.equal(posix.join('a', '', '../..', '..b'), '../..b');
  assert.equal(posix.resolve('/x', 'y/', '/a', 'b/'), '/a/b');
  assert.equal(posix.resolve('a'), `${process.cwd()}/a`);
  assert.equal(posix.basename('/a/b.tar.gz/', '.gz'), 'b.tar');
  assert.deepEqual(['.rc', 'a.', '..', 'a.b/c'].map(posix.extname), ['', '.', '', '']);
  assert.deepEqual(posix.parse('/a/b.c'), {
    root: '/',
    dir: '/a',
    base: 'b.c',
    ext: '.c',
    name: 'b',
  });
  assert.throws(() => posix.join('a', 1), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('win32 knows drives, shares and device names', () => {
  assert.equal(win32.resolve('C:/a', 'D:/b', 'c:..\\z'), 'c:\\z');
  assert.equal(win32.join('//host', 'share', '..', 'x'), '\\\\host\\share\\x');
  assert.equal(win32.relative('C:\\Users\\A', 'c:\\users\\B'), '..\\B');
  assert.equal(win32.normalize('a/../D:/x'), '.\\D:\\x');
  assert.equal(win32.toNamespacedPath('//host/share/x'), '\\\\?\\UNC\\host\\share\\x');
  assert.equal(win32.posix.win32, win32);
});

test('relative undoes resolve, and format undoes parse', () => {
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const parts = ['a', 'b.c', '.', '..', '', '.d'];
  const random = () => Array.from({ length: below(6) }, () => parts[below(parts.length)]).join('/');
  for (const [path, root] of [
    [posix, '/'],
    [win32, 'C:\\'],
  ]) {
    for (let round = 0; round < 2000; round++) {
      const [from, to] = [random(), random()].map((tail) => path.resolve(root, `./${tail}`));
      assert.equal(path.resolve(from, path.relative(from, to)), to);
      assert.equal(path.format(path.parse(to)), to);
    }
  }
});

test('matchesGlob', () => {
  for (const [pattern, fits, misses] of [
    ['**/*.js', 'a/b/c.js', 'a/.b/c.js'],
    ['a/**', 'a/b/c', 'a'],
    ['{a,b{01..03}}.?', 'b02.x', 'b2.x'],
    ['[!a-c][[:digit:]]', 'd1', 'b1'],
    ['!(*.test).js', 'a.js', 'a.test.js'],
    ['+(ab|c)', 'abcab', 'abb'],
    ['.*', '.a', '..'],
    ['a(b[', 'a(b[', 'ab'],
  ]) {
    assert.deepEqual(
      [fits, misses].map((path) => posix.matchesGlob(path, pattern)),
      [true, false],
      pattern,
    );
  }
  assert.ok(win32.matchesGlob('a\\b', 'a/*'));
});

test(
  'patterns that would take for ever are matched quickly or refused',
  differsFromNode('Node tries them, and does not finish'),
  () => {
    assert.equal(posix.matchesGlob('a'.repeat(200), `${'*a'.repeat(40)}b`), false);
    for (const pattern of ['!(a)'.repeat(60), '{1..9999999}', '['.repeat(5000)]) {
      assert.throws(() => posix.matchesGlob('a', pattern), { code: 'ERR_INVALID_ARG_VALUE' });
    }
  },
);

test('only a wildcard that starts a pattern or a choice of its first group hides dot files', () => {
  const matches = (pattern) => posix.matchesGlob('.a', pattern);
  const showing = ['.*', '?(b)*', '*(b)?a', '@(b|)*', '?(b)!(b)', '@(.a|*)'];
  const hiding = ['*', '?a', '[.b]a', '@(*)', '!(b)', '@(.b|*)', '+(?)'];
  assert.deepStrictEqual([...showing, ...hiding].filter(matches), showing);
});
