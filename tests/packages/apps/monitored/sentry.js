'use strict';

// Reports the service, and then a crash, to the collector that COLLECTOR names.

const Sentry = require('@sentry/node');

Sentry.init({
  dsn: `http://key@${new URL(process.env.COLLECTOR).host}/1`,
  release: '1.0.0',
  tracesSampleRate: 1,
  shutdownTimeout: 100_000,
});

const { execFile } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { exercise } = require('./service');

const traced = (name, work) => Sentry.startNewTrace(() => Sentry.startSpan({ name }, work));

async function main() {
  await exercise(traced);
  console.log('served %d routes', 4);
  await once(execFile('/bin/sh', ['-c', 'exit 3']), 'close');
  await fs.promises.readFile('/missing').catch((cause) => {
    Sentry.captureException(new Error('no settings', { cause }));
  });
  Promise.reject(new TypeError('unheeded'));
  await once(process, 'unhandledRejection');
  await Sentry.flush();
  setTimeout(function crash() {
    throw new SyntaxError('the end');
  });
}

main();
