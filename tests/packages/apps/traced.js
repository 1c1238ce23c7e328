'use strict';

// Makes one traced request to itself, and prints how the spans hang together.

const { trace } = require('@opentelemetry/api');
const { HttpInstrumentation } = require('@opentelemetry/instrumentation-http');
const {
  InMemorySpanExporter,
  NodeTracerProvider,
  SimpleSpanProcessor,
} = require('@opentelemetry/sdk-trace-node');

const exporter = new InMemorySpanExporter();
const provider = new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
provider.register();
new HttpInstrumentation().setTracerProvider(provider);

const http = require('node:http');

const tracer = trace.getTracer('app');
const server = http.createServer((req, res) =>
  setTimeout(() => res.end(tracer.startSpan('query').end()), 1),
);

server.listen(0, '127.0.0.1', () => {
  tracer.startActiveSpan('job', (job) => {
    http.get(`http://127.0.0.1:${server.address().port}/`, (res) => {
      res.resume().on('end', () => server.close(() => job.end()));
    });
  });
});

process.on('exit', () => {
  const spans = exporter.getFinishedSpans();
  const below = (id) => {
    const child = spans.find((span) => span.parentSpanContext?.spanId === id);
    return child ? [child.name, ...below(child.spanContext().spanId)] : [];
  };
  const traces = new Set(spans.map((span) => span.spanContext().traceId)).size;
  console.log(JSON.stringify({ traces, chain: below(undefined) }));
});
