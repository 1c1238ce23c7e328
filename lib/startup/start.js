'use strict';

// Loading this file builds what the snapshot holds, so nothing that it loads may read the
// environment, the clock or the working folder. Each thread then calls `connect`, and `start`.

// First, so that every other file finds it whole.
const process = require('../node/process');
const { isApplication, isBuilder } = require('native:options');
const permission = require('native:permission');
const { Hook, inWorker, setBufferPrototype } = require('native:host');
const { dispatch, dispatchNested, leave, enterTopLevel } = require('../core/callback-scope');
const { Buffer } = require('../node/buffer');
const { formatStack } = require('../core/errors/stack');
const { fileError } = require('../core/errors/system');
const { startInspector } = require('./inspector');
const { runEmbedded, runEntry, startLoader } = require('./entry');
const { raiseUncaught } = require('../node/process/errors');
const { emitBeforeExit, exitNaturally } = require('../node/process/exit');
const { option, readOptions } = require('../core/options');
const { describeProcess } = require('../node/process/facts');
const { snapshot } = require('../core/snapshot');
const { drain, inContextOfThrow } = require('../core/ticks');
const { startDiagnostics } = require('./diagnostics');
const { joinParent, startDebugLog } = require('./process/pre_execution');
const { startDeadline, startTracing } = require('../tools/tracing/start');
const { applyGlobalOptions } = require('./globals');

// For the snapshot alone: the first `require` of a public module needs this,
require('./modules');
// and every worker needs these before its program runs.
require('../core/events/event-target');
require('../core/cloneable');
require('../node/worker_threads/errors');
require('../core/thread');

function buildSnapshot() {
  startInspector();
  startLoader();
  require('./snapshot/builder').runBuilder();
}

/** Runs the program, or the tool that the command line puts in its place. */
function runCommand() {
  if (option('--prof-process')) return require('../tools/tick-processor').processLog();
  if (option('--doctor')) return require('../tools/doctor').runDoctor();
  if (option('--precompile')) return require('../tools/precompile').precompile();
  if (option('--cluster')) return require('../tools/supervisor').supervise();
  if (snapshot.isBuilding) return buildSnapshot();
  const isWatched = process.env.GYRE_WATCH_FD !== undefined;
  const isWatching = !isWatched && Boolean(option('--watch') || option('--watch-path'));
  const isTesting = option('--test') === true;
  // A process that only starts others leaves the debugger's port, and tracing, to them.
  if (!isWatching && (!isTesting || option('--test-isolation') === 'none')) {
    startInspector();
    startTracing();
  }
  if (!isWatching) startDiagnostics();
  if (!isWatching) startDeadline();
  startDebugLog();
  joinParent();
  if (isWatched) require('../tools/watch/dependencies').reportToWatcher();
  if (snapshot.main !== undefined) return runEmbedded(snapshot.main);
  if (isApplication()) return runEmbedded(require('./application').runApplication);
  if (isTesting) return require('../tools/test/runner/command').runTests(isWatching, startLoader);
  if (isWatching) return require('../tools/watch/command').watchProgram();
  if (process.argv[1] === 'inspect' && option('--eval') === undefined) {
    return require('../tools/debugger/command').debugProgram(process.argv.slice(2));
  }
  if (option('--experimental-test-coverage')) require('../tools/test/harness').startWithCoverage();
  runEntry();
}

function start() {
  readOptions();
  snapshot.isBuilding = isBuilder();
  setBufferPrototype(Buffer.prototype);
  describeProcess();
  applyGlobalOptions();
  if (option('--disable-proto')) require('../node/vm/proto-access').disableProto(globalThis);
  enterTopLevel();
  if (snapshot.isRestored) snapshot.restorers.splice(0).forEach((restore) => restore());
  if (permission.isMentioned()) require('../node/process/permission').startPermissions();
  if (inWorker()) require('./worker').runWorker();
  else runCommand();
  leave();
  drain();
  if (option('--trace-sync-io')) require('../node/fs/trace').startTracing();
}

/** @type {(error: unknown, place?: import('../core/errors/stack').Place) => void} */
function onUncaught(error, place) {
  inContextOfThrow(() => raiseUncaught(error, false, place));
}

/** @type {(source: unknown, compilation: object) => void} */
function streamWasm(source, compilation) {
  require('../web/fetch/wasm').feedCompilation(source, compilation);
}

/** Lists the functions that the runtime calls. */
function connect() {
  return Object.assign([], {
    [Hook.START]: start,
    [Hook.DISPATCH]: dispatch,
    [Hook.DISPATCH_NESTED]: dispatchNested,
    [Hook.DRAIN]: drain,
    [Hook.UNCAUGHT]: onUncaught,
    [Hook.FORMAT_STACK]: formatStack,
    [Hook.FILE_ERROR]: fileError,
    [Hook.BEFORE_EXIT]: emitBeforeExit,
    [Hook.EXIT]: exitNaturally,
    [Hook.SAVE]: () => require('./snapshot/builder').prepareToSave(),
    [Hook.STREAM_WASM]: streamWasm,
  });
}

// Forgets the library's last match, which programs could read in `RegExp.$1` and its kin.
/^/.test('');

module.exports = { connect };
