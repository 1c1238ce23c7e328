'use strict';

// What V8 offers of itself: figures and snapshots of the heap, its serialisation format and its
// flags. Profiles and coverage come from the inspector, which loads when one is asked for.

const native = require('native:v8');
const { checkString } = require('../../core/errors/check');
const { option, overrideOption } = require('../../core/options');
const heap = require('./heap');
const seams = require('../../core/seams');
const { nowAndOnRestore } = require('../../core/snapshot');

/** V8 would abort on it. As in Node, it counts only if the command line had it too. */
const ABORT_FLAG = /(?<!\S)--?(no[-_]?)?abort[-_]on[-_]uncaught[-_]exception(?!\S)/g;
/** @type {true | undefined} */
let abortsAtLaunch;
nowAndOnRestore(() => (abortsAtLaunch = option('--abort-on-uncaught-exception')));

/** @param {string} flags */
function setFlagsFromString(flags) {
  checkString(flags, 'flags');
  const forV8 = flags.replace(ABORT_FLAG, (_, negation) => {
    overrideOption('--abort-on-uncaught-exception', negation ? undefined : abortsAtLaunch);
    return '';
  });
  native.setFlags(forV8);
}

/** @param {string} content */
function isStringOneByteRepresentation(content) {
  checkString(content, 'content');
  return native.isOneByte(content);
}

module.exports = {
  ...require('./serdes'),
  GCProfiler: require('./gc-profiler').GCProfiler,
  cachedDataVersionTag: native.cachedDataVersionTag,
  getCppHeapStatistics: heap.getCppHeapStatistics,
  getHeapCodeStatistics: heap.getHeapCodeStatistics,
  getHeapSnapshot: heap.getHeapSnapshot,
  getHeapSpaceStatistics: heap.getHeapSpaceStatistics,
  getHeapStatistics: heap.getHeapStatistics,
  writeHeapSnapshot: heap.writeHeapSnapshot,
  isStringOneByteRepresentation,
  setFlagsFromString,
  setHeapProfileNearHeapLimit: require('./heap-limit').setHeapProfileNearHeapLimit,
  setHeapSnapshotNearHeapLimit: require('./heap-limit').setHeapSnapshotNearHeapLimit,
  queryObjects: (/** @type {Function} */ constructor, /** @type {unknown} */ options = undefined) =>
    seams.queryObjects().queryObjects(constructor, options),
  startCpuProfile: (/** @type {unknown} */ options) =>
    seams.profilers().startProfile('cpu', options),
  startHeapProfile: (/** @type {unknown} */ options) =>
    seams.profilers().startProfile('heap', options),
  stopCoverage: () => seams.recordings().stopCoverage(),
  takeCoverage: () => seams.recordings().takeCoverage(),
  promiseHooks: seams.promiseHooks().promiseHooks,
  startupSnapshot: require('./startup-snapshot'),
};
