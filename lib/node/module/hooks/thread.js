'use strict';

// The hooks thread. It answers the program's thread, which asks one thing at a time and waits.

const process = require('../../../core/process');
const { raiseUncaught, reportFatalErrorsTo } = require('../../process/errors');
const { thread } = require('../../../core/thread');
const { ownTick } = require('../../../core/ticks');
const { pack } = require('../../worker_threads/thrown');
const { features, warnOnce } = require('../host');
const { addHooks, hookedSteps, load, resolve } = require('./async-chain');
const { importUnit } = require('./async-import');

/**
 * @import { MessagePort } from '../../worker_threads/types'
 * @import { Answer, Registration, Request } from './off-thread'
 */

/** @type {Promise<void>[]} Registrations that code on this thread has started. */
const underWay = [];

/** @param {Registration} registration */
async function install({ specifier, parentURL, data }) {
  const { url, namespace } = await importUnit(specifier, parentURL, undefined);
  if (namespace.globalPreload && !namespace.initialize) {
    warnOnce('`globalPreload` has been removed; use `initialize` instead.', 'UnsupportedWarning');
  }
  addHooks(url, namespace);
  const { initialize } = /** @type {{ initialize?: (data: unknown) => unknown }} */ (namespace);
  await initialize?.(data);
}

/** @param {Registration} registration */
function registerFromInside(registration) {
  underWay.push(install(registration).catch((error) => raiseUncaught(error, true)));
}

/** @type {Record<Request['step'], Function>} */
const STEPS = {
  resolve,
  load,
  /** @param {Registration} registration */
  async register(registration) {
    await install(registration);
    while (underWay.length > 0) await underWay.shift();
  },
};

/** @param {() => void} preload Runs the `--require` modules. */
function serveHooks(preload) {
  const { port, answers } = /** @type {{ port: MessagePort, answers: Int32Array }} */ (
    thread.workerData
  );
  thread.workerData = thread.parentPort = null;
  features.importUnit = importUnit;
  /** @type {object | undefined} */
  let open;

  /** @type {(kind: Answer['kind'], value?: unknown) => void} */
  function answer(kind, value) {
    port.postMessage({ kind, value, hooked: hookedSteps() });
    open = undefined;
    port.ref();
    Atomics.add(answers, 0, 1);
    Atomics.notify(answers, 0);
  }

  /** @param {Request} request */
  async function serve(request) {
    open = request;
    // If the loop runs empty now, nothing can settle the request.
    port.unref();
    try {
      const value = await STEPS[request.step](...request.args);
      // Warnings go out on the next tick, and the program may end as soon as it has its answer.
      await new Promise(ownTick);
      if (open === request) answer('value', value);
    } catch (error) {
      if (open === request) answer('thrown', pack(error));
    }
  }

  port.on('message', serve);
  port.on('messageerror', (/** @type {unknown} */ error) => answer('thrown', pack(error)));
  process.on('beforeExit', () => open && answer('stalled'));
  reportFatalErrorsTo((error) => answer('fatal', pack(error)));
  const { reallyExit } = process;
  process.reallyExit = (code) => {
    answer('exit', code);
    return reallyExit(code);
  };
  preload();
}

module.exports = { registerFromInside, serveHooks };
