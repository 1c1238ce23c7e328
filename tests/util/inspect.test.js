'use strict';

const assert = require('node:assert');
const { test } = require('node:test');
const { inspect } = require('node:util');

const shows = (value, text, options) => assert.strictEqual(inspect(value, options), text);

test('primitives', () => {
  shows(-0, '-0');
  shows(12n, '12n');
  shows(Symbol('s'), 'Symbol(s)');
  shows("it's", `"it's"`);
  shows('tab\t\x00\ud800', String.raw`'tab\t\x00\ud800'`);
  shows('abcdef', "'ab'... 4 more characters", { maxStringLength: 2 });
  shows(-1234567.12345, '-1_234_567.123_45', { numericSeparator: true });
});

test('long strings break after their newlines', () => {
  const line = 'x'.repeat(50);
  shows({ text: `${line}\n${line}` }, `{\n  text: '${line}\\n' +\n    '${line}'\n}`);
});

test('labels name the class, the size and the tag', () => {
  class RouteMap extends Map {}
  class Point {
    x = 1;
  }
  shows(new RouteMap([['k', 1]]), "RouteMap(1) [Map] { 'k' => 1 }");
  shows(new Point(), 'Point { x: 1 }');
  shows(Object.create(null), '[Object: null prototype] {}');
  shows(new Intl.Collator(), 'Intl.Collator {}');
  shows(RouteMap, '[class RouteMap extends Map]');
  shows(async function* stream() {}, '[AsyncGeneratorFunction: stream]');
  shows(Object(7), '[Number: 7]');
});

test('hidden state', () => {
  shows(Promise.resolve(4), 'Promise { 4 }');
  shows(new Set([1]).entries(), '[Set Entries] { [ 1, 1 ] }');
  shows(new WeakSet(), 'WeakSet { <items unknown> }');
  shows(Uint8Array.of(1, 255).buffer, 'ArrayBuffer { [Uint8Contents]: <01 ff>, [byteLength]: 2 }');
  assert.match(
    inspect(new Uint8Array(1), { showHidden: true, depth: 0 }),
    /ArrayBuffer \{ \[byteL/,
  );
});

test('a proxy is printed without running a trap', () => {
  const handler = new Proxy({}, { get: () => assert.fail('a trap was looked up') });
  shows(new Proxy({ a: 1 }, handler), 'Proxy({ a: 1 })');
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  shows(proxy, '<Revoked Proxy>');
});

test('a sparse array costs no more than its elements', () => {
  const sparse = [];
  sparse[4e9] = 'end';
  sparse.note = true;
  shows(sparse, "[ <4000000000 empty items>, 'end', note: true ]");
});

test('numbers are aligned in columns', () => {
  const squares = Array.from({ length: 12 }, (_, i) => i * i);
  shows(squares, '[\n    0,   1,  4,  9, 16,\n   25,  36, 49, 64, 81,\n  100, 121\n]');
});

test('depth, cycles and layout', () => {
  const node = { child: { child: { child: { leaf: 1 } } } };
  shows(node, '{ child: { child: { child: [Object] } } }');
  node.child = [node];
  shows(node, '<ref *1> { child: [ [Circular *1] ] }');
  shows({ b: 1, a: [2] }, '{\n  a: [\n    2\n  ],\n  b: 1\n}', { compact: false, sorted: true });
  shows({ a: 1, b: 2 }, '{ a: 1,\n  b: 2 }', { compact: true, breakLength: 8 });
});

test('nesting deeper than the stack is cut short', () => {
  let chain = {};
  for (let i = 0; i < 50_000; i++) chain = { chain };
  assert.match(inspect(chain, { depth: null }), /Inspection interrupted prematurely/);
});

test('getters run only on request', () => {
  const object = {
    get fine() {
      return 1;
    },
  };
  shows(object, '{ fine: [Getter] }');
  shows(object, '{ fine: [Getter: 1] }', { getters: true });
});

test('a custom method gets the remaining depth, and its text is indented', () => {
  const custom = { [inspect.custom]: (depth) => `depth\n${depth}` };
  shows({ custom }, '{\n  custom: depth\n  1\n}');
});

const frames = (...names) => names.map((name) => `\n    at ${name} (/app/a.js:1:1)`).join('');

test('an error shows its class, its cause and the frames that are its own', () => {
  class Timeout extends Error {}
  const cause = Object.assign(new Error('inner'), { stack: `Error: inner${frames(...'xabcd')}` });
  const error = new Timeout('outer', { cause });
  error.stack = `Error: outer${frames(...'yabcd')}`;
  const text = inspect(error);
  assert.match(text, /^Timeout \[Error\]: outer\n/);
  assert.match(text, /\.\.\. 2 lines matching cause stack trace \.\.\./);
  assert.match(text, /\[cause\]: Error: inner/);
});

test('recursion in a stack is folded', () => {
  const error = new Error('deep');
  error.stack = `Error: deep${frames(...'ab'.repeat(8))}`;
  const note = '\n    ... collapsed 14 duplicate lines matching above 2 lines 7 times...';
  shows(error, `Error: deep${frames('a', 'b')}${note}`);
});

test('colours', () => {
  shows([1, 'a'], "[ \x1b[33m1\x1b[39m, \x1b[32m'a'\x1b[39m ]", { colors: true });
  shows(/a+/, '\x1b[32m/\x1b[39m\x1b[33ma\x1b[39m\x1b[35m+\x1b[39m\x1b[32m/\x1b[39m', {
    colors: true,
  });
});
