'use strict';

// Iterable declarations over pairs (§3.7.9 of Web IDL). An iterator holds only an index, and asks
// for the list at each step, so it sees changes made while it runs.

const { exposeClass } = require('./index');

/** @import { InspectOptions } from './index' */

/** How pairs lie in a list, as items to a pair: keys and values in turn, or an array for each. */
const [FLAT, NESTED] = [2, 1];
/** What an iterator yields. */
const [KEY, VALUE, PAIR] = [0, 1, 2];

/**
 * One function for every layout and kind, so that the compiler inlines it whatever a program mixes.
 * @param {unknown[]} list
 * @param {number} at
 * @param {number} layout
 * @param {number} kind
 */
function pick(list, at, layout, kind) {
  const holder = layout === FLAT ? list : /** @type {unknown[]} */ (list[at]);
  const first = layout === FLAT ? at : 0;
  return kind === PAIR ? [holder[first], holder[first + 1]] : holder[first + kind];
}

/** @type {<State>(target: unknown) => State} */
const itself = (target) => /** @type {never} */ (target);

const kInspect = Symbol.for('nodejs.util.inspect.custom');

/**
 * The state of a default iterator object (§3.7.9.1). All interfaces share these private names, which
 * keeps the reads of them fast in a program that iterates over several.
 */
class Cursor {
  #brand;
  #state;
  #kind;
  #at = 0;

  /**
   * @param {object} brand Tells one interface's iterators from another's.
   * @param {unknown} state
   * @param {number} kind
   */
  constructor(brand, state, kind) {
    this.#brand = brand;
    this.#state = state;
    this.#kind = kind;
  }

  /** @type {<State>(cursor: unknown, brand: object, refuse: () => Error) => State} */
  static stateOf(cursor, brand, refuse) {
    const isCursor = typeof cursor === 'object' && cursor !== null && #brand in cursor;
    if (isCursor && cursor.#brand === brand) return /** @type {never} */ (cursor.#state);
    throw refuse();
  }

  /** @type {(cursor: Cursor, list: unknown[], step: number) => { value: unknown, done: boolean }} */
  static advance(cursor, list, step) {
    const done = cursor.#at >= list.length;
    const value = done ? undefined : pick(list, cursor.#at, step, cursor.#kind);
    if (!done) cursor.#at += step;
    return { value, done };
  }

  /** @type {(cursor: Cursor, list: unknown[], step: number) => unknown[]} What is yet to come. */
  static rest(cursor, list, step) {
    const items = [];
    for (let at = cursor.#at; at < list.length; at += step) {
      items.push(pick(list, at, step, cursor.#kind));
    }
    return items;
  }
}

/**
 * Makes the iterator prototype object of an interface (§3.7.9.2), and the bodies of its four methods.
 * @template Value, [State=unknown]
 * @param {object} declaration
 * @param {string} declaration.name The interface's.
 * @param {(state: State) => Value[] | [string, Value][]} declaration.listOf
 * @param {(target: unknown) => State} [declaration.stateOf] Checks the target's brand, once for all
 *   steps. Without it, `listOf` is given the target and has to.
 * @param {number} declaration.layout `FLAT` or `NESTED`.
 * @param {() => Error} declaration.refuse For a receiver that is not such an iterator.
 * @param {(rest: unknown[], depth: number, options: InspectOptions) => string} [declaration.inspect]
 */
function pairIteration({ name, listOf, stateOf = itself, layout: step, refuse, inspect }) {
  class PairIterator extends Cursor {
    next() {
      return Cursor.advance(this, listOf(Cursor.stateOf(this, PairIterator, refuse)), step);
    }

    /** @type {import('./index').InspectMethod} */
    [kInspect](depth, options) {
      const list = listOf(Cursor.stateOf(this, PairIterator, refuse));
      return inspect?.(Cursor.rest(this, list, step), depth, options);
    }
  }
  const { prototype } = PairIterator;
  exposeClass(PairIterator, `${name} Iterator`);
  Reflect.deleteProperty(prototype, 'constructor');
  if (inspect === undefined) Reflect.deleteProperty(prototype, kInspect);
  Object.setPrototypeOf(prototype, Object.getPrototypeOf(Object.getPrototypeOf([].values())));

  /**
   * @template T
   * @param {number} kind
   * @returns {(target: unknown) => IteratorObject<T, undefined>}
   */
  const iterateWith = (kind) => (target) => {
    const state = stateOf(target);
    listOf(state);
    // @ts-expect-error -- It has the rest of an iterator from the prototype that was set above.
    return /** @type {IteratorObject<T, undefined>} */ (
      new PairIterator(PairIterator, state, kind)
    );
  };

  return {
    /** @type {(target: unknown) => IteratorObject<string, undefined>} */
    keys: iterateWith(KEY),
    /** @type {(target: unknown) => IteratorObject<Value, undefined>} */
    values: iterateWith(VALUE),
    /** @type {(target: unknown) => IteratorObject<[string, Value], undefined>} */
    entries: iterateWith(PAIR),
    /** @type {(target: unknown, callback: Function, receiver: unknown) => void} */
    forEach(target, callback, receiver) {
      const state = stateOf(target);
      for (let at = 0, list; at < (list = listOf(state)).length; at += step) {
        Reflect.apply(callback, receiver, [
          pick(list, at, step, VALUE),
          pick(list, at, step, KEY),
          target,
        ]);
      }
    },
  };
}

/**
 * Makes a class's `entries` its `Symbol.iterator` too.
 * @param {Function} Class
 */
function iterateByEntries({ prototype }) {
  const descriptor = { value: prototype.entries, writable: true, configurable: true };
  Object.defineProperty(prototype, Symbol.iterator, descriptor);
}

module.exports = { FLAT, NESTED, iterateByEntries, pairIteration };
