'use strict';

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { execFileSync } = require('node:child_process');
const { once } = require('node:events');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { bodyOf, dial, exchange, head, testBothPaths } = require('./support');
const { differsFromNode } = require('../support/node');

const UPGRADE = ['Connection: upgrade', 'Upgrade: echo'];

testBothPaths('an upgrade takes the bytes that came with it, and all later ones', async (serve) => {
  const { server, port } = await serve();
  server.on('upgrade', (_req, socket, rest) => {
    socket.write(`<${rest}>`);
    socket.pipe(socket);
  });
  const client = dial(port);
  client.send(`${head('GET /', ...UPGRADE)}early`);
  await client.until('>');
  client.socket.end(head('GET /'));
  assert.equal(await client.closed, `<early>${head('GET /')}`);
});

testBothPaths(
  'an upgraded socket takes an encoding',
  differsFromNode('Node goes on refusing it'),
  async (serve) => {
    const { server, port } = await serve();
    const client = dial(port);
    client.send(head('GET /', ...UPGRADE));
    const [, socket] = await once(server, 'upgrade');
    socket.setEncoding('utf8');
    client.send('later');
    assert.deepEqual(await once(socket, 'data'), ['later']);
    socket.destroy();
  },
);

testBothPaths('an upgrade may have a body, which comes later', async (serve) => {
  const { server, port } = await serve();
  const client = dial(port);
  let body = '';
  const after = Promise.withResolvers();
  server.on('upgrade', (req, stream) => {
    req.on('data', (chunk) => (body += chunk));
    stream.on('data', after.resolve);
    client.send('bc');
  });
  client.send(`${head('POST /', 'Content-Length: 2', ...UPGRADE)}a`);
  assert.equal(`${await after.promise}`, 'c');
  assert.equal(body, 'ab');
});

testBothPaths('unheard, an upgrade is a request and CONNECT is refused', async (serve) => {
  const { port } = await serve((req, res) => res.end(`upgrade=${req.upgrade}`));
  const client = dial(port);
  client.send(head('GET /', ...UPGRADE));
  await client.until('upgrade=false');
  assert.equal(await exchange(port, head('CONNECT a:1')), '');
});

testBothPaths("a 'data' listener on the socket sees later requests", async (serve) => {
  let seen = '';
  const { port } = await serve((req, res) => {
    if (req.url === '/1') req.socket.on('data', (chunk) => (seen += chunk));
    res.end(req.url);
  });
  const client = dial(port);
  client.send(head('GET /1'));
  await client.until('/1');
  client.send(head('GET /2'));
  await client.until('/2');
  assert.equal(seen, head('GET /2'));
});

testBothPaths('a paused socket holds requests back, in order', async (serve) => {
  const log = [];
  const { port } = await serve(({ url, socket }, res) => {
    log.push(url);
    res.end(url);
    if (url !== '/1') return;
    setImmediate(() => socket.pause());
    setTimeout(() => log.push('resume') && socket.resume(), 50);
  });
  const client = dial(port);
  client.send(head('GET /1'));
  await client.until('/1');
  await new Promise(setImmediate);
  client.send(head('GET /2'));
  await client.until('/2');
  client.send(head('GET /3'));
  await client.until('/3');
  assert.deepEqual(log, ['/1', 'resume', '/2', '/3']);
});

testBothPaths('a slow head or body gets 408', async (serve) => {
  const options = { headersTimeout: 20, requestTimeout: 40, connectionsCheckingInterval: 10 };
  const { port } = await serve(options, () => {});
  for (const text of ['', 'GET / HT', head('PUT /', 'Content-Length: 1')]) {
    assert.match(await exchange(port, text), /^HTTP\/1.1 408 /);
  }
});

testBothPaths(
  'an idle connection is closed, and a busy one is not',
  differsFromNode('Node never closes an idle Duplex'),
  async (serve) => {
    const options = { keepAliveTimeout: 20, keepAliveTimeoutBuffer: 0 };
    const { port } = await serve(options, (req, res) => {
      setTimeout(() => res.end(req.url), req.url === '/slow' ? 80 : 0);
    });
    assert.match(await exchange(port, head('GET /quick') + head('GET /slow')), /\/slow$/);
  },
);

