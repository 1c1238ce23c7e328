'use strict';

const assert = require('node:assert/strict');
const { constants, randomBytes } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { test } = require('node:test');
const tls = require('node:tls');
const support = require('./support');
const { differsFromNode } = require('../support/node');

const { ca, connect, exchange, issue, openssl, read, serve } = support;

const named = issue('named', { issuer: 'root', names: 'DNS:*.example.test' });

async function sessionFrom(target) {
  const socket = tls.connect(target);
  const [session] = await once(socket, 'session');
  await exchange(socket);
  return session;
}

test('a server name picks the context, at once or later', async (t) => {
  const later = (_, done) => setImmediate(done, null, tls.createSecureContext(named));
  const [fixed, asked] = [await serve(t), await serve(t, { SNICallback: later })];
  fixed.server.addContext('*.example.test', named);
  for (const { target } of [fixed, asked]) {
    const socket = await connect(t, { ...target, servername: 'a.example.test' });
    assert.equal(socket.getPeerCertificate().subject.CN, 'named');
    assert.equal((await connect(t, target)).getPeerCertificate().subject.CN, 'server');
  }
});

test("ALPN follows the server's order, and refuses a client with nothing in common", async (t) => {
  const { target } = await serve(t, { ALPNProtocols: ['b', 'a'] });
  assert.equal((await connect(t, { ...target, ALPNProtocols: ['a', 'b'] })).alpnProtocol, 'b');
  assert.equal((await connect(t, target)).alpnProtocol, false);
  const code = 'ERR_SSL_TLSV1_ALERT_NO_APPLICATION_PROTOCOL';
  await assert.rejects(connect(t, { ...target, ALPNProtocols: ['c'] }), { code });

  const chooser = await serve(t, { ALPNCallback: ({ protocols }) => protocols.at(-1) });
  const socket = await connect(t, { ...chooser.target, ALPNProtocols: ['x', 'y'] });
  assert.equal(socket.alpnProtocol, 'y');
});

for (const maxVersion of ['TLSv1.2', 'TLSv1.3']) {
  test(`${maxVersion} resumes by ticket on the servers that share its keys`, async (t) => {
    const first = await serve(t, { maxVersion });
    const twin = await serve(t, { maxVersion, ticketKeys: first.server.getTicketKeys() });
    const stranger = await serve(t, { maxVersion });
    const session = await sessionFrom(first.target);
    assert.equal((await connect(t, { ...twin.target, session })).isSessionReused(), true);
    assert.equal((await connect(t, { ...stranger.target, session })).isSessionReused(), false);
  });

  test(`${maxVersion} takes the keys of each ticket from a callback`, async (t) => {
    const { server, target } = await serve(t, { maxVersion });
    server.addContext('*.example.test', named);
    target.servername = 'a.example.test';
    const { context } = server._sharedCreds;
    const keysOf = (name) => [Buffer.alloc(32, name), Buffer.alloc(16, name)];
    let statuses = { a: 1 };
    context.enableTicketKeyCallback();
    context.onticketkeycallback = (name, _iv, issues) => {
      if (!issues) return [statuses[`${name}`[0]] ?? 0, ...keysOf(name)];
      const [newest] = Object.keys(statuses);
      return [1, ...keysOf(newest), Buffer.alloc(16, newest), randomBytes(16)];
    };
    const resumes = async (session) => (await connect(t, { ...target, session })).isSessionReused();
    const old = await sessionFrom(target);
    assert.equal(await resumes(old), true);

    statuses = { b: 1, a: 2 };
    const socket = tls.connect({ ...target, session: old });
    let renewed;
    socket.on('session', (session) => (renewed = session));
    await once(socket, 'secureConnect');
    assert.equal(socket.isSessionReused(), true);
    renewed = socket.getSession();
    await exchange(socket);

    statuses = { b: 1 };
    assert.deepEqual([await resumes(old), await resumes(renewed)], [false, true]);
    for (const answer of [[-1], [1, Buffer.alloc(16), Buffer.alloc(3)]]) {
      context.onticketkeycallback = () => answer;
      await assert.rejects(resumes(renewed), { code: 'ERR_SSL_TLSV1_ALERT_INTERNAL_ERROR' });
    }
  });

  test(`${maxVersion} works with a pre-shared key alone`, async (t) => {
    const [psk, ciphers] = [Buffer.alloc(32, 7), 'PSK+HIGH:TLS_AES_128_GCM_SHA256'];
    const pskCallback = (_, identity) => (identity === 'ada' ? psk : null);
    const server = tls.createServer({ ciphers, maxVersion, pskCallback }, support.echo);
    const target = { ...(await support.listen(t, server)), ciphers, checkServerIdentity() {} };
    const as = (identity) => ({ ...target, pskCallback: () => ({ psk, identity }) });
    assert.equal(await exchange(tls.connect(as('ada')), 'hi'), 'hi');
    await assert.rejects(connect(t, as('eve')), { code: /^ERR_SSL_/ });
  });
}

