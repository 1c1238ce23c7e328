'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { once } = require('node:events');
const { test } = require('node:test');
const { setTimeout: pause } = require('node:timers/promises');
const { outcome, sourceOf, start } = require('./support');
const { differsFromNode } = require('../support/node');

const needsFlush = differsFromNode('Node drops output at exit');

const MEGABYTES = 50;

function print(megabytes) {
  for (let n = 0; n < megabytes * 10; n++) process.stdout.write(`${n}\n`.padStart(100_000, '.'));
}

const PRINT = sourceOf(print, MEGABYTES);
const PRINTED = Array.from({ length: MEGABYTES * 10 }, (_, n) =>
  `${n}\n`.padStart(100_000, '.'),
).join('');

/** `inWorker` runs on a thread, and the main thread does `then` when it posts a message. */
function withWorker(inWorker, then = '', before = '') {
  const code = `const { parentPort } = require('worker_threads'); ${inWorker}`;
  return `const worker = new worker_threads.Worker(${JSON.stringify(code)}, { eval: true });
    ${before}; worker.on('message', () => { ${then} })`;
}

const SAY = 'parentPort.postMessage(0); for (;;);';
const ENDINGS = {
  'process.exit()': [`${PRINT}; process.exit(3)`, 3],
  'an uncaught error': [`${PRINT}; throw new Error('stop')`, 1],
  'an unhandled rejection': [`${PRINT}; Promise.reject(new Error('stop'))`, 1],
  'a signal to itself': [`${PRINT}; process.kill(process.pid)`, 'SIGTERM'],
  "a worker's uncaught error": [withWorker(`${PRINT}; throw new Error('stop')`), 1],
  "a worker's termination": [withWorker(`${PRINT}; ${SAY}`, 'worker.terminate()'), 0],
  'an exit beside a busy worker': [withWorker(`${PRINT}; ${SAY}`, 'process.exit(3)'), 3],
  'an exit beside a worker whose output is a stream': [
    withWorker(`${PRINT}; ${SAY}`, 'process.exit(3)', 'worker.stdout'),
    3,
  ],
};

for (const [name, [source, expected]] of Object.entries(ENDINGS)) {
  test(`${MEGABYTES} MB reach a slow reader after ${name}`, needsFlush, async (t) => {
    const child = start(t, source);
    await once(child.stdout, 'readable');
    await pause(30);
    const { code, stdout } = await outcome(child);
    assert.deepEqual([code, stdout.length, stdout === PRINTED], [expected, PRINTED.length, true]);
  });
}

test(
  "a worker's output survives an exit that comes before the loop turns",
  needsFlush,
  async (t) => {
    const program = () => {
      const flag = new Int32Array(new SharedArrayBuffer(4));
      const code = `const flag = require('worker_threads').workerData;
      console.log('said'); Atomics.store(flag, 0, 1); Atomics.notify(flag, 0)`;
      void new (require('worker_threads').Worker)(code, { eval: true, workerData: flag });
      Atomics.wait(flag, 0, 0);
      process.exit();
    };
    assert.equal((await outcome(start(t, program))).stdout, 'said\n');
  },
);

const IMPATIENT = { flags: ['--flush-timeout=100'] };

test('exit gives up on a reader that takes nothing, and says so', needsFlush, async (t) => {
  const child = start(t, `${sourceOf(print, 5)}; process.exit(3)`, IMPATIENT);
  const ended = Promise.all([once(child.stderr, 'data'), once(child, 'exit')]);
  const [[warning], [code]] = await ended;
  assert.match(`${warning}`, /^gyre: \d+ bytes of output or messages were lost/);
  assert.equal(code, 3);
});

test('an uncaught error ends the process though its report is not read', needsFlush, async (t) => {
  for (const source of [`console.error('x'.repeat(5e6)); throw 1`, `throw 'x'.repeat(5e6)`]) {
    assert.deepEqual(await once(start(t, source, IMPATIENT), 'exit'), [1, null]);
  }
});

test('a reader that takes one byte at a time is making progress', needsFlush, () => {
  // For longer than the timeout it frees no page of the pipe, so no write succeeds.
  const reader = 'for n in $(seq 25); do dd bs=1 count=1 status=none; sleep 0.1; done; cat';
  const command = `"$0" --flush-timeout=2000 -e "$1" | (${reader}) | wc -c`;
  const source = `${sourceOf(print, 1)}; process.exit()`;
  assert.equal(Number(spawnSync('sh', ['-c', command, process.execPath, source]).stdout), 1e6);
});

test('one output is not held up behind the other', needsFlush, async (t) => {
  const source = `${sourceOf(print, 5)}; console.error('x'.repeat(5e6) + '!'); process.exit()`;
  const child = start(t, source);
  await new Promise((resolve) => child.stderr.on('data', (it) => it.includes('!') && resolve()));
  assert.equal((await outcome(child)).stdout.length, 5e6);
});
