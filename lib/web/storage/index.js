'use strict';

// The globals `localStorage` and `sessionStorage`, of HTML's Web Storage. Both are the proxy of
// `storage.js` over a store: a SQLite file for the first, and a Map for the second.

const { resolve } = require('../../node/path');
const process = require('../../core/process');
const { option } = require('../../core/options');
const { Storage, createStorage } = require('./storage');

/** @type {(store: import('./storage').Store, isLocal: boolean) => InstanceType<typeof Storage>} */
function open(store, isLocal) {
  const isInspected = option('--experimental-storage-inspection');
  return createStorage(isInspected ? require('./inspected').inspected(store, isLocal) : store);
}

function openSessionStorage() {
  return open(new (require('./memory-store').MemoryStore)(), false);
}

function openLocalStorage() {
  const path = option('--localstorage-file');
  if (path) {
    const { FileStore } = require('./file-store');
    return open(new FileStore(path === ':memory:' ? path : resolve(path)), true);
  }
  const message = 'localStorage is not available because --localstorage-file was not provided.';
  process.emitWarning(message, 'ExperimentalWarning');
  return undefined;
}

module.exports = { Storage, openLocalStorage, openSessionStorage };
