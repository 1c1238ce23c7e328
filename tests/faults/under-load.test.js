'use strict';

// Signals and deaths in the middle of work.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');
const { fetchFrom, listen } = require('../http/support');
const { project } = require('../module/project');
const { identity } = require('../tls/support');
const { countDescriptors, outcome, sourceOf, start, until } = require('./support');
const { differsFromNode } = require('../support/node');

/** Keeps `width` calls of `request` going until the returned function is called. */
function applyLoad(width, request) {
  let isOn = true;
  const lanes = Promise.all(
    Array.from({ length: width }, async () => {
      // oxlint-disable-next-line no-unmodified-loop-condition -- it changes while this waits
      while (isOn) await request();
    }),
  );
  return () => ((isOn = false), lanes);
}

function serveThroughSignals() {
  const { child_process: cp, fs, http, zlib } = globalThis;
  const server = http.createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    await fs.promises.readdir('/usr');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    zlib.gzip(cp.execFileSync('cat', { input: body }), (_, packed) => {
      response.end(zlib.gunzipSync(packed));
    });
  });
  process.on('SIGUSR2', () => process.send('heard')).on('SIGHUP', () => {});
  process.on('SIGTERM', () => server.close(() => process.disconnect()));
  server.listen(0, '127.0.0.1', () => process.send(server.address().port));
}

test('signals under load are all heard, and interrupt no request', async (t) => {
  const child = start(t, serveThroughSignals);
  const [port] = await once(child, 'message');
  const body = 'é'.repeat(100_000);
  let served = 0;
  const stop = applyLoad(4, async () => {
    assert.ok((await fetchFrom(port, { method: 'POST' }, body)).text === body);
    served++;
  });
  for (let round = 0; round < 100 || served < 40; round++) {
    for (const signal of ['SIGHUP', 'SIGSTOP', 'SIGCONT', 'SIGHUP', 'SIGUSR2']) child.kill(signal);
    await once(child, 'message');
  }
  await stop();
  child.kill('SIGTERM');
  assert.deepEqual(await outcome(child), { code: 0, stdout: '', stderr: '' });
});

/** Starts I/O of every kind, and says so once the `kind` of this worker has got somewhere. */
function busyWorker({ kind, port, file, identity }) {
  const forever = async (step) => {
    for (;;) {
      await step();
      require('worker_threads').parentPort.postMessage(0);
    }
  };
  const { once } = require('events');
  const large = Buffer.alloc(100_000);
  const HOST = '127.0.0.1';
  const steps = [
    () => require('fs').promises.readFile(file),
    () =>
      require('stream').promises.pipeline([large, large], require('fs').createWriteStream(file)),
    () => require('util').promisify(require('zlib').gzip)(large),
    () => require('util').promisify(require('crypto').pbkdf2)('a', 'b', 500, 32, 'sha256'),
    async () => (await fetch(`http://${HOST}:${port}`, { method: 'POST', body: large })).bytes(),
    () => once(require('child_process').spawn('true'), 'close'),
    () => once(require('dgram').createSocket('udp4').bind(0, HOST), 'listening'),
    async () => {
      const http2 = require('http2');
      const server = http2.createSecureServer(identity, (_, response) => response.end(large));
      await once(server.listen(0, HOST), 'listening');
      const url = `https://${HOST}:${server.address().port}`;
      await once(http2.connect(url, { rejectUnauthorized: false }).request(), 'response');
    },
  ];
  for (const step of [steps[kind % 8], steps[kind % 8], steps[kind % 3]]) void forever(step);
}

test(
  '200 workers terminated in the middle of I/O leave nothing open',
  differsFromNode('Node sometimes leaves descriptors open'),
  async (t) => {
    const server = http.createServer((request, response) => request.pipe(response));
    const port = await listen(t, server);
    const file = project(t, { file: 'text' }).at('file');
    async function terminateBusy(kind) {
      const worker = new Worker(sourceOf(busyWorker, { kind, port, file, identity }), {
        eval: true,
      });
      // A few go while they are still starting.
      if (kind % 10 !== 9) await once(worker, 'message');
      await worker.terminate();
    }
    for (let kind = 0; kind < 8; kind++) await terminateBusy(kind);
    const before = countDescriptors();
    for (let first = 0; first < 200; first += 8) {
      await Promise.all(Array.from({ length: 8 }, (_, n) => terminateBusy(first + n)));
    }
    await until(() => countDescriptors() <= before);
    assert.equal((await fetchFrom(port, { method: 'POST' }, 'ok')).text, 'ok');
  },
);

function clusteredServer() {
  const cluster = require('cluster');
  if (cluster.isPrimary) {
    cluster.on('listening', (worker, { port }) => process.send({ port, pid: worker.process.pid }));
    cluster.on('exit', (worker) => worker.exitedAfterDisconnect || cluster.fork());
    process.on('disconnect', () => cluster.disconnect());
    for (let n = 0; n < 2; n++) cluster.fork();
  } else {
    const answer = (_, response) => response.end(`${process.pid}`);
    require('http').createServer(answer).listen(0, '127.0.0.1');
  }
}

test(
  'a cluster worker killed under load costs only its own requests',
  differsFromNode('Node leaves some requests without an answer or an error'),
  async (t) => {
    const main = project(t, { 'main.js': sourceOf(clusteredServer) }).at('main.js');
    const primary = start(
      t,
      `cluster.setupPrimary({ exec: ${JSON.stringify(main)}, execArgv: [] });
    ${sourceOf(clusteredServer)}`,
    );
    const workers = [];
    primary.on('message', (worker) => workers.push(worker));
    await until(() => workers.length === 2);
    const [WIDTH, KILLS] = [8, 3];
    const [servedBy, failures] = [new Set(), []];
    const stop = applyLoad(WIDTH, () =>
      fetchFrom(workers[0].port).then(
        ({ text }) => servedBy.add(Number(text)),
        ({ code }) => failures.push(code),
      ),
    );
    for (let n = 0; n < KILLS; n++) {
      await until(() => servedBy.has(workers[n].pid));
      process.kill(workers[n].pid, 'SIGKILL');
      await until(() => servedBy.has(workers[n + 2]?.pid));
    }
    await stop();
    assert.ok(failures.length <= WIDTH * KILLS, `${failures}`);
    assert.ok(!failures.includes('ECONNREFUSED'));
    primary.disconnect();
    assert.deepEqual(await outcome(primary), { code: 0, stdout: '', stderr: '' });
  },
);
