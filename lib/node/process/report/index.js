'use strict';

// `process.report`

const { demand } = require('native:permission');
const { abort } = require('native:process');
const { inWorker } = require('native:host');
const process = require('../../../core/process');
const { checkBoolean, checkObject, checkString } = require('../../../core/errors/check');
const { codedError } = require('../../../core/errors/define');
const { diagnosticFileName } = require('../../v8/file-name');
const { beforeFatalError } = require('../errors');
const { flushAll, writeFatalMessage } = require('../flush');
const { applyOption } = require('../../../core/options');
const { checkSignal } = require('../signals');
const { describe } = require('./content');
const { nowAndOnRestore } = require('../../../core/snapshot');

const OUT_OF_MEMORY = 'Allocation failed - JavaScript heap out of memory';
const BY_API = 'JavaScript API';

const settings = {
  directory: '',
  filename: '',
  compact: false,
  excludeNetwork: false,
  excludeEnv: false,
  signal: 'SIGUSR2',
  reportOnFatalError: false,
  reportOnSignal: false,
  reportOnUncaughtException: false,
};
applyOption('--report-dir', (value) => (settings.directory = value));
applyOption('--report-filename', (value) => (settings.filename = value));
applyOption('--report-compact', (value) => (settings.compact = value));
applyOption('--report-exclude-network', (value) => (settings.excludeNetwork = value));
applyOption('--report-exclude-env', (value) => (settings.excludeEnv = value));
applyOption('--report-signal', (value) => (settings.signal = value));
applyOption('--report-on-fatalerror', (value) => (settings.reportOnFatalError = value));
applyOption('--report-on-signal', (value) => (settings.reportOnSignal = value));
applyOption('--report-uncaught-exception', (value) => (settings.reportOnUncaughtException = value));

/** @type {(given: object | undefined, api: Function) => object} */
function errorOrStack(given, api) {
  if (given !== undefined) checkObject(given, 'err');
  return given ?? codedError('ERR_SYNTHETIC', Error, 'JavaScript Callstack', api);
}

/** @param {object} [error] */
function getReport(error) {
  const cause = { event: BY_API, trigger: 'GetReport' };
  return describe(cause, null, errorOrStack(error, getReport), settings);
}

/** @type {(file?: string | object, error?: object) => string} */
function writeReport(file, error) {
  if (typeof file === 'object' && file !== null) [file, error] = [undefined, file];
  if (file !== undefined) checkString(file, 'file');
  const name = file || settings.filename;
  if (!isStream(name)) demand('fs.write', placeOf(name) || process.cwd());
  return write({ event: BY_API, trigger: 'API' }, errorOrStack(error, writeReport), name);
}

/** @param {string} name */
const isStream = (name) => name === 'stdout' || name === 'stderr';

/** @param {string} name */
function placeOf(name) {
  return settings.directory && !name.startsWith('/') ? `${settings.directory}/${name}` : name;
}

/** @type {(cause: import('./content').Cause, error: object, file?: string) => string} */
function write(cause, error, file = settings.filename) {
  const name = file || diagnosticFileName('report', 'json');
  const content = describe(cause, name, error, settings);
  const text = `${JSON.stringify(content, null, settings.compact ? 0 : 2)}\n`;
  if (isStream(name)) {
    process[name].write(text);
    return name;
  }
  const { writeFileSync } = require('../../fs');
  try {
    // The environment may hold secrets.
    writeFileSync(placeOf(name), text, { mode: 0o600 });
  } catch (thrown) {
    const { errno, code } = /** @type {import('../../../core/errors/system').ErrnoError} */ (
      thrown
    );
    const reason = errno === undefined ? code : `errno: ${-errno}`;
    process.stderr.write(`\nFailed to open Node.js report file: ${name} (${reason})\n`);
    return '';
  }
  process.stderr.write(`\nWriting Node.js report to file: ${name}\nNode.js report completed\n`);
  return name;
}

/** @param {string} signal */
function onSignal(signal) {
  write({ event: signal, trigger: 'Signal' }, {});
}

/** @param {unknown} error */
function onFatalException(error) {
  const described =
    Object(error) === error ? /** @type {object} */ (error) : { stack: String(error) };
  write({ event: 'Exception', trigger: 'Exception' }, described);
}

function onOutOfMemory() {
  write({ event: OUT_OF_MEMORY, trigger: 'OOMError' }, errorOrStack(undefined, onOutOfMemory));
  flushAll();
  writeFatalMessage(`FATAL ERROR: ${OUT_OF_MEMORY}\n`);
  abort();
}

/** @type {string | undefined} */
let watchedSignal;

/** Makes the triggers match the settings. */
function armTriggers() {
  beforeFatalError(settings.reportOnUncaughtException ? onFatalException : undefined);
  // A worker gets no signals, and its full heap ends nothing but the worker.
  if (inWorker()) return;
  const { onHeapExhausted } = require('../../v8/heap-limit');
  onHeapExhausted(settings.reportOnFatalError ? onOutOfMemory : undefined);
  const signal = settings.reportOnSignal ? settings.signal : undefined;
  if (signal === watchedSignal) return;
  if (watchedSignal !== undefined) process.off(watchedSignal, onSignal);
  if (signal !== undefined) process.on(signal, onSignal);
  watchedSignal = signal;
}

module.exports = { writeReport, getReport };

/** @type {Record<string, string | boolean>} */
const byName = settings;
for (const [name, initial] of Object.entries(settings)) {
  Object.defineProperty(module.exports, name, {
    enumerable: true,
    configurable: true,
    get: () => byName[name],
    set(value) {
      if (typeof initial === 'string') checkString(value, name);
      else checkBoolean(value, name.startsWith('reportOn') ? 'trigger' : name);
      if (name === 'signal') checkSignal(/** @type {string} */ (value));
      byName[name] = value;
      armTriggers();
    },
  });
}

nowAndOnRestore(() => {
  checkSignal(settings.signal);
  if (
    settings.reportOnFatalError ||
    settings.reportOnSignal ||
    settings.reportOnUncaughtException
  ) {
    armTriggers();
  }
});
