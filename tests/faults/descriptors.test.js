'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { test } = require('node:test');
const { MessageChannel, receiveMessageOnPort } = require('node:worker_threads');
const { sourceOf } = require('./support');
const { differsFromNode } = require('../support/node');

/** Tries everything that needs a descriptor while there is none, and again once there are. */
async function starve(spare) {
  const [cp, dgram, dns, fs, http, net, threads, { once }] =
    'child_process dgram dns fs http net worker_threads events'.split(' ').map(require);
  const HOST = '127.0.0.1';
  const server = http.createServer(({ url, socket }, response) => {
    if (url === '/drop') socket.destroy();
    else response.setHeader('connection', 'close').end();
  });
  const { port } = (await once(server.listen(0, HOST), 'listening'), server.address());
  const closing = async (it, event) => (await once(it, event), it.close());
  const resolver = new dns.promises.Resolver({ timeout: 1000, tries: 1 });
  // It returns each query as its own empty answer.
  const names = dgram.createSocket('udp4', (query, from) => {
    names.send(query.fill(0x80, 2, 3), from.port, HOST);
  });
  await once(names.bind(0, HOST).unref(), 'listening');
  resolver.setServers([`${HOST}:${names.address().port}`]);
  const uses = {
    open: () => fs.closeSync(fs.openSync(process.execPath)),
    readdir: () => fs.promises.readdir('/usr'),
    stream: () => fs.createReadStream(process.execPath, { end: 1 }).toArray(),
    watch: () => fs.watch('/usr').close(),
    listen: () => closing(net.createServer().listen(0, HOST), 'listening'),
    udp: () => closing(dgram.createSocket('udp4').bind(0, HOST), 'listening'),
    dns: () => resolver.resolve4('a.test').catch((error) => void error.code.length),
    get: async () => (await once(http.get({ host: HOST, port }), 'response'))[0].resume(),
    fetch: () => fetch(`http://${HOST}:${port}`),
    spawn: () => once(cp.spawn('true'), 'close'),
    spawnSync: () => cp.execFileSync('true'),
    signal: () => process.on('SIGUSR2', Object).off('SIGUSR2', Object),
    random: () => require('crypto').webcrypto.subtle.digest('SHA-1', Buffer.alloc(1e5)),
    worker: () => once(new threads.Worker('', { eval: true }), 'exit'),
  };
  const failures = async () => {
    const failed = [];
    for (const [name, use] of Object.entries(uses))
      await Promise.try(use).catch(() => failed.push(name));
    return failed;
  };
  // A development build reads its library from files.
  await failures();
  await once(new threads.Worker('throw new Error()', { eval: true }), 'error');
  await fetch(`http://${HOST}:${port}/drop`).catch(() => {});
  const hoard = [];
  try {
    for (;;) hoard.push(fs.openSync('/dev/null'));
  } catch {
    hoard.splice(0, spare).forEach((fd) => fs.closeSync(fd));
  }
  const starved = await failures();
  hoard.forEach((fd) => fs.closeSync(fd));
  console.log(JSON.stringify({ starved, recovered: await failures() }));
  server.close();
}

function runLimited(source) {
  const words = ['-c', 'ulimit -n 64; exec "$0" -e "$1"', process.execPath, source];
  const { status, stdout, stderr } = spawnSync('sh', words, { encoding: 'utf8' });
  assert.deepEqual([status, stderr], [0, '']);
  return stdout;
}

for (const spare of [0, 1, 2, 3]) {
  test(`with ${spare} descriptors left calls fail with errors, and work later`, () => {
    const { starved, recovered } = JSON.parse(runLimited(sourceOf(starve, spare)));
    assert.ok(starved.includes('spawn'));
    assert.deepEqual(recovered, []);
  });
}

test('the loop runs though no descriptor was left when it first needed one', () => {
  const program = () => {
    const { fs, zlib } = globalThis;
    const [gzip, { port1, port2 }] = [zlib.gzip, new MessageChannel()];
    zlib.gzipSync('');
    port1.on('message', () => (console.log('done'), port1.close()));
    try {
      for (;;) fs.openSync('/dev/null');
    } catch {
      gzip(Buffer.alloc(1e6), () => setTimeout(() => port2.postMessage(0), 1));
    }
  };
  assert.equal(runLimited(sourceOf(program)), 'done\n');
});

const isOpen = (fd) => fs.existsSync(`/proc/self/fd/${fd}`);

test('a FileHandle in a message that nobody reads is closed with it', async () => {
  for (const receiverClosesFirst of [false, true]) {
    const file = await fs.promises.open(__filename);
    const { fd } = file;
    const { port1, port2 } = new MessageChannel();
    const close = () => new Promise((resolve) => port2.close(resolve));
    if (receiverClosesFirst) await close();
    port1.postMessage(file, [file]);
    assert.equal(isOpen(fd), !receiverClosesFirst);
    if (!receiverClosesFirst) await close();
    assert.equal(isOpen(fd), false);
  }
});

test(
  'a FileHandle that is transferred but not in the message is closed',
  differsFromNode('Node leaks it'),
  async () => {
    const [kept, dropped] = [
      await fs.promises.open(__filename),
      await fs.promises.open(__filename),
    ];
    const descriptors = [kept.fd, dropped.fd];
    const { port1, port2 } = new MessageChannel();
    port1.postMessage(kept, [kept, dropped]);
    const { message } = receiveMessageOnPort(port2);
    assert.deepEqual(descriptors.map(isOpen), [true, false]);
    await message.close();
  },
);
