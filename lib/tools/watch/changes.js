'use strict';

// Collects changes of files. It watches their folders, since editors save by replacing a file.

const { watch } = require('../../node/fs');
const { join } = require('../../node/path');
const { setTimeout, clearTimeout } = require('../../core/timers/internal');

/** Milliseconds for the rest of a burst to arrive, such as the steps of one save. */
const BURST = 100;

class Changes {
  /** @type {Map<string, { close(): void }>} */
  #watchers = new Map();
  /** @type {Set<string>} */
  #changed = new Set();
  /** @type {(() => void) | undefined} */
  #onChange;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #matters;

  /** @param {(path: string) => boolean} matters */
  constructor(matters = () => true) {
    this.#matters = matters;
  }

  /** @param {string} folder */
  watchFolder(folder, recursive = false) {
    const key = recursive ? `${folder}/**` : folder;
    if (this.#watchers.has(key)) return;
    const note = (/** @type {string} */ _event, /** @type {string} */ name) => {
      const path = join(folder, name ?? '');
      if (!this.#matters(path)) return;
      this.#changed.add(path);
      this.#onChange?.();
    };
    try {
      this.#watchers.set(key, watch(folder, { recursive }, note));
    } catch (error) {
      // A file may have been loaded from a folder that is gone by now.
      if (/** @type {{ code?: string }} */ (error).code !== 'ENOENT') throw error;
    }
  }

  /** @returns {Promise<Set<string>>} The paths that have changed since the last call, once some have. */
  async next() {
    if (this.#changed.size === 0) await new Promise((wake) => (this.#onChange = () => wake(true)));
    await new Promise((wake) => (this.#timer = setTimeout(wake, BURST)));
    const changed = this.#changed;
    this.#changed = new Set();
    return changed;
  }

  /** Stops watching, until the next `watchFolder`. */
  close() {
    clearTimeout(this.#timer);
    for (const watcher of this.#watchers.values()) watcher.close();
    this.#watchers.clear();
  }
}

module.exports = { Changes };
