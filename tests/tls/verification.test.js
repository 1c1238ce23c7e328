'use strict';

const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const { X509Certificate } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const tls = require('node:tls');
const { promisify } = require('node:util');
const support = require('./support');

const { LOCAL_NAMES: names, ca, connect, exchange, issue, pathOf, serve } = support;

const middle = issue('middle', { issuer: 'root', isAuthority: true });
const deep = issue('deep', { issuer: 'middle', names });
const client = issue('client', { issuer: 'root' });

for (const [code, identity] of Object.entries({
  CERT_HAS_EXPIRED: issue('expired', { issuer: 'root', names, days: -1 }),
  DEPTH_ZERO_SELF_SIGNED_CERT: issue('own', { names }),
  ERR_TLS_CERT_ALTNAME_INVALID: issue('other', { issuer: 'root', names: 'DNS:other.test' }),
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: deep,
})) {
  for (const maxVersion of ['TLSv1.2', 'TLSv1.3']) {
    test(`${maxVersion} refuses with ${code}, and sends nothing that was written`, async (t) => {
      const received = [];
      const { server, target } = await serve(t, { ...identity, maxVersion }, (socket) =>
        socket.on('data', (chunk) => received.push(chunk)),
      );
      const closed = once(server, 'connection').then(([carrier]) => once(carrier, 'close'));
      const socket = tls.connect(target).on('session', assert.fail);
      socket.write('secret');
      assert.equal((await once(socket, 'error'))[0].code, code);
      await closed;
      assert.deepEqual(received, []);

      const lenient = await connect(t, { ...target, rejectUnauthorized: false });
      assert.deepEqual([lenient.authorized, lenient.authorizationError], [false, code]);
    });
  }
}

test('a private authority is not trusted by default', async (t) => {
  const { target } = await serve(t);
  const code = 'UNABLE_TO_VERIFY_LEAF_SIGNATURE';
  await assert.rejects(connect(t, { ...target, ca: undefined }), { code });
});

test('a certificate that names a bundled root is checked against it', async (t) => {
  const real = tls.rootCertificates.find((it) =>
    /ISRG Root X2/.test(new X509Certificate(it).subject),
  );
  fs.writeFileSync(pathOf('real.pem'), real);
  issue('copy');
  support.openssl('x509 -in real.pem -key copy.key -clrext -out copy.pem');
  const { target } = await serve(t, issue('forged', { issuer: 'copy', names }));
  const socket = await connect(t, { ...target, ca: undefined, rejectUnauthorized: false });
  assert.equal(socket.authorizationError, 'CERT_SIGNATURE_FAILURE');
  assert.equal(socket.getPeerCertificate(true).issuerCertificate.subject.CN, 'ISRG Root X2');
});

test('the chain is described up to its root', async (t) => {
  const { target } = await serve(t, { key: deep.key, cert: deep.cert + middle.cert });
  const leaf = (await connect(t, target)).getPeerCertificate(true);
  const root = leaf.issuerCertificate.issuerCertificate;
  const subjects = [leaf, leaf.issuerCertificate, root].map((it) => it.subject.CN);
  assert.deepEqual(subjects, ['deep', 'middle', 'root']);
  assert.equal(root.issuerCertificate, root);
});

test('NODE_EXTRA_CA_CERTS adds to the bundled roots', async (t) => {
  const { target } = await serve(t);
  const script = `const socket = tls.connect(${target.port}, '127.0.0.1', () => {
    console.log(tls.getCACertificates().length - tls.rootCertificates.length);
    socket.end();
  });`;
  const env = { NODE_EXTRA_CA_CERTS: pathOf('root.pem') };
  const { stdout } = await promisify(execFile)(process.execPath, ['-e', script], { env });
  assert.equal(stdout, '1\n');
});

test('setDefaultCACertificates takes effect on the next connection', async (t) => {
  const target = { ...(await serve(t)).target, ca: undefined };
  const before = tls.getCACertificates();
  tls.setDefaultCACertificates([ca]);
  assert.equal((await connect(t, target)).authorized, true);
  tls.setDefaultCACertificates(before);
  await assert.rejects(connect(t, target), { code: 'UNABLE_TO_VERIFY_LEAF_SIGNATURE' });
});

test('TLS 1.1 is refused by default', async (t) => {
  const { target } = await serve(t);
  const old = { minVersion: 'TLSv1', maxVersion: 'TLSv1.1', ciphers: 'DEFAULT@SECLEVEL=0' };
  const code = 'ERR_SSL_TLSV1_ALERT_PROTOCOL_VERSION';
  await assert.rejects(connect(t, { ...target, ...old }), { code });
});

test('a server takes only the clients that its authority vouches for', async (t) => {
  const greet = (socket) => socket.end(socket.getPeerCertificate().subject.CN);
  const { server, target } = await serve(t, { ca, requestCert: true }, greet);
  assert.equal(await exchange(tls.connect({ ...target, ...client }), 'hi'), 'client');

  for (const [code, identity] of [
    ['ERR_SSL_PEER_DID_NOT_RETURN_A_CERTIFICATE', {}],
    ['ECONNRESET', issue('stranger')],
  ]) {
    tls.connect({ ...target, ...identity }).on('error', () => {});
    assert.equal((await once(server, 'tlsClientError'))[0].code, code);
  }
});

test('a PKCS #12 archive gives an identity', async (t) => {
  const pfx = support.openssl('pkcs12 -export -in server.pem -inkey server.key -passout pass:pw');
  const { target } = await serve(t, { key: undefined, cert: undefined, pfx, passphrase: 'pw' });
  assert.equal(await exchange(tls.connect(target), 'hi'), 'hi');
  assert.throws(() => tls.createSecureContext({ pfx, passphrase: 'no' }), /mac verify failure/);
});

test('checkServerIdentity follows the rules for wildcards and addresses', () => {
  const matches = (host, subjectaltname, CN) =>
    !tls.checkServerIdentity(host, { subjectaltname, subject: { CN } });
  assert.ok(matches('A.example.test.', 'DNS:*.example.test'));
  assert.ok(matches('::1', 'IP Address:0:0:0:0:0:0:0:1'));
  assert.ok(matches('a.test', undefined, ['b.test', 'a.test']));
  for (const refused of [
    ['a.b.example.test', 'DNS:*.example.test'],
    ['a\u3002b.example.test', 'DNS:*.example.test'],
    ['example.test', 'DNS:*.example.test'],
    ['example.test', 'DNS:*.test'],
    ['a.test', 'DNS:b.test', 'a.test'],
    ['127.0.0.1', 'DNS:127.0.0.1', '127.0.0.1'],
    ['a.test', 'URI:"x, DNS:a.test, y"'],
  ]) {
    assert.ok(!matches(...refused), `${refused}`);
  }
});

test('strings that C cannot hold are errors', () => {
  for (const name of ['ciphers', 'sigalgs', 'ecdhCurve']) {
    assert.throws(() => tls.createSecureContext({ [name]: 'x\0y' }), Error);
  }
});
