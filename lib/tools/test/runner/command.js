'use strict';

// `--test`

const { ERR_INVALID_ARG_VALUE } = require('../../../core/errors');
const Module = require('../../../node/module');
const process = require('../../../core/process');
const { option } = require('../../../core/options');
const { setImmediate } = require('../../../core/timers/internal');
const { debuglog } = require('../../../core/debuglog');
const { importModule } = require('../load');
const { crash, openOutput, reportsToRunner } = require('../output');
const { Harness } = require('../harness');
const { settingsOfCommandLine } = require('../settings');
const { missingFiles } = require('./discovery');
const { readRunOptions } = require('./options');
const { Runner } = require('./runner');

function readShard() {
  const text = option('--test-shard');
  if (text === undefined) return undefined;
  const [, index, total] = /^(\d+)\/(\d+)$/.exec(text) ?? [];
  if (index === undefined) {
    throw ERR_INVALID_ARG_VALUE('--test-shard', text, 'must be in the form of <index>/<total>');
  }
  return { index: Number(index), total: Number(total) };
}

function readConcurrency() {
  if (option('--test-isolation') === 'none') return 1;
  if (option('--inspect') || option('--inspect-brk') || option('--inspect-wait')) {
    process.stderr.write(
      'Warning: Using the inspector with --test forces running at a concurrency of 1. ' +
        'Use the inspectPort option to run with concurrency\n',
    );
    return 1;
  }
  return Number(option('--test-concurrency') ?? 0) || true;
}

/**
 * Holds events back until the loop turns, so that the report does not cut into what tests print.
 * @param {import('../types').Emit} emit
 * @returns {import('../types').Emit}
 */
function batched(emit) {
  /** @type {Parameters<import('../types').Emit>[]} */
  const held = [];
  const flush = () => held.splice(0).forEach(([type, data]) => emit(type, data));
  return (type, data) => {
    if (held.push([type, data]) === 1) setImmediate(flush);
    if (type === 'test:summary') flush();
  };
}

async function preload() {
  Module._preloadModules(option('--require'));
  for (const specifier of option('--import') ?? []) await importModule(specifier);
}

/**
 * @param {boolean} watch
 * @param {(withPreloads: boolean) => void} startLoader
 */
function runTests(watch, startLoader) {
  const globPatterns = process.argv.slice(1);
  const missing = missingFiles(globPatterns, process.cwd());
  if (missing.length > 0) {
    process.stderr.write(`Could not find '${missing.join(', ')}'\n`);
    process.exit(1);
  }
  const settings = settingsOfCommandLine();
  if (reportsToRunner) settings.globalSetupPath = undefined;
  const given = {
    concurrency: readConcurrency(),
    timeout: settings.timeout,
    isolation: option('--test-isolation'),
    shard: readShard(),
    globPatterns,
    watch,
  };
  debuglog('test_runner')('options: %O', given);
  const options = { ...readRunOptions(given), settings };
  if (option('--experimental-test-coverage')) {
    options.coverage = require('../coverage').coverageOfCommandLine();
  }
  const { isLocal } = options;

  // The `--require` modules run here too, since reporters may need them. Tests that they declare
  // are reported by the files' processes.
  if (!isLocal) new Harness(settings, () => {}).detach();
  startLoader(!isLocal);
  const output = openOutput();
  const runner = new Runner(options, isLocal ? batched(output.emit) : output.emit);
  let isInterrupted = false;
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => {
      process.exitCode = 1;
      isInterrupted = true;
      if (isLocal) process.exit();
      runner.interrupt();
    });
  }
  runner
    .run({ preload, ownsProcess: true })
    .then(() => output.close(settings.forceExit || isInterrupted), crash);
}

module.exports = { runTests };
