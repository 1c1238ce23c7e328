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

const UNBUILT = `GCProfiler getCppHeapStatistics queryObjects setHeapProfileNearHeapLimit
  setHeapSnapshotNearHeapLimit startCpuProfile startHeapProfile stopCoverage takeCoverage`;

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
  promiseHooks: require('../async_hooks/promise-hooks').promiseHooks,
  startupSnapshot: {
    ...unbuiltMembers(
      'addDeserializeCallback addSerializeCallback setDeserializeMainFunction',
      'v8.startupSnapshot',
    ),
    isBuildingSnapshot: () => false,
  },
};
