'use strict';

const assert = require('node:assert');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const net = require('node:net');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { announcedURL, attach, start } = require('./client');

const IDLE = 'console.log("ready"); setInterval(() => {}, 1000)';

async function get({ hostname, port }, path, headers) {
  const [response] = await once(http.get({ hostname, port, path, headers }), 'response');
  return { status: response.statusCode, body: (await response.toArray()).join('') };
}

for (const name of ['main.js', 'main.mjs']) {
  test(`a client sets a breakpoint in ${name} and reads a variable`, async (t) => {
    const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'débug me-')));
    t.after(() => fs.rmSync(folder, { recursive: true }));
    const file = join(folder, name);
    fs.writeFileSync(
      file,
      'let total = 0;\nfor (const n of [1, 2, 3]) total += n;\nprocess.exit(total);\n',
    );
    const child = start(t, ['--inspect-brk=0', file]);
    const client = await attach(await announcedURL(child));
    await client.ask('Runtime.enable');
    await client.ask('Debugger.enable');
    await client.ask('Debugger.setBreakpointByUrl', {
      url: pathToFileURL(file).href,
      lineNumber: 2,
    });

    const first = await client.runUntil('Debugger.paused', 'Runtime.runIfWaitingForDebugger');
    assert.strictEqual(first.reason, 'Break on start');
    assert.strictEqual(first.callFrames[0].location.lineNumber, 0);
    const [frame] = (await client.runUntil('Debugger.paused', 'Debugger.resume')).callFrames;
    const query = { callFrameId: frame.callFrameId, expression: 'total++' };
    assert.strictEqual((await client.ask('Debugger.evaluateOnCallFrame', query)).result.value, 6);

    await client.runUntil('Runtime.executionContextDestroyed', 'Debugger.resume');
    client.close();
    assert.deepStrictEqual(await once(child, 'exit'), [7, null]);
  });
}

test('a busy program is paused, and runs on when the client leaves', async (t) => {
  const code = 'console.log("ready"); while (!globalThis.done); process.exitCode = 5';
  const child = start(t, ['--inspect=0', '-e', code]);
  const [url] = await Promise.all([announcedURL(child), once(child.stdout, 'data')]);
  const client = await attach(url);
  await client.ask('Debugger.enable');
  await client.runUntil('Debugger.paused', 'Debugger.pause');
  await client.ask('Runtime.evaluate', { expression: 'globalThis.done = true' });
  client.close();
  assert.deepStrictEqual(await once(child, 'exit'), [5, null]);
});

test('the server is on loopback, and keeps its id from other hosts', async (t) => {
  const url = await announcedURL(start(t, ['--inspect=0', '-e', IDLE]));
  assert.strictEqual(url.hostname, '127.0.0.1');
  assert.strictEqual(
    JSON.parse((await get(url, '/json/list')).body)[0].webSocketDebuggerUrl,
    url.href,
  );
  for (const host of ['localhost', 'localhost:1', '[::1]:1']) {
    assert.strictEqual((await get(url, '/json/version', { host })).status, 200, host);
  }
  for (const host of ['site.example', 'localhost.example:1', '127.0.0.1.example', '0.0.0.0']) {
    assert.strictEqual((await get(url, '/json/list', { host })).status, 400, host);
  }
  const upgrade = { connection: 'upgrade', upgrade: 'websocket', 'sec-websocket-key': 'a2V5' };
  assert.strictEqual((await get(url, '/another-id', upgrade)).status, 400);
  assert.strictEqual(
    (await get(url, url.pathname, { ...upgrade, host: 'site.example' })).status,
    400,
  );

  await once(net.connect(url.port, url.hostname).end('\0not http\r\n\r\n').resume(), 'close');
  assert.strictEqual((await get(url, '/json')).status, 200);
});

test('SIGUSR1 opens the server', async (t) => {
  const child = start(t, ['--inspect-port=0', '-e', IDLE]);
  await once(child.stdout, 'data');
  child.kill('SIGUSR1');
  const client = await attach(await announcedURL(child));
  const { result } = await client.ask('Runtime.evaluate', { expression: 'process.pid' });
  assert.strictEqual(result.value, child.pid);
  client.close();
});

test('SIGUSR1 opens the server inside an endless loop, which can then be paused', async (t) => {
  const code = 'console.log("ready"); (function forever() { for (;;); })()';
  const child = start(t, ['--inspect-port=0', '-e', code]);
  await once(child.stdout, 'data');
  child.kill('SIGUSR1');
  const client = await attach(await announcedURL(child));
  await client.ask('Debugger.enable');
  const { callFrames } = await client.runUntil('Debugger.paused', 'Debugger.pause');
  assert.strictEqual(callFrames[0].functionName, 'forever');
  client.close();
});

test('close frees the port', async () => {
  const inspector = require('node:inspector');
  inspector.open(0);
  const { hostname, port } = new URL(inspector.url());
  assert.strictEqual(process.debugPort, Number(port));
  assert.throws(() => inspector.open(0), { code: 'ERR_INSPECTOR_ALREADY_ACTIVATED' });
  inspector.close();
  assert.strictEqual(inspector.url(), undefined);
  await assert.rejects(once(net.connect(port, hostname), 'connect'), { code: 'ECONNREFUSED' });
});

test('a debugger that comes before the wait has begun still ends it', async (t) => {
  // The patch keeps the library busy between the announcement and the wait.
  const code = `const { concat } = Array.prototype;
    Array.prototype.concat = function (...lists) {
      for (const end = Date.now() + 100; inspector.url() && Date.now() < end; );
      return concat.apply(this, lists);
    };
    inspector.open(0, undefined, true); debugger`;
  const child = start(t, ['-e', code]);
  const client = await attach(await announcedURL(child));
  client.ask('Debugger.enable');
  const paused = client.runUntil('Debugger.paused', 'Runtime.runIfWaitingForDebugger');
  assert.strictEqual((await paused).reason, 'other');
});
