'use strict';

// Where the bytes of a Buffer come from. Small ones share slabs, since an ArrayBuffer is costly.

const native = require('native:buffer');
const { onRestore, snapshot } = require('../../core/snapshot');

/** @import { BytesConstructor } from './types' */

/** The class of every Buffer. `Buffer` itself is a factory that shares its prototype. */
const Bytes = /** @type {BytesConstructor} */ (
  /** @type {Function} */ (
    class Bytes extends Uint8Array {
      /**
       * Written out because the default constructor spreads its arguments, which is slower.
       * @param {ArrayBuffer} source Or anything else that `Uint8Array` takes.
       * @param {number} [offset]
       * @param {number} [length]
       */
      // oxlint-disable-next-line no-useless-constructor
      constructor(source, offset, length) {
        super(source, offset, length);
      }
    }
  )
);

/** Clearing this much memory is cheaper than the call that avoids it. */
const CHEAP_TO_CLEAR = 2048;
const SLOT_ALIGNMENT = 8;

const pool = {
  /** Its `poolSize` is the size of the next slab. It becomes `Buffer`. */
  settings: { poolSize: 0 },
  /** @type {ArrayBuffer} Null until the first `reserve`. */
  slab: /** @type {never} */ (null),
  /** @type {Uint8Array} The whole slab. */
  bytes: /** @type {never} */ (null),
  used: 0,
  free: 0,
};

/** @type {(size: number) => ArrayBuffer} */
function uninitialized(size) {
  const cleared =
    size <= CHEAP_TO_CLEAR || require('../../core/options').option('--zero-fill-buffers');
  return cleared ? new ArrayBuffer(size) : native.allocateUninitialized(size);
}

/**
 * V8 may drop the ban as it reads a snapshot.
 * @param {WeakRef<ArrayBuffer>} reference
 */
function forbidAgainOnRestore(reference) {
  onRestore(() => {
    const slab = reference.deref();
    if (slab !== undefined) native.forbidDetach(slab);
  });
}

function replaceSlab() {
  const size = (pool.settings.poolSize >>> 3) * SLOT_ALIGNMENT + SLOT_ALIGNMENT;
  const slab = uninitialized(size);
  native.forbidDetach(slab);
  if (snapshot.isBuilding) forbidAgainOnRestore(new WeakRef(slab));
  pool.slab = slab;
  pool.bytes = new Bytes(slab);
  pool.used = 0;
  pool.free = size;
}

/**
 * Makes room for `size` bytes in `pool.bytes` at `pool.used`, unless that is too much to pool.
 * @param {number} size
 */
function reserve(size) {
  if (size >= pool.settings.poolSize >>> 1) return false;
  if (size >= pool.free) replaceSlab();
  return true;
}

/**
 * Hands out the first `size` bytes of what was reserved.
 * @param {number} size
 * @returns {Buffer}
 */
function claim(size) {
  const buffer = new Bytes(pool.slab, pool.used, size);
  const slot = (size + SLOT_ALIGNMENT - 1) & -SLOT_ALIGNMENT;
  pool.used += slot;
  pool.free -= slot;
  return buffer;
}

/**
 * A Buffer with memory of its own and arbitrary contents.
 * @param {number} size
 * @returns {Buffer}
 */
function allocateAlone(size) {
  return new Bytes(size <= CHEAP_TO_CLEAR ? size : uninitialized(size));
}

/**
 * A Buffer with arbitrary contents.
 * @param {number} size An integer.
 * @returns {Buffer}
 */
function allocate(size) {
  return size > 0 && reserve(size) ? claim(size) : allocateAlone(size);
}

/**
 * A Buffer with arbitrary contents whose address is a multiple of `alignment`.
 * @param {number} size
 * @param {number} alignment
 * @returns {Buffer}
 */
function allocateAligned(size, alignment) {
  if (size === 0) return new Bytes(0);
  const memory = uninitialized(size + alignment);
  return new Bytes(memory, native.distanceToAlignment(memory, alignment), size);
}

module.exports = { Bytes, allocate, allocateAligned, allocateAlone, claim, pool, reserve };
