'use strict';

const { Queue } = require('../../core/queue');

/**
 * A queue that is a single object until it holds two items. A chain of streams has several queues
 * for each link, and most of them never do.
 * @template T
 */
class ShortQueue {
  /** Undefined while the queue is empty. */
  first = /** @type {T} */ (undefined);
  size = 0;
  /** @type {Queue<T> | undefined} */
  #rest;

  /** @param {T} item */
  push(item) {
    if (this.size++ === 0) this.first = item;
    else (this.#rest ??= new Queue()).push(item);
  }

  /** For a queue that is not empty. */
  shift() {
    const item = this.first;
    this.first = /** @type {T} */ (--this.size === 0 ? undefined : this.#rest?.shift());
    return item;
  }
}

module.exports = { ShortQueue };
