'use strict';

// Loaded after a `fetch`, the `undici` package finds a global dispatcher, and sends its requests by it.

const assert = require('node:assert/strict');
const { json } = require('node:stream/consumers');
const { test } = require('node:test');
const { globalDispatcher } = require('../fetch/dispatcher-support');
const { echo, fetchJson, serve } = require('../fetch/support');

for (const [version, path] of [
  ['the present version', 'undici'],
  ['the older one in npm', './node_modules/npm/node_modules/undici'],
]) {
  test(`${version} sends requests by the global dispatcher`, async (t) => {
    const { mock } = t.mock.method(await globalDispatcher(), 'dispatch');
    const undici = require(path);
    const origin = await serve(t, echo);
    const put = { method: 'PUT', body: 'a' };
    const answers = [
      await (await undici.request(origin, put)).body.json(),
      await (await undici.fetch(origin, put)).json(),
      await json(undici.pipeline(origin, { method: 'PUT' }, ({ body }) => body).end('a')),
    ];
    assert.deepEqual([answers.map(({ body }) => body), mock.callCount()], [['a', 'a', 'a'], 3]);
  });
}

test('its interceptors and its connector work with the agent', async (t) => {
  const { constructor: Agent } = await globalDispatcher();
  const { buildConnector, interceptors } = require('undici');
  let count = 0;
  const origin = await serve(t, (_, response) =>
    response
      .writeHead(++count === 1 ? 503 : 200, { 'cache-control': 'max-age=60' })
      .end(`${count}`),
  );
  const dispatcher = new Agent({ connect: buildConnector({}) }).compose(
    interceptors.retry({ minTimeout: 1 }),
    interceptors.cache(),
  );
  t.after(() => dispatcher.close());
  assert.deepEqual(
    [await fetchJson(origin, { dispatcher }), await fetchJson(origin, { dispatcher })],
    [2, 2],
  );
});
