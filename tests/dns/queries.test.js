'use strict';

// Many queries at once, answers that are too large for a plain datagram, and aliases.

const assert = require('node:assert/strict');
const { Resolver } = require('node:dns/promises');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { test } = require('node:test');
const { LOOPBACK, bound, closedPort } = require('../dgram/sockets');
const { differsFromNode } = require('../support/node');

const [A, CNAME] = [1, 5];
const TRUNCATED = 0x0200;

const wireName = (name) =>
  Buffer.from(`.${name}\0`.replace(/\.(\w+)/g, (_, it) => String.fromCharCode(it.length) + it));
const record = (name, type, data) =>
  Buffer.of(...wireName(name), 0, type, 0, 1, 0, 0, 0, 9, 0, data.length, ...data);
const address = (last) => record('a.test', A, [10, 0, 0, last]);
const firstLabel = (query) => query.toString('latin1', 13, 13 + query[12]);
const hasEdns = (query) => query.readUInt16BE(10) === 1;

function reply(query, answers, flags = 0) {
  const message = Buffer.concat([query.subarray(0, query.indexOf(0, 12) + 5), ...answers]);
  message.writeUInt16BE(0x8180 | flags, 2);
  message.fill(0, 6, 12).writeUInt16BE(answers.length, 6);
  return message;
}

function resolverOf(port, options) {
  const resolver = new Resolver({ timeout: 60_000, maxTimeout: 60_000, tries: 1, ...options });
  resolver.setServers([`${LOOPBACK}:${port}`]);
  return resolver;
}

/** `answer` gives a query's reply, or nothing. */
async function serve(t, answer, options) {
  const server = await bound(t, { recvBufferSize: 1 << 22 });
  server.on('message', async (query, from) => {
    const message = await answer(query);
    if (message) server.send(message, from.port, from.address);
  });
  const { port } = server.address();
  const resolver = resolverOf(port, options);
  t.after(() => resolver.cancel());
  return { resolver, port };
}

const countDescriptors = () => fs.readdirSync('/proc/self/fd').length;

test('a query waits for no other, and many take few descriptors', async (t) => {
  const { resolver } = await serve(t, (it) => firstLabel(it) === 'a' && reply(it, [address(1)]));
  const before = countDescriptors();
  let ended = 0;
  for (let index = 0; index < 2000; index++) {
    resolver.resolve4(`dead${index}.test`).catch(() => ended++);
    // The server shares this thread, and its buffer is not to overflow.
    if (index % 16 === 0) await new Promise(setImmediate);
  }
  assert.deepEqual([await resolver.resolve4('a.test'), ended], [['10.0.0.1'], 0]);
  assert.ok(countDescriptors() - before < 100);
});

test('queries that share a port get their own answers, in whatever order', async (t) => {
  const releases = [];
  const { resolver } = await serve(t, async (query) => {
    await new Promise((release) => {
      if (releases.unshift(release) === 50) releases.forEach((each) => each());
    });
    return reply(query, [address(+firstLabel(query))]);
  });
  const numbers = [...Array(50).keys()];
  const answers = await Promise.all(numbers.map((it) => resolver.resolve4(`${it}.test`)));
  assert.deepEqual(
    answers.flat(),
    numbers.map((it) => `10.0.0.${it}`),
  );
});

test('every query hears that its server is down', async (t) => {
  const resolver = resolverOf(await closedPort(t));
  for (const length of [1, 2, 3, 20]) {
    const queries = Array.from({ length }, () =>
      resolver.resolve4('a.test').catch((it) => it.code),
    );
    assert.deepEqual(await Promise.all(queries), Array(length).fill('ECONNREFUSED'));
  }
});

test('the answer to an earlier try counts', differsFromNode('Node drops it'), async (t) => {
  const retried = Promise.withResolvers();
  let count = 0;
  const answer = (query) =>
    ++count === 1 ? retried.promise.then(() => reply(query, [address(1)])) : retried.resolve();
  const { resolver } = await serve(t, answer, { timeout: 250, tries: 4 });
  assert.deepEqual(await resolver.resolve4('a.test'), ['10.0.0.1']);
});

const LARGE = Array.from({ length: 40 }, (_, index) => address(index));

test('a truncated answer is asked for with EDNS', differsFromNode('Node needs TCP'), async (t) => {
  const offers = [];
  const { resolver } = await serve(t, (query) => {
    offers.push(hasEdns(query) && query.readUInt16BE(query.length - 8));
    return hasEdns(query) ? reply(query, LARGE) : reply(query, [], TRUNCATED);
  });
  assert.equal((await resolver.resolve4('a.test')).length, LARGE.length);
  assert.deepEqual(offers, [false, 1232]);
});

const REFUSALS = {
  FORMERR: (query) => reply(query, [], 1),
  'FORMERR without the question': (query) => reply(query, [], 1).fill(0, 4, 6).subarray(0, 12),
  SERVFAIL: (query) => reply(query, [], 2),
  NOTIMP: (query) => reply(query, [], 4),
  'an empty reply': (query) => reply(query, []),
  'another truncated reply': (query) => reply(query, [], TRUNCATED),
  silence() {},
};
for (const [name, refuse] of Object.entries(REFUSALS)) {
  test(`TCP follows if a server meets EDNS with ${name}`, async (t) => {
    const answer = (query) => (hasEdns(query) ? refuse(query) : reply(query, [], TRUNCATED));
    const { resolver, port } = await serve(t, answer, { timeout: 3000 });
    const server = net.createServer(async (socket) => {
      const query = (await once(socket, 'data'))[0].subarray(2);
      const message = hasEdns(query) ? reply(query, [], 1) : reply(query, LARGE);
      socket.end(Buffer.of(message.length >> 8, message.length, ...message));
    });
    await once(server.listen(port, LOOPBACK), 'listening');
    t.after(() => server.close());
    assert.equal((await resolver.resolve4('a.test')).length, LARGE.length);
  });
}

async function outcomes(resolver, types) {
  const ask = async (type) => [type, await resolver.resolve('a.test', type).catch((it) => it.code)];
  return Object.fromEntries(await Promise.all(types.map(ask)));
}

test('a chain of aliases gives its first link, and empty lists for what it does not lead to', async (t) => {
  const chain = [
    record('a.test', CNAME, wireName('b.test')),
    record('b.test', CNAME, wireName('c.test')),
    record('c.test', A, [10, 0, 0, 1]),
  ];
  const { resolver } = await serve(t, (query) => reply(query, chain));
  const expected = {
    CNAME: ['b.test'],
    ANY: [{ type: 'CNAME', value: 'b.test' }],
    A: ['10.0.0.1'],
    ...{ AAAA: [], MX: [], TXT: [], SRV: [], NAPTR: [], CAA: [], TLSA: [] },
    ...{ NS: 'ENODATA', PTR: 'ENODATA', SOA: 'EBADRESP' },
  };
  assert.deepEqual(await outcomes(resolver, Object.keys(expected)), expected);
});

test('a reply without answers is an error', async (t) => {
  const { resolver } = await serve(t, (query) => reply(query, []));
  const expected = { A: 'ENODATA', MX: 'ENODATA', ANY: 'ENODATA' };
  assert.deepEqual(await outcomes(resolver, Object.keys(expected)), expected);
  await assert.rejects(resolver.reverse('192.0.2.1'), { code: 'ENOTFOUND' });
});
