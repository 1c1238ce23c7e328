'use strict';

const assert = require('node:assert/strict');
const { randomBytes } = require('node:crypto');
const { EventEmitter, once } = require('node:events');
const http = require('node:http');
const { test } = require('node:test');
const { dial, exchange, fetchFrom, head, listen, testBothPaths } = require('./support');
const { differsFromNode } = require('../support/node');

const LAST = head('GET /', 'Connection: close');
const OK = 'HTTP/1.1 200 OK\r\n';
const CLOSE = 'Connection: close\r\n';
const CHUNKED = 'Transfer-Encoding: chunked\r\n\r\n';

const FRAMINGS = {
  'a whole body gets its length in bytes': [
    (res) => res.end('é'),
    `${OK}${CLOSE}Content-Length: 2\r\n\r\n\xc3\xa9`,
  ],
  'a body after writeHead is chunked': [
    (res) => res.writeHead(200).end(Buffer.from('abc')),
    `${OK}${CLOSE}${CHUNKED}3\r\nabc\r\n0\r\n\r\n`,
  ],
  'an empty write does not end the body': [
    (res) => {
      res.write('');
      res.addTrailers({ Sum: 1 });
      res.write('6162', 'hex', () => res.end('c'));
    },
    `${OK}${CLOSE}${CHUNKED}2\r\nab\r\n1\r\nc\r\n0\r\nSum: 1\r\n\r\n`,
  ],
  'a 204 drops its body': [
    (res) => res.writeHead(204).end('abc'),
    `HTTP/1.1 204 No Content\r\n${CLOSE}\r\n`,
  ],
  'headers keep their order and spelling, and writeHead overrides them': [
    (res) => {
      res.setHeader('B', 1).setHeader('gone', 1).setHeader('a', ['x', 'y']).removeHeader('GONE');
      res.writeHead(201, 'Made', { b: 'é' }).end();
    },
    `HTTP/1.1 201 Made\r\nb: \xe9\r\na: x\r\na: y\r\n${CLOSE}${CHUNKED}0\r\n\r\n`,
  ],
  'a write straight to the socket keeps its place': [
    (res) => {
      res.setHeader('Content-Length', 3).write('a');
      res.socket.write('b');
      res.end('c');
    },
    `${OK}Content-Length: 3\r\n${CLOSE}\r\nabc`,
  ],
};

for (const [name, [respond, expected]] of Object.entries(FRAMINGS)) {
  testBothPaths(name, async (serve) => {
    const { port } = await serve((_req, res) => respond(res));
    assert.equal(await exchange(port, LAST), expected);
  });
}

testBothPaths('HEAD gets no body, and HTTP/1.0 no chunks', async (serve) => {
  const { port } = await serve((_req, res) => res.writeHead(200).end('abc'));
  assert.equal(await exchange(port, head('HEAD /', 'Connection: close')), `${OK}${CLOSE}\r\n`);
  assert.equal(await exchange(port, 'GET / HTTP/1.0\r\n\r\n'), `${OK}${CLOSE}\r\nabc`);
});

testBothPaths('bodies of every size arrive whole', async (serve) => {
  const bytes = randomBytes(3 << 20);
  const { port } = await serve((req, res) => res.end(bytes.subarray(0, Number(req.url.slice(1)))));
  for (const size of [0, 1, 65_536, 65_537, bytes.length]) {
    const { body } = await fetchFrom(port, { path: `/${size}` });
    assert.ok(body.equals(bytes.subarray(0, size)), `${size} bytes`);
  }
});

testBothPaths('pipelined responses leave in the order of their requests', async (serve) => {
  const waiting = [];
  const { port } = await serve((req, res) => {
    waiting.unshift(() => res.end(`<${req.url}>`));
    if (req.url === '/') for (const respond of waiting) respond();
  });
  const urls = Array.from({ length: 40 }, (_, index) => `/${index}`);
  const reply = await exchange(port, urls.map((url) => head(`GET ${url}`)).join('') + LAST);
  assert.deepEqual(reply.match(/(?<=<).*?(?=>)/g), [...urls, '/']);
});

testBothPaths('a client that does not read loses nothing, and is not read from', async (serve) => {
  const body = 'x'.repeat(60_000);
  const count = 400;
  const stalled = Promise.withResolvers();
  const { port } = await serve((req, res) => {
    res.end(body);
    if (req.socket.isPaused()) stalled.resolve();
  });
  const client = dial(port);
  client.socket.pause();
  client.send(head('GET /').repeat(count - 1) + LAST);
  await stalled.promise;
  client.socket.resume();
  assert.equal((await client.closed).split(body).length - 1, count);
});

