'use strict';

// What debuggers learn from the library and not from V8: console calls, contexts and async tasks.

const console = require('../console');
const { hooks } = require('../../core/probes/inspector');
const { onRestore, snapshot } = require('../../core/snapshot');
const { native } = require('./thread');

const debuggerConsole = native.debuggerConsole();

/** These mean nothing without a debugger, so V8's take their place. */
const DEBUGGER_ONLY = ['context', 'createTask', 'profile', 'profileEnd', 'timeStamp'];

let contextCount = 0;
/** @type {Function | undefined} */
let consoleRequire;
/** @type {ReturnType<typeof import('../async_hooks').createHook> | undefined} */
let taskHook;

function mirrorConsole() {
  for (const [name, report] of Object.entries(debuggerConsole)) {
    if (typeof console[name] !== 'function' || console[name] === report) continue;
    const method = DEBUGGER_ONLY.includes(name) ? report : native.callBoth(report, console[name]);
    Reflect.set(console, name, Object.defineProperty(method, 'name', { value: name }));
  }
}

function startReporting() {
  if (hooks.onContext !== null) return;
  hooks.onContext = (global, name, origin) =>
    native.addContext(global, name ?? `VM Context ${++contextCount}`, origin);
  // A snapshot cannot hold the native functions that this makes.
  if (!snapshot.isBuilding) mirrorConsole();
}

onRestore(() => (hooks.onContext = null));

/** @param {object} commands What a debugger's console has besides the globals. */
function extendCommandLine(commands) {
  const { makeRequire, moduleAt } = require('../module/commonjs/require');
  const name = '<inspector console>';
  consoleRequire ??= makeRequire(
    moduleAt(name, `${require('../module/start').startFolder()}/${name}`),
  );
  Reflect.set(commands, 'require', consoleRequire);
}

/** @param {boolean} isOn */
function traceAsyncTasks(isOn) {
  /** @type {(step: string) => (id: number, type?: string) => void} */
  const trace = (step) => (id, type) => native.traceTask(step, id, type ?? '');
  taskHook ??= require('../async_hooks').createHook({
    init: trace('init'),
    before: trace('before'),
    after: trace('after'),
    destroy: trace('destroy'),
    trackPromises: false,
  });
  if (isOn) taskHook.enable();
  else taskHook.disable();
}

module.exports = { debuggerConsole, extendCommandLine, startReporting, traceAsyncTasks };
