'use strict';

// Figures and snapshots of the heap.

const native = require('native:v8');
const { checkObject, checkOneOf } = require('../../core/errors/check');
const { withLength } = require('../../core/members');
const { option } = require('../../core/options');

const figures = new Float64Array(15);

function getHeapStatistics() {
  native.readHeapStatistics(figures);
  return {
    total_heap_size: figures[0],
    total_heap_size_executable: figures[1],
    total_physical_size: figures[2],
    total_available_size: figures[3],
    used_heap_size: figures[4],
    heap_size_limit: figures[5],
    malloced_memory: figures[6],
    peak_malloced_memory: figures[7],
    does_zap_garbage: figures[8],
    number_of_native_contexts: figures[9],
    number_of_detached_contexts: figures[10],
    total_global_handles_size: figures[11],
    used_global_handles_size: figures[12],
    external_memory: figures[13],
    total_allocated_bytes: figures[14],
  };
}

/** @param {unknown} [type] */
function getCppHeapStatistics(type = 'detailed') {
  checkOneOf(type, 'type', ['brief', 'detailed']);
  return native.cppHeapStatistics(type === 'detailed');
}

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

/** @param {'heapsnapshot' | 'heapprofile'} extension */
function defaultFileName(extension) {
  const name = require('./file-name').diagnosticFileName('Heap', extension);
  return require('../path').join(option('--diagnostic-dir') ?? '', name);
}

/**
 * @template {import('../fs/types').PathLike} [File=string]
 * @param {File | string} [file]
 * @param {object} [options]
 */
function writeHeapSnapshot(file = defaultFileName('heapsnapshot'), options = {}) {
  const path = require('../fs/arguments').toPath(file);
  checkObject(options, 'options');
  const { closeSync, openSync } = require('../fs');
  const fd = openSync(path, 'w', 0o600);
  try {
    native.writeHeapSnapshot(fd);
  } finally {
    closeSync(fd);
  }
  return file;
}

withLength(getHeapSnapshot, 1);
withLength(writeHeapSnapshot, 2);

module.exports = {
  defaultFileName,
  getCppHeapStatistics,
  getHeapCodeStatistics: native.heapCodeStatistics,
  getHeapSnapshot,
  getHeapSpaceStatistics: native.heapSpaceStatistics,
  getHeapStatistics,
  streamOf,
  writeHeapSnapshot,
};
