'use strict';

const assert = require('node:assert/strict');
const { X509Certificate, createPrivateKey, parsePKCS12, verify } = require('node:crypto');
const { test } = require('node:test');
const { load, openssl, save } = require('./openssl');

openssl(
  'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -keyout ca.key -out ca.pem -subj /CN=Root',
);
save(
  'names.cnf',
  `subjectAltName = @names
extendedKeyUsage = serverAuth
authorityInfoAccess = OCSP;URI:http://ocsp.test/
[names]
DNS.1 = *.gyre.test
DNS.2 = a.test, DNS:b.test
IP.1 = ::1
email.1 = me@gyre.test
`,
);
const request = openssl(
  'req -new -newkey rsa:1024 -noenc -keyout leaf.key -subj /O=A/OU=x/OU=y/CN=leaf',
);
openssl(
  'x509 -req -CA ca.pem -CAkey ca.key -set_serial 0x1234 -days 2 -extfile names.cnf -out leaf.pem',
  request,
);
const [root, leaf] = ['ca.pem', 'leaf.pem'].map((name) => new X509Certificate(load(name)));

test('the fields are those that the openssl command shows', () => {
  const shown = (flags) => `${openssl(`x509 -in leaf.pem -noout ${flags}`)}`.trim().split('=')[1];
  assert.equal(leaf.fingerprint256, shown('-fingerprint -sha256'));
  assert.equal(leaf.validTo, shown('-enddate'));
  assert.equal(leaf.validToDate - leaf.validFromDate, 2 * 86_400_000);
  assert.deepEqual(
    [leaf.subject, leaf.issuer, leaf.serialNumber],
    ['O=A\nOU=x\nOU=y\nCN=leaf', 'CN=Root', '1234'],
  );
  assert.deepEqual([leaf.ca, root.ca, leaf.keyUsage], [false, true, ['1.3.6.1.5.5.7.3.1']]);
  const legacy = leaf.toLegacyObject();
  assert.equal(legacy.modulus, shown('-modulus'));
  assert.deepEqual(
    [legacy.subject.OU, legacy.infoAccess['OCSP - URI']],
    [['x', 'y'], ['http://ocsp.test/']],
  );
  assert.deepEqual(legacy.pubkey, leaf.publicKey.export({ format: 'der', type: 'spki' }));
  assert.equal(root.toLegacyObject().nistCurve, 'P-256');
});

test('a name cannot pass for two', () => {
  assert.equal(
    leaf.subjectAltName,
    'DNS:*.gyre.test, DNS:"a.test\\u002c DNS:b.test", IP Address:0:0:0:0:0:0:0:1, email:me@gyre.test',
  );
  assert.equal(leaf.checkHost('b.test'), undefined);
});

test('names, issuers and keys are checked', () => {
  assert.equal(leaf.checkHost('www.gyre.test'), '*.gyre.test');
  assert.equal(leaf.checkHost('www.gyre.test', { wildcards: false }), undefined);
  assert.deepEqual([leaf.checkIP('::1'), leaf.checkEmail('me@gyre.test')], ['::1', 'me@gyre.test']);
  assert.deepEqual([leaf.checkHost('leaf'), root.checkHost('root')], [undefined, 'Root']);
  assert.ok(leaf.checkIssued(root) && !root.checkIssued(leaf));
  assert.ok(leaf.verify(root.publicKey) && !leaf.verify(leaf.publicKey));
  const key = createPrivateKey(load('leaf.key'));
  assert.ok(leaf.checkPrivateKey(key) && !root.checkPrivateKey(key));
});

test('its parts are enough to check its signature', () => {
  assert.ok(verify('sha256', leaf.tbs, root.publicKey, leaf.signature.value));
  assert.deepEqual(
    [leaf.version, leaf.issuerName.rdns],
    [3, [[{ oid: '2.5.4.3', value: 'Root' }]]],
  );
  const constraints = root.extensions.find(({ oid }) => oid === '2.5.29.19');
  assert.deepEqual([constraints.critical, constraints.value.toString('hex')], [true, '30030101ff']);
});

test('DER, PEM, a clone and a PKCS#12 bundle give the same certificate', () => {
  const bundle = openssl(
    'pkcs12 -export -in leaf.pem -inkey leaf.key -certfile ca.pem -passout pass:word',
  );
  const { certificate, privateKey, additionalCertificates } = parsePKCS12(bundle, {
    passphrase: 'word',
  });
  for (const copy of [new X509Certificate(leaf.raw), structuredClone(leaf), certificate]) {
    assert.equal(copy.toString(), load('leaf.pem').toString());
  }
  assert.ok(leaf.checkPrivateKey(privateKey) && leaf.checkIssued(additionalCertificates[0]));
  assert.throws(() => parsePKCS12(bundle), { code: 'ERR_OSSL_PKCS12_MAC_VERIFY_FAILURE' });
  assert.throws(() => new X509Certificate(leaf.raw.subarray(0, 99)), { code: /^ERR_OSSL_/ });
});

test('a certificate with any one byte changed is read or refused, without a crash', () => {
  let readable = 0;
  for (let at = 0; at < leaf.raw.length; at++) {
    const der = Buffer.from(leaf.raw);
    der[at] ^= 1 << (at % 8);
    try {
      const changed = new X509Certificate(der);
      assert.ok(changed.toLegacyObject() && changed.extensions && changed.subjectName);
      readable++;
    } catch (error) {
      assert.match(error.code, /^ERR_(OSSL|CRYPTO)_/);
    }
  }
  assert.ok(readable > 0 && readable < leaf.raw.length);
});

test('a quoted name that is not JSON is refused with a code', () => {
  const check = () => require('node:tls').checkServerIdentity('a', { subjectaltname: 'DNS:"\\q"' });
  assert.throws(check, { code: 'ERR_TLS_CERT_ALTNAME_FORMAT' });
});
