'use strict';

// `--trace-sync-io`: prints the stack of each synchronous operation.

const native = require('native:fs');
const process = require('../../core/process');
const { runSync, traceBlocking } = require('./plan');
const { captureStackTrace } = require('../../core/errors/define');

const STDERR = 2;

function report() {
  const place = { stack: '' };
  captureStackTrace(place, runSync);
  const frames = `${place.stack}`.replace(/^.*/, '');
  const text = `(node:${process.pid}) WARNING: Detected use of sync API${frames}\n\n`;
  native.writeFile(STDERR, text, require('../buffer/encodings').UTF8, 0, 0);
}

function startTracing() {
  traceBlocking(report);
}

module.exports = { startTracing };
