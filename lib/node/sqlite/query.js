'use strict';

// A compiled statement and the ways to run it. Statements and tag stores are its two faces.

const binding = require('native:sqlite');
const { markAsHostObject, refuseCloning } = require('../../core/cloneable');
const { INTERNAL, flag, invalidState, refuseConstruction } = require('./arguments');
const { Parameters } = require('./parameters');
const { shapeOf } = require('./rows');

/** How many rows `all()` takes from one native call. */
const BATCH = 256;

/** Where `run()` leaves the number of changes and the last row id, in both forms. */
const outcome = new BigInt64Array(4);
const outcomeNumbers = new Float64Array(outcome.buffer, 16);

const DEFAULT_SETTINGS = {
  returnArrays: false,
  readBigInts: false,
  allowBareNamedParameters: true,
  allowUnknownNamedParameters: false,
};

/** @typedef {typeof DEFAULT_SETTINGS} Settings */

/**
 * @param {import('./arguments').Members} options
 * @returns {Settings}
 */
function readSettings(options, defaults = DEFAULT_SETTINGS) {
  /** @param {keyof Settings} name */
  const read = (name) => flag(options, name, defaults[name]);
  return {
    returnArrays: read('returnArrays'),
    readBigInts: read('readBigInts'),
    allowBareNamedParameters: read('allowBareNamedParameters'),
    allowUnknownNamedParameters: read('allowUnknownNamedParameters'),
  };
}

class Query {
  /** Goes up whenever it starts over, which ends its iterators. */
  round = 0;
  #width = 0;
  /** @type {string[]} */
  #names = [];
  /** @type {ReturnType<typeof shapeOf> | undefined} */
  #shape;

  /**
   * @param {import('./connection').Connection} connection
   * @param {string} sql
   * @param {Settings} settings
   */
  constructor(connection, sql, settings, isPersistent = false) {
    const prepared = connection.perform(binding.prepare, connection.handle, sql, isPersistent);
    this.connection = connection;
    this.handle = prepared[0];
    this.parameters = new Parameters(prepared[1]);
    this.settings = settings;
  }

  /** @param {string[]} names Set by Rust. */
  set columnNames(names) {
    this.#names = names;
    this.#width = names.length;
    this.#shape = undefined;
  }

  checkAlive() {
    if (binding.isFinalized(this.handle)) throw invalidState('statement has been finalized');
  }

  /**
   * @param {unknown[] | undefined} values Given to start over.
   * @param {number} limit
   * @param {boolean} isLast
   * @returns {unknown[]}
   */
  #read(values, limit, isLast) {
    const { connection, handle, settings } = this;
    return connection.perform(
      binding.read,
      handle,
      this,
      values,
      limit,
      isLast,
      settings.readBigInts,
    );
  }

  /**
   * @param {unknown[]} cells
   * @param {number} at
   */
  #row(cells, at) {
    if (!this.settings.returnArrays) return (this.#shape ??= shapeOf(this.#names)).make(cells, at);
    return cells.length === this.#width ? cells : cells.slice(at, at + this.#width);
  }

  /** @param {unknown[]} values */
  run(values) {
    this.round++;
    this.connection.perform(binding.run, this.handle, values, outcome);
    if (this.settings.readBigInts) return { changes: outcome[0], lastInsertRowid: outcome[1] };
    return { changes: outcomeNumbers[0], lastInsertRowid: outcomeNumbers[1] };
  }

  /** @param {unknown[]} values */
  get(values) {
    this.round++;
    const cells = this.#read(values, 1, true);
    return cells.length === 0 ? undefined : this.#row(cells, 0);
  }

  /** @param {unknown[]} values */
  all(values) {
    this.round++;
    const rows = [];
    // A subscriber runs between two batches, and might use this statement.
    const limit = this.connection.isObserved ? 2 ** 32 - 1 : BATCH;
    for (
      let cells = this.#read(values, limit, false);
      ;
      cells = this.#read(undefined, limit, false)
    ) {
      const width = this.#width;
      for (let at = 0; at < cells.length; at += width) rows.push(this.#row(cells, at));
      if (cells.length === 0 || cells.length < limit * width) return rows;
    }
  }

  /** @param {unknown[]} values */
  iterate(values) {
    this.round++;
    this.connection.perform(binding.reset, this.handle, values);
    return new StatementIterator(INTERNAL, this);
  }

  nextRow() {
    const cells = this.#read(undefined, 1, false);
    return cells.length === 0 ? null : this.#row(cells, 0);
  }
}

/** @param {object | null} row */
const iteration = (row) =>
  /** @type {IteratorResult<object, never>} */ ({
    __proto__: null,
    done: row === null,
    value: row,
  });

class StatementIterator extends Iterator {
  #query;
  #round;
  #isDone = false;

  /**
   * @param {unknown} token
   * @param {Query} query
   */
  constructor(token, query) {
    super();
    refuseConstruction(token);
    this.#query = query;
    this.#round = query.round;
  }

  next() {
    if (this.#isDone) return iteration(null);
    if (this.#round !== this.#query.round) {
      throw invalidState(
        'iterator was invalidated by calling get(), all(), run(), or iterate() on the backing statement',
      );
    }
    // After an error the statement is back at its start, and must not run a second time.
    this.#isDone = true;
    const row = this.#query.nextRow();
    this.#isDone = row === null;
    return iteration(row);
  }

  return() {
    const query = this.#query;
    const isCurrent = !this.#isDone && this.#round === query.round;
    this.#isDone = true;
    if (isCurrent) query.connection.perform(binding.reset, query.handle, undefined);
    return iteration(null);
  }
}
refuseCloning(StatementIterator);
markAsHostObject(StatementIterator);

module.exports = { Query, readSettings };
