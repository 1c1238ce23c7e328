'use strict';

const { now } = require('../../core/clock');
const { observer } = require('../../core/probes/module');
const process = require('../../core/process');
const { aroundRequires } = require('../tracing/requires');
const { listen } = require('./listen');

/** @import { Log } from './index' */
/** @typedef {{ id: string, parentFilename?: string, url: string, parentURL?: string, error?: Error }} Load */

/** @param {Log} log */
function logRequires(log) {
  listen('tracing:module.require:', {
    start: (/** @type {Load} */ it) => log('require %j from %s', it.id, it.parentFilename),
    error: ({ id, error }) => log('require %j failed: %s', id, error?.message),
  });
  observer.add((path) => log('load %j', path));
}

/** @param {Log} log */
function logImports(log) {
  listen('tracing:module.import:', {
    start: (/** @type {Load} */ it) => log('import %j from %s', it.url, it.parentURL),
    error: ({ url, error }) => log('import %j failed: %s', url, error?.message),
  });
  observer.add((path) => log('load %j', path));
}

function timeRequires() {
  aroundRequires((id, parent = '') => {
    const start = now();
    return () => {
      const time = Number((now() - start).toFixed(3));
      process.stderr.write(`MODULE_TIMER ${process.pid} [${parent}] [${id}]: ${time}ms\n`);
    };
  });
}

module.exports = { logImports, logRequires, timeRequires };
