'use strict';

// The state of a ReadableStream of bytes, whose readers may bring their own memory (§4.9.5 of
// Streams). A `Target` is the standard's pull-into descriptor.

const { ERR_INVALID_ARG_VALUE } = require('../../core/errors');
const { rangeError, stateError } = require('./errors');
const { ShortQueue } = require('./short-queue');
const { Source } = require('./source');
const { words } = require('../../core/words');

/** @import { ReadableStreamBYOBRequest } from './controllers' */
/** @import { Read } from './source' */

/**
 * The memory that a source may fill. Its `source` and `view` are cleared when it is withdrawn.
 * @typedef {object} Offer
 * @property {ByteSource | undefined} source
 * @property {Uint8Array | null} view
 * @property {ReadableStreamBYOBRequest | undefined} request Made when a program asks for it.
 */

/**
 * @typedef {{
 *   new (buffer: ArrayBuffer, offset: number, length: number): ArrayBufferView,
 *   BYTES_PER_ELEMENT?: number,
 * }} ViewClass
 */

const typedArrayName = /** @type {{ get(): string }} */ (
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag)
).get;

const KINDS = `Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float16 Float32 Float64
  BigInt64 BigUint64`;

/** @type {Record<string, ViewClass | undefined>} */
const VIEWS = { __proto__: /** @type {never} */ (null) };
for (const kind of words(KINDS)) {
  VIEWS[`${kind}Array`] = Reflect.get(globalThis, `${kind}Array`);
}

/**
 * Takes memory away from whoever else can see it.
 * @param {ArrayBufferLike} buffer
 * @returns {ArrayBuffer}
 */
function takeOwnership(buffer) {
  return /** @type {ArrayBuffer} */ (buffer).transferToFixedLength();
}

/** The memory of one read, while it is being filled. */
class Target {
  filled = 0;
  /** Its reader has let go, so what the source writes here joins the queue. */
  orphaned = false;

  /**
   * @param {ArrayBufferView} view
   * @param {number} least How many elements make the read complete.
   * @param {boolean} isOurs Nobody else has seen the view.
   */
  constructor(view, least, isOurs) {
    /** @type {ViewClass} */
    this.View = VIEWS[typedArrayName.call(view)] ?? DataView;
    this.unit = this.View.BYTES_PER_ELEMENT ?? 1;
    this.least = least * this.unit;
    this.offset = view.byteOffset;
    this.length = view.byteLength;
    this.buffer = isOurs ? /** @type {ArrayBuffer} */ (view.buffer) : takeOwnership(view.buffer);
    this.bufferLength = this.buffer.byteLength;
  }

  /** The part that is still to be filled. */
  get room() {
    return new Uint8Array(this.buffer, this.offset + this.filled, this.length - this.filled);
  }

  /** @returns {ArrayBufferView} */
  get result() {
    return new this.View(this.buffer, this.offset, this.filled / this.unit);
  }

  /** @param {number} count Removes that many bytes from the end of what is filled. */
  removeLast(count) {
    this.filled -= count;
    return new Uint8Array(this.buffer, this.offset + this.filled, count).slice();
  }
}

/** @extends {Source<Uint8Array>} */
class ByteSource extends Source {
  /** @type {Offer | undefined} */
  #offer;
  /** @type {ShortQueue<Target>} */
  #targets = new ShortQueue();
  #intoViews = false;
  #autoSize;

  /**
   * @param {number} highWaterMark
   * @param {number} [autoSize] Of the memory that is offered to the source for a plain read.
   */
  constructor(highWaterMark, autoSize) {
    super(highWaterMark);
    this.#autoSize = autoSize;
  }

  /** The memory that the source may fill, valid until it responds or enqueues. */
  get offer() {
    if (this.#offer === undefined && this.#targets.size > 0) {
      this.#offer = { source: this, view: this.#targets.first.room, request: undefined };
    }
    return this.#offer;
  }