testBothPaths('maxRequestsPerSocket is announced and enforced', async (serve) => {
  const { server, port } = await serve((_req, res) => res.end());
  server.maxRequestsPerSocket = 2;
  const client = dial(port);
  client.send(head('GET /').repeat(3));
  assert.match(await client.until('503'), /timeout=5, max=2.*200 OK\r\nConnection: close.*503/s);
});

testBothPaths('close ends idle connections and lets the others finish', async (serve) => {
  const { server, port } = await serve((req, res) => req.url === '/' && res.end('done'));
  const idle = dial(port);
  idle.send(head('GET /'));
  await idle.until('done');
  const busy = dial(port);
  busy.send(head('GET /busy'));
  const [, res] = await once(server, 'request');
  server.close();
  await idle.closed;
  res.end('late');
  await busy.until('late');
  server.closeAllConnections();
  await busy.closed;
});

testBothPaths(
  'closing does not cut a response that is on its way',
  differsFromNode('Node cuts it'),
  async (serve) => {
    const size = 16 << 20;
    const { server, port } = await serve((_req, res) => {
      res.end(Buffer.alloc(size));
      setImmediate(() => server.close());
    });
    const reply = await exchange(port, head('GET /'));
    assert.equal(reply.length - reply.indexOf('\0'), size);
  },
);

testBothPaths("one request's async context does not reach the next", async (serve) => {
  const storage = new AsyncLocalStorage();
  const { port } = await serve((req, res) => {
    res.end(`${req.url}=${storage.getStore()};`);
    storage.enterWith(req.url);
  });
  const client = dial(port);
  client.send(head('GET /1'));
  await client.until('/1=');
  client.send(head('GET /2') + head('GET /3'));
  const reply = await client.until('/3=');
  assert.equal(reply.match(/=undefined;/g).length, 3);
});

test(
  'a handler that throws does not lose the requests behind it',
  differsFromNode('Node loses them'),
  () => {
    const program = `
    process.on('uncaughtException', (error) => console.log(error.message));
    const server = require('http').createServer((req, res) => {
      res.end();
      throw new Error(req.url);
    });
    server.listen(0, '127.0.0.1', () => {
      const socket = require('net').connect(server.address().port, '127.0.0.1');
      socket.resume().on('close', () => server.close());
      socket.write(${JSON.stringify(head('GET /1') + head('GET /2', 'Connection: close'))});
    });`;
    assert.equal(`${execFileSync(process.execPath, ['-e', program])}`, '/1\n/2\n');
  },
);

testBothPaths(
  'a long idle connection lets go of its parser, and carries on',
  differsFromNode('Node keeps it'),
  async (serve) => {
    const { server, port } = await serve(async (request, response) => {
      response.end(`${request.url} ${await bodyOf(request)}.`);
    });
    const client = dial(port);
    const [socket] = await once(server, 'connection');
    for (const path of ['/first', '/second', '/third']) {
      client.send(`${head(`POST ${path}`, 'Content-Length: 4')}body`);
      await client.until(`${path} body.`);
      // It is given back after a tenth of a second.
      while (socket.parser.owner !== null) await sleep(20);
      assert.equal(socket.parser.incoming, null);
    }
    client.send('not HTTP\r\n\r\n');
    assert.match(await client.closed, /400 Bad Request/);
  },
);

test("a 'clientError' listener that throws hears of a malformed request once", () => {
  const program = `
    let count = 0;
    process.on('uncaughtException', () => ++count > 100 && process.exit(1));
    const server = http.createServer().on('clientError', (error, socket) => {
      setImmediate(() => socket.destroy());
      server.close(() => console.log(count));
      throw error;
    });
    server.listen(0, '127.0.0.1', () => {
      net.connect(server.address().port, '127.0.0.1').on('error', () => {}).write('\\x01\\r\\n\\r\\n');
    });`;
  const { stdout } = require('node:child_process').spawnSync(process.execPath, ['-e', program]);
  assert.equal(`${stdout}`, '1\n');
});
