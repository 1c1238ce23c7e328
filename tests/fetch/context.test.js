'use strict';

// Whose AsyncLocalStorage store the parts of a fetch see.

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const diagnostics = require('node:diagnostics_channel');
const { once } = require('node:events');
const http = require('node:http');
const https = require('node:https');
const { Readable } = require('node:stream');
const { test } = require('node:test');
const { setImmediate } = require('node:timers/promises');
const tls = require('node:tls');
const { listen } = require('../http/support');
const { collectUntil } = require('../support/collection');
const { differsFromNode } = require('../support/node');
const { echo, fetchJson, makePem, serve, serveProxy } = require('./support');

const storage = new AsyncLocalStorage();
const pem = makePem('IP:127.0.0.1');
tls.setDefaultCACertificates([pem.slice(pem.indexOf('-----BEGIN CERT'))]);

const STAYS_WITH_FIRST = differsFromNode("Node's connection keeps the store of its first request");

/** Logs each publication, as its name and the store that it came with. */
function trace(t) {
  const seen = [];
  const stages = 'create bodySent headers bodyChunkReceived trailers error'.split(' ');
  for (const name of ['client:sendHeaders', ...stages.map((stage) => `request:${stage}`)]) {
    const note = () => seen.push(`${name.split(':')[1]} ${storage.getStore()}`);
    diagnostics.subscribe(`undici:${name}`, note);
    t.after(() => diagnostics.unsubscribe(`undici:${name}`, note));
  }
  return seen;
}

const wholeExchange = (store) =>
  'create sendHeaders bodySent headers bodyChunkReceived trailers'
    .split(' ')
    .map((stage) => `${stage} ${store}`);

const serveSecurely = async (t) =>
  `https://127.0.0.1:${await listen(t, https.createServer({ key: pem, cert: pem }, echo))}`;

const ORIGINS = {
  HTTP: (t) => serve(t, echo),
  HTTPS: serveSecurely,
  async 'a tunnel'(t) {
    const origin = await serveSecurely(t);
    const { host } = await serveProxy(t, origin);
    t.after(http.setGlobalProxyFromEnv({ https_proxy: `http://a:b@${host}` }));
    return origin;
  },
};

test('every channel has the store of the caller', async (t) => {
  const origin = await serve(t, echo);
  const seen = trace(t);
  await storage.run('a', () => fetchJson(origin));
  assert.deepEqual(seen, wholeExchange('a'));
});

test('a body that is cut short is reported with the store of the caller', async (t) => {
  let served;
  const origin = await serve(t, (_, response) => (served = response).write('a'));
  const seen = trace(t);
  const response = await storage.run('a', () => fetch(origin));
  served.destroy();
  await assert.rejects(response.text(), { message: 'terminated' });
  assert.equal(seen.at(-1), 'error a');
});

for (const [way, originFor] of Object.entries(ORIGINS)) {
  test(`a reused connection has the store of each caller (${way})`, STAYS_WITH_FIRST, async (t) => {
    const origin = await originFor(t);
    const { port } = await storage.run('first', () => fetchJson(origin));
    const seen = trace(t);
    assert.equal((await storage.run('second', () => fetchJson(origin))).port, port);
    assert.equal((await fetchJson(origin)).port, port);
    assert.deepEqual(seen, [...wholeExchange('second'), ...wholeExchange(undefined)]);
  });

  test(`an idle connection keeps no store (${way})`, STAYS_WITH_FIRST, async (t) => {
    const origin = await originFor(t);
    const stores = [];
    const ports = new Set();
    for (let i = 0; i < 2; i++) {
      stores.push(new WeakRef({}));
      ports.add((await storage.run(stores[i].deref(), fetchJson, origin)).port);
    }
    assert.ok(await collectUntil(() => stores.every((store) => !store.deref())));
    assert.deepEqual([...ports], [(await fetchJson(origin)).port]);
  });
}

test('a redirect is followed with the store of the caller', async (t) => {
  const target = await serve(t, echo);
  const origin = await serve(t, (_, response) =>
    response.writeHead(302, { location: target }).end('a'),
  );
  const seen = trace(t);
  await storage.run('a', () => fetchJson(origin));
  assert.deepEqual(seen, [...wholeExchange('a'), ...wholeExchange('a')]);
});

const CONSUMERS = {
  'a web stream': (body, note) => body.pipeTo(new WritableStream({ write: note, close: note })),
  'a Node stream': (body, note) =>
    once(Readable.fromWeb(body).on('data', note).on('end', note), 'close'),
};

for (const [name, consume] of Object.entries(CONSUMERS)) {
  test(`a body comes to ${name} with the store of its reader`, async (t) => {
    let served;
    const origin = await serve(t, (_, response) => (served = response).flushHeaders());
    const { body } = await storage.run('caller', () => fetch(origin));
    const seen = new Set();
    const done = storage.run('reader', consume, body, () => void seen.add(storage.getStore()));
    for (const method of ['write', 'write', 'end']) {
      await setImmediate();
      served[method]('a');
    }
    await done;
    assert.deepEqual([...seen], ['reader']);
  });
}
