'use strict';

const {
  ERR_INVALID_ARG_TYPE,
  ERR_INVALID_ARG_VALUE,
  ERR_MISSING_ARGS,
} = require('../../core/errors');
const { checkFunction, checkObject } = require('../../core/errors/check');
const { setImmediate } = require('../../core/timers/internal');
const { nodeEntry } = require('./entry');
const { deliverEntriesTo, observed } = require('../../core/probes/performance');
const { exposeClass } = require('../../core/webidl');
const { inspectAs, kInspect } = require('../../core/webidl/inspect');
const { checkInternal, kInternal } = require('../../core/webidl/interface');
const { buffered, select } = require('./timeline');

/** @typedef {import('./entry').PerformanceEntry} Entry */

const SUPPORTED_TYPES = Object.freeze(Object.keys(observed));

/** @type {Set<Subscription>} */
const subscriptions = new Set();
/** @type {Set<Subscription>} Those with entries to deliver. */
const due = new Set();
let scheduled = false;

function deliverAll() {
  scheduled = false;
  for (const subscription of Array.from(due)) {
    if (due.delete(subscription)) subscription.deliver(subscription.take());
  }
}

/** What one observer listens to, and what it has yet to receive. */
class Subscription {
  /** @type {Set<string>} */
  types = new Set();
  /** @type {Entry[]} */
  entries = [];
  /** @type {'single' | 'multiple' | undefined} Whether it was given `type` or `entryTypes`. */
  mode = undefined;

  /** @param {(entries: Entry[]) => void} deliver */
  constructor(deliver) {
    this.deliver = deliver;
  }

  /** @param {Iterable<string>} types */
  listenTo(types) {
    const wasWatchingGc = observed.gc > 0;
    for (const type of this.types) observed[type]--;
    this.types = new Set([...types].filter((type) => SUPPORTED_TYPES.includes(type)));
    for (const type of this.types) observed[type]++;
    if (this.types.size > 0) subscriptions.add(this);
    else subscriptions.delete(this);
    if (wasWatchingGc !== observed.gc > 0) require('./gc').watch(!wasWatchingGc);
  }

  /** @param {Entry} entry */
  add(entry) {
    this.entries.push(entry);
    due.add(this);
    if (!scheduled) setImmediate(deliverAll);
    scheduled = true;
  }

  take() {
    return this.entries.splice(0);
  }
}

/** @param {Entry} entry */
function notify(entry) {
  for (const subscription of subscriptions) {
    if (subscription.types.has(entry.entryType)) subscription.add(entry);
  }
}

class PerformanceObserverEntryList {
  #entries;

  constructor(key = /** @type {unknown} */ (undefined), entries = /** @type {Entry[]} */ ([])) {
    checkInternal(key);
    this.#entries = entries;
  }

  getEntries() {
    return select(this.#entries);
  }

  /** @param {unknown} type */
  getEntriesByType(type) {
    if (arguments.length === 0) throw ERR_MISSING_ARGS('type');
    return select(this.#entries, undefined, `${type}`);
  }

  /**
   * @param {unknown} name
   * @param {string | null} [type]
   */
  getEntriesByName(name, type = undefined) {
    if (arguments.length === 0) throw ERR_MISSING_ARGS('name');
    return select(this.#entries, `${name}`, type ?? undefined);
  }

  /** @type {import('../../core/webidl').InspectMethod} */
  [kInspect](depth, options) {
    return inspectAs(this, 'PerformanceObserverEntryList', this.getEntries(), depth, options);
  }
}
exposeClass(PerformanceObserverEntryList);

class PerformanceObserver {
  #subscription;

  /** @param {unknown} callback */
  constructor(callback) {
    checkFunction(callback, 'callback');
    this.#subscription = new Subscription((entries) => {
      Reflect.apply(callback, this, [new PerformanceObserverEntryList(kInternal, entries), this]);
    });
  }

  static get supportedEntryTypes() {
    return SUPPORTED_TYPES;
  }

  /** @param {{ entryTypes?: string[], type?: string, buffered?: boolean }} options */
  observe(options = {}) {
    checkObject(options, 'options');
    const { entryTypes, type } = options;
    if (entryTypes === undefined && type === undefined) {
      throw ERR_MISSING_ARGS('options.entryTypes', 'options.type');
    }
    if ((entryTypes ?? undefined) !== undefined && (type ?? undefined) !== undefined) {
      const why = 'options.entryTypes can not set with options.type together';
      throw ERR_INVALID_ARG_VALUE('options.entryTypes', entryTypes, why);
    }
    const subscription = this.#subscription;
    const mode = entryTypes === undefined ? 'single' : 'multiple';
    if ((subscription.mode ??= mode) !== mode) {
      const { DOMException } = require('../../core/webidl/dom-exception');
      const message = `PerformanceObserver can not change to ${mode} observation${mode === 'single' ? '' : 's'}`;
      throw new DOMException(message, 'InvalidModificationError');
    }

    if (mode === 'single') {
      subscription.listenTo([...subscription.types, /** @type {string} */ (type)]);
      if (options.buffered) for (const entry of buffered(undefined, type)) subscription.add(entry);
    } else if (Array.isArray(entryTypes)) {
      subscription.listenTo(entryTypes);
    } else {
      throw ERR_INVALID_ARG_TYPE('options.entryTypes', 'string[]', entryTypes);
    }
  }

  disconnect() {
    const subscription = this.#subscription;
    subscription.listenTo([]);
    subscription.take();
    subscription.mode = undefined;
    due.delete(subscription);
  }

  takeRecords() {
    due.delete(this.#subscription);
    return this.#subscription.take();
  }

  /** @type {import('../../core/webidl').InspectMethod} */
  [kInspect](depth, options) {
    const subscription = this.#subscription;
    const fields = {
      connected: subscriptions.has(subscription),
      pending: due.has(subscription),
      entryTypes: [...subscription.types],
      buffer: subscription.entries,
    };
    return inspectAs(this, 'PerformanceObserver', fields, depth, options);
  }
}
exposeClass(PerformanceObserver);

deliverEntriesTo((...fields) => notify(nodeEntry(...fields)));

module.exports = { PerformanceObserver, PerformanceObserverEntryList, notify };
