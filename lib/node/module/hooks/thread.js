'use strict';

// The hooks thread. It answers the program's thread, which asks one thing at a time and waits.

const { trustedVariable } = require('native:process');
const process = require('../../../core/process');
const seams = require('../../../core/seams');
const { raiseUncaught, reportFatalErrorsTo } = require('../../process/errors');
const { flushOutput } = require('../../process/flush');
const { builtOutput } = require('../../process/stdio');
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

/** Whether something would be lost if the process ended now, which does not wait for this thread. */
const hasUnsaved = () =>
  features.coverage || [1, 2].some((fd) => builtOutput(fd)?.writableLength > 0);

function save() {
  if (features.coverage) seams.recordings().takeCoverage();
  flushOutput();
}

/** @type {Record<Request['step'], Function>} */
const STEPS = {
  resolve,
  load,
  save,
  /** @param {Registration} registration */
  async register(registration) {
    await install(registration);
    while (underWay.length > 0) await underWay.shift();
  },
};

/** @param {Request} request */
async function takeStep({ step, args }) {
  try {
    return await STEPS[step](...args);
  } finally {
    // Warnings go out on the next tick, and the program may end as soon as it has its answer.
    await new Promise(ownTick);
  }
}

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
    const isLast = kind === 'exit' || kind === 'fatal';
    if (isLast) save();
    port.postMessage({ kind, value, hooked: hookedSteps(), hasUnsaved: !isLast && hasUnsaved() });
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
      const value = await takeStep(request);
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
  const coverageFolder = trustedVariable('NODE_V8_COVERAGE');
  if (coverageFolder) seams.recordings().recordCoverage(coverageFolder);
  preload();
}

module.exports = { registerFromInside, serveHooks };
