'use strict';

// The start of a worker, on its own thread.

const { cwd, umask } = require('native:process');
const native = require('native:worker');
const { startDiagnostics } = require('./diagnostics');
const { pauseOnEntry, startInspector } = require('./inspector');
const { startLoader } = require('./entry');
const { startDebugLog } = require('./process/pre_execution');
const process = require('../core/process');
const { option } = require('../core/options');
const { reportFatalErrorsTo } = require('../node/process/errors');
const { ERR_WORKER_UNSUPPORTED_OPERATION } = require('../core/errors');
const { PortHandle } = require('../node/worker_threads/port-handle');
const { thread } = require('../core/thread');

/** @import { Entry } from '../node/worker_threads/options' */
/** @import { Receiver, Sender } from '../node/worker_threads/stdio' */
/** @import { Answers, Setup, ToWorker } from '../node/worker_threads/types' */
/** @typedef {{ code?: string, path?: string, url?: string }} AnyEntry */

/** These would change the whole process under the other threads' feet. */
const MAIN_THREAD_ONLY = 'abort chdir execve initgroups setegid seteuid setgid setgroups setuid';

/** @type {Record<keyof Answers, (...details: never[]) => unknown>} What a parent may ask. */
const ANSWERS = {
  cpuUsage: () => process.threadCpuUsage(),
  heapStatistics: () => require('../node/v8/heap').getHeapStatistics(),
  heapSnapshot: () => require('native:v8').heapSnapshot(),
  startProfile: (kind, params) =>
    require('../node/inspector/profilers').startForParent(kind, params),
  stopProfile: (id) => require('../node/inspector/profilers').stopForParent(id),
};

/** @type {PortHandle<ToWorker>} */
let control;
/** @type {(Receiver | Sender)[]} By descriptor, each built on first use. */
const streams = [];
let holds = 0;

/** @param {number} change */
const hold = (change) => control.setRef((holds += change) > 0);

/** @param {number} fd */
function streamOf(fd) {
  if (streams[fd] !== undefined) return streams[fd];
  const { Receiver, Sender } = require('../node/worker_threads/stdio');
  streams[fd] = new (fd === 0 ? Receiver : Sender)(control, fd, hold);
  if (fd > 0) process.prependListener('exit', () => /** @type {Sender} */ (streams[fd]).confirm());
  return streams[fd];
}

/**
 * May be called in the middle of any other code.
 * @param {{ id: number, topic: keyof Answers, details: unknown[] }} question
 */
function answer({ id, topic, details }) {
  control.post({ kind: 'answer', id, value: Reflect.apply(ANSWERS[topic], undefined, details) });
}

/** @param {ToWorker} message */
function onControl(message) {
  switch (message.kind) {
    case 'data':
      return /** @type {Receiver} */ (streamOf(0)).accept(message);
    case 'receipt':
      return /** @type {Sender} */ (streams[message.fd]).confirm();
    case 'question':
      return native.answerQuestions();
    case 'direct':
      return require('../node/worker_threads/direct').receiveDirect(message);
  }
}

/** @param {string} what */
function refusing(what) {
  const refuse = () => {
    throw ERR_WORKER_UNSUPPORTED_OPERATION(what);
  };
  return Object.assign(refuse, { disabled: true });
}

/** @param {string} name */
function refuseMethod(name) {
  Object.assign(process, { [name]: refusing(`process.${name}()`) });
}

/** @type {(name: string, get: () => unknown) => void} */
function defineGetter(name, get) {
  Object.defineProperty(process, name, { get, enumerable: true, configurable: true });
}

/** @param {boolean} hasInput */
function confineProcess(hasInput) {
  for (const name of MAIN_THREAD_ONLY.split(' ')) refuseMethod(name);
  if (process.env.NODE_CHANNEL_FD) {
    for (const name of ['send', 'disconnect']) refuseMethod(name);
    for (const name of ['channel', 'connected']) {
      Object.defineProperty(process, name, {
        get: refusing(`process.${name}`),
        configurable: true,
      });
    }
  }
  process.umask = (/** @type {unknown} */ mask) =>
    mask === undefined ? umask() : refusing('Setting process.umask()')();
  // Not remembered, since the main thread may change it.
  process.cwd = () => cwd();
  // A plain copy, so that to set it does not rename the process.
  const { title } = process;
  Reflect.deleteProperty(process, 'title');
  process.title = title;
  delete process._debugProcess;
  delete process._debugEnd;
  Reflect.deleteProperty(process, '_startProfilerIdleNotifier');
  Reflect.deleteProperty(process, '_stopProfilerIdleNotifier');

  defineGetter('stdin', () => {
    if (!hasInput) /** @type {Receiver} */ (streamOf(0)).accept({ chunk: null });
    return streamOf(0);
  });
  // The parent of the hooks thread is blocked while hooks run, and could not pass output on.
  if (thread.isInternal) return;
  defineGetter('stdout', () => streamOf(1));
  defineGetter('stderr', () => streamOf(2));
}

/** @param {Entry} entry */
function run(entry) {
  if ('code' in entry) require('./process/execution').runInline(entry.code, '[worker eval]');
  else if ('url' in entry) require('../node/module/esm/entry').runMainURL(entry.url);
  else require('../node/module').runMain(entry.path);
}

/** @param {AnyEntry} entry */
function meetDebuggers(entry) {
  const title = `[worker ${thread.id}] ${thread.name}`.trimEnd();
  const url = entry.path ? require('native:module').fileUrl(entry.path) : (entry.url ?? '');
  const isDebugged = require('../node/inspector/thread').native.announceWorker(
    thread.id,
    title,
    url,
    Boolean(option('--inspect-brk') || option('--inspect-wait')),
  );
  if ((isDebugged || option('--inspect-brk')) && !('code' in entry)) pauseOnEntry();
}

function runWorker() {
  const [id, key] = /** @type {[number, number]} */ (native.identity());
  control = new PortHandle(key, { message: onControl });
  reportFatalErrorsTo((error) =>
    control.post({ kind: 'error', thrown: require('../node/worker_threads/thrown').pack(error) }),
  );
  const { entry, argv, hasInput, ...facts } = /** @type {Setup & { entry: AnyEntry }} */ (
    /** @type {unknown} */ (control.receive())
  );
  Object.assign(thread, facts, { id });
  control.start(true);
  confineProcess(hasInput);
  process.argv.push(entry.path ?? entry.url ?? '[worker eval]', ...argv);
  control.post({ kind: 'online' });
  if (thread.isInternal) return require('../node/module/hooks/thread').serveHooks(startLoader);
  meetDebuggers(entry);
  startInspector();
  require('../tools/tracing/start').startTracing();
  startDiagnostics();
  startDebugLog();
  native.startAnswering(answer);
  startLoader();
  run(entry);
}

module.exports = { runWorker };
