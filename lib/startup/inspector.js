'use strict';

// Acts on the options that concern the inspector, before any of the program runs.

const { trustedVariable, watchSignalUrgently } = require('native:process');
const { inWorker } = require('native:host');
const process = require('../core/process');
const { option } = require('../core/options');
const { hooks } = require('../core/probes/inspector');
const { snapshot } = require('../core/snapshot');

const SIGUSR1 = 10;
/** Node's exit code for a debugger that was to be waited for, and cannot come. */
const CANNOT_LISTEN = 12;

/** It takes no async id, which programs could tell from the ids of their own resources. */
const opener = {
  onSignal() {
    require('../node/inspector/server').listen();
  },
};

function waitForDebugger() {
  const server = require('../node/inspector/server');
  if (!server.listen({ mustBeAllowed: true, waits: true })) process.reallyExit(CANNOT_LISTEN);
  server.waitForDebugger();
  if (option('--inspect-brk') || option('--inspect-brk-node')) pauseOnEntry();
  if (option('--inspect-brk-node')) require('../node/inspector/thread').native.pauseOnNextCall();
}

function pauseOnEntry() {
  const { pauseOnNextCall } = require('../node/inspector/thread').native;
  hooks.beforeEntry = () => {
    hooks.beforeEntry = null;
    pauseOnNextCall();
  };
}

function startInspector() {
  if (trustedVariable('NODE_V8_COVERAGE') || option('--cpu-prof') || option('--heap-prof')) {
    require('../node/inspector/recordings').startRecordings();
  }
  if (inWorker()) return;
  if (option('--inspect-port')) require('../node/inspector/address');
  if (!option('--disable-sigusr1') && !option('--process-timeout') && !snapshot.isBuilding)
    watchSignalUrgently(SIGUSR1, opener);
  if (option('--inspect-brk') || option('--inspect-wait') || option('--inspect-brk-node'))
    waitForDebugger();
  else if (option('--inspect')) require('../node/inspector/server').listen();
}

module.exports = { pauseOnEntry, startInspector };
