'use strict';

// `--experimental-storage-inspection`: a store that tells debuggers of its changes.

const { reportChange } = require('../../node/inspector/storage');

/** @type {(store: import('./storage').Store, isLocal: boolean) => import('./storage').Store} */
const inspected = (store, isLocal) => ({
  count: () => store.count(),
  keys: () => store.keys(),
  keyAt: (index) => store.keyAt(index),
  get: (key) => store.get(key),

  set(key, newValue) {
    const oldValue = store.get(key);
    if (!store.set(key, newValue)) return false;
    const event = oldValue === undefined ? 'domStorageItemAdded' : 'domStorageItemUpdated';
    reportChange(isLocal, event, { key, oldValue, newValue });
    return true;
  },

  remove(key) {
    if (store.get(key) === undefined) return;
    store.remove(key);
    reportChange(isLocal, 'domStorageItemRemoved', { key });
  },

  clear() {
    store.clear();
    reportChange(isLocal, 'domStorageItemsCleared');
  },
});

module.exports = { inspected };
