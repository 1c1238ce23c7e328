'use strict';

// What has left by the time that a call returns, and in which bytes.

const assert = require('node:assert');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { test } = require('node:test');
const { setImmediate: turn } = require('node:timers/promises');
const { head, listen, readNow } = require('./support');

/** Each gives a message that has its socket, and the socket at the other end, which nobody reads. */
const SIDES = {
  async response(t) {
    const server = http.createServer();
    const peer = net.connect(await listen(t, server), '127.0.0.1').pause();
    t.after(() => peer.destroy());
    peer.write(head('GET /'));
    const [, message] = await once(server, 'request');
    peer._handle.readStop();
    return { message, peer };
  },
  async request(t) {
    const server = net.createServer({ pauseOnConnect: true });
    const port = await listen(t, server);
    const message = http.request({ host: '127.0.0.1', port, method: 'POST', agent: false });
    const [[peer], [socket]] = await Promise.all([
      once(server, 'connection'),
      once(message, 'socket'),
    ]);
    if (socket.connecting) await once(socket, 'connect');
    message.on('error', () => {}).setNoDelay(true);
    return { message, peer };
  },
};

const bodyAt = (peer) => `${readNow(peer)}`.replace(/^.*?\r\n\r\n/s, '');

for (const [side, open] of Object.entries(SIDES)) {
  test(`uncork sends what was written since cork (${side})`, async (t) => {
    const { message, peer } = await open(t);
    message.cork();
    message.cork();
    message.write('a');
    message.write('b');
    await turn();
    message.uncork();
    assert.strictEqual(readNow(peer).length, 0);
    message.uncork();
    assert.strictEqual(bodyAt(peer), '2\r\nab\r\n');
  });

  for (const chunk of ['a', Buffer.from('a')]) {
    for (const length of [undefined, 2]) {
      test(`uncork alone sends a write (${side}, ${typeof chunk}, ${length})`, async (t) => {
        const { message, peer } = await open(t);
        if (length) message.setHeader('content-length', length);
        message.write(chunk);
        message.uncork();
        assert.strictEqual(bodyAt(peer), length ? 'a' : '1\r\na\r\n');
        assert.deepStrictEqual([message.writableCorked, message.socket.writableCorked], [0, 0]);
      });
    }
  }

  test(`uncorking the socket sends what was written while it was corked (${side})`, async (t) => {
    const { message, peer } = await open(t);
    message.socket.cork();
    message.write('a');
    message.write('b');
    message.socket.uncork();
    assert.strictEqual(bodyAt(peer), '1\r\na\r\n1\r\nb\r\n');
  });

  test(`the bytes of a file's name are not encoded again (${side})`, async (t) => {
    const { message, peer } = await open(t);
    const value = 'attachment; filename="é"';
    message.setHeader('Content-Disposition', Buffer.from(value).toString('latin1')).end('x');
    assert.ok(readNow(peer).includes(value));
  });

  const ENCODINGS = [
    ['c3a9', 'text', (message) => message.end('x')],
    ['c3a9', 'nothing', (message) => message.flushHeaders()],
    ['e9', 'Latin-1', (message) => message.end('x', 'latin1')],
    ['e9', 'bytes', (message) => message.end(Buffer.from('x'))],
    ['e9', 'a chunk', (message) => (message.write('x'), message.end())],
    ['e9', 'the end', (message) => message.end()],
  ];
  for (const [hex, follower, send] of ENCODINGS) {
    test(`an é in a head that ${follower} follows is ${hex} (${side})`, async (t) => {
      const { message, peer } = await open(t);
      send(message.setHeader('name', 'é'));
      const [, value] = /name: (.*)\r/.exec(readNow(peer).toString('latin1'));
      assert.strictEqual(Buffer.from(value, 'latin1').toString('hex'), hex);
    });
  }
}

for (const [side, open] of Object.entries(SIDES)) {
  test(`the bytes and text of one tick leave as one chunk (${side})`, async (t) => {
    const { message, peer } = await open(t);
    for (const part of [Buffer.from('a'), 'é', new Uint8Array([98]), Buffer.alloc(0)]) {
      message.write(part);
    }
    await turn();
    assert.strictEqual(bodyAt(peer), '4\r\naéb\r\n');
    message.write('c');
    message.end(Buffer.from('d'));
    assert.strictEqual(`${readNow(peer)}`, '2\r\ncd\r\n0\r\n\r\n');
  });
}
