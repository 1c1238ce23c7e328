'use strict';

/** @typedef {{ start: number, size: number, id: number }} Extent */

const PAGE = 4096;

/** @param {Extent} extent */
function* pagesOf({ start, size }) {
  for (let page = Math.floor(start / PAGE); page * PAGE < start + size; page++) yield page;
}

/** Which code is at which address. What is added takes the place of all that it overlaps. */
class CodeMap {
  /** @type {Map<number, Set<Extent>>} */
  #pages = new Map();

  /** @param {Extent} extent */
  add(extent) {
    for (const page of pagesOf(extent)) {
      const extents = this.#pages.get(page) ?? new Set();
      for (const other of extents) {
        const overlaps =
          other.start < extent.start + extent.size && extent.start < other.start + other.size;
        if (overlaps) this.remove(other);
      }
      this.#pages.set(page, extents.add(extent));
    }
  }

  /** @param {Extent} extent */
  remove(extent) {
    for (const page of pagesOf(extent)) this.#pages.get(page)?.delete(extent);
  }

  /** @param {number} address */
  at(address) {
    for (const extent of this.#pages.get(Math.floor(address / PAGE)) ?? []) {
      if (extent.start <= address && address < extent.start + extent.size) return extent;
    }
    return undefined;
  }
}

module.exports = { CodeMap };
