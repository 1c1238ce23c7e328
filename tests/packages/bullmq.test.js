'use strict';

// bullmq's queues, kept in a real Redis and in a real PostgreSQL.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { before, describe, test } = require('node:test');
const bullmq = require('bullmq');
const { startPostgres, startRedis } = require('./servers');

const { FlowProducer, Queue, QueueEvents, Worker } = bullmq;
const PROCESSOR = require.resolve('./apps/job-processor');
/** No job counts as stalled, however busy the machine is. */
const PATIENT = { lockDuration: 600_000, skipStalledCheck: true };

const STORES = {
  Redis: { start: startRedis, backend: bullmq.createRedisBackend },
  PostgreSQL: {
    start: async () => ({ ...(await startPostgres()), migrate: true }),
    backend: bullmq.createPostgresBackend,
  },
};

for (const [store, { start, backend }] of Object.entries(STORES)) {
  describe(store, () => {
    let connection;
    before(async () => {
      connection = await start();
      bullmq.setDefaultBackendFactory(backend);
    });

    async function opened(t, client) {
      t.after(() => client.close());
      await client.waitUntilReady();
      return client;
    }

    /** A queue of the test's own, with a worker. `result(job)` is its value or last error. */
    async function workedQueue(t, processor, options) {
      const queue = await opened(t, new Queue(t.name, { connection }));
      const worker = new Worker(t.name, processor, { connection, ...PATIENT, ...options });
      await opened(t, worker);
      const ends = {};
      const endOf = (job) => (ends[job.id] ??= Promise.withResolvers());
      worker.on('completed', (job, value) => endOf(job).resolve(value));
      worker.on('failed', (job, error) => job.finishedOn && endOf(job).resolve(error));
      return { queue, result: (job) => endOf(job).promise };
    }

    test('concurrent jobs each run once', async (t) => {
      const seen = [];
      const square = async ({ data }) => (seen.push(data.number), data.number ** 2);
      const { queue, result } = await workedQueue(t, square, { concurrency: 8 });
      const numbers = [...Array(60).keys()];
      const jobs = await queue.addBulk(numbers.map((number) => ({ name: 'n', data: { number } })));
      for (const job of jobs) assert.equal(await result(job), job.data.number ** 2);
      assert.deepEqual(
        seen.toSorted((a, b) => a - b),
        numbers,
      );
      assert.equal(await queue.getCompletedCount(), numbers.length);
    });

    test('a delayed job reports progress, fails, and is tried again', async (t) => {
      const { queue, result } = await workedQueue(t, async (job) => {
        await job.updateProgress({ attempt: job.attemptsMade });
        if (job.attemptsMade < 2) throw new Error('not yet');
        return 'done';
      });
      const events = await opened(t, new QueueEvents(t.name, { connection, lastEventId: '0' }));
      const progress = once(events, 'progress');
      const job = await queue.add('flaky', {}, { delay: 20, attempts: 3, backoff: 20 });
      assert.deepEqual((await progress)[0].data, { attempt: 0 });
      assert.equal(await result(job), 'done');
      const { attemptsMade, stacktrace } = await queue.getJob(job.id);
      assert.equal(attemptsMade, 3);
      assert.match(stacktrace[0], /^Error: not yet\n.*bullmq\.test\.js/);
    });

    test('a parent gets the results of its children', async (t) => {
      const { result } = await workedQueue(t, async (job) => {
        return job.data.part ?? Object.values(await job.getChildrenValues()).sort();
      });
      const flows = await opened(t, new FlowProducer({ connection }));
      const named = (name, data) => ({ name, data, queueName: t.name });
      const children = ['a', 'é'].map((part) => named('child', { part }));
      const { job } = await flows.add({ ...named('parent', {}), children });
      assert.deepEqual(await result(job), ['a', 'é']);
    });

    for (const [place, useWorkerThreads] of [
      ['child process', false],
      ['worker thread', true],
    ]) {
      test(`a ${place} that exits fails its job, and is replaced`, async (t) => {
        const { queue, result } = await workedQueue(t, PROCESSOR, { useWorkerThreads });
        assert.match((await result(await queue.add('crash', {}))).message, /exit code: 3/);
        const job = await queue.add('shout', { text: 'café' });
        const { text, isMainThread, pid } = await result(job);
        assert.equal(text, 'CAFÉ');
        assert.equal(isMainThread, !useWorkerThreads);
        assert.equal(pid === process.pid, useWorkerThreads);
        assert.deepEqual((await queue.getJobLogs(job.id)).logs, ['got café']);
      });
    }
  });
}