test('a server may keep sessions itself', async (t) => {
  const stored = new Map();
  const options = { maxVersion: 'TLSv1.2', secureOptions: constants.SSL_OP_NO_TICKET };
  const { server, target } = await serve(t, options);
  server.on('newSession', (id, data, done) => setImmediate(done, stored.set(`${id}`, data)));
  server.on('resumeSession', (id, done) => setImmediate(done, null, stored.get(`${id}`)));
  const session = await sessionFrom(target);
  assert.equal((await connect(t, { ...target, session })).isSessionReused(), true);
});

test(
  "a client that one name's context trusts cannot resume under another",
  differsFromNode('Node answers neither client'),
  async (t) => {
    const options = { ca: issue('unrelated').cert, requestCert: true, rejectUnauthorized: false };
    const { server, target } = await serve(t, options, (socket) =>
      socket.end(`${socket.authorized}`),
    );
    server.addContext('a.example.test', { ...named, ca });
    const client = { ...target, ...issue('client', { issuer: 'root' }) };
    const session = await sessionFrom({ ...client, servername: 'a.example.test' });
    const ask = (servername) => exchange(tls.connect({ ...client, session, servername }));
    assert.deepEqual([await ask('a.example.test'), await ask('localhost')], ['true', 'false']);
  },
);

test('an OCSP response is stapled', async (t) => {
  fs.writeFileSync(support.pathOf('index'), '');
  openssl('ocsp -issuer root.pem -cert server.pem -reqout request');
  openssl(
    'ocsp -index index -CA root.pem -rsigner root.pem -rkey root.key -reqin request -respout out',
  );
  const { server, target } = await serve(t, { ca });
  server.on('OCSPRequest', (cert, issuer, done) => done(null, cert && issuer && read('out')));
  const socket = tls.connect({ ...target, requestOCSP: true });
  assert.deepEqual(await once(socket, 'OCSPResponse'), [read('out')]);
  socket.destroy();
});

test('both ends log the same keys, and export the same material', async (t) => {
  const [ours, theirs] = [[], []];
  const material = (socket) => socket.exportKeyingMaterial(16, 'label').toString('hex');
  const { server, target } = await serve(t, {}, (socket) => socket.end(material(socket)));
  server.on('keylog', (line) => theirs.push(`${line}`));
  const socket = tls.connect(target).on('keylog', (line) => ours.push(`${line}`));
  await once(socket, 'secureConnect');
  assert.equal(material(socket), await exchange(socket));
  assert.equal(ours.length, 5);
  assert.deepEqual(ours.sort(), theirs.sort());
});

test('a client may renegotiate three times, and not a fourth', async (t) => {
  const { server, target } = await serve(t, { maxVersion: 'TLSv1.2' });
  const failure = once(server, 'secureConnection').then(([socket]) => once(socket, 'error'));
  const socket = (await connect(t, target)).on('error', () => {});
  for (let round = 0; round < 3; round++) {
    await new Promise((resolve) => socket.renegotiate({}, resolve));
    socket.write('still here');
    assert.equal(`${(await once(socket, 'data'))[0]}`, 'still here');
  }
  socket.renegotiate({});
  assert.equal((await failure)[0].code, 'ERR_TLS_SESSION_ATTACK');
});

test('a server reports a client that is silent, leaves or does not speak TLS', async (t) => {
  for (const [code, handshakeTimeout, act] of [
    ['ERR_TLS_HANDSHAKE_TIMEOUT', 20, () => {}],
    ['ECONNRESET', undefined, (socket) => socket.end()],
    ['ERR_SSL_HTTP_REQUEST', undefined, (socket) => socket.write('GET / HTTP/1.1\r\n\r\n')],
  ]) {
    const { server, target } = await serve(t, { handshakeTimeout });
    act(net.connect(target).on('error', () => {}));
    assert.equal((await once(server, 'tlsClientError'))[0].code, code);
  }
});

test('a name in the wrong case allows no cipher', async (t) => {
  for (const ciphers of ['aes128-sha', 'high', 'ECDHE+aesgcm', 'TLS_aes_128_gcm_sha256'])
    assert.throws(() => tls.createSecureContext({ ciphers }), { code: 'ERR_SSL_NO_CIPHER_MATCH' });
  const ciphers = 'aes128,kECDHE+AES256+TLSv1.2:!aNULL';
  const { target } = await serve(t, { maxVersion: 'TLSv1.2', ciphers });
  assert.match((await connect(t, target)).getCipher().name, /^ECDHE-.*AES256/);
  await assert.rejects(connect(t, { ...target, ciphers: 'AES128' }), {
    code: 'ERR_SSL_SSL/TLS_ALERT_HANDSHAKE_FAILURE',
    reason: 'ssl/tls alert handshake failure',
    message: /:ssl\/tls alert handshake failure/,
  });
});
