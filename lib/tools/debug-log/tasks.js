'use strict';

const { thread } = require('../../core/thread');
const { listen } = require('./listen');

/** @import { Log } from './index' */
/** @typedef {{ on(event: string, listener: Function): void, pid?: number, spawnargs: string[], threadId: number }} Task */
/** @typedef {{ process: Task, worker: Task, error: Error }} Message */

/** @param {Log} log */
function logChildren(log) {
  listen('tracing:child_process.spawn:', {
    end(/** @type {Message} */ { process: child }) {
      log('spawn %j as process %d', child.spawnargs, child.pid);
      child.on('exit', (/** @type {number} */ code, /** @type {string | null} */ signal) =>
        log('process %d exited with %s', child.pid, signal ?? code),
      );
    },
    error: ({ process: child, error }) =>
      log('spawn %j failed: %s', child.spawnargs, error.message),
  });
}

/** @param {Log} log */
function logWorkers(log) {
  listen('', {
    worker_threads(/** @type {Message} */ { worker }) {
      const { threadId } = worker;
      log('[%d] created Worker with ID %d', thread.id, threadId);
      worker.on('online', () => log('[%d] Worker %d is online', thread.id, threadId));
      worker.on('exit', (/** @type {number} */ code) =>
        log('[%d] Worker %d exited with %d', thread.id, threadId, code),
      );
    },
  });
}

/** @param {Log} log */
function logTimers(log) {
  const { AsyncHook } = require('../../node/async_hooks/hooks');
  const timers = new Set();
  new AsyncHook({
    /** @type {(id: number, type: string, trigger: number, timer: { _idleTimeout: number }) => void} */
    init(id, type, _trigger, timer) {
      if (type !== 'Timeout') return;
      timers.add(id);
      log('timer %d is set for %d ms', id, timer._idleTimeout);
    },
    before: (/** @type {number} */ id) => timers.has(id) && log('timer %d fires', id),
    destroy: (/** @type {number} */ id) => timers.delete(id) && log('timer %d is over', id),
    trackPromises: false,
  }).enable();
}

module.exports = { logChildren, logTimers, logWorkers };
