'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const url = require('node:url');
const { seeded } = require('../buffer/random');

process.noDeprecation = true;

test('parse fills in every field', () => {
  const parsed = url.parse(' HTTP://us%40er@Höst.example:81\\a b?x=1&x=2#h ', true);
  assert.deepEqual(
    { ...parsed, query: { ...parsed.query } },
    {
      protocol: 'http:',
      slashes: true,
      auth: 'us@er',
      host: 'xn--hst-sna.example:81',
      port: '81',
      hostname: 'xn--hst-sna.example',
      hash: '#h',
      search: '?x=1&x=2',
      query: { x: ['1', '2'] },
      pathname: '/a%20b',
      path: '/a%20b?x=1&x=2',
      href: 'http://us%40er@xn--hst-sna.example:81/a%20b?x=1&x=2#h',
    },
  );
});

test('two slashes begin a host only when asked to', () => {
  assert.equal(url.parse('//a/b').pathname, '//a/b');
  assert.equal(url.parse('//a/b', false, true).host, 'a');
});

test('a host that could be read in two ways is refused', () => {
  assert.throws(() => url.parse('http://a＠b/'), { code: 'ERR_INVALID_URL' });
  assert.throws(() => url.parse('http://a:b/'), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('format keeps each field in its place', () => {
  const fields = { protocol: 'http', hostname: '::1', port: 1, pathname: 'a?#', query: { b: '#' } };
  assert.equal(url.format({ ...fields, hash: 'c' }), 'http://[::1]:1/a%3F%23?b=%23#c');
});

test('resolve agrees with URL on ordinary addresses', () => {
  const random = seeded(10);
  const path = () =>
    random.text(['a/', 'b/', './', '../'], random.below(5)) + random.pick(['', 'c', '.', '..']);
  for (let round = 0; round < 500; round++) {
    const base = new URL(`http://u@h/${path()}?q`).href;
    const reference = random.pick(['', '', '/']) + path() + random.pick(['', '?r', '#f']);
    assert.equal(url.resolve(base, reference), new URL(reference, base).href);
  }
  assert.equal(url.resolve('a/b', '../../c'), '../c');
  assert.equal(url.resolve('mailto:a@b', 'c@d'), 'mailto:c@d');
  assert.equal(url.resolve('http://user:secret@a/', 'http://b/'), 'http://b/');
});

test('resolve takes a host from the path of another scheme, with the empty segment after it', () => {
  assert.equal(url.resolve('http://a/b', 'https:c//d'), 'https://c/d');
  assert.equal(url.resolve('http://a/b', 'https:c///d'), 'https://c//d');
});
