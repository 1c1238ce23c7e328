'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { identity } = require('../tls/support');
const { outcome, sourceOf, start } = require('./support');

/** Overflows in one callback of each kind, and prints the kinds whose error went astray. */
async function overflowEverywhere(identity, withHooks) {
  const [hooks, cp, crypto, dgram, dns, fs, http, http2, net, tls, threads, zlib] =
    'async_hooks child_process crypto dgram dns fs http http2 net tls worker_threads zlib'
      .split(' ')
      .map((name) => require(name));
  if (withHooks) hooks.createHook({ init() {}, before() {}, after() {}, destroy() {} }).enable();
  const HOST = '127.0.0.1';
  const at = (server, dial) =>
    server.listen(0, HOST, () => {
      const target = { host: HOST, port: server.address().port, rejectUnauthorized: false };
      dial(target).on('error', () => {});
    });
  const h2 = ({ port }) => http2.connect(`http://${HOST}:${port}`).request();
  const kinds = {
    timeout: (f) => setTimeout(f),
    immediate: (f) => setImmediate(f),
    tick: (f) => process.nextTick(f),
    microtask: (f) => queueMicrotask(f),
    promise: (f) => Promise.resolve().then(f),
    file: (f) => fs.stat('/', f),
    lookup: (f) => dns.lookup(HOST, f),
    zlib: (f) => zlib.gzip(Buffer.alloc(1e6), f),
    crypto: (f) => crypto.pbkdf2('a', 'b', 1, 8, 'sha1', f),
    child: (f) => cp.spawn('true').on('exit', f),
    signal: (f) => process.once('SIGUSR2', f).kill(process.pid, 'SIGUSR2'),
    abort: (f) => AbortSignal.timeout(1).addEventListener('abort', f),
    worker: (f) => new threads.Worker('', { eval: true }).on('exit', f),
    port(f) {
      const { port1, port2 } = new MessageChannel();
      port1.on('message', f);
      port2.postMessage(0);
    },
    udp(f) {
      const socket = dgram.createSocket('udp4', f);
      socket.bind(0, HOST, () => socket.send('a', socket.address().port, HOST));
    },
    connection: (f) => at(net.createServer(f), net.connect),
    data: (f) =>
      at(
        net.createServer((it) => it.end('a')),
        (to) => net.connect(to).on('data', f),
      ),
    request: (f) => at(http.createServer(f), http.get),
    response: (f) =>
      at(
        http.createServer((_, it) => it.end()),
        (to) => http.get(to, f),
      ),
    handshake: (f) => at(tls.createServer(identity), (to) => tls.connect(to, f)),
    stream: (f) => at(http2.createServer().on('stream', f), h2),
  };
  const overflow = () => 1 + overflow();
  setInterval(() => {}, 1000);
  for (const [name, arrange] of Object.entries(kinds)) {
    const error = await new Promise((resolve) => {
      process.once('uncaughtException', resolve);
      arrange(overflow);
    });
    if (!(error instanceof RangeError)) console.log(name, error);
  }
  process.exit(3);
}

for (const withHooks of [false, true]) {
  const name = `an overflow in any callback can be handled${withHooks ? ', under hooks' : ''}`;
  test(name, async (t) => {
    const child = start(t, sourceOf(overflowEverywhere, identity, withHooks));
    assert.deepEqual(await outcome(child), { code: 3, stdout: '', stderr: '' });
  });
}

/** Makes each call at every depth from the very end of the stack, until it works. */
function callAtTheEdge() {
  const { crypto, fs, util, v8, vm, zlib } = { __proto__: globalThis, crypto: require('crypto') };
  const calls = [
    () => fs.readFileSync('/proc/self/stat', 'utf8'),
    () => zlib.brotliDecompressSync(zlib.brotliCompressSync('a')),
    () => crypto.sign(null, Buffer.alloc(1), crypto.generateKeyPairSync('ed25519').privateKey),
    () => structuredClone([new Blob([]), new Error('a')]),
    () => v8.deserialize(v8.serialize(Buffer.alloc(1))),
    () => vm.runInNewContext('a', { a: 1 }),
    () => util.inspect(new URL('http://a/?b')),
    () => new Response('a').headers.get('a'),
    () => require('tls').createSecureContext(),
    () => clearTimeout(setTimeout(() => {})),
  ];
  for (const call of calls) {
    (function descend() {
      try {
        descend();
      } catch {
        call();
      }
    })();
    call();
  }
  console.log('survived');
}

test('the library can be entered with almost no stack left', async (t) => {
  const child = start(t, callAtTheEdge);
  assert.deepEqual(await outcome(child), { code: 0, stdout: 'survived\n', stderr: '' });
});

test('values nested too deeply for native code are errors', async (t) => {
  const program = () => {
    let nested = [];
    for (let n = 0; n < 1e5; n++) nested = [nested];
    const { serialize, deserialize } = require('v8');
    const serialized = Buffer.from(`\xff\x0f${'A\x01'.repeat(1e5)}`, 'latin1');
    const calls = [structuredClone, serialize, () => deserialize(serialized)];
    for (const call of calls) require('assert').throws(() => call(nested));
  };
  assert.deepEqual(await outcome(start(t, program)), { code: 0, stdout: '', stderr: '' });
});
