'use strict';

// What a package sees when it replaces a message's methods.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { createServer } = require('node:http');
const { test } = require('node:test');
const { setImmediate: turn } = require('node:timers/promises');
const { fetchFrom, listen } = require('./support');

const serve = (t, handler) => listen(t, createServer(handler));

/** Notes the first argument of each call. */
function spy(object, method, log) {
  const original = object[method];
  object[method] = function (...args) {
    log.push(`${args[0]}`);
    return original.apply(this, args);
  };
}

test('_storeHeader sees the status line, and _send the body', async (t) => {
  const log = [];
  const port = await serve(t, (req, res) => {
    spy(res, '_storeHeader', log);
    spy(res, '_send', log);
    if (req.url === '/chunked') res.write(Buffer.from('x'));
    res.end('y');
  });
  assert.equal((await fetchFrom(port)).text, 'y');
  assert.deepEqual(log.splice(0), ['HTTP/1.1 200 OK\r\n', 'y']);
  assert.equal((await fetchFrom(port, { path: '/chunked' })).text, 'xy');
  assert.equal(log.join(''), 'HTTP/1.1 200 OK\r\n2\r\nxy\r\n0\r\n\r\n');
});

test('a replaced emit hears the events that have no listener', async (t) => {
  const [ofRequest, ofResponse] = [[], []];
  const port = await serve(t, (req, res) => {
    spy(req, 'emit', ofRequest);
    spy(res, 'emit', ofResponse);
    res.end('x');
  });
  await fetchFrom(port);
  await turn();
  assert.deepEqual(ofResponse, ['prefinish', 'finish', 'close']);
  assert.deepEqual(ofRequest.slice(-2), ['end', 'close']);
});

for (const event of ['finish', 'close']) {
  test(`a request's listeners may be added at the response's '${event}'`, async (t) => {
    let closed;
    const port = await serve(t, (req, res) => {
      res.on(event, () => (closed = Promise.all([once(req, 'end'), once(req, 'close')])));
      res.end('x');
    });
    await fetchFrom(port);
    assert.deepEqual(await closed, [[], []]);
  });
}
