'use strict';

// `--build-snapshot`: runs the builder script, and readies the heap to be saved once the loop is empty.
// `crates/runtime/src/host/saving.rs` is the other half.

const { readSource } = require('native:module');
const native = require('native:snapshot');
const { writeError } = require('native:process');
const { findBuiltin } = require('../../core/builtins');
const { option } = require('../../core/options');
const process = require('../../core/process');
const { snapshot } = require('../../core/snapshot');
const { drain } = require('../../core/ticks');
const { defineOwn } = require('../../node/module/host');
const { withSourceLine } = require('../../node/module/source');
const { dirname, resolve } = require('../../node/path');
const { lendStackTraceLimit, setAsideLateBuiltins } = require('./late-builtins');

/** Node's name for a builder that adds nothing to the runtime. */
const EMPTY_BUILDER = 'node:embedded_snapshot_main';

/** @param {string} id */
function requireInBuilder(id) {
  const found = findBuiltin(id);
  if (found !== undefined) return found;
  const advice = 'A builder script can require only built-in modules: bundle it first.';
  throw defineOwn(new Error(`Cannot find module '${id}'. ${advice}`), 'code', 'MODULE_NOT_FOUND');
}

/** @param {string} script */
function compileBuilder(script) {
  let text;
  try {
    text = readSource(script);
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    writeError(`Cannot read builder script ${script} for building snapshot. ${message}\n`);
    return process.reallyExit(1);
  }
  try {
    return native.compileBuilder(text, script);
  } catch (error) {
    throw withSourceLine(error);
  }
}

function runBuilder() {
  lendStackTraceLimit();
  if (process.argv[1] === EMPTY_BUILDER) return;
  const script = resolve(process.argv[1]);
  const body = compileBuilder(script);
  body(requireInBuilder, script, dirname(script));
}

/** A single executable has no script to fall back on. */
function checkMain() {
  if (snapshot.main || !(option('--build-sea') ?? option('--experimental-sea-config'))) return;
  writeError(
    `${process.argv[1]} does not invoke v8.startupSnapshot.setDeserializeMainFunction(), which ` +
      'is required for snapshot scripts used to build single executable applications.\n',
  );
  process.reallyExit(1);
}

let hasRunSavers = false;

/**
 * Takes the next step towards a heap that can be saved.
 * @returns {boolean} Whether to run the loop until it is empty, and then to call this again.
 */
function prepareToSave() {
  const { savers, serializers } = snapshot;
  if (serializers.length > 0) {
    while (serializers.length > 0) serializers.shift()?.();
    drain();
  } else if (process.exitCode) {
    process.exit();
  } else if (!hasRunSavers) {
    checkMain();
    hasRunSavers = true;
    savers.forEach((save) => save());
    drain();
  } else {
    // Again, since what closed meanwhile may have printed, or given back a parser.
    savers.splice(0).forEach((save) => save());
    setAsideLateBuiltins();
    snapshot.isBuilding = false;
    snapshot.isRestored = true;
  }
  return snapshot.isBuilding;
}

module.exports = { prepareToSave, runBuilder };