  #withdrawOffer() {
    if (this.#offer === undefined) return;
    this.#offer.source = undefined;
    this.#offer.view = null;
    this.#offer = undefined;
  }

  get readsIntoViews() {
    return this.#intoViews;
  }

  /** Whether the next chunk stays out of a program's hands, and so needs no memory of its own. */
  get hidesNextChunk() {
    return this.reads.size > 0 && this.#targets.size === 0 && this.reads.first.hidesChunks === true;
  }

  /** @param {Uint8Array} chunk */
  sizeOfTaken(chunk) {
    return chunk.length;
  }

  /** @param {Uint8Array} bytes */
  #store(bytes) {
    if (bytes.length === 0) return;
    this.chunks.push(bytes);
    this.queuedSize += bytes.length;
  }

  /** @param {ArrayBufferView} view Its buffer is detached. */
  enqueueForeign(view) {
    const { byteOffset, byteLength } = view;
    this.enqueue(new Uint8Array(takeOwnership(view.buffer), byteOffset, byteLength));
  }

  /** @param {Uint8Array} bytes Not empty. Unless `hidesNextChunk`, the reader may keep or detach its buffer. */
  enqueue(bytes) {
    if (!this.isOpen) return;
    /** @type {Target | undefined} */
    const target = this.#targets.first;
    if (target !== undefined) {
      if (target.buffer.detached) throw stateError('Destination ArrayBuffer is detached');
      this.#reclaim(target);
      if (target.orphaned) this.#store(this.#targets.shift().removeLast(target.filled));
    }
    this.#store(bytes);
    if (this.#intoViews) this.#serveTargets([]);
    else this.#serveChunks();
    this.pullIfWanted();
  }

  /** @param {Target} target */
  #reclaim(target) {
    if (this.#offer === undefined) return;
    // Only a program's own source has to be kept from writing later.
    if (this.#offer.request !== undefined) target.buffer = takeOwnership(target.buffer);
    this.#withdrawOffer();
  }

  /** Gives whole chunks to plain reads, whose own memory is then not needed. */
  #serveChunks() {
    while (!this.#intoViews && this.reads.size > 0 && this.chunks.size > 0) {
      if (this.#targets.size > 0) this.#targets.shift();
      const chunk = this.chunks.shift();
      this.queuedSize -= chunk.length;
      this.reads.shift().onChunk(chunk);
    }
  }

  /**
   * Copies what is queued into the memory of the reads that wait.
   * @param {Target[]} complete Targets that are filled already.
   */
  #serveTargets(complete) {
    // All copying comes first, since delivery can run a program's code.
    while (this.#targets.size > 0 && this.chunks.size > 0 && this.#fill(this.#targets.first)) {
      complete.push(this.#targets.shift());
    }
    this.#deliver(complete);
  }

  /** @param {Target[]} targets */
  #deliver(targets) {
    const isOver = this.state === 'closed';
    const reads = targets.map(() => this.reads.shift());
    targets.forEach(({ result }, at) =>
      isOver ? reads[at].onEnd(result) : reads[at].onChunk(result),
    );
  }

  /**
   * Moves queued bytes into a target, and tells whether that completes it.
   * @param {Target} target
   */
  #fill(target) {
    const reachable = Math.min(target.length, target.filled + this.queuedSize);
    const whole = reachable - (reachable % target.unit);
    const isComplete = whole >= target.least;
    const count = (isComplete ? whole : reachable) - target.filled;
    const { room } = target;
    for (let copied = 0; copied < count;) {
      let chunk = this.chunks.first;
      if (chunk.length > count - copied) {
        this.chunks.first = chunk.subarray(count - copied);
        chunk = chunk.subarray(0, count - copied);
      } else {
        this.chunks.shift();
      }
      room.set(chunk, copied);
      copied += chunk.length;
    }
    target.filled += count;
    this.queuedSize -= count;
    return isComplete;
  }

  /** @param {Read} read */
  wait(read) {
    this.#intoViews = false;
    if (this.#autoSize !== undefined) {
      try {
        this.#targets.push(new Target(new Uint8Array(this.#autoSize), 1, true));
      } catch (error) {
        return read.onError(error);
      }
    }
    super.wait(read);
  }

  /**
   * @param {ArrayBufferView} view
   * @param {number} least
   * @param {Read} read
   */
  readInto(view, least, read) {
    this.disturbed = true;
    if (this.state === 'errored') return read.onError(this.error);
    let target;
    try {
      target = new Target(view, least, false);
    } catch (error) {
      return read.onError(error);
    }
    this.#intoViews = true;
    if (this.#targets.size === 0) {
      if (this.state === 'closed') return read.onEnd(target.result);
      if (this.chunks.size > 0 && this.#fill(target)) {
        this.afterTaking();
        return read.onChunk(target.result);
      }
      if (this.closing) {
        this.fail(stateError('Partial read'));
        return read.onError(this.error);
      }
    }
    this.#targets.push(target);
    this.reads.push(read);
    if (this.#targets.size === 1) this.pullIfWanted();
  }

  /** @param {number} count The source has written that many bytes into the offer. */
  respond(count) {
    const target = this.#targets.first;
    if ((count === 0) !== (this.state === 'closed')) {
      throw ERR_INVALID_ARG_VALUE('bytesWritten', count);
    }
    if (target.filled + count > target.length) throw rangeError('bytesWritten', count);
    this.#reclaim(target);
    this.#accept(target, count);
  }

  /** @param {ArrayBufferView} view The offer's memory, perhaps moved, and how much is written. */
  respondWith(view) {
    const target = this.#targets.first;
    const count = view.byteLength;
    if ((count === 0) !== (this.state === 'closed')) {
      throw stateError(count === 0 ? 'View is zero-length' : 'View is not zero-length');
    }
    const isInPlace =
      view.byteOffset === target.offset + target.filled &&
      view.buffer.byteLength === target.bufferLength;
    if (!isInPlace || target.filled + count > target.length) throw rangeError('view', view);
    target.buffer = takeOwnership(view.buffer);
    this.#withdrawOffer();
    this.#accept(target, count);
  }

  /**
   * @param {Target} target
   * @param {number} count
   */
  #accept(target, count) {
    target.filled += count;
    if (target.orphaned) this.#targets.shift();
    if (this.state === 'closed') {
      this.#deliver(Array.from({ length: this.reads.size }, () => this.#targets.shift()));
    } else if (target.orphaned) {
      this.#store(target.removeLast(target.filled));
      this.#serveTargets([]);
      this.#serveChunks();
    } else if (target.filled >= target.least) {
      this.#targets.shift();
      const excess = target.filled % target.unit;
      if (excess > 0) this.#store(target.removeLast(excess));
      this.#serveTargets([target]);
    }
    this.pullIfWanted();
  }

  close() {
    const target = this.#targets.first;
    if (this.isOpen && this.chunks.size === 0 && target && target.filled % target.unit !== 0) {
      this.fail(stateError('Partial read'));
      throw this.error;
    }
    super.close();
  }

  /** Closes, and gives back the views of the reads that wait. */
  end() {
    try {
      this.close();
    } catch {
      return; // The reader has been told.
    }
    if (this.state === 'closed' && this.#targets.size > 0) this.respond(0);
  }

  discard() {
    super.discard();
    this.#withdrawOffer();
    if (this.#targets.size > 0) this.#targets = new ShortQueue();
  }

  unlock() {
    // The source may be writing into the first.
    const target = this.#targets.first;
    if (target !== undefined) {
      target.orphaned = true;
      this.#targets = new ShortQueue();
      this.#targets.push(target);
    }
    super.unlock();
  }
}

module.exports = { ByteSource };
