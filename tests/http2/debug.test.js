'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { test } = require('node:test');

const PROGRAM = `const http2 = require('node:http2');
  const server = http2.createServer((_, response) => response.end('a')).listen(0, '127.0.0.1', () => {
    const session = http2.connect('http://127.0.0.1:' + server.address().port);
    session.request().resume().on('close', () => session.close(() => server.close()));
  });`;

const logWith = (env) =>
  spawnSync(process.execPath, ['-e', PROGRAM], { env, encoding: 'utf8' }).stderr;

test('sessions and streams are logged only on demand', () => {
  assert.equal(logWith({}), '');
  assert.match(
    logWith({ NODE_DEBUG: 'http2' }),
    /^HTTP2 \d+: Http2Stream 1 \[Http2Session client\]: closed with code 0/m,
  );
  assert.match(
    logWith({ NODE_DEBUG_NATIVE: 'http2' }),
    /^Http2Session client \(\d+\) handling data frame for stream 1$/m,
  );
});
