'use strict';

const assert = require('node:assert/strict');
const { generateKeyPairSync, randomBytes } = require('node:crypto');
const { test } = require('node:test');

for (const alg of ['RS256', 'PS384', 'ES256', 'ES512', 'EdDSA']) {
  test(`jose signs with ${alg} and verifies against a key set`, async () => {
    const jose = await import('jose');
    const { privateKey, publicKey } = await jose.generateKeyPair(alg, { extractable: true });
    const signer = await jose.importPKCS8(await jose.exportPKCS8(privateKey), alg);
    const token = await new jose.SignJWT({ sub: 'ada' }).setProtectedHeader({ alg }).sign(signer);
    const keys = jose.createLocalJWKSet({ keys: [await jose.exportJWK(publicKey)] });
    assert.equal((await jose.jwtVerify(token, keys)).payload.sub, 'ada');
    const forged = token.replace(
      /\..*\./,
      `.${Buffer.from('{"sub":"eve"}').toString('base64url')}.`,
    );
    await assert.rejects(jose.jwtVerify(forged, keys), {
      code: 'ERR_JWS_SIGNATURE_VERIFICATION_FAILED',
    });
  });
}

const secret = randomBytes(32);
for (const [alg, enc, { publicKey = secret, privateKey = secret }] of [
  ['RSA-OAEP-256', 'A256GCM', generateKeyPairSync('rsa', { modulusLength: 2048 })],
  ['ECDH-ES+A128KW', 'A128CBC-HS256', generateKeyPairSync('ec', { namedCurve: 'P-256' })],
  ['ECDH-ES', 'A192GCM', generateKeyPairSync('x25519')],
  ['PBES2-HS256+A128KW', 'A256CBC-HS512', {}],
]) {
  test(`jose encrypts and decrypts with ${alg} and ${enc}`, async () => {
    const { CompactEncrypt, compactDecrypt } = await import('jose');
    const token = await new CompactEncrypt(Buffer.from('dawn'))
      .setProtectedHeader({ alg, enc })
      .encrypt(publicKey);
    const { plaintext } = await compactDecrypt(token, privateKey, {
      keyManagementAlgorithms: [alg],
    });
    assert.equal(Buffer.from(plaintext).toString(), 'dawn');
  });
}

test('jsonwebtoken and jose read tokens from each other', async () => {
  const [jwt, jose] = [require('jsonwebtoken'), await import('jose')];
  const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const pem = privateKey.export({ format: 'pem', type: 'sec1' });
  const token = jwt.sign({ sub: 'ada' }, pem, { algorithm: 'ES256' });
  assert.equal((await jose.jwtVerify(token, publicKey)).payload.sub, 'ada');
  const other = await new jose.SignJWT({ sub: 'bob' })
    .setProtectedHeader({ alg: 'HS256' })
    .sign(Buffer.from('word'));
  assert.equal(jwt.verify(other, 'word').sub, 'bob');
});
