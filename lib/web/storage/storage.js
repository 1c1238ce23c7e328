'use strict';

// The Web Storage interface, over either kind of store.

const { redefine } = require('../../core/members');
const { toUnsignedLong } = require('../../core/webidl/convert');
const {
  errorOf,
  INTERNAL,
  publicClass,
  refuseConstruction,
} = require('../../node/sqlite/arguments');

/**
 * @typedef {object} Store
 * @property {() => number} count
 * @property {() => string[]} keys
 * @property {(index: number) => string | undefined} keyAt
 * @property {(key: string) => string | undefined} get
 * @property {(key: string, value: string) => boolean} set False if it would exceed the quota.
 * @property {(key: string) => void} remove
 * @property {() => void} clear
 */

/** @type {WeakMap<object, Store>} */
const stores = new WeakMap();

/**
 * @param {object} storage
 * @param {string} [method]
 */
function storeOf(storage, method, required = 0, given = 0) {
  const store = stores.get(storage);
  if (store === undefined) throw new TypeError('Illegal invocation');
  if (given >= required) return store;
  const need = `${required} argument${required > 1 ? 's' : ''} required`;
  throw errorOf(
    TypeError,
    'ERR_MISSING_ARGS',
  )(`Failed to execute '${method}' on 'Storage': ${need}`);
}

/** @type {(store: Store, key: string, value: unknown) => true} */
function save(store, key, value) {
  if (store.set(key, `${value}`)) return true;
  const { QuotaExceededError } = require('../../core/webidl/quota-exceeded');
  throw new QuotaExceededError('Setting the value exceeded the quota');
}

class Storage {
  /** @param {...unknown} args */
  constructor(...args) {
    refuseConstruction(args[0]);
  }

  get length() {
    return storeOf(this).count();
  }

  clear() {
    storeOf(this).clear();
  }

  /** @param {unknown} key */
  getItem(key) {
    return storeOf(this, 'getItem', 1, arguments.length).get(`${key}`) ?? null;
  }

  /** @param {unknown} index */
  key(index) {
    return storeOf(this, 'key', 1, arguments.length).keyAt(toUnsignedLong(index)) ?? null;
  }

  /** @param {unknown} key */
  removeItem(key) {
    storeOf(this, 'removeItem', 1, arguments.length).remove(`${key}`);
  }

  /** @type {(key: unknown, value: unknown) => void} */
  setItem(key, value) {
    save(storeOf(this, 'setItem', 2, arguments.length), `${key}`, value);
  }
}

const PublicStorage = publicClass(Storage);
redefine(Storage.prototype, 'length', { configurable: false });

// `inspect` looks at a proxy's target, which has none of the items.
Object.defineProperty(Storage.prototype, Symbol.for('nodejs.util.inspect.custom'), {
  configurable: true,
  /** @type {(this: Storage, depth: number, options: object, inspect: Function) => unknown} */
  value(depth, options, inspect) {
    return stores.has(this) ? `Storage ${inspect({ ...this }, { ...options, depth })}` : this;
  },
});

/**
 * Items are also properties, unless the prototype has their name.
 * @param {Store} store
 */
function createStorage(store) {
  const target = new Storage(INTERNAL);
  /** @param {string | symbol} key */
  const item = (key) => (typeof key === 'symbol' || key in target ? undefined : store.get(key));
  /** @type {Storage} */
  const storage = new Proxy(target, {
    get: (_, key, receiver) => item(key) ?? Reflect.get(target, key, receiver),
    has: (_, key) => key in target || item(key) !== undefined,
    set: (_, key, value, receiver) =>
      typeof key === 'string' && receiver === storage
        ? save(store, key, value)
        : Reflect.set(target, key, value, receiver),
    defineProperty: (_, key, descriptor) =>
      typeof key === 'string'
        ? !('get' in descriptor || 'set' in descriptor) && save(store, key, descriptor.value)
        : Reflect.defineProperty(target, key, descriptor),
    deleteProperty(_, key) {
      if (typeof key === 'symbol') return Reflect.deleteProperty(target, key);
      store.remove(key);
      return true;
    },
    getOwnPropertyDescriptor(_, key) {
      const value = item(key);
      if (value === undefined) return Reflect.getOwnPropertyDescriptor(target, key);
      return { value, writable: true, enumerable: true, configurable: true };
    },
    ownKeys: () => [...store.keys(), ...Reflect.ownKeys(target)],
    preventExtensions: () => false,
  });
  stores.set(storage, store);
  return storage;
}

module.exports = { Storage: PublicStorage, createStorage };
