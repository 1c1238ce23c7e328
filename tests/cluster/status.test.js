'use strict';

// `--cluster-status`

const assert = require('node:assert');
const { once } = require('node:events');
const http2 = require('node:http2');
const net = require('node:net');
const { describe, test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { keepAlive, launch, program, serve } = require('./fixtures/supervised');
const { differsFromNode } = require('../support/node');

const SUITE = { concurrency: 2, timeout: 100_000, ...differsFromNode('Node has no --cluster') };

async function statusOf({ until }) {
  const [, url] = await until(/status at (\S+)/);
  async function get(path, options) {
    const response = await fetch(url + path, options);
    return { status: response.status, text: await response.text() };
  }
  async function untilStatus(path, status) {
    while ((await get(path)).status !== status) await sleep(50);
  }
  /** Waits until the metrics pass `check`, and gives them. */
  async function untilMetrics(check) {
    for (; ; await sleep(50)) {
      const samples = (await get('/metrics')).text.matchAll(/^gyre_(\S+) (\S+)$/gm);
      const metrics = Object.fromEntries(samples.map(([, name, value]) => [name, Number(value)]));
      if (check(metrics)) return metrics;
    }
  }
  return { get, untilMetrics, untilStatus, url };
}

describe('--cluster-status', SUITE, () => {
  test('a process that listens has reported its memory', async (t) => {
    const cluster = await serve(t, 1, program(), ['--cluster-status=0']);
    const { untilMetrics } = await statusOf(cluster);
    const metrics = await untilMetrics((it) => it['processes{state="ready"}'] === 1);
    assert.ok(metrics['resident_memory_bytes{index="0"}'] > 0);
  });

  test('is live from the start, and ready from the first listen until the stop', async (t) => {
    const text = `const waiting = setInterval(() => {}, 1000);
      process.once('SIGUSR2', () => { clearInterval(waiting); ${program()} });
      console.log('loaded');`;
    const cluster = launch(t, ['--cluster=1', '--cluster-status=0'], text);
    const { get, untilStatus, url } = await statusOf(cluster);
    assert.match(url, /^http:\/\/127\.0\.0\.1:\d+$/);
    await cluster.until(/^loaded/);
    assert.strictEqual((await get('/livez')).status, 200);
    assert.strictEqual((await get('/readyz')).status, 503);
    assert.strictEqual((await get('/other')).status, 404);
    assert.strictEqual((await get('/livez', { method: 'POST' })).status, 405);
    cluster.child.kill('SIGUSR2');
    await untilStatus('/readyz?verbose', 200);

    const [, port] = await cluster.until(/^listening (\d+)/);
    const socket = net.connect(Number(port), '127.0.0.1');
    socket.write('GET /hold HTTP/1.0\r\n\r\n');
    await cluster.until(/^holding/);
    cluster.child.kill('SIGTERM');
    await untilStatus('/readyz', 503);
    assert.strictEqual((await get('/livez')).status, 200);
    cluster.child.kill('SIGUSR2');
    await socket.toArray();
    assert.strictEqual(await cluster.closed, 0);
  });

  test('adds up all processes, and keeps the counts of those that have ended', async (t) => {
    const cluster = await serve(t, 2, program(), ['--cluster-status=127.0.0.1:0']);
    const { untilMetrics } = await statusOf(cluster);
    const agent = keepAlive(t);
    for (let count = 0; count < 5; count++) await cluster.ask();
    await cluster.ask('/', agent);
    const metrics = await untilMetrics(
      (it) =>
        it.requests_total === 6 &&
        it['connections{index="0"}'] + it['connections{index="1"}'] === 1 &&
        it['processes{state="ready"}'] === 2 &&
        [0, 1].every((index) => it[`heap_used_bytes{index="${index}"}`] > 1e5),
    );
    assert.ok(metrics['resident_memory_bytes{index="1"}'] > 1e6);
    agent.destroy();

    await cluster.ask();
    assert.strictEqual(await cluster.deploy(program()), 'restarted');
    await untilMetrics((it) => it.requests_total === 7);
    await assert.rejects(cluster.ask('/crash'));
    const after = await untilMetrics((it) => it['restarts_total{reason="exit"}'] === 1);
    assert.strictEqual(after['restarts_total{reason="rolling"}'], 2);
  });

  test('counts HTTP/2 requests, and shows a delay of the loop', async (t) => {
    const hold = `server.on('request', () => setTimeout(() =>
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 700), 300));`;
    const cluster = await serve(t, 1, program({ module: 'http2' }, hold), ['--cluster-status=0']);
    const { untilMetrics } = await statusOf(cluster);
    const session = http2.connect(`http://127.0.0.1:${cluster.port}`);
    await session.request().toArray();
    session.close();
    const metrics = await untilMetrics(
      (it) => it.loop_delay_seconds_count > it['loop_delay_seconds_bucket{le="0.5"}'],
    );
    assert.ok(metrics.loop_delay_seconds_sum > 0.5);
    assert.strictEqual(
      metrics['loop_delay_seconds_bucket{le="+Inf"}'],
      metrics.loop_delay_seconds_count,
    );
    await untilMetrics((it) => it.requests_total === 1);
  });

  test('is not ready while its only process is blocked', async (t) => {
    const args = ['--cluster-status=0', '--cluster-blocked-timeout=5000'];
    const hold = `server.prependListener('request', () =>
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0));`;
    const cluster = await serve(t, 1, program({}, hold), args);
    const { untilMetrics, untilStatus } = await statusOf(cluster);
    await untilStatus('/readyz', 200);
    await Promise.all([assert.rejects(cluster.ask()), untilStatus('/readyz', 503)]);
    await untilMetrics((it) => it['restarts_total{reason="blocked"}'] === 1);
    await untilStatus('/readyz', 200);
  });

  test('starts no process if its port is taken', async (t) => {
    const owner = net.createServer().listen(0, '127.0.0.1');
    t.after(() => owner.close());
    await once(owner, 'listening');
    const args = ['--cluster=1', `--cluster-status=${owner.address().port}`];
    const { closed, lines } = launch(t, args, "console.log('started')");
    assert.deepStrictEqual([await closed, lines.length], [9, 1]);
    assert.match(lines[0], /--cluster-status: listen EADDRINUSE/);
  });
});
