'use strict';

// AsyncLocalStorage. V8 carries the context through promises, and the callback scope through
// callbacks.

const { checkObject } = require('../../core/errors/check');
const { AsyncResource } = require('./resource');
const { getContext, setContext } = require('../../core/callback-scope');

/** @import { Context } from '../../core/callback-scope' */

const { apply } = Reflect;

/**
 * A context is a short list with one link for each storage. Contexts share links. It is a class for
 * the reason that `core/list.js` gives.
 */
class StoreLink {
  /**
   * @param {object | null} storage
   * @param {unknown} store
   * @param {Context} next
   */
  constructor(storage, store, next) {
    this.storage = storage;
    this.store = store;
    this.next = next;
  }
}

/** @typedef {StoreLink} Link */

/**
 * @param {Context} context
 * @param {object} storage
 * @returns {Context}
 */
function without(context, storage) {
  const found = find(context, storage);
  if (found === undefined) return context;
  let rest = found.next;
  for (let link = context; link !== undefined && link !== found; link = link.next) {
    rest = new StoreLink(link.storage, link.store, rest);
  }
  return rest;
}

/**
 * @param {Context} link
 * @param {object} storage
 */
function find(link, storage) {
  while (link !== undefined && link.storage !== storage) link = link.next;
  return link;
}

/** Restores the store that was there before, when it is disposed of. */
class RunScope {
  /** @type {(() => void) | null} */
  #restore;

  /** @param {() => void} restore */
  constructor(restore) {
    this.#restore = restore;
  }

  dispose() {
    this.#restore?.();
    this.#restore = null;
  }

  [Symbol.dispose]() {
    this.dispose();
  }
}

/** @template [T=unknown] */
class AsyncLocalStorage {
  #defaultValue;
  #name;

  /** @param {{ defaultValue?: unknown, name?: unknown }} [options] */
  constructor(options = {}) {
    checkObject(options, 'options');
    this.#defaultValue = options.defaultValue;
    this.#name = options.name === undefined ? '' : `${options.name}`;
  }

  /** @param {Function} callback */
  static bind(callback) {
    return AsyncResource.bind(callback);
  }

  static snapshot() {
    /** @type {(callback: Function, ...args: unknown[]) => unknown} */
    const call = (callback, ...args) => apply(callback, undefined, args);
    return AsyncResource.bind(call);
  }

  get name() {
    return this.#name;
  }

  getStore() {
    const link = find(getContext(), this);
    return /** @type {T | undefined} */ (link === undefined ? this.#defaultValue : link.store);
  }

  /** @param {T | undefined} store */
  enterWith(store) {
    setContext(new StoreLink(this, store, without(getContext(), this)));
  }

  /** The store goes from the callbacks that have captured this context, too. */
  disable() {
    const link = find(getContext(), this);
    if (link !== undefined) link.storage = link.store = null;
  }

  /**
   * @param {T | undefined} store
   * @param {Function} callback
   * @param {...unknown} args
   */
  run(store, callback, ...args) {
    const outer = getContext();
    const inner = new StoreLink(this, store, without(outer, this));
    setContext(inner);
    try {
      return apply(callback, null, args);
    } finally {
      if (getContext() === inner) setContext(outer);
      else this.#restore(outer);
    }
  }

  /**
   * @param {Function} callback
   * @param {...unknown} args
   */
  exit(callback, ...args) {
    return this.run(undefined, callback, ...args);
  }

  /** @param {T | undefined} store */
  withScope(store) {
    const outer = getContext();
    this.enterWith(store);
    return new RunScope(() => this.#restore(outer));
  }

  /**
   * Takes this storage's store from `context`, and leaves what other storages have entered since.
   * @param {Context} context
   */
  #restore(context) {
    const link = find(context, this);
    if (link === undefined) setContext(without(getContext(), this));
    else this.enterWith(/** @type {T} */ (link.store));
  }
}

module.exports = { AsyncLocalStorage };
