'use strict';

const assert = require('node:assert/strict');
const { execFile, execFileSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http2 = require('node:http2');
const os = require('node:os');
const path = require('node:path');
const { after, test } = require('node:test');
const { promisify } = require('node:util');
const { collect, listen, pattern } = require('./support');

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'http2-'));
after(() => fs.rmSync(folder, { recursive: true }));
const [keyFile, certFile, uploadFile] = ['key', 'cert', 'upload'].map((name) =>
  path.join(folder, name),
);
const recipe = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test
  -addext subjectAltName=IP:127.0.0.1`.split(/\s+/);
execFileSync('openssl', [...recipe, '-keyout', keyFile, '-out', certFile], { stdio: 'ignore' });
const identity = { key: fs.readFileSync(keyFile), cert: fs.readFileSync(certFile) };
const upload = pattern(2_000_000);
fs.writeFileSync(uploadFile, upload);

async function curl(url, ...flags) {
  const common = ['-sS', '--noproxy', '*', '--max-time', '20', '--cacert', certFile];
  const options = { encoding: 'buffer', maxBuffer: Infinity };
  return (await promisify(execFile)('curl', [...common, ...flags, url], options)).stdout;
}

async function echo(request, response) {
  const body = Buffer.concat(await request.toArray());
  response.end(body.length > 0 ? body : request.httpVersion);
}

test('curl uploads and downloads in clear text', async (t) => {
  const url = `http://127.0.0.1:${await listen(t, http2.createServer(echo))}/`;
  assert.equal(`${await curl(url, '--http2-prior-knowledge')}`, '2.0');
  assert.ok(
    upload.equals(await curl(url, '--http2-prior-knowledge', '--data-binary', `@${uploadFile}`)),
  );
});

test('curl chooses its version by ALPN', async (t) => {
  const server = http2.createSecureServer({ ...identity, allowHTTP1: true }, echo);
  const url = `https://127.0.0.1:${await listen(t, server)}/`;
  assert.equal(`${await curl(url, '--http2')}`, '2.0');
  assert.equal(`${await curl(url, '--http1.1')}`, '1.1');
  assert.ok(upload.equals(await curl(url, '--http2', '--data-binary', `@${uploadFile}`)));
});

test('without allowHTTP1, a client without ALPN is refused', async (t) => {
  const url = `https://127.0.0.1:${await listen(t, http2.createSecureServer(identity, echo))}/`;
  assert.match(`${await curl(url, '--no-alpn', '--include')}`, /^HTTP\/1.0 403/);
});

test('a client verifies the server, and learns its origins', async (t) => {
  const server = http2.createSecureServer({ ...identity, origins: ['https://example.test'] }, echo);
  const url = `https://127.0.0.1:${await listen(t, server)}`;
  const [refusal] = await once(http2.connect(url), 'error');
  assert.equal(refusal.code, 'DEPTH_ZERO_SELF_SIGNED_CERT');

  const client = http2.connect(url, { ca: identity.cert });
  t.after(() => client.close());
  assert.ok(upload.equals((await collect(client.request({ ':method': 'PUT' }).end(upload))).body));
  assert.equal(client.alpnProtocol, 'h2');
  assert.deepEqual(client.originSet, [url, 'https://example.test']);
});
