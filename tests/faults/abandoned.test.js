'use strict';

// Connections over a JavaScript Duplex that the program drops without closing them.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const http2 = require('node:http2');
const { duplexPair } = require('node:stream');
const { test } = require('node:test');
const tls = require('node:tls');
const v8 = require('node:v8');
const vm = require('node:vm');
const { ca, identity } = require('../tls/support');
const { until } = require('./support');

v8.setFlagsFromString('--expose-gc');
const collect = vm.runInNewContext('gc');

/** Returns the client's end, and gives the other to `serve`. */
function plainPair(serve) {
  const [near, far] = duplexPair();
  serve(far);
  return near;
}

function securePair(serve) {
  const server = tls.createServer({ ALPNProtocols: ['h2'], ...identity }, serve);
  const socket = plainPair((far) => server.emit('connection', far));
  return tls.connect({ socket, ca, ALPNProtocols: ['h2'] });
}

function overHttp2(pair, onAnswer) {
  const answer = (stream) => (stream.respond(), stream.end('ok'));
  const near = pair((far) => http2.performServerHandshake(far).on('stream', answer));
  const session = http2.connect('http://localhost', { createConnection: () => near });
  session.request().on('data', onAnswer);
  return session;
}

/** Each starts an exchange, and returns its client. */
const CONNECTIONS = {
  TLS(onAnswer) {
    const client = securePair((far) => far.pipe(far));
    client.on('data', onAnswer).write('ok');
    return client;
  },
  'HTTP/2': (onAnswer) => overHttp2(plainPair, onAnswer),
  'HTTP/2 over TLS': (onAnswer) => overHttp2(securePair, onAnswer),
};

for (const [name, start] of Object.entries(CONNECTIONS)) {
  test(`abandoned ${name} is collected, but not while it has work`, async () => {
    let answer;
    const client = new WeakRef(start((chunk) => (answer = `${chunk}`)));
    while (answer === undefined) await new Promise(setImmediate).then(() => collect());
    assert.equal(answer, 'ok');
    await until(() => (collect(), client.deref() === undefined));
  });
}

test('an idle connection lives as long as its client is held', async () => {
  const client = CONNECTIONS.TLS(() => {});
  await once(client, 'data');
  const other = new WeakRef(CONNECTIONS.TLS(() => {}));
  await until(() => (collect(), other.deref() === undefined));
  const answer = once(client, 'data');
  client.write('again');
  assert.equal(`${(await answer)[0]}`, 'again');
});
