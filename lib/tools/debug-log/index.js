'use strict';

// What the runtime logs for `NODE_DEBUG` and `NODE_DEBUG_NATIVE`. The sections listen on diagnostics
// channels and hooks, so the modules that they describe have no test for them.

const { debuglog } = require('../../core/debuglog');

/** @typedef {(...values: unknown[]) => void} Log */

/** @type {Record<string, (log: Log) => void>} `http` is in its own module. */
const SECTIONS = {
  child_process: (log) => require('./tasks').logChildren(log),
  esm: (log) => require('./modules').logImports(log),
  fetch: (log) => require('./requests').logFetch(log),
  http2: (log) => require('./http2').logStreams(log),
  module: (log) => require('./modules').logRequires(log),
  module_timer: () => require('./modules').timeRequires(),
  net: (log) => require('./sockets').logSockets(log),
  timer: (log) => require('./tasks').logTimers(log),
  tls: (log) => require('./sockets').logHandshakes(log),
  undici: (log) => require('./requests').logFetch(log),
  websocket: (log) => require('./requests').logWebSockets(log),
  worker: (log) => require('./tasks').logWorkers(log),
};

/** @param {string} nativeSections The value of `NODE_DEBUG_NATIVE`. */
function startDebugLog(nativeSections = '') {
  for (const [name, start] of Object.entries(SECTIONS)) {
    const log = debuglog(name);
    if (log.enabled) start(log);
  }
  if (nativeSections.toLowerCase().split(',').includes('http2')) require('./http2').logFlow();
}

module.exports = { startDebugLog };
