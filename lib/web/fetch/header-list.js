'use strict';

// The fields of a request or response. Those of a response stay in the parser's packed string
// until the program asks for one.

const { FIELD_NAMES, findField, forEachField } = require('../../node/http/parser/packed');

/** @typedef {Readonly<{ name: string, value: string }>} Field The name is as it was first spelled. */

/** Up to this many keys, insertion is quicker than the built-in sort. */
const FEW_KEYS = 32;

const FIELD_IDS = new Map(FIELD_NAMES.map((name, id) => [name, id]));

/** @type {(list: HeaderList, name: string, value: string) => void} */
const appendReceived = (list, name, value) => list.append(name, value);

/** @param {Map<string, Field>} fields */
function sortedKeys(fields) {
  if (fields.size > FEW_KEYS) return [...fields.keys()].toSorted();
  /** @type {string[]} */
  const keys = [];
  for (const key of fields.keys()) {
    let at = keys.length;
    for (; at > 0 && keys[at - 1] > key; at--) keys[at] = keys[at - 1];
    keys[at] = key;
  }
  return keys;
}

/** Every `key` is a name in lower case. */
class HeaderList {
  /** @type {string | null} */
  #packed;
  /** @type {Map<string, Field> | null} */
  #fields = null;
  /** @type {[string, string][] | null} */
  #sorted = null;
  /** @type {string[] | null} The values of `Set-Cookie`, which a comma cannot join. */
  #cookies = null;
  /** A copy and its original have the same fields and cookies until either changes. */
  #isShared = false;

  /** @param {string | null} [packed] */
  constructor(packed = null) {
    this.#packed = packed;
    this.isImmutable = false;
  }

  /** In the order in which they were added. Only for reading. */
  get fields() {
    if (this.#fields === null) {
      this.#fields = new Map();
      const packed = this.#packed;
      this.#packed = null;
      if (packed !== null) forEachField(packed, true, appendReceived, this);
    }
    return this.#fields;
  }

  /** The fields, for a caller that is about to change them. */
  #edit() {
    this.#sorted = null;
    if (this.#isShared) {
      const own = new Map();
      this.fields.forEach((field, key) => own.set(key, field));
      this.#fields = own;
      this.#cookies &&= this.#cookies.slice();
      this.#isShared = false;
    }
    return this.fields;
  }

  get isEmpty() {
    return this.#packed === null && (this.#fields === null || this.#fields.size === 0);
  }

  get cookies() {
    return this.fields.has('set-cookie') ? /** @type {string[]} */ (this.#cookies) : [];
  }

  /**
   * @param {string} key
   * @returns {string | null}
   */
  get(key) {
    if (this.#fields === null) {
      if (this.#packed === null) return null;
      const id = FIELD_IDS.get(key) ?? 0;
      if (id > 0 && findField(this.#packed, id) === undefined) return null;
    }
    return this.fields.get(key)?.value ?? null;
  }

  /** @param {string} key */
  has(key) {
    return this.get(key) !== null;
  }

  /**
   * @param {string} key
   * @param {string} value
   * @param {string} [name]
   */
  append(key, value, name = key) {
    const field = this.fields.get(key);
    if (field === undefined) return this.set(key, value, name);
    const joined = field.value + (key === 'cookie' ? '; ' : ', ') + value;
    this.#edit().set(key, { name: field.name, value: joined });
    if (key === 'set-cookie') this.cookies.push(value);
  }

  /**
   * @param {string} key
   * @param {string} value
   * @param {string} [name]
   */
  set(key, value, name = key) {
    this.#edit().set(key, { name, value });
    if (key === 'set-cookie') this.#cookies = [value];
  }

  /** @param {string} key */
  delete(key) {
    if (this.fields.has(key)) this.#edit().delete(key);
  }

  /** What iteration shows. */
  get sorted() {
    return (this.#sorted ??= this.#sort());
  }

  #sort() {
    /** @type {[string, string][]} */
    const pairs = [];
    const { fields } = this;
    for (const key of sortedKeys(fields)) {
      if (key !== 'set-cookie') pairs.push([key, /** @type {Field} */ (fields.get(key)).value]);
      else for (const cookie of this.cookies) pairs.push([key, cookie]);
    }
    return pairs;
  }

  /** The copy is never immutable. */
  copy() {
    const copy = new HeaderList(this.#packed);
    if (this.#fields === null) return copy;
    copy.#fields = this.#fields;
    copy.#cookies = this.#cookies;
    copy.#sorted = this.#sorted;
    copy.#isShared = this.#isShared = true;
    return copy;
  }
}

module.exports = { HeaderList };
