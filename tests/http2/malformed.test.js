'use strict';

// A malformed message costs its own stream, and no other.

const assert = require('node:assert');
const { once } = require('node:events');
const http2 = require('node:http2');
const net = require('node:net');
const { test } = require('node:test');
const { listen } = require('../http/support');
const { differsFromNode } = require('../support/node');
const { END_STREAM: END, RawPeer, Type, data, headers, promise } = require('./frames');
const { closed, collect } = require('./support');

const { NGHTTP2_PROTOCOL_ERROR } = http2.constants;
const FATAL_IN_NODE = differsFromNode('Node ends the session for a body that it does not expect');

/** The fields of a request. Null leaves one out. */
function request(changes = {}, ...more) {
  const usual = { ':method': 'POST', ':scheme': 'http', ':authority': 'a', ':path': '/' };
  return [...Object.entries({ ...usual, ...changes }).filter((it) => it[1] !== null), ...more];
}
const status = (code, ...more) => [[':status', code], ...more];
const length = (count) => ['content-length', `${count}`];
const TUNNEL = { ':method': 'CONNECT', ':scheme': null, ':path': null };

const BAD_FIELDS = {
  ':path': [null, '', '/a b', 'a', '*'],
  ':method': [null, '', 'G T', 'CONNECT'],
  ':scheme': [null, '', '1a'],
  ':authority': [null, '', 'a@b', 'a/b'],
  ':protocol': ['websocket'],
  ':status': ['200'],
  ':other': ['1'],
  Upper: ['1'],
  connection: ['close'],
  'keep-alive': ['1'],
  'proxy-connection': ['1'],
  'transfer-encoding': ['chunked'],
  upgrade: ['1'],
  te: ['gzip'],
  host: [''],
  'content-length': ['', 'x', '-1', '+0', '1', '9'.repeat(20)],
};

const BAD_REQUESTS = {
  'a repeated pseudo-header': [headers(request({}, [':path', '/']), END)],
  'a late pseudo-header': [headers([['a', 'b'], ...request()], END)],
  'two lengths': [headers(request({}, length(0), length(0)), END)],
  'a short body': [headers(request({}, length(5))), data('abc', END)],
  'a short body with trailers': [headers(request({}, length(5))), headers([['a', 'b']], END)],
  'trailers that end nothing': [headers(request()), headers([['a', 'b']])],
  'a pseudo-header in trailers': [headers(request()), headers([[':path', '/']], END)],
};
for (const [name, values] of Object.entries(BAD_FIELDS)) {
  for (const value of values) {
    BAD_REQUESTS[`${name} ${JSON.stringify(value)}`] = [headers(request({ [name]: value }), END)];
  }
}

const BAD_RESPONSES = {
  'no status': [headers([['a', 'b']], END)],
  'two statuses': [headers(status('200', [':status', '200']), END)],
  "a request's pseudo-header": [headers(status('200', [':path', '/']), END)],
  'a connection header': [headers(status('200', ['connection', 'close']), END)],
  'a short body': [headers(status('200', length(5))), data('abc', END)],
  'a missing body': [headers(status('200', length(5)), END)],
  'a length in a 204': [headers(status('204', length(1)), END)],
  'a length in a 100': [headers(status('100', length(0)))],
  'an end before the final response': [headers(status('100')), data('', END)],
  'a second response': [headers(status('200')), headers(status('200'), END)],
};
for (const code of ['', '20', '2000', '2x0', '099', '100', '101']) {
  BAD_RESPONSES[`the status "${code}"`] = [headers(status(code), END)];
}

const LONG_RESPONSES = {
  'a long body': [headers(status('200', length(2))), data('abc', END)],
  'a body in a 204': [headers(status('204')), data('a', END)],
  'a body in a 304': [headers(status('304', length(1))), data('a')],
  'a body after a 100': [headers(status('100')), data('a')],
};

/** A server that answers each request when it has ended, and a raw client. */
async function rawClient(t, options) {
  const server = http2.createServer(options).on('stream', (stream) => {
    stream.on('error', () => {}).resume();
    stream.on('end', () => stream.closed || stream.respond({}, { endStream: true }));
  });
  const peer = new RawPeer(net.connect(await listen(t, server), '127.0.0.1'), true);
  t.after(() => peer.socket.destroy());
  return { server, peer };
}

