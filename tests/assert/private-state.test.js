'use strict';

// Classes whose instances have no properties to compare.

const assert = require('node:assert');
const { createSecretKey } = require('node:crypto');
const { SocketAddress } = require('node:net');
const { test } = require('node:test');
const { isDeepStrictEqual } = require('node:util');

const STRICT = ['deepStrictEqual', 'partialDeepStrictEqual'];

class Link extends URL {
  get [Symbol.toStringTag]() {
    return 'Link';
  }
}

// Each maker gives unlike objects for 0 and 1.
const SEEN_BY_ALL = {
  URL: (n) => new URL(`http://a/${n}`),
  'a URL with another tag': (n) => new Link(`http://a/${n}`),
  KeyObject: (n) => createSecretKey(Buffer.of(n)),
};
const SEEN_BY_STRICT = {
  "a Blob's size": (n) => new Blob(['a'.repeat(n)]),
  "a Blob's type": (n) => new Blob([], { type: `a/${n}` }),
  "a File's size": (n) => new File(['a'.repeat(n)], 'a', { lastModified: 0 }),
  "a File's name": (n) => new File([], `${n}`, { lastModified: 0 }),
  "a File's time": (n) => new File([], 'a', { lastModified: n }),
  TextDecoder: (n) => new TextDecoder('utf-8', { fatal: n === 1 }),
  SocketAddress: (n) => new SocketAddress({ port: n }),
  PerformanceMark: (n) => new PerformanceMark('a', { startTime: 0, detail: n }),
  PerformanceMeasure: (n) => performance.measure('a', { start: 0, end: n }),
  Event: (n) => new Event(`${n}`),
  CustomEvent: (n) => new CustomEvent('a', { detail: n }),
  WritableStream: (n) => new WritableStream({}, { highWaterMark: n }),
  BroadcastChannel(n) {
    const channel = new BroadcastChannel(`${n}`);
    channel.close();
    return channel;
  },
};
// As in Node, and programs' tests pass because of it.
const SEEN_BY_NONE = {
  "a Blob's bytes": (n) => new Blob([`${n}`]),
  Headers: (n) => new Headers({ a: n }),
  URLSearchParams: (n) => new URLSearchParams({ a: n }),
  Request: (n) => new Request(`http://a/${n}`),
};

for (const [makers, seers] of [
  [SEEN_BY_ALL, ['deepEqual', ...STRICT]],
  [SEEN_BY_STRICT, STRICT],
  [SEEN_BY_NONE, []],
]) {
  for (const [name, make] of Object.entries(makers)) {
    test(`${name} counts in ${seers.length} comparisons`, () => {
      for (const method of ['deepEqual', ...STRICT]) {
        assert[method]([make(0)], [make(0)]);
        const compareUnlike = () => assert[method]([make(0)], [make(1)]);
        if (seers.includes(method)) assert.throws(compareUnlike, { code: 'ERR_ASSERTION' }, method);
        else compareUnlike();
      }
      assert.strictEqual(isDeepStrictEqual(make(0), make(1)), seers.length === 0);
    });
  }
}

test('an object that only inherits from such a class is compared without an error', () => {
  for (const { prototype } of [Blob, File, TextDecoder, SocketAddress, PerformanceMark]) {
    assert.strictEqual(isDeepStrictEqual(Object.create(prototype), Object.create(prototype)), true);
  }
});
