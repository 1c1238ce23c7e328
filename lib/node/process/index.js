'use strict';

// Puts `process` together, on the bare object of core/process.js. This runs as the snapshot is built,
// so facts.js adds what differs from run to run. Rarely used members load when they are first read,
// and the standard streams are built then.

const native = require('native:process');
const { inWorker } = require('native:host');
const { defineLive } = require('native:util');
const { findBuiltin, requested } = require('../../core/builtins');
const { defineLazy, defineLazyAccessor } = require('../../core/lazy');
const { withLength } = require('../../core/members');
const { checkBoolean, checkString } = require('../../core/errors/check');
const EventEmitter = require('../../core/events');
const process = require('../../core/process');

Object.setPrototypeOf(Object.getPrototypeOf(process), EventEmitter.prototype);
EventEmitter.call(process);
Object.defineProperty(process, Symbol.toStringTag, { value: 'process', writable: true });

const { hrtime, uptime } = require('../../core/clock');
const errors = require('./errors');
const { exit, reallyExit } = require('./exit');
const resources = require('../../core/resources');
const stdio = require('./stdio');
const { drain, ownTick } = require('../../core/ticks');
const { referencedImmediates } = require('../../core/timers/immediate');
const { referencedTimeouts } = require('../../core/timers/timeout');
const { allVersions, arch, config, features, release, versions } = require('./versions');
const { emitWarning } = require('./warnings');
const seams = require('../../core/seams');
const { onRestore } = require('../../core/snapshot');

/** Rarely used members, by the file that exports them. */
const LAZY_MEMBERS = {
  './allowed-flags': 'allowedNodeEnvironmentFlags',
  './binding': 'binding _linkedBinding',
  './credentials':
    'getuid geteuid getgid getegid getgroups setuid seteuid setgid setegid setgroups initgroups',
  './signals': 'kill _kill',
  './usage': 'cpuUsage threadCpuUsage resourceUsage memoryUsage constrainedMemory availableMemory',
};

/** @type {(name: string, get: () => unknown) => void} */
function defineGetter(name, get) {
  Object.defineProperty(process, name, { get, enumerable: true, configurable: true });
}

/**
 * Defines a data property that is worked out at each read.
 * @template T
 * @param {string} name
 * @param {() => T} get
 * @param {(value: T) => void} [set] Without one it is read-only.
 */
function defineComputed(name, get, set) {
  const access = (/** @type {T[]} */ ...given) => (given.length === 0 ? get() : set?.(given[0]));
  defineLive(process, name, access, set !== undefined);
}

/**
 * `process.ref` and `process.unref`.
 * @param {string} method
 */
function forwarding(method) {
  const symbol = Symbol.for(`nodejs.${method}`);
  return (/** @type {Record<PropertyKey, unknown> | null | undefined} */ target) => {
    const action = target?.[symbol] || target?.[method];
    if (typeof action === 'function') action.call(target);
  };
}

function activeResourcesInfo() {
  return [
    ...resources.activeTypes(),
    ...Array(referencedTimeouts()).fill('Timeout'),
    ...Array(referencedImmediates()).fill('Immediate'),
  ];
}

const constants = {
  version: `v${versions.node}`,
  arch,
  platform: 'linux',
  release,
  config,
};
for (const [name, value] of Object.entries(constants)) {
  Object.defineProperty(process, name, { value, enumerable: true, configurable: true });
}
Object.defineProperty(process, 'features', { value: features, enumerable: true });
defineLazy(process, 'versions', allVersions, true, false);
defineLazyAccessor(process, 'report', () => require('./report'), { writable: false });
defineLazyAccessor(process, 'finalization', () => require('./finalization').finalization);

Object.assign(process, require('./system'), {
  /** @type {typeof process.dlopen} */
  dlopen(module, filename, flags) {
    require('./addons').dlopen(module, filename, flags);
  },
  domain: null,
  _debugProcess(/** @type {number} */ pid) {
    process.kill(pid, 'SIGUSR1');
  },
  _debugEnd: () => seams.inspectorServer().close(),
  // They do nothing in Node either, and old profilers call them.
  _startProfilerIdleNotifier() {},
  _stopProfilerIdleNotifier() {},
  hrtime,
  uptime,
  exit,
  reallyExit,
  nextTick: ownTick,
  emitWarning,
  ref: forwarding('ref'),
  unref: forwarding('unref'),
  getActiveResourcesInfo: activeResourcesInfo,
  setUncaughtExceptionCaptureCallback: errors.setUncaughtExceptionCaptureCallback,
  addUncaughtExceptionCaptureCallback: errors.addUncaughtExceptionCaptureCallback,
  hasUncaughtExceptionCaptureCallback: errors.hasUncaughtExceptionCaptureCallback,
  _fatalException: errors.offer,
  _getActiveHandles: resources.activeHandles,
  _getActiveRequests: resources.activeRequests,
  _tickCallback: drain,

  /** @param {...unknown} args */
  _rawDebug(...args) {
    native.writeError(`${require('../../core/inspect/format').format(...args)}\n`);
  },

  /** @param {string} id */
  getBuiltinModule(id) {
    checkString(id, 'id');
    return findBuiltin(id);
  },

  openStdin() {
    return process.stdin.resume();
  },

  /** @param {boolean} enabled */
  setSourceMapsEnabled(enabled) {
    checkBoolean(enabled, 'val');
    const scope = { nodeModules: enabled, generatedCode: enabled };
    seams.sourceMaps().setSourceMapsSupport(enabled, scope);
  },
});

for (const name of ['_debugProcess', 'dlopen', 'loadEnvFile', 'reallyExit']) {
  withLength(Reflect.get(process, name), 0);
}

for (const [file, names] of Object.entries(LAZY_MEMBERS)) {
  for (const name of names.split(' ')) defineLazy(process, name, () => require(file)[name]);
}

defineGetter('stdin', stdio.openStdin);
defineGetter('stdout', stdio.outputGetters[1]);
defineGetter('stderr', stdio.outputGetters[2]);
defineComputed(
  'debugPort',
  () => seams.inspectorAddress().address.port,
  (port) => seams.inspectorAddress().setDebugPort(port),
);
let parentPid = native.parentPid;
defineComputed(
  'ppid',
  () => parentPid(),
  (value) => (parentPid = () => value),
);
defineComputed('moduleLoadList', () => Array.from(requested.keys(), (id) => `NativeModule ${id}`));
defineGetter('sourceMapsEnabled', () => seams.moduleHost().features.sourceMaps);

/** @type {string | undefined} */
let title;
defineComputed(
  'title',
  () => title ?? process.argv0,
  (value) => native.setTitle((title = `${value}`)),
);
onRestore(() => title !== undefined && native.setTitle(title));

/** @param {unknown} event */
const isSignal = (event) => typeof event === 'string' && event.startsWith('SIG');
process.on('newListener', (/** @type {string} */ event) => {
  if (isSignal(event) && !inWorker()) require('./signals').startWatching(event);
});
process.on('removeListener', (/** @type {string} */ event) => {
  if (isSignal(event)) require('./signals').stopWatching(event);
});

module.exports = process;
