'use strict';

// `fs.watchFile`: comparing a file's stats at an interval.

const { demand } = require('native:permission');
const { Resource, run } = require('../../../core/callback-scope');
const { checkFunction, checkUint32 } = require('../../../core/errors/check');
const EventEmitter = require('../../../core/events');
const { resolve } = require('../../path');
const { nextTick } = require('../../../core/ticks');
const { clearInterval, setInterval } = require('../../../core/timers/internal');
const { toPath } = require('../arguments');
const { stat } = require('../operations/metadata').metadata;
const { runAsync } = require('../plan');
const { emptyStats } = require('../stats');

/** @import { EitherStats } from '../stats' */
/** @typedef {{ bigint?: boolean, interval?: unknown, persistent?: boolean }} WatchOptions */

const DEFAULT_INTERVAL = 5007;
const COMPARED = /** @type {(keyof EitherStats)[]} */ ([
  'ctimeMs',
  'mtimeMs',
  'birthtimeMs',
  'ctimeNs',
  'mtimeNs',
  'size',
  'mode',
  'uid',
  'gid',
  'ino',
  'dev',
]);

/** @type {Map<string, StatWatcher>} One a path, shared by all its listeners. */
const watchers = new Map();

class StatWatcher extends EventEmitter {
  #resource = new Resource('STATWATCHER');
  #path;
  #bigint;
  /** @type {import('../../../core/timers/timeout').Timeout | undefined} Undefined once stopped. */
  #timer;
  #polling = false;
  /** @type {EitherStats} The stats of the last time that the file was there. */
  #last;
  /** @type {number | undefined} The errno of the last look, or zero. */
  #status;
  #refs = 1;

  /**
   * @param {string} path
   * @param {{ bigint: boolean, interval: number, persistent: boolean }} options
   */
  constructor(path, { bigint, interval, persistent }) {
    super();
    this.#path = path;
    this.#bigint = bigint;
    this.#last = emptyStats(bigint);
    this.#timer = setInterval(() => this.#poll(), Math.min(interval, 2 ** 31 - 1));
    if (!persistent) this.unref();
    this.#poll();
  }

  #poll() {
    if (this.#polling) return;
    this.#polling = true;
    runAsync(stat(this.#path, { bigint: this.#bigint }), (error, stats) => {
      this.#polling = false;
      if (this.#timer !== undefined) this.#compare(error?.errno ?? 0, stats);
    });
  }

  /**
   * @param {number} status
   * @param {EitherStats | undefined} stats
   */
  #compare(status, stats) {
    const before = this.#last;
    const isFirst = this.#status === undefined;
    const differs =
      status !== this.#status || (stats && COMPARED.some((name) => stats[name] !== before[name]));
    this.#status = status;
    this.#last = stats ?? before;
    if (!differs || (isFirst && stats)) return;
    run(this.#resource, this.emit, this, 'change', stats ?? emptyStats(this.#bigint), before);
  }

  stop() {
    if (this.#timer === undefined) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
    watchers.delete(this.#path);
    this.#resource.emitDestroy();
    nextTick(() => this.emit('stop'));
  }

  /** Each listener may hold one reference. */
  ref() {
    if (this.#refs < Math.max(this.listenerCount('change'), 1)) this.#refs++;
    this.#timer?.ref();
    return this;
  }

  unref() {
    this.#refs = Math.max(Math.min(this.#refs, this.listenerCount('change')) - 1, 0);
    if (this.#refs === 0) this.#timer?.unref();
    return this;
  }
}

/**
 * @param {unknown} filename
 * @param {unknown} options
 * @param {unknown} listener
 */
function watchFile(filename, options, listener) {
  const path = resolve(`${toPath(filename)}`);
  // Each look is checked too, but its failure would pass for a missing file.
  demand('fs.read', path);
  const hasOptions = typeof options === 'object' && options !== null;
  const onChange = hasOptions || options === undefined ? listener : options;
  const {
    bigint,
    interval = DEFAULT_INTERVAL,
    persistent = true,
  } = /** @type {WatchOptions} */ (hasOptions ? options : {});
  checkFunction(onChange, 'listener');
  checkUint32(interval, 'interval');
  const shared = watchers.get(path);
  const watcher =
    shared ?? new StatWatcher(path, { bigint: Boolean(bigint), interval, persistent });
  watchers.set(path, watcher);
  watcher.on('change', onChange);
  if (shared && persistent) watcher.ref();
  return watcher;
}

/**
 * @param {unknown} filename
 * @param {unknown} listener
 */
function unwatchFile(filename, listener) {
  const watcher = watchers.get(resolve(`${toPath(filename)}`));
  if (watcher === undefined) return;
  if (typeof listener === 'function') watcher.removeListener('change', listener);
  else watcher.removeAllListeners('change');
  if (watcher.listenerCount('change') === 0) watcher.stop();
}

module.exports = { unwatchFile, watchFile };
