'use strict';

// With one of each common resource open, sends what prom-client and OpenTelemetry measure of the
// runtime to the collector that COLLECTOR names. Needs --expose-gc.

const { spawn } = require('node:child_process');
const dgram = require('node:dgram');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { setTimeout } = require('node:timers/promises');
const { RuntimeNodeInstrumentation } = require('@opentelemetry/instrumentation-runtime-node');
const { MeterProvider, MetricReader } = require('@opentelemetry/sdk-metrics');
const { collectDefaultMetrics, register } = require('prom-client');

const HOST = '127.0.0.1';

collectDefaultMetrics();
const reader = new (class extends MetricReader {})();
new RuntimeNodeInstrumentation().setMeterProvider(new MeterProvider({ readers: [reader] }));

async function openResources() {
  const server = net.createServer().listen(0, HOST);
  await once(server, 'listening');
  const client = net.connect(server.address().port, HOST);
  await Promise.all([once(server, 'connection'), once(client, 'connect')]);
  await once(dgram.createSocket('udp4').bind(0, HOST), 'listening');
  await once(spawn('/bin/cat', { stdio: ['pipe', 'ignore', 'ignore'] }), 'spawn');
  fs.watch(__filename);
  setInterval(() => {}, 100_000);
}

async function main() {
  await openResources();
  globalThis.gc();
  // The monitors of the loop's delay report nothing before they have a few samples.
  for (let turn = 0; turn < 10; turn++) await setTimeout(20);

  const { scopeMetrics } = (await reader.collect()).resourceMetrics;
  fs.stat(__filename, () => {});
  fs.promises.stat(__filename);
  const report = {
    prometheus: await register.getMetricsAsJSON(),
    openTelemetry: scopeMetrics.flatMap(({ metrics }) => metrics),
  };
  await fetch(process.env.COLLECTOR, { method: 'POST', body: JSON.stringify(report) });
  process.exit();
}

main();
