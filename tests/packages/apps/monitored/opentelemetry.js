'use strict';

// Sends the service's spans to the collector that COLLECTOR names. No resource is detected.

const { trace } = require('@opentelemetry/api');
const { OTLPTraceExporter } = require('@opentelemetry/exporter-trace-otlp-http');
const { ExpressInstrumentation } = require('@opentelemetry/instrumentation-express');
const { FsInstrumentation } = require('@opentelemetry/instrumentation-fs');
const { HttpInstrumentation } = require('@opentelemetry/instrumentation-http');
const { NetInstrumentation } = require('@opentelemetry/instrumentation-net');
const { PgInstrumentation } = require('@opentelemetry/instrumentation-pg');
const { UndiciInstrumentation } = require('@opentelemetry/instrumentation-undici');
const { BatchSpanProcessor, NodeTracerProvider } = require('@opentelemetry/sdk-trace-node');

const url = new URL('/v1/traces', process.env.COLLECTOR).href;
const exporter = new OTLPTraceExporter({ url, compression: 'gzip', timeoutMillis: 100_000 });
const batches = new BatchSpanProcessor(exporter, { scheduledDelayMillis: 100_000 });
const provider = new NodeTracerProvider({ spanProcessors: [batches] });
provider.register();
for (const instrumentation of [
  new ExpressInstrumentation(),
  new FsInstrumentation({ requireParentSpan: true }),
  new HttpInstrumentation(),
  new NetInstrumentation(),
  new PgInstrumentation(),
  new UndiciInstrumentation(),
]) {
  instrumentation.setTracerProvider(provider);
}

const { exercise } = require('./service');

const tracer = trace.getTracer('service');
const traced = (name, work) =>
  tracer.startActiveSpan(name, (span) => work().finally(() => span.end()));

exercise(traced).then(() => provider.shutdown());
