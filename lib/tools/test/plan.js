'use strict';

const { ERR_INVALID_ARG_TYPE } = require('../../core/errors');
const { checkNumber, checkObject, checkUint32 } = require('../../core/errors/check');
const { setTimeout, clearTimeout } = require('../../core/timers/internal');
const { failure } = require('./failure');

const GRACE_TURNS = 2;

/** How many assertions and subtests a test has promised. */
class Plan {
  #seen = 0;
  #wanted;
  /** @type {boolean | number} */
  #wait;
  /** @type {(() => void) | undefined} */
  #onMet;

  /**
   * @param {unknown} count
   * @param {unknown} [options]
   */
  constructor(count, options = {}) {
    checkUint32(count, 'count');
    checkObject(options, 'options');
    const { wait = false } = options;
    if (typeof wait === 'number') checkNumber(wait, 'options.wait', 0, 2 ** 31 - 1);
    else if (typeof wait !== 'boolean') {
      throw ERR_INVALID_ARG_TYPE('options.wait', ['boolean', 'number'], wait);
    }
    this.#wanted = count;
    this.#wait = wait;
  }

  count() {
    if (++this.#seen === this.#wanted) this.#onMet?.();
  }

  /** Resolves to the failure, if the plan was not kept. */
  async verify() {
    // As in Node, assertions count that come a few microtasks after the test's end.
    for (let turn = 0; turn < GRACE_TURNS; turn++) await undefined;
    if (this.#wait && this.#seen < this.#wanted) {
      const { promise, resolve } = Promise.withResolvers();
      this.#onMet = () => resolve(true);
      const timer = this.#wait === true ? undefined : setTimeout(resolve, this.#wait, false);
      const met = await promise;
      clearTimeout(timer);
      if (!met) {
        const shortfall = `with ${this.#seen} assertions when expecting ${this.#wanted}`;
        return failure('testTimeoutFailure', `plan timed out after ${this.#wait}ms ${shortfall}`);
      }
    }
    if (this.#seen === this.#wanted) return undefined;
    const text = `plan expected ${this.#wanted} assertions but received ${this.#seen}`;
    return failure('testCodeFailure', text);
  }
}

module.exports = { Plan };
