'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { setImmediate } = require('node:timers/promises');
const { after, test } = require('node:test');
const { closed, collect, pair, pattern } = require('./support');

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'http2 é-'));
const file = path.join(folder, 'content');
const content = pattern(1_000_003);
fs.writeFileSync(file, content);
after(() => fs.rmSync(folder, { recursive: true }));

function isOpen() {
  const target = (fd) =>
    fs.existsSync(`/proc/self/fd/${fd}`) && fs.readlinkSync(`/proc/self/fd/${fd}`);
  return fs.readdirSync('/proc/self/fd').some((fd) => target(fd) === file);
}

test('a file is sent whole, with its length', async (t) => {
  const { server, client } = await pair(t);
  server.on('stream', (stream) => stream.respondWithFile(file));
  const { headers, body } = await collect(client.request());
  assert.equal(headers['content-length'], `${content.length}`);
  assert.ok(body.equals(content));
});

test('a range of a descriptor is sent, and the descriptor stays open', async (t) => {
  const { server, client } = await pair(t);
  const fd = fs.openSync(file);
  server.on('stream', (stream) => stream.respondWithFD(fd, {}, { offset: 5, length: 200_000 }));
  assert.ok((await collect(client.request())).body.equals(content.subarray(5, 200_005)));
  fs.closeSync(fd);
});

test('statCheck and onError may answer in its place', async (t) => {
  const { server, client } = await pair(t);
  server.on('stream', (stream, headers) => {
    stream.respondWithFile(path.join(folder, headers[':path']), undefined, {
      statCheck() {
        stream.respond({ ':status': 304 });
        return false;
      },
      onError: ({ code }) => stream.end(code),
    });
  });
  const get = (name) => collect(client.request({ ':path': name }));
  assert.equal((await get('/content')).headers[':status'], 304);
  assert.equal((await get('/absent')).text, 'ENOENT');
  assert.equal((await get('/')).text, 'ERR_HTTP2_SEND_FILE');
});

test('the file is closed when the client gives up', { timeout: 10_000 }, async (t) => {
  const { server, client } = await pair(t);
  const request = client.request();
  const [stream] = await once(server, 'stream');
  stream.respondWithFile(file);
  await once(request, 'readable');
  assert.ok(isOpen());
  request.close(8);
  await closed(stream);
  while (isOpen()) await setImmediate();
});
