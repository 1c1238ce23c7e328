'use strict';

const assert = require('node:assert/strict');
const { execFileSync, spawn } = require('node:child_process');
const { hash, randomBytes } = require('node:crypto');
const { once } = require('node:events');
const { writeFileSync } = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { scratch } = require('../fs/scratch');

const examples = path.join(__dirname, '../../examples');

/** Starts a server program and returns the address that it prints. */
async function start(t, program, env) {
  const child = spawn(process.execPath, [program], {
    env: { ...process.env, PORT: '0', ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  t.after(() => child.kill());
  const [line] = await Promise.race([once(child.stdout, 'data'), once(child, 'exit')]);
  return /http:\S+/.exec(line)[0];
}

function curl(...args) {
  return execFileSync('curl', ['--silent', '--noproxy', '*', ...args], { maxBuffer: 1 << 24 });
}

const statusOf = (...args) => `${curl('-o', '/dev/null', '-w', '%{http_code}', ...args)}`;
const postJson = (url, text) => curl('-H', 'Content-Type: application/json', '-d', text, url);

for (const name of ['express', 'fastify']) {
  test(`${name} serves JSON, files and uploads`, async (t) => {
    const bytes = randomBytes(3 << 20);
    const page = '<p>é</p>'.repeat(9000);
    const at = scratch(t, { 'a page.html': page });
    writeFileSync(at('big.bin'), bytes);
    const url = await start(t, path.join(__dirname, 'apps', name), { FILES: at() });

    assert.deepEqual(JSON.parse(curl(`${url}/users/7`)), { id: '7', name: 'Zoë' });
    assert.equal(`${postJson(`${url}/echo`, '{"a":["é"]}')}`, '{"a":["é"]}');
    assert.equal(statusOf(`${url}/missing`), '404');

    const file = `${url}/files/big.bin`;
    assert.ok(curl(file).equals(bytes));
    assert.deepEqual(curl('--range', '1000-1009', file), bytes.subarray(1000, 1010));
    const [etag] = /(?<=^etag: ).*/im.exec(curl('--head', file));
    assert.equal(statusOf('-H', `If-None-Match: ${etag}`, file), '304');
    assert.equal(`${curl('--compressed', `${url}/files/a%20page.html`)}`, page);

    const form = ['--form', `file=@${at('big.bin')}`, `${url}/upload`];
    assert.equal(`${curl(...form)}`, hash('sha256', bytes));
    assert.equal(`${curl('-H', 'Transfer-Encoding: chunked', ...form)}`, hash('sha256', bytes));

    const report = `${execFileSync('wrk', ['-t1', '-c16', '-d1s', '--timeout', '30s', `${url}/users/7`])}`;
    assert.match(report, /\b[1-9]\d* requests in/);
    assert.doesNotMatch(report, /Non-2xx|Socket errors/);
  });
}

test('the example server answers', async (t) => {
  const url = await start(t, path.join(examples, 'server.js'));
  assert.deepEqual(JSON.parse(curl(`${url}/a`)), { hello: 'world', path: '/a' });
});

test('the Express example keeps notes', async (t) => {
  const NODE_PATH = path.join(__dirname, 'node_modules');
  const url = await start(t, path.join(examples, 'express'), { NODE_PATH });
  postJson(`${url}/notes`, '{"text":"milk"}');
  assert.deepEqual(JSON.parse(curl(`${url}/notes`)), [{ id: 1, text: 'milk' }]);
  assert.match(`${curl(url)}`, /<h1>Notes/);
});
