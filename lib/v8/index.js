'use strict';

const native = require('native:v8');
const { unbuiltMembers } = require('../boot/unbuilt');
const { checkString } = require('../errors/check');
const heap = require('./heap');

/** @param {string} flags */
function setFlagsFromString(flags) {
  checkString(flags, 'flags');
  native.setFlags(flags);
}

/** @param {string} content */
function isStringOneByteRepresentation(content) {
  checkString(content, 'content');
  return native.isOneByte(content);
}

const UNBUILT = `GCProfiler getCppHeapStatistics setHeapProfileNearHeapLimit
  setHeapSnapshotNearHeapLimit`;

module.exports = {
  ...require('./serdes'),
  ...unbuiltMembers(UNBUILT, 'v8'),
  cachedDataVersionTag: native.cachedDataVersionTag,
  getHeapCodeStatistics: heap.getHeapCodeStatistics,
  getHeapSnapshot: heap.getHeapSnapshot,
  getHeapSpaceStatistics: heap.getHeapSpaceStatistics,
  getHeapStatistics: heap.getHeapStatistics,
  writeHeapSnapshot: heap.writeHeapSnapshot,
  isStringOneByteRepresentation,
  setFlagsFromString,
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
