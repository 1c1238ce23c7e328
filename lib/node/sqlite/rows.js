'use strict';

// From a flat list of cells to rows.

const { compileEntryScript, runEntryScript } = require('native:module');

const { create, setPrototypeOf } = Object;
const { stringify } = JSON;

const MOST_SHAPES = 1000;
/** Compiling a constructor takes as long as it saves on about this many rows. */
const ROWS_BEFORE_COMPILING = 100;

/** @typedef {new (cells: unknown[], at: number) => object} RowMaker */

/** The rows that have the same columns. */
class RowShape {
  #names;
  #count = 0;
  /** @type {RowMaker | undefined} */
  #Maker;

  /** @param {string[]} names */
  constructor(names) {
    this.#names = names;
  }

  /** @type {(cells: unknown[], at: number) => object} */
  make(cells, at) {
    if (this.#Maker !== undefined) return new this.#Maker(cells, at);
    const names = this.#names;
    if (++this.#count === ROWS_BEFORE_COMPILING) this.#Maker = compileMaker(names);
    const row = create(null);
    for (let i = 0; i < names.length; i++) row[names[i]] = cells[at + i];
    return row;
  }
}

/**
 * A constructor gives all rows one hidden class, where V8 would make a slow dictionary of an object
 * that starts without a prototype. Removing it is cheapest while the row is still empty.
 * @param {string[]} names
 * @returns {RowMaker}
 */
function compileMaker(names) {
  const fields = names.map((name, i) => `this[${stringify(name)}] = cells[at + ${i}];`);
  const text = `(setPrototypeOf) => function Object(cells, at) {
    setPrototypeOf(this, null);
    ${fields.join('')}
  }`;
  return runEntryScript(compileEntryScript(text, 'node:sqlite'))(setPrototypeOf);
}

/** @type {Map<string, RowShape>} */
const shapes = new Map();

/** @param {string[]} names */
function shapeOf(names) {
  const key = names.join('\0');
  let shape = shapes.get(key);
  if (shape === undefined) {
    if (shapes.size === MOST_SHAPES) shapes.clear();
    shapes.set(key, (shape = new RowShape(names)));
  }
  return shape;
}

module.exports = { shapeOf };
