'use strict';

// What a parent can learn about its worker.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { json } = require('node:stream/consumers');
const { test } = require('node:test');
const { Worker } = require('node:worker_threads');
const { until } = require('../faults/support');
const { differsFromNode } = require('../support/node');

const STATES = {
  idle: 'setInterval(() => {}, 1000)',
  spinning: '(function spin() { for (;;) /(a+)+b/.test("aaaaaaaaaa"); })()',
  blocked: 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)',
  'running scripts that time out': `for (;;) {
    try { require('node:vm').runInThisContext('for (;;);', { timeout: 50 }); } catch {}
  }`,
};

for (const [state, code] of Object.entries(STATES)) {
  test(`a worker that is ${state} answers, and can still be stopped`, async (t) => {
    const program = `require('node:worker_threads').parentPort.postMessage(0); ${code}`;
    const worker = new Worker(program, { eval: true });
    t.after(() => worker.terminate());
    await once(worker, 'message');
    // The kernel counts a running thread's time only at its ticks.
    await until(() => worker.cpuUsage().then(({ user, system }) => user + system > 0));
    assert.ok((await worker.getHeapStatistics()).used_heap_size > 0);
    const profile = await worker.startCpuProfile();
    assert.ok(JSON.parse(await profile.stop()).nodes.length > 0);
    assert.equal(await worker.terminate(), 1);
  });
}

test('a busy worker gives a heap snapshot', async (t) => {
  const worker = new Worker('for (;;);', { eval: true });
  t.after(() => worker.terminate());
  await once(worker, 'online');
  assert.ok((await json(await worker.getHeapSnapshot())).nodes.length > 0);
});

test('`resourceLimits` gives the limits that hold where none was asked for', async () => {
  const program = `const { parentPort, resourceLimits } = require('node:worker_threads');
    parentPort.on('message', () => {});
    parentPort.postMessage([resourceLimits, require('node:v8').getHeapStatistics().heap_size_limit]);`;
  const worker = new Worker(program, { eval: true });
  const [[limits, heapLimit]] = await once(worker, 'message');
  const seenByParent = worker.resourceLimits;
  await worker.terminate();
  assert.deepEqual(seenByParent, limits);
  const { maxYoungGenerationSizeMb: young, maxOldGenerationSizeMb: old } = limits;
  assert.ok(young > 0 && old > young && old < heapLimit / 2 ** 20, JSON.stringify(limits));
});

test('async hooks know a port as the port itself, which is referenced until it has closed', async () => {
  const { createHook, executionAsyncResource } = require('node:async_hooks');
  const seen = [];
  const init = (id, type, trigger, resource) => type === 'MESSAGEPORT' && seen.push(resource);
  const hook = createHook({ init }).enable();
  const { port1, port2 } = new MessageChannel();
  hook.disable();
  assert.ok(seen[0] === port1 && seen[1] === port2);
  port1.postMessage(0);
  const running = await new Promise((resolve) => {
    port2.on('message', () => resolve(executionAsyncResource()));
  });
  assert.ok(running === port2);
  port2.close();
  assert.strictEqual(port2.hasRef(), true);
  await once(port2, 'close');
  assert.strictEqual(port2.hasRef(), false);
});

test('a port that is closing can still be unreferenced', () => {
  const { port1 } = new MessageChannel();
  port1.ref();
  port1.close();
  port1.unref();
  assert.strictEqual(port1.hasRef(), false);
});

test(
  'a worker with no heap to speak of runs out of memory',
  differsFromNode('the whole process may end, as it reads its snapshot'),
  async () => {
    const resourceLimits = { maxOldGenerationSizeMb: 0 };
    const [error] = await once(new Worker('', { eval: true, resourceLimits }), 'error');
    assert.strictEqual(error.code, 'ERR_WORKER_OUT_OF_MEMORY');
  },
);
