'use strict';

const native = require('native:v8');
const { unbuiltMembers } = require('../boot/unbuilt');
const { checkString } = require('../errors/check');
const { option, overrideOption } = require('../process/options');
const heap = require('./heap');

/** V8 would abort on it. As in Node, it counts only if the command line had it too. */
const ABORT_FLAG = /(?<!\S)--?(no[-_]?)?abort[-_]on[-_]uncaught[-_]exception(?!\S)/g;
const ABORTS_AT_LAUNCH = option('--abort-on-uncaught-exception');

/** @param {string} flags */
function setFlagsFromString(flags) {
  checkString(flags, 'flags');
  const forV8 = flags.replace(ABORT_FLAG, (_, negation) => {
    overrideOption('--abort-on-uncaught-exception', negation ? undefined : ABORTS_AT_LAUNCH);
    return '';
  });
  native.setFlags(forV8);
}

/** @param {string} content */
function isStringOneByteRepresentation(content) {
  checkString(content, 'content');
  return native.isOneByte(content);
}

const UNBUILT = 'getCppHeapStatistics setHeapProfileNearHeapLimit';

module.exports = {
  ...require('./serdes'),
  ...unbuiltMembers(UNBUILT, 'v8'),
  GCProfiler: require('./gc-profiler').GCProfiler,
  cachedDataVersionTag: native.cachedDataVersionTag,
  getHeapCodeStatistics: heap.getHeapCodeStatistics,
  getHeapSnapshot: heap.getHeapSnapshot,
  getHeapSpaceStatistics: heap.getHeapSpaceStatistics,
  getHeapStatistics: heap.getHeapStatistics,
  writeHeapSnapshot: heap.writeHeapSnapshot,
  isStringOneByteRepresentation,
  setFlagsFromString,
  setHeapSnapshotNearHeapLimit: require('./heap-limit').setHeapSnapshotNearHeapLimit,
  queryObjects: (/** @type {Function} */ constructor, /** @type {unknown} */ options) =>
    require('../inspector/query-objects').queryObjects(constructor, options),
  startCpuProfile: (/** @type {unknown} */ options) =>
    require('../inspector/profilers').startProfile('cpu', options),
  startHeapProfile: (/** @type {unknown} */ options) =>
    require('../inspector/profilers').startProfile('heap', options),
  stopCoverage: () => require('../inspector/recordings').stopCoverage(),
  takeCoverage: () => require('../inspector/recordings').takeCoverage(),
  promiseHooks: require('../async_hooks/promise-hooks').promiseHooks,
  startupSnapshot: {
    ...unbuiltMembers(
      'addDeserializeCallback addSerializeCallback setDeserializeMainFunction',
      'v8.startupSnapshot',
    ),
    isBuildingSnapshot: () => false,
  },
};
