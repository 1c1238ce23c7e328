'use strict';

// What a thread writes to files as it ends: `--cpu-prof`, `--heap-prof` and `NODE_V8_COVERAGE`.

const { trustedVariable, writeError } = require('native:process');
const fs = require('../fs');
const { features } = require('../module/host');
const { dirname, resolve } = require('../path');
const process = require('../../core/process');
const { option } = require('../../core/options');
const { diagnosticFileName } = require('../v8/file-name');
const { thread } = require('../../core/thread');
const { hooks } = require('../../core/probes/inspector');
const { Probe } = require('./probe');
const { PROFILERS } = require('./profilers');
const { native } = require('./thread');
const { onRestore } = require('../../core/snapshot');

// Programs patch these, to mock the disk or the clock.
const { mkdirSync, writeFileSync } = fs;
const { now } = Date;
const { stringify } = JSON;

/** @type {Set<() => void>} */
const savers = new Set();
/** @type {{ probe: Probe, folder: string, lastTime: number } | undefined} */
let coverage;

function saveAll() {
  for (const saver of savers) {
    savers.delete(saver);
    saver();
  }
}

/** @param {() => void} saver */
function saveAtEnd(saver) {
  savers.add(saver);
  if (hooks.beforeSelfKill !== null) return;
  hooks.beforeSelfKill = saveAll;
  native.runAtExit(saveAll);
}

/**
 * A failure is reported, and does not change how the program ends.
 * @param {string} file
 * @param {() => string} produce
 */
function save(file, produce) {
  try {
    const text = produce();
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  } catch (error) {
    writeError(`Failed to write ${file}: ${/** @type {Error} */ (error).message}\n`);
  }
}

/**
 * @param {'cpu' | 'heap'} kind
 * @param {string} prefix
 * @param {object} params
 */
function recordProfile(kind, prefix, params) {
  const folder = option(`--${kind}-prof-dir`) ?? option('--diagnostic-dir') ?? '';
  const name = option(`--${kind}-prof-name`)?.replaceAll('${pid}', `${process.pid}`);
  const file = resolve(folder, name ?? diagnosticFileName(prefix, `${kind}profile`));
  const stop = PROFILERS[kind].start(params);
  saveAtEnd(() => save(file, stop));
}

/** @type {(name: keyof CommandLineOptions, usual: number) => number} */
function interval(name, usual) {
  const value = Math.min(Number.parseInt(/** @type {string} */ (option(name)), 10), 2 ** 31 - 1);
  return value > 0 ? value : usual;
}

/** Writes the counts since the last call. */
function takeCoverage() {
  if (coverage === undefined) return;
  const { probe, folder } = coverage;
  // Two files of one millisecond must not share a name.
  coverage.lastTime = Math.max(now(), coverage.lastTime + 1);
  const file = resolve(folder, `coverage-${process.pid}-${coverage.lastTime}-${thread.id}.json`);
  save(file, () => {
    const counts = probe.ask('Profiler.takePreciseCoverage');
    const maps = require('../module/source-maps').mapsForCoverage();
    return stringify({ ...counts, 'source-map-cache': maps });
  });
}

function stopCoverage() {
  coverage?.probe.close();
  coverage = undefined;
}

/** @param {string} folder */
function recordCoverage(folder) {
  coverage = { probe: new Probe(), folder, lastTime: 0 };
  features.coverage = true;
  coverage.probe.ask('Profiler.enable');
  coverage.probe.ask('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  saveAtEnd(takeCoverage);
}

// The builder's recordings have been written.
onRestore(() => {
  coverage = undefined;
  features.coverage = false;
  hooks.beforeSelfKill = null;
});

function startRecordings() {
  const folder = trustedVariable('NODE_V8_COVERAGE');
  // Children inherit the folder, wherever they run.
  if (folder) recordCoverage((process.env.NODE_V8_COVERAGE = resolve(folder)));
  if (option('--heap-prof')) {
    recordProfile('heap', 'Heap', { samplingInterval: interval('--heap-prof-interval', 524288) });
  }
  if (option('--cpu-prof')) {
    recordProfile('cpu', 'CPU', { interval: interval('--cpu-prof-interval', 1000) });
  }
}

module.exports = { recordCoverage, startRecordings, stopCoverage, takeCoverage };
