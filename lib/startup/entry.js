'use strict';

// Chooses what the command line asks to run.

const { resolve } = require('../node/path');
const process = require('../core/process');
const { option } = require('../core/options');
const Module = require('../node/module');
const { startSearchPaths } = require('../node/module/commonjs/resolve');
const { startHost } = require('../node/module/host');
const { snapshot } = require('../core/snapshot');
const { announceMain } = require('../node/module/start');

/** Readies the loader of this thread and, unless told not to, runs the `--require` modules. */
function startLoader(withPreloads = true) {
  startHost();
  startSearchPaths();
  if (option('--enable-source-maps')) process.setSourceMapsEnabled(true);
  while (snapshot.isRestored && snapshot.deserializers.length > 0)
    snapshot.deserializers.shift()?.();
  const preloads = option('--require');
  if (withPreloads && preloads?.length) Module._preloadModules(preloads);
  // After the preloads, which may be polyfills.
  if (option('--frozen-intrinsics')) require('./harden').freezeIntrinsics();
  if (option('--experimental-loader')?.length) require('../node/module/hooks').registerLoaders();
}

function runRepl() {
  require('../node/module/inline').afterImports(() =>
    require('../tools/repl/standalone').runRepl(),
  );
}

function runStandardInput() {
  const { stdin } = process;
  if (stdin.isTTY && process.argv[1] !== '-') return runRepl();
  let code = '';
  stdin.setEncoding('utf8');
  stdin.on('data', (/** @type {string} */ chunk) => (code += chunk));
  return stdin.on('end', () => {
    if (option('--check'))
      require('../node/module/check').checkText(code, '[stdin]', option('--input-type'));
    else require('./process/execution').runInline(code, '[stdin]');
  });
}

function runEntry() {
  const code = option('--eval');
  const hasFile = code === undefined && Boolean(process.argv[1]) && process.argv[1] !== '-';
  if (hasFile && !option('--entry-url')) process.argv[1] = resolve(process.argv[1]);
  if (hasFile && option('--require')?.length && !option('--check')) announceMain(process.argv[1]);
  startLoader();
  if (option('--interactive') && !hasFile) runRepl();
  else if (code !== undefined) require('./process/execution').runInline(code, '[eval]');
  else if (!hasFile) runStandardInput();
  else if (option('--check')) require('../node/module/check').checkFile(process.argv[1]);
  else Module.runMain(process.argv[1]);
}

/**
 * Runs a program that is in no file: that of a snapshot, or of a single executable.
 * @param {() => void} main
 */
function runEmbedded(main) {
  startLoader();
  main();
}

module.exports = { runEmbedded, runEntry, startLoader };
