'use strict';

// The kernel's side of a watcher: the watches that it holds, and their events.

const native = require('native:fs');
const { Resource } = require('../../../core/callback-scope');
const { track, untrack } = require('../../../core/resources');

/** Bits of an inotify event. */
const MASK = {
  MODIFIED: 0x2,
  ATTRIBUTES: 0x4,
  LEFT: 0x40 | 0x200,
  ARRIVED: 0x80 | 0x100,
  /** The kernel has dropped the watch, with its file. */
  ENDED: 0x8000,
  FOLDER: 0x4000_0000,
};

/** @typedef {(watch: number | undefined, mask: number, name: Buffer) => void} Listener */

let lastId = 0;
let referencedCount = 0;

class Source extends Resource {
  #id = ++lastId;
  #owner;
  /** @type {Set<number | undefined>} */
  #watches = new Set();
  #referenced = false;
  #closed = false;
  /** @type {Listener} A missing watch means that events were lost. */
  listener = /** @type {never} */ (undefined);

  /** @param {object} owner The watcher that the program holds. */
  constructor(owner) {
    super('FSEVENTWRAP');
    this.#owner = owner;
  }

  get owner() {
    return this.#owner;
  }

  /**
   * @param {import('../arguments').Path} path
   * @returns {number} The same for every path to one file.
   */
  add(path) {
    const watch = native.addWatch(path, this.#id, this);
    this.#watches.add(watch);
    return watch;
  }

  /** @param {number | undefined} watch */
  remove(watch) {
    if (this.#watches.delete(watch)) native.removeWatch(/** @type {number} */ (watch), this.#id);
  }

  /** @type {Listener} */
  onEvent(watch, mask, name) {
    if (this.#closed || (watch !== undefined && !this.#watches.has(watch))) return;
    if (mask & MASK.ENDED) this.remove(watch);
    this.listener(watch, mask, name);
  }

  hasRef() {
    return this.#referenced;
  }

  /** @param {boolean} referenced */
  setRef(referenced) {
    if (this.#closed || referenced === this.#referenced) return;
    this.#referenced = referenced;
    referencedCount += referenced ? 1 : -1;
    native.keepAliveForWatches(referencedCount > 0);
    if (referenced) track(this, 'FSEventWrap');
    else untrack(this);
  }

  close() {
    this.setRef(false);
    this.#closed = true;
    for (const watch of this.#watches) this.remove(watch);
    this.emitDestroy();
  }
}

/** @param {number} mask */
const eventType = (mask) => (mask & ~(MASK.MODIFIED | MASK.ATTRIBUTES) ? 'rename' : 'change');

module.exports = { MASK, Source, eventType };
