'use strict';

// Figures and snapshots of the heap.

const native = require('native:v8');
const { checkObject } = require('../errors/check');
const process = require('../process');

let snapshotsWritten = 0;

/** @param {Uint8Array} bytes */
function streamOf(bytes) {
  const stream = new (require('../stream/readable'))({ read() {} });
  stream.push(bytes);
  stream.push(null);
  return stream;
}

/** @param {object} [options] */
function getHeapSnapshot(options = {}) {
  checkObject(options, 'options');
  return streamOf(native.heapSnapshot());
}

function defaultSnapshotName() {
  const local = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000);
  const stamp = local.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '.');
  const { id } = require('../worker_threads/thread').thread;
  return `Heap.${stamp}.${process.pid}.${id}.${`${++snapshotsWritten}`.padStart(3, '0')}.heapsnapshot`;
}

/**
 * @param {any} [file]
 * @param {object} [options]
 */
function writeHeapSnapshot(file = defaultSnapshotName(), options = {}) {
  checkObject(options, 'options');
  require('../fs').writeFileSync(file, native.heapSnapshot(), { mode: 0o600 });
  return file;
}

module.exports = {
  getHeapCodeStatistics: native.heapCodeStatistics,
  getHeapSnapshot,
  getHeapSpaceStatistics: native.heapSpaceStatistics,
  getHeapStatistics: native.heapStatistics,
  streamOf,
  writeHeapSnapshot,
};
