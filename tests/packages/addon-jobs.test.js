'use strict';

// Packages with prebuilt addons: vite's are written in Rust, and the others in C++.

const assert = require('node:assert/strict');
const { on, once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { setImmediate } = require('node:timers/promises');
const { promisify } = require('node:util');
const { workbench } = require('./workbench');

test('sharp resizes an image, and reports one that it cannot read', async () => {
  const sharp = require('sharp');
  const create = { width: 64, height: 32, channels: 3, background: '#ff8000' };
  const png = await sharp({ create }).png().toBuffer();
  const { data, info } = await sharp(png).resize(16).raw().toBuffer({ resolveWithObject: true });
  assert.deepEqual([info.width, info.height, ...data.subarray(0, 3)], [16, 8, 255, 128, 0]);
  await assert.rejects(sharp(Buffer.from('no image')).metadata(), /unsupported image format/);
});

const PAGE = {
  'index.html': '<script type="module" src="/main.ts"></script>',
  'main.ts': `import './page.css'; const title: string = 'built'; document.title = title;`,
  'page.css': 'body { color: #ff0000; }',
};

test('vite builds a page', (t) => {
  const { tool, at, read } = workbench(t, PAGE);
  tool('vite', ['build']);
  const assets = fs.readdirSync(at('dist/assets'));
  const built = (ending) => read(`dist/assets/${assets.find((name) => name.endsWith(ending))}`);
  assert.match(built('.js'), /document\.title=.built./);
  assert.match(built('.css'), /body\{color:red\}/);
  assert.match(read('dist/index.html'), /assets\/index-.*\.js/);
});

test('vite serves a page, and tells it of a changed file', async (t) => {
  const { root, write } = workbench(t, PAGE);
  const { createServer } = await import('vite');
  const vite = await createServer({
    root,
    logLevel: 'silent',
    server: { host: '127.0.0.1', port: 0 },
  });
  try {
    const [url] = (await vite.listen()).resolvedUrls.local;
    assert.match(await (await fetch(`${url}main.ts`)).text(), /const title = "built"/);
    const client = new WebSocket(url, 'vite-hmr');
    // The watcher may not have reached the file yet.
    const saving = setInterval(() => write('main.ts', `document.title = '${Date.now()}';`), 200);
    t.after(() => clearInterval(saving));
    for await (const [{ data }] of on(client, 'message')) {
      if (JSON.parse(data).type === 'full-reload') break;
    }
    clearInterval(saving);
    assert.match(await (await fetch(`${url}main.ts`)).text(), /document\.title = "\d+"/);
  } finally {
    await vite.close();
  }
});

test('zeromq answers a request', async (t) => {
  const { Reply, Request } = require('zeromq');
  const [server, client] = [new Reply(), new Request()];
  t.after(() => [server.close(), client.close()]);
  await server.bind('tcp://127.0.0.1:*');
  client.connect(server.lastEndpoint);
  for (const word of ['one', 'two']) {
    const [[question]] = await Promise.all([server.receive(), client.send(word)]);
    const [[answer]] = await Promise.all([client.receive(), server.send(`${question}!`)]);
    assert.equal(`${answer}`, `${word}!`);
  }
});

const libc = () => require('koffi').load('libc.so.6');

test('koffi calls the C library, at once, on the pool and with a callback', async () => {
  const koffi = require('koffi');
  const atoi = libc().func('int atoi(const char *)');
  assert.deepEqual([atoi('12'), await promisify(atoi.async)('34')], [12, 34]);
  koffi.proto('int Compare(void *, void *)');
  const numbers = Int32Array.of(3, 1, 2);
  const compare = (one, other) => koffi.decode(one, 'int') - koffi.decode(other, 'int');
  libc().func('void qsort(void *, size_t, size_t, Compare *)')(numbers, 3, 4, compare);
  assert.deepEqual([...numbers], [1, 2, 3]);
});

test('serialport talks over a terminal, and notices its end', async () => {
  const { SerialPort } = require('serialport');
  const far = fs.openSync('/dev/ptmx', fs.constants.O_RDWR | fs.constants.O_NOCTTY);
  libc().func('int unlockpt(int)')(far);
  const port = new SerialPort({
    path: libc().func('const char *ptsname(int)')(far),
    baudRate: 9600,
  });
  await once(port, 'open');
  async function untilPortWaits() {
    while (port.resume().port.poller.listenerCount('readable') === 0) await setImmediate();
  }
  await untilPortWaits();
  fs.writeSync(far, 'in');
  assert.equal(`${await once(port, 'data')}`, 'in');
  await promisify(port.write).call(port, 'out');
  assert.equal(`${(await promisify(fs.read)(far, Buffer.alloc(3))).buffer}`, 'out');
  await untilPortWaits();
  fs.closeSync(far);
  assert.equal((await once(port, 'close'))[0].disconnected, true);
});