async function rawServer(t) {
  const server = net.createServer();
  const client = http2.connect(`http://127.0.0.1:${await listen(t, server)}`);
  t.after(() => client.on('error', () => {}).destroy());
  return { client, peer: new RawPeer((await once(server, 'connection'))[0], false) };
}

async function assertServerResets(t, frames) {
  const { peer } = await rawClient(t);
  peer.send(1, headers(request()));
  peer.send(3, ...frames);
  assert.strictEqual((await peer.next(Type.RESET, 3)).payload[3], NGHTTP2_PROTOCOL_ERROR);
  peer.send(1, data('', END));
  assert.ok(await peer.next(Type.HEADERS, 1));
  assert.ok(!peer.frames.some(({ type, stream }) => type === Type.HEADERS && stream === 3));
}

async function assertClientResets(t, frames) {
  const { client, peer } = await rawServer(t);
  const [other, stream] = [collect(client.request()), client.request()];
  await peer.next(Type.HEADERS, 3);
  peer.send(3, ...frames);
  await assert.rejects(collect(stream), { code: 'ERR_HTTP2_STREAM_ERROR' });
  assert.strictEqual(stream.rstCode, NGHTTP2_PROTOCOL_ERROR);
  peer.send(1, headers(status('200')), data('ok', END));
  assert.strictEqual((await other).text, 'ok');
}

for (const [name, frames] of Object.entries(BAD_REQUESTS)) {
  test(`a request with ${name}`, (t) => assertServerResets(t, frames));
}
test('a request with a long body', FATAL_IN_NODE, (t) =>
  assertServerResets(t, [headers(request({}, length(4))), data('abc'), data('abc', END)]),
);
for (const [name, frames] of Object.entries(BAD_RESPONSES)) {
  test(`a response with ${name}`, (t) => assertClientResets(t, frames));
}
for (const [name, frames] of Object.entries(LONG_RESPONSES)) {
  test(`a response with ${name}`, FATAL_IN_NODE, (t) => assertClientResets(t, frames));
}

test('a malformed promise costs the promised stream, not its parent', async (t) => {
  const { client, peer } = await rawServer(t);
  client.on('stream', assert.fail);
  const parent = collect(client.request());
  await peer.next(Type.HEADERS, 1);
  peer.send(1, promise(2, request({ ':path': '/a b' })), promise(4, request(TUNNEL)));
  for (const id of [2, 4]) assert.ok(await peer.next(Type.RESET, id));
  peer.send(1, headers(status('200')), data('ok', END));
  assert.strictEqual((await parent).text, 'ok');
});

test('unusual requests that are well-formed get an answer', async (t) => {
  const { peer } = await rawClient(t, { settings: { enableConnectProtocol: true } });
  const requests = [
    request({ ':method': 'OPTIONS', ':path': '*' }),
    request({ ':scheme': 'urn', ':path': 'a' }),
    request({ ':authority': null, host: 'a', te: 'Trailers' }),
    request(TUNNEL, length(9)),
    request({ ':method': 'CONNECT', ':protocol': 'websocket' }),
  ];
  for (const [index, fields] of requests.entries()) {
    peer.send(2 * index + 1, headers(fields, END));
    assert.ok(await peer.next(Type.HEADERS, 2 * index + 1));
  }
});

test('a field with forbidden characters is left out, and its request stands', async (t) => {
  const { server, peer } = await rawClient(t);
  peer.send(1, headers(request({ 'a b': '1', line: 'a\nb', space: ' a', kept: '1' }), END));
  const [, fields] = await once(server, 'stream');
  assert.deepStrictEqual(Object.keys(fields).slice(4), ['kept']);
});

test('a stated length promises no body after HEAD, or in a 304', async (t) => {
  const { client, peer } = await rawServer(t);
  const answers = [client.request({ ':method': 'HEAD' }), client.request()].map(collect);
  await peer.next(Type.HEADERS, 3);
  peer.send(1, headers(status('200', length(5)), END));
  peer.send(3, headers(status('304', length(5)), END));
  for (const answer of answers) assert.strictEqual((await answer).headers['content-length'], '5');
});

test('malformed messages count as invalid frames', async (t) => {
  const { server, peer } = await rawClient(t, { maxSessionInvalidFrames: 2 });
  for (let id = 1; id < 20; id += 2) peer.send(id, headers(request({ ':path': '' }), END));
  const [[error]] = await Promise.all([once(server, 'sessionError'), closed(peer.socket)]);
  assert.strictEqual(error.code, 'ERR_HTTP2_TOO_MANY_INVALID_FRAMES');
});
