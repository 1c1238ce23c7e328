'use strict';

const { ERR_INVALID_ARG_TYPE, ERR_MISSING_OPTION } = require('../../errors');
const { defineInterface } = require('./idl');

/** @param {any} init */
function highWaterMarkOf(init) {
  if (Object(init) !== init) throw ERR_INVALID_ARG_TYPE('init', 'Object', init);
  const { highWaterMark } = init;
  if (highWaterMark === undefined) throw ERR_MISSING_OPTION('init.highWaterMark');
  return +highWaterMark;
}

// Both functions are to be named `size`.
const BY_BYTES = { size: (/** @type {any} */ chunk) => chunk.byteLength };
const BY_COUNT = { size: () => 1 };

class ByteLengthQueuingStrategy {
  #highWaterMark;
  #size = BY_BYTES.size;

  /** @param {any} init */
  constructor(init) {
    this.#highWaterMark = highWaterMarkOf(init);
  }

  get highWaterMark() {
    return this.#highWaterMark;
  }

  get size() {
    return this.#size;
  }
}

class CountQueuingStrategy {
  #highWaterMark;
  #size = BY_COUNT.size;

  /** @param {any} init */
  constructor(init) {
    this.#highWaterMark = highWaterMarkOf(init);
  }

  get highWaterMark() {
    return this.#highWaterMark;
  }

  get size() {
    return this.#size;
  }
}

for (const Strategy of [ByteLengthQueuingStrategy, CountQueuingStrategy]) {
  defineInterface(Strategy, ({ highWaterMark }) => ({ highWaterMark }));
}

module.exports = { ByteLengthQueuingStrategy, CountQueuingStrategy };
