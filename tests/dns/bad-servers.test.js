'use strict';

const assert = require('node:assert/strict');
const { Resolver } = require('node:dns/promises');
const { once } = require('node:events');
const net = require('node:net');
const { test } = require('node:test');
const { LOOPBACK, bound, closedPort } = require('../dgram/sockets');
const { differsFromNode } = require('../support/node');

const TRUNCATED = 0x02;

function reply(query, lastByte = 1, flags = 0) {
  const message = Buffer.from([
    ...query,
    0xc0,
    12,
    0,
    1,
    0,
    1,
    0,
    0,
    0,
    9,
    0,
    4,
    10,
    0,
    0,
    lastByte,
  ]);
  message[2] |= 0x80 | flags;
  message[7] = 1;
  return message;
}

// `answer` returns the datagrams to send back for a query.
async function serve(t, answer) {
  const server = await bound(t);
  server.on('message', (query, from) => {
    for (const message of answer(query, from)) server.send(message, from.port, from.address);
  });
  return server.address().port;
}

function resolverOf(ports, options) {
  const resolver = new Resolver(options);
  resolver.setServers(ports.map((port) => `${LOOPBACK}:${port}`));
  return resolver;
}

test('noise is passed over', differsFromNode('Node fails the query'), async (t) => {
  const port = await serve(t, (query) => ['', 'noise', query, reply(query)]);
  assert.deepEqual(await resolverOf([port]).resolve4('a.test'), ['10.0.0.1']);
});

test('replies to other queries are passed over', async (t) => {
  const port = await serve(t, (query) => {
    const [otherId, otherName] = [reply(query, 2), reply(query, 3)];
    otherId[0] ^= 1;
    otherName[13] ^= 1;
    return [otherId, otherName, reply(query)];
  });
  assert.deepEqual(await resolverOf([port]).resolve4('a.test'), ['10.0.0.1']);
});

test('a reply from another port is not believed', async (t) => {
  const other = await bound(t);
  const port = await serve(t, (query, from) => {
    other.send(reply(query, 2), from.port, from.address);
    return [reply(query)];
  });
  assert.deepEqual(await resolverOf([port]).resolve4('a.test'), ['10.0.0.1']);
});

const GARBLINGS = {
  'cut short': (message) => message.subarray(0, -1),
  'more answers promised than given': (message) => message.fill(0xff, 6, 8),
  'a name that points to itself': (message) =>
    message.fill(message.length - 16, message.length - 15, message.length - 14),
  'an address of three bytes': (message) => message.fill(3, message.length - 5, message.length - 4),
};

for (const [name, garble] of Object.entries(GARBLINGS)) {
  test(`a garbled reply is an error: ${name}`, async (t) => {
    const port = await serve(t, (query) => [garble(reply(query))]);
    await assert.rejects(resolverOf([port]).resolve4('a.test'), { code: 'EBADRESP' });
  });
}

test('a lost query is sent again, and silence is a time-out', async (t) => {
  let queries = 0;
  const port = await serve(t, (query) => (++queries < 3 ? [] : [reply(query)]));
  await assert.rejects(resolverOf([port], { timeout: 1, tries: 1 }).resolve4('a.test'), {
    code: 'ETIMEOUT',
  });
  assert.deepEqual(await resolverOf([port], { timeout: 1 }).resolve4('a.test'), ['10.0.0.1']);
});

test('a server that is down is passed over', async (t) => {
  const up = await serve(t, (query) => [reply(query)]);
  const down = await closedPort(t);
  await assert.rejects(resolverOf([down]).resolve4('a.test'), { code: 'ECONNREFUSED' });
  assert.deepEqual(await resolverOf([down, up]).resolve4('a.test'), ['10.0.0.1']);
});

test(
  'having no server is an error of its own',
  differsFromNode('Node has no name for it'),
  async () => {
    await assert.rejects(resolverOf([]).resolve4('a.test'), { code: 'ENOSERVER' });
  },
);

test('ids and ports vary, and the local address is the one asked for', async (t) => {
  const [ids, ports, addresses] = [new Set(), new Set(), new Set()];
  const port = await serve(t, (query, from) => {
    ids.add(query.readUInt16BE(0));
    ports.add(from.port);
    addresses.add(from.address);
    return [reply(query)];
  });
  const resolver = resolverOf([port]);
  resolver.setLocalAddress('127.0.0.2');
  for (let i = 0; i < 100; i++) await resolver.resolve4('a.test');
  assert.ok(ids.size > 90 && ports.size > 10);
  assert.deepEqual([...addresses], ['127.0.0.2']);
});

/** Asks a server that truncates. Over TCP it sends a byte, and later what `rest` gives. */
async function resolveTruncated(t, rest) {
  const port = await serve(t, (query) => [reply(query, 2, TRUNCATED)]);
  if (rest) {
    const server = net.createServer({ noDelay: true }, async (socket) => {
      const message = reply((await once(socket, 'data'))[0].subarray(2));
      socket.write(Buffer.of(0));
      await new Promise(setImmediate);
      socket.end(rest(message));
    });
    await once(server.listen(port, LOOPBACK), 'listening');
    t.after(() => server.close());
  }
  return resolverOf([port], { tries: 1 }).resolve4('a.test');
}

test('a truncated reply is fetched over TCP, if the server listens there', async (t) => {
  const rest = (message) => Buffer.of(message.length, ...message);
  assert.deepEqual(await resolveTruncated(t, rest), ['10.0.0.1']);
  await assert.rejects(resolveTruncated(t), { code: 'ECONNREFUSED' });
});

test('a hang-up over TCP fails the query', differsFromNode('Node times out'), (t) =>
  assert.rejects(
    resolveTruncated(t, () => ''),
    { code: 'ECONNREFUSED' },
  ),
);

test('cancel ends every query, and frees the servers for a change', async (t) => {
  const resolver = resolverOf([await serve(t, () => [])]);
  const queries = Array.from({ length: 200 }, () =>
    resolver.resolve4('a.test').catch((error) => error.code),
  );
  assert.throws(() => resolver.setServers([]), { code: 'ERR_DNS_SET_SERVERS_FAILED' });
  resolver.cancel();
  assert.deepEqual(await Promise.all(queries), Array(200).fill('ECANCELLED'));
  resolver.setServers(['[::1]:5353', '127.0.0.1:53']);
  assert.deepEqual(resolver.getServers(), ['[::1]:5353', '127.0.0.1']);
});
