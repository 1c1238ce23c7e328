'use strict';

// The `resource` entries of `fetch`.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { test } = require('node:test');
const { gzipSync } = require('node:zlib');
const { fetchText } = require('./dispatcher-support');
const { serve } = require('./support');

async function entryOf(url) {
  const { promise, resolve } = Promise.withResolvers();
  const observer = new PerformanceObserver((list) => list.getEntriesByName(url).map(resolve));
  observer.observe({ type: 'resource' });
  await fetchText(url).catch(() => {});
  return promise.finally(() => observer.disconnect());
}

test('an entry has the first URL, the moments in order, and both sizes', async (t) => {
  const packed = gzipSync('a'.repeat(1000));
  const origin = await serve(t, ({ url }, response) =>
    url === '/'
      ? response.writeHead(302, { location: '/b' }).end()
      : response.writeHead(201, { 'content-encoding': 'gzip' }).end(packed),
  );
  const entry = await entryOf(`${origin}/`);
  const { initiatorType, responseStatus, encodedBodySize, decodedBodySize } = entry;
  assert.deepEqual(
    [initiatorType, responseStatus, encodedBodySize, decodedBodySize],
    ['fetch', 201, packed.length, 1000],
  );
  const names = 'startTime redirectEnd fetchStart requestStart responseStart responseEnd';
  const moments = names.split(' ').map((name) => entry[name]);
  assert.deepEqual(
    moments,
    moments.toSorted((a, b) => a - b),
  );
  assert.deepEqual(performance.getEntriesByName(`${origin}/`), [entry]);
});

test('a failed request has an entry too', async (t) => {
  const origin = await serve(t, ({ socket }) => socket.destroy());
  const { responseStatus, responseStart } = await entryOf(`${origin}/`);
  assert.deepEqual([responseStatus, responseStart], [0, 0]);
});

test('with the buffer full, listeners and observers still hear', async (t) => {
  const origin = await serve(t, (_, response) => response.end('ok'));
  performance.clearResourceTimings();
  performance.setResourceTimingBufferSize(0);
  await Promise.all([once(performance, 'resourcetimingbufferfull'), fetchText(origin)]);
  assert.equal((await entryOf(`${origin}/seen`)).decodedBodySize, 2);
  assert.deepEqual(performance.getEntriesByType('resource'), []);
});
