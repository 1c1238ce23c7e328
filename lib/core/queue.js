'use strict';

const { listOf } = require('./list');

/** Spent slots are reclaimed once there are this many, and an empty queue keeps no more. */
const SLACK = 32;

/**
 * A first-in, first-out queue that allocates nothing while it stays short. `first` and `shift` are
 * for a queue that is not empty.
 * @template T
 */
class Queue {
  constructor() {
    /** @type {(T | undefined)[]} */
    this.items = listOf(undefined, undefined);
    this.head = 0;
    this.tail = 0;
  }

  get size() {
    return this.tail - this.head;
  }

  get first() {
    return /** @type {T} */ (this.items[this.head]);
  }

  set first(item) {
    this.items[this.head] = item;
  }

  /** @param {T} item */
  push(item) {
    this.items[this.tail++] = item;
  }

  /** @param {T} item */
  unshift(item) {
    if (this.head === 0) {
      // Room for as many again, so that a run of these takes linear time.
      const room = this.tail + 1;
      this.items = /** @type {typeof this.items} */ (Array.from({ length: room })).concat(
        this.items,
      );
      this.head = room;
      this.tail += room;
    }
    this.items[--this.head] = item;
  }

  shift() {
    const { items, head } = this;
    const item = /** @type {T} */ (items[head]);
    items[head] = undefined;
    if (head + 1 === this.tail) {
      this.head = this.tail = 0;
      if (items.length > 2 * SLACK) this.items = [undefined, undefined];
    } else if (++this.head >= SLACK && this.head > 2 * this.size) {
      this.#compact();
    }
    return item;
  }

  /** Into a new array, since V8 has to remember every young item that an old array holds. */
  #compact() {
    const { items, head, size } = this;
    const fresh = new Array(size + SLACK + 1);
    for (let index = 0; index < size; index++) fresh[index] = items[head + index];
    this.items = fresh;
    this.head = 0;
    this.tail = size;
  }

  toArray() {
    return /** @type {T[]} */ (this.items.slice(this.head, this.tail));
  }
}

module.exports = { Queue };
