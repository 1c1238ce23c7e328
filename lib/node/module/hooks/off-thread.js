'use strict';

// The hooks of `module.register()`, as the program's thread sees them. It blocks until each answer
// comes, so a module graph still loads in one step. Steps without a hook never leave this thread.

const native = require('native:worker');
const process = require('../../../core/process');
const { loadImport, resolveImport } = require('./defaults');
const { ERR_ASYNC_LOADER_REQUEST_NEVER_SETTLED } = require('./errors');

/**
 * @import { Loaded, Resolved, Step } from './defaults'
 * @typedef {{ specifier: string, parentURL: string, data: unknown }} Registration
 *
 * @typedef {{ register: void, resolve: Resolved, load: Loaded, save: void }} Results
 * @typedef {{ step: keyof Results, args: unknown[] }} Request
 *
 * @typedef {{ kind: 'value', value: unknown }
 *   | { kind: 'thrown' | 'fatal', value: import('../../worker_threads/thrown').Packed }
 *   | { kind: 'stalled', value: undefined }
 *   | { kind: 'exit', value: number }} Outcome
 * @typedef {Outcome & { hooked: { resolve: boolean, load: boolean }, hasUnsaved: boolean }} Answer
 */

/** A thread that runs out of memory ends without a word. */
const LIFE_CHECK_MS = 500;

/** @type {{ port: import('../../worker_threads/port-handle').PortHandle<Answer>, answers: Int32Array, id: number }} */
let link;
let hooked = { resolve: false, load: false };
let hasUnsaved = false;

/** @param {Answer} answer */
function accept(answer) {
  const { kind, value } = answer;
  ({ hooked, hasUnsaved } = answer);
  if (kind === 'value') return value;
  if (kind === 'stalled') throw ERR_ASYNC_LOADER_REQUEST_NEVER_SETTLED();
  if (kind === 'exit') return process.exit(value);
  const error = require('../../worker_threads/thrown').unpack(value);
  // Nobody is left to answer, so the program cannot go on.
  if (kind === 'fatal') require('../../process/errors').die(error);
  throw error;
}

function startThread() {
  const { kPort } = require('../../worker_threads/clone');
  const { kClone } = require('../../../core/cloneable');
  const { PortHandle } = require('../../worker_threads/port-handle');
  const { HOOKS_ENTRY } = require('../../../core/thread');
  const { Worker } = require('../../worker_threads/worker');
  const [key, farKey] = native.openChannel();
  const answers = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const far = { [kPort]: new PortHandle(farKey, { message() {} }), [kClone]: true };
  const worker = new Worker(HOOKS_ENTRY, {
    workerData: { port: far, answers },
    transferList: [far],
  });
  worker.unref();
  const port = new PortHandle(key, { message: accept });
  port.start(true);
  require('../../process/flush').outputSources.add(() => hasUnsaved && ask('save', []));
  return { port, answers, id: worker.threadId };
}

/**
 * @template {keyof Results} Name
 * @param {Name} step
 * @param {unknown[]} args
 * @param {unknown[]} [transferList]
 */
function ask(step, args, transferList) {
  const { port, answers, id } = (link ??= startThread());
  const { NOTHING } = require('../../worker_threads/port-handle');
  port.post({ step, args }, transferList);
  for (;;) {
    const count = Atomics.load(answers, 0);
    const isRunning = native.isThreadRunning(id);
    const answer = port.receive();
    if (answer !== NOTHING) return /** @type {Results[Name]} */ (accept(answer));
    if (!isRunning) throw require('../../worker_threads/errors').ERR_WORKER_NOT_RUNNING();
    Atomics.wait(answers, 0, count, LIFE_CHECK_MS);
  }
}

/** @type {(registration: Registration, transferList: unknown[]) => void} */
function register(registration, transferList) {
  ask('register', [registration], transferList);
}

/** @type {Step<Resolved>} */
function resolve(specifier, context) {
  return hooked.resolve ? ask('resolve', [specifier, context]) : resolveImport(specifier, context);
}

/** @type {Step<Loaded>} */
function load(url, context) {
  if (!hooked.load) return loadImport(url, context);
  const { format, importAttributes } = context;
  return ask('load', [url, { format, importAttributes }]);
}

const hasLoadHook = () => hooked.load;

module.exports = { hasLoadHook, load, register, resolve };
