'use strict';

// The order of timeouts. Those of one length fall due in the order they were set, so each length
// has a plain queue, and only the queues need sorting.

/** @import { Timeout } from './timeout' */
/** @typedef {Timeout | Queue} Link */

/** A ring of timeouts that starts and ends at the queue itself. */
class Queue {
  /**
   * @param {number} duration
   * @param {number} due No timeout in the queue falls due before this.
   */
  constructor(duration, due) {
    /** @type {Link} */
    this._idlePrev = this;
    /** @type {Link} */
    this._idleNext = this;
    this.duration = duration;
    this.due = due;
    /** Of two queues that are due together, the one that was scheduled first runs first. */
    this.turn = ++turns;
    this.place = heap.length;
    this.isSpare = false;
  }
}

let turns = 0;

/** @type {Queue[]} */
const heap = [];
/** @type {Map<number, Queue>} */
const byDuration = new Map();
/**
 * @type {Queue[]} The last that became empty. They stay, because programs set and clear the same
 * few lengths again and again.
 */
const spares = [];
const MOST_SPARES = 32;

/** @type {(a: Queue, b: Queue) => boolean} */
const precedes = (a, b) => a.due < b.due || (a.due === b.due && a.turn < b.turn);

/**
 * Moves a queue up or down the heap to where it belongs.
 * @param {Queue} queue
 */
function settle(queue) {
  for (;;) {
    const { place } = queue;
    let other = place > 0 ? heap[(place - 1) >> 1] : queue;
    if (!precedes(queue, other)) {
      const left = 2 * place + 1;
      if (left >= heap.length) return;
      other =
        left + 1 < heap.length && precedes(heap[left + 1], heap[left])
          ? heap[left + 1]
          : heap[left];
      if (!precedes(other, queue)) return;
    }
    queue.place = other.place;
    other.place = place;
    heap[queue.place] = queue;
    heap[place] = other;
  }
}

/** @type {(queue: Queue, due: number) => void} */
function postpone(queue, due) {
  queue.due = due;
  queue.turn = ++turns;
  settle(queue);
}

/** @param {Queue} queue */
function discardIfEmpty(queue) {
  if (queue._idleNext !== queue || queue.place < 0) return;
  const last = /** @type {Queue} */ (heap.pop());
  if (last !== queue) {
    heap[(last.place = queue.place)] = last;
    settle(last);
  }
  queue.place = -1;
  byDuration.delete(queue.duration);
}

/**
 * @param {Timeout} timeout
 * @param {number} duration
 * @param {number} due
 */
function add(timeout, duration, due) {
  let queue = byDuration.get(duration);
  if (queue === undefined) {
    queue = new Queue(duration, due);
    byDuration.set(duration, queue);
    heap.push(queue);
    settle(queue);
  } else if (queue._idleNext === queue) {
    postpone(queue, due);
  }
  const last = queue._idlePrev;
  timeout._idlePrev = last;
  timeout._idleNext = queue;
  last._idleNext = timeout;
  queue._idlePrev = timeout;
}

/** @param {Timeout} timeout */
function remove(timeout) {
  const previous = /** @type {Link} */ (timeout._idlePrev);
  const next = timeout._idleNext;
  if (next === null) return;
  previous._idleNext = next;
  next._idlePrev = previous;
  timeout._idlePrev = timeout._idleNext = null;
  // Both neighbours are the same only if they are the queue.
  const queue = /** @type {Queue} */ (next);
  if (previous === next && !queue.isSpare) keepAsSpare(queue);
}

/** @param {Queue} queue */
function keepAsSpare(queue) {
  queue.isSpare = true;
  if (spares.push(queue) <= MOST_SPARES) return;
  const oldest = /** @type {Queue} */ (spares.shift());
  oldest.isSpare = false;
  discardIfEmpty(oldest);
}

/**
 * Removes and returns a timeout that is due, or null.
 * @param {number} now
 */
function takeDue(now) {
  while (heap.length > 0 && heap[0].due <= now) {
    const queue = heap[0];
    const timeout = /** @type {Timeout} */ (queue._idleNext);
    if (queue._idleNext === queue) {
      discardIfEmpty(queue);
    } else if (timeout._idleStart + queue.duration > now) {
      postpone(queue, timeout._idleStart + queue.duration);
    } else {
      remove(timeout);
      return timeout;
    }
  }
  return null;
}

/** When to call `takeDue` next. */
function nextDue() {
  return heap.length > 0 ? heap[0].due : Infinity;
}

/** @param {number} time Is added to every time in the schedule. */
function shift(time) {
  for (const queue of heap) {
    queue.due += time;
    for (let link = queue._idleNext; link !== queue; link = /** @type {Link} */ (link._idleNext)) {
      /** @type {Timeout} */ (link)._idleStart += time;
    }
  }
}

module.exports = { add, nextDue, remove, shift, takeDue };
