'use strict';

// Seeded mixes of answers, failures and aborts: every request settles rightly, and the agent closes.

const assert = require('node:assert/strict');
const http2 = require('node:http2');
const { Readable } = require('node:stream');
const { test } = require('node:test');
const { setImmediate } = require('node:timers/promises');
const { agentWith } = require('./dispatcher-support');
const { makePem, serve } = require('./support');

const pem = makePem('IP:127.0.0.1');

function answer(request, response) {
  const [, kind, size] = request.url.split('/');
  const { stream } = request;
  request.on('error', () => {}).resume();
  if (kind === 'reset') return (stream ?? request.socket).destroy(new Error('reset'));
  if (kind === 'last' && stream) stream.session.close();
  else if (kind === 'last') response.setHeader('connection', 'close');
  return request.on('end', () => response.end('a'.repeat(Number(size))));
}

for (const allowH2 of [false, true]) {
  for (const connections of [1, 3, null]) {
    test(`allowH2: ${allowH2}, connections: ${connections}`, async (t) => {
      let state = 7 + connections;
      const below = (limit) => (state = (state * 48_271) % 2_147_483_647) % limit;
      const settings = { maxConcurrentStreams: 5 };
      const options = { key: pem, cert: pem, allowHTTP1: true, settings };
      const server = http2.createSecureServer(options, answer);
      const origin = (await serve(t, server)).replace('http', 'https');
      const dispatcher = await agentWith(t, { allowH2, connections, connect: { ca: pem } });
      let whole = 0;

      async function ask() {
        const kind = ['reset', 'last'][below(12)] ?? 'whole';
        const size = [0, 10, 100_000][below(3)];
        const body = [null, 'b', Readable.from(['b', 'c'])][below(3)];
        const controller = new AbortController();
        const init = { dispatcher, method: 'PUT', body, duplex: 'half', signal: controller.signal };
        const asked = fetch(`${origin}/${kind}/${size}`, init).then((it) => it.text());
        const outcome = asked.catch((error) => error);
        if (below(4) === 0) {
          for (let turns = below(4); turns > 0; turns--) await setImmediate();
          controller.abort();
        }
        const result = await outcome;
        if (typeof result !== 'string') return assert.match(result.name, /^(?:Abort|Type)Error$/);
        whole++;
        return assert.equal(result.length, size);
      }

      const client = async () => {
        for (let count = 0; count < 12; count++) await ask();
      };
      await Promise.all(Array.from({ length: 8 }, client));
      await dispatcher.close();
      assert.ok(whole > 0);
      assert.deepEqual(dispatcher.stats, {});
    });
  }
}
