'use strict';

// A body that the program can no longer read gives up its connection, and no other does.

const assert = require('node:assert/strict');
const { Readable, Writable } = require('node:stream');
const { finished } = require('node:stream/promises');
const { test } = require('node:test');
const zlib = require('node:zlib');
const { collect, collectUntil } = require('../support/collection');
const { differsFromNode } = require('../support/node');
const { serve } = require('./support');

const STARTS = {
  '/little': (response) => response.write('a'),
  '/much': (response) => response.write(Buffer.alloc(1_000_000)),
  '/gzip': (response) => response.setHeader('content-encoding', 'gzip').write(zlib.gzipSync('a')),
};

/** Begins each response and leaves it open. */
async function serveOpen(t) {
  const open = new Set();
  const origin = await serve(t, (request, response) => {
    open.add(response.on('close', () => open.delete(response)));
    STARTS[request.url](response);
  });
  return { origin, open };
}

const KEEPS_TOUCHED = differsFromNode('Node frees only a body that is neither locked nor read');
const DROPS = {
  untouched: [() => {}],
  'after a look at its body': [(response) => response.body],
  'with its clone': [(response) => response.clone(), KEEPS_TOUCHED],
  locked: [(response) => response.body.getReader(), KEEPS_TOUCHED],
  'half read': [(response) => response.body.getReader().read(), KEEPS_TOUCHED],
  'inside a Node stream': [(response) => Readable.fromWeb(response.body), KEEPS_TOUCHED],
};

for (const [name, [touch, options = {}]] of Object.entries(DROPS)) {
  test(`a response that is dropped ${name} is closed`, options, async (t) => {
    const { origin, open } = await serveOpen(t);
    const { signal } = new AbortController();
    for (const path of Object.keys(STARTS)) {
      await fetch(origin + path, { signal }).then(async (response) => void (await touch(response)));
    }
    assert.ok(await collectUntil(() => open.size === 0));
    assert.equal(signal.aborted, false);
  });
}

test('a dropped clone lets the other be cancelled', async (t) => {
  const { origin, open } = await serveOpen(t);
  const response = await fetch(`${origin}/little`);
  response.clone();
  const cancelled = response.body.cancel();
  assert.ok(await collectUntil(() => open.size === 0));
  await cancelled;
  assert.equal(response.bodyUsed, true);
});

const READERS = {
  'a promise of the whole': (response) => response.text(),
  'a clone': (response) => response.clone().text(),
  'a loop': async (response) => Buffer.concat(await Array.fromAsync(response.body)).toString(),
  async 'a pipeline'(response) {
    let text = '';
    const write = (chunk, _encoding, done) => done(void (text += chunk));
    await finished(Readable.fromWeb(response.body).pipe(new Writable({ write })));
    return text;
  },
};

for (const [name, read] of Object.entries(READERS)) {
  test(`${name} outlives its response`, async (t) => {
    const { origin, open } = await serveOpen(t);
    const text = fetch(`${origin}/little`).then(read);
    await collectUntil(() => open.size === 1);
    await collect();
    for (const response of open) response.end('b');
    assert.equal(await text, 'ab');
  });
}

test(
  'a stream outlives its response',
  differsFromNode('Node cancels it with the response'),
  async (t) => {
    const { origin, open } = await serveOpen(t);
    const body = await fetch(`${origin}/much`).then((response) => response.body);
    await collect();
    for (const response of open) response.end();
    assert.equal((await new Response(body).bytes()).length, 1_000_000);
  },
);

test('a reader that only waits for the end hears of a failure', async (t) => {
  const { origin, open } = await serveOpen(t);
  const closed = fetch(`${origin}/little`).then((response) => response.body.getReader().closed);
  await collectUntil(() => open.size === 1);
  await collect();
  for (const response of open) response.destroy();
  await assert.rejects(closed, { message: 'terminated' });
});
