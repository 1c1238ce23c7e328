'use strict';

// The members of `process` that differ from run to run, and so cannot be in the snapshot.

const { commandLine } = require('native:options');
const native = require('native:process');
const { inWorker } = require('native:host');
const process = require('../../core/process');
const { option } = require('../../core/options');
const { printWarning } = require('./warnings');
const { onSave, snapshot } = require('../../core/snapshot');

/** @type {object | undefined} */
let ownEnv;

/** The options that programs read, and set, as properties of `process`. */
const FLAG_PROPERTIES = /** @type {const} */ ({
  noDeprecation: '--no-deprecation',
  noProcessWarnings: '--no-warnings',
  throwDeprecation: '--throw-deprecation',
  traceDeprecation: '--trace-deprecation',
  traceProcessWarnings: '--trace-warnings',
});

let hasWarnedOfCoercion = false;

function warnOfCoercion() {
  if (hasWarnedOfCoercion || !option('--pending-deprecation')) return;
  hasWarnedOfCoercion = true;
  process.emitWarning(
    'Assigning any value other than a string, number, or boolean to a process.env property is ' +
      'deprecated. Please make sure to convert the value to a string before setting process.env with it.',
    'DeprecationWarning',
    'DEP0104',
  );
}

/** @type {(name: string, value: unknown, configurable?: boolean) => void} */
function defineReadOnly(name, value, configurable = true) {
  Object.defineProperty(process, name, { value, enumerable: true, configurable });
}

function describeProcess() {
  const { 0: execPath, 1: argv0 } = native.executable();
  const { 0: execArgv, 1: args } = commandLine();
  args.unshift(execPath);
  native.startEnv(warnOfCoercion);
  // A snapshot has the object, which reads the variables of whichever process it is in.
  if (ownEnv === undefined) process.env = ownEnv = native.createEnv();
  process.argv = args;
  process.execArgv = execArgv;
  process.execPath = execPath;
  defineReadOnly('argv0', argv0, snapshot.isBuilding);
  defineReadOnly('pid', native.pid());
  defineReadOnly('_preload_modules', option('--require') ?? []);
  if (option('--eval') !== undefined) process._eval = option('--eval');
  const title = option('--title');
  if (title !== undefined && !inWorker()) process.title = title;

  /** @type {keyof typeof FLAG_PROPERTIES} */
  let property;
  for (property in FLAG_PROPERTIES) {
    if (option(FLAG_PROPERTIES[property])) process[property] = true;
  }
  if (!process.noProcessWarnings && process.env.NODE_NO_WARNINGS !== '1') {
    process.on('warning', printWarning);
  }
}

onSave(() => {
  process.removeListener('warning', printWarning);
  for (const { 0: property, 1: name } of Object.entries(FLAG_PROPERTIES)) {
    if (option(name)) Reflect.deleteProperty(process, property);
  }
});

/** @param {unknown} env Programs may replace `process.env`. */
const isOwnEnv = (env) => env === ownEnv;

module.exports = { isOwnEnv, describeProcess };
