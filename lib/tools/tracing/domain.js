'use strict';

// The inspector's `NodeTracing` domain. Its events go to the debugger, and to no file.

const { inWorker } = require('native:host');
const native = require('native:tracing');
const { checkArray, checkObject } = require('../../core/errors/check');
const inspector = require('../../node/inspector/thread').native;
const { followCategories } = require('./sources');
const { words } = require('../../core/words');

const INVALID_REQUEST = -32600;
const EVENTS_PER_MESSAGE = 1000;

/** Those that Node lists. docs/tracing.md says which have events. */
const CATEGORIES = words(`node node.async_hooks node.bootstrap node.console node.dns.native
  node.environment node.fs.async node.fs.sync node.fs_dir.async node.fs_dir.sync node.http
  node.net.native node.perf node.perf.timerify node.perf.usertiming node.promises.rejections
  node.threadpoolwork.async node.threadpoolwork.sync node.vm.script v8`);

/** @type {Set<number>} */
const collectors = new Set();

/** @param {string} message */
const refusal = (message) => Object.assign(new Error(message), { protocolCode: INVALID_REQUEST });

/** @param {number} session */
function stop(session) {
  if (collectors.delete(session)) followCategories(session, []);
  return native.stopCollecting(session);
}

/** @type {Record<string, (session: number, params: { traceConfig: unknown }) => object | void>} */
const COMMANDS = {
  'NodeTracing.getCategories': () => ({ categories: CATEGORIES }),

  'NodeTracing.start'(session, { traceConfig }) {
    if (inWorker())
      throw refusal('Tracing properties can only be changed through main thread sessions');
    if (collectors.has(session))
      throw refusal('Call NodeTracing::end to stop tracing before updating the config');
    checkObject(traceConfig, 'traceConfig');
    checkArray(traceConfig.includedCategories, 'traceConfig.includedCategories');
    const categories = traceConfig.includedCategories.map(String);
    if (categories.length === 0) throw refusal('At least one category should be enabled');
    collectors.add(session);
    native.startCollecting(session, categories);
    followCategories(session, categories);
  },

  'NodeTracing.stop'(session) {
    /** @type {(event: string, params: string) => boolean} */
    const notify = (event, params) =>
      inspector.send(session, `{"method":"NodeTracing.${event}","params":${params}}`);
    const events = stop(session);
    for (let i = 0; i < events.length; i += EVENTS_PER_MESSAGE) {
      notify('dataCollected', `{"value":[${events.slice(i, i + EVENTS_PER_MESSAGE)}]}`);
    }
    notify('tracingComplete', '{}');
  },
};

module.exports = { COMMANDS, forget: stop };
