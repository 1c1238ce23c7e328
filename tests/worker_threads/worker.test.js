'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { SHARE_ENV, Worker, postMessageToThread } = require('node:worker_threads');
const { runFunction } = require('../process/run');
const { differsFromNode } = require('../support/node');

/** Runs a function's source in a worker, with the exports of `worker_threads`. */
function start(program, options) {
  return new Worker(`(${program})(require('node:worker_threads'))`, { eval: true, ...options });
}

const exitOf = (worker) => new Promise((done) => worker.once('exit', done));

test('a worker has its own data, arguments, variables and options', async () => {
  const worker = start(
    ({ parentPort, workerData, threadName }) =>
      parentPort.postMessage([
        workerData,
        threadName,
        process.argv[2],
        { ...process.env },
        process.noDeprecation,
      ]),
    { workerData: 1n, name: 'n', argv: [2], env: { ONLY: 3 }, execArgv: ['--no-deprecation'] },
  );
  assert.deepEqual(await once(worker, 'message'), [[1n, 'n', '2', { ONLY: '3' }, true]]);
});

test('variables are copied unless they are shared', async () => {
  await exitOf(start(() => (process.env.COPIED = 1)));
  await exitOf(start(() => (process.env.SHARED = 1), { env: SHARE_ENV }));
  assert.deepEqual([process.env.COPIED, process.env.SHARED], [undefined, '1']);
});

test('every message arrives, in order, before the exit', async () => {
  const worker = start(({ parentPort }) => {
    for (let i = 0; i < 5000; i++) parentPort.postMessage(i);
    process.exit(3);
    parentPort.postMessage('too late');
  });
  const seen = [];
  worker.on('message', (value) => seen.push(value));
  assert.equal(await exitOf(worker), 3);
  assert.deepEqual(seen, [...Array(5000).keys()]);
});

test('an uncaught error reaches the parent with its class and properties', async () => {
  const worker = start(() => {
    throw Object.assign(new TypeError('boom', { cause: new Error('why') }), { code: 'X' });
  });
  const exit = exitOf(worker);
  const [error] = await once(worker, 'error');
  assert.ok(error instanceof TypeError);
  assert.deepEqual(
    [error.message, error.code, error.cause.message, await exit],
    ['boom', 'X', 'why', 1],
  );
});

test('terminate stops a worker wherever it is, and frees its descriptors', async () => {
  const programs = [
    () => {
      for (;;);
    },
    async () => {
      for (;;) await 0;
    },
    () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
    () => require('node:net').createServer().listen(0, '127.0.0.1'),
    () => new (require('node:worker_threads').Worker)('for (;;);', { eval: true }),
  ];
  const descriptors = () => fs.readdirSync('/proc/self/fd').length;
  const before = descriptors();
  for (const program of programs) {
    const worker = start(program);
    await once(worker, 'online');
    await new Promise((done) => setTimeout(done, 30));
    assert.equal(await worker.terminate(), 1);
  }
  assert.equal(descriptors(), before);
});

test('a worker out of memory fails alone', async () => {
  const hog = start(
    () => {
      for (const all = []; ;) all.push({});
    },
    { resourceLimits: { maxOldGenerationSizeMb: 8 } },
  );
  assert.equal((await once(hog, 'error'))[0].code, 'ERR_WORKER_OUT_OF_MEMORY');
});

test(
  'a worker with a tiny stack fails alone',
  differsFromNode('Node ends the process'),
  async () => {
    const deep = start(
      function recurse() {
        recurse();
      },
      { resourceLimits: { stackSizeMb: 0.001 } },
    );
    assert.equal((await once(deep, 'error'))[0].name, 'RangeError');
  },
);

test('standard streams carry more than their window, in both directions', async () => {
  const worker = start(() => process.stdin.pipe(process.stdout), { stdin: true, stdout: true });
  const line = 'é'.repeat(1 << 16);
  for (let i = 0; i < 50; i++) worker.stdin.write(line);
  worker.stdin.end();
  assert.equal(await text(worker.stdout), line.repeat(50));
});

test('output survives an exit that follows at once', () => {
  const { stdout } = runFunction(
    () =>
      new (require('node:worker_threads').Worker)(
        'for (let i = 0; i < 40; i++) console.log("x".repeat(99999)); process.exit()',
        { eval: true },
      ),
    [],
    { maxBuffer: Infinity },
  );
  assert.equal(stdout.length, 4e6);
});

test('Atomics.waitAsync is woken from another thread', async () => {
  const shared = new Int32Array(new SharedArrayBuffer(4));
  const { value } = Atomics.waitAsync(shared, 0, 0);
  const exit = exitOf(
    start(({ workerData }) => Atomics.notify(workerData, 0), { workerData: shared }),
  );
  assert.deepEqual(await Promise.all([value, exit]), ['ok', 0]);
});

test('any thread can be reached by its id', async () => {
  const worker = start(({ parentPort }) => {
    process.on('workerMessage', (value, source) => parentPort.postMessage([value, source]));
    parentPort.on('message', () => {});
  });
  const [answer] = await Promise.all([
    once(worker, 'message'),
    postMessageToThread(worker.threadId, 'hi'),
  ]);
  assert.deepEqual(answer, [['hi', 0]]);
  await worker.terminate();
  await assert.rejects(postMessageToThread(9999, 'hi'), { code: 'ERR_WORKER_MESSAGING_FAILED' });
});

test("a worker terminated while it spawns leaves none of its children's pipes open", async () => {
  const isSocket = (fd) =>
    fs.statSync(`/proc/self/fd/${fd}`, { throwIfNoEntry: false })?.isSocket();
  const sockets = () => fs.readdirSync('/proc/self/fd').filter(isSocket).length;
  const before = sockets();
  for (let round = 0; round < 10; round++) {
    const worker = start(({ parentPort }) => {
      for (;;) parentPort.postMessage(require('node:child_process').spawn('true').pid);
    });
    await once(worker, 'message');
    await worker.terminate();
  }
  assert.equal(sockets(), before);
});
