'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');

test('a pattern names the groups of each component', () => {
  const pattern = new URLPattern('http{s}?://:site.example.com/books/:id(\\d+)/:part?');
  const { hostname, pathname, inputs } = pattern.exec('/books/12', 'https://shop.example.com');
  assert.deepEqual(hostname.groups, { site: 'shop' });
  assert.deepEqual(pathname, { groups: { id: '12', part: undefined }, input: '/books/12' });
  assert.deepEqual(inputs, ['/books/12', 'https://shop.example.com']);
  assert.equal(pattern.hasRegExpGroups, true);
  assert.equal(pattern.test('https://shop.example.com/books/x'), false);
  assert.equal(pattern.exec('not a URL'), null);
});

test('patterns and inputs are canonicalised', () => {
  const pattern = new URLPattern({ hostname: 'CAFÉ.com', pathname: '/é/*' }, { ignoreCase: true });
  assert.deepEqual([pattern.hostname, pattern.pathname], ['xn--caf-dma.com', '/%C3%A9/*']);
  assert.equal(pattern.test({ hostname: 'café.com', pathname: '/x/../%c3%a9/y' }), true);
});

test('a malformed pattern is refused', () => {
  for (const input of ['/relative', { pathname: '(' }, { pathname: '/:a/:a' }, { hash: '(\\m)' }]) {
    assert.throws(() => new URLPattern(input), { code: 'ERR_INVALID_URL_PATTERN' });
  }
});

test('a stray bracket in a host is an ordinary refusal', () => {
  assert.throws(() => new URLPattern('http://a]/'), { code: 'ERR_INVALID_URL_PATTERN' });
});