testBothPaths('write reports back-pressure, and events come in order', async (serve) => {
  const events = [];
  const closed = Promise.withResolvers();
  const { port } = await serve(async (_req, res) => {
    for (const name of ['drain', 'finish', 'close']) res.on(name, () => events.push(name));
    res.on('close', closed.resolve);
    events.push(res.write(Buffer.alloc(1 << 20)));
    await once(res, 'drain');
    res.end(() => events.push('callback'));
  });
  assert.equal((await fetchFrom(port)).body.length, 1 << 20);
  await closed.promise;
  assert.deepEqual(events, [false, 'drain', 'callback', 'finish', 'close']);
});

testBothPaths('a write to a lost client calls back with an error', async (serve) => {
  const { server, port } = await serve();
  dial(port).send(head('GET /'));
  const [req, res] = await once(server, 'request');
  req.socket.destroy();
  const error = await new Promise((resolve) => res.write('a', resolve));
  assert.equal(error.code, 'ERR_STREAM_DESTROYED');
});

testBothPaths('a socket whose write is patched sees the response', async (serve) => {
  let seen = '';
  const { port } = await serve(({ socket }, res) => {
    const { write } = socket;
    socket.write = (chunk, ...rest) => {
      seen += chunk;
      return write.call(socket, chunk, ...rest);
    };
    res.end('abc');
  });
  await fetchFrom(port);
  assert.match(seen, /^HTTP.*abc$/s);
});

test('the small writes of one tick leave as one chunk', async (t) => {
  const server = http.createServer((_req, res) => {
    res.write('a');
    res.write('é');
    setImmediate(() => {
      res.write('b');
      res.end('c');
    });
  });
  const chunks = '3\r\na\xc3\xa9\r\n2\r\nbc\r\n0\r\n\r\n';
  assert.equal(await exchange(await listen(t, server), LAST), `${OK}${CLOSE}${CHUNKED}${chunks}`);
});

const lone = () => new http.ServerResponse({ httpVersionMajor: 1, httpVersionMinor: 1 });

test('no name, value, reason or trailer can start a line of its own', () => {
  const split = 'a\r\nSet-Cookie: b';
  const code = 'ERR_INVALID_CHAR';
  assert.throws(() => lone().setHeader(split, 'a'), { code: 'ERR_INVALID_HTTP_TOKEN' });
  assert.throws(() => lone().setHeader('a', split), { code });
  assert.throws(() => lone().setHeader('a', 'a\u010a'), { code });
  assert.throws(() => lone().appendHeader('a', ['b', split]), { code });
  assert.throws(() => lone().writeHead(200, { a: split }), { code });
  assert.throws(() => lone().writeHead(200, split), { code });
  assert.throws(() => lone().addTrailers({ a: split }), { code });
  assert.throws(() => lone().writeEarlyHints({ link: '</a>', b: split }), { code });
});

test(
  'a value is checked again if it can have changed',
  differsFromNode('Node sends the changed value unchecked'),
  () => {
    const values = ['a'];
    const res = lone().setHeader('a', values);
    values.push('b\r\nc: d');
    assert.throws(() => res.writeHead(200), { code: 'ERR_INVALID_CHAR' });
  },
);

test('many headers can be set, found and removed', () => {
  const res = lone();
  const names = Array.from({ length: 2000 }, (_, index) => `x-${index}`);
  for (const name of names) res.setHeader(name.toUpperCase(), name);
  for (const name of [names.shift(), names.pop(), ...names.splice(9, 1)]) res.removeHeader(name);
  res.setHeader('last', 'last');
  assert.deepEqual(res.getHeaderNames(), [...names, 'last']);
  assert.ok(names.every((name) => res.getHeader(name) === name));
});

testBothPaths('answers that fill the socket halfway through lose nothing', async (serve) => {
  const text = 'héllo '.repeat(10_000);
  const bodies = [text, Buffer.from(text).subarray(0, 60_000), 'short'];
  let [count, isFull] = [0, false];
  const answered = new EventEmitter();
  const { port } = await serve((request, response) => {
    response.writeHead(200).end(bodies[count++ % bodies.length]);
    isFull = request.socket.writableLength > 0;
    answered.emit('answer');
  });
  const client = dial(port);
  client.socket.pause();
  do {
    client.send(head('GET /'));
    await once(answered, 'answer');
  } while (!isFull);
  client.send(head('GET /', 'Connection: close'));
  client.socket.resume();
  const chunks = (await client.closed).split(/\r\n\r\n[\da-f]+\r\n/).slice(1);
  assert.equal(chunks.length, count);
  for (const [index, chunk] of chunks.entries()) {
    const body = Buffer.from(bodies[index % bodies.length]).toString('latin1');
    assert.ok(chunk.startsWith(`${body}\r\n0`));
  }
});
