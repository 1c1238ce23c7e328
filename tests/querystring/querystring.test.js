'use strict';

const assert = require('node:assert/strict');
const querystring = require('node:querystring');
const { test } = require('node:test');

const parse = (...args) => Object.entries(querystring.parse(...args));

test('parse gathers repeated names and lets malformed escapes through', () => {
  assert.deepEqual(parse('a=1&&__proto__&a=%C3%A9+%z&a==3'), [
    ['a', ['1', 'é %z', '=3']],
    ['__proto__', ''],
  ]);
  assert.deepEqual(parse('a::1;;b::2;;c', ';;', '::', { maxKeys: 2 }).join(), 'a,1,b,2');
});

test('stringify', () => {
  const table = { 'a b': ['é', 1n, NaN], none: [], object: {}, yes: true };
  assert.equal(querystring.stringify(table), 'a%20b=%C3%A9&a%20b=1&a%20b=&object=&yes=true');
  assert.throws(() => querystring.escape('\ud800'), { code: 'ERR_INVALID_URI' });
});

test('a program may bring its own coding', () => {
  const options = {
    decodeURIComponent: (text) => `<${text}>`,
    encodeURIComponent: (text) => `(${text})`,
  };
  assert.deepEqual(parse('a+b=c', null, null, options), [['<a%20b>', '<c>']]);
  assert.equal(querystring.stringify({ a: 1 }, null, null, options), '(a)=(1)');
});

test('escape agrees with encodeURIComponent at each size of character', () => {
  const edges = [0x7f, 0x80, 0x7ff, 0x800, 0xd7ff, 0xe000, 0xffff, 0x10000, 0x10ffff];
  const text = String.fromCodePoint(...Array(0x80).keys(), ...edges);
  assert.equal(querystring.escape(text), encodeURIComponent(text));
});

test('unescape takes a plus for a space only if asked, and only in malformed text', () => {
  assert.equal(querystring.unescape('a+b%zz', true), 'a b%zz');
  assert.equal(querystring.unescape('a+b%20', true), 'a+b ');
  assert.equal(querystring.unescape('a+b%zz'), 'a+b%zz');
});
