'use strict';

// `fs.watch`.

const { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } = require('../../../core/errors');
const { checkBoolean } = require('../../../core/errors/check');
const { fileError } = require('../../../core/errors/system');
const EventEmitter = require('../../../core/events');
const { basename } = require('../../path');
const { nextTick } = require('../../../core/ticks');
const { toOptions, toPath } = require('../arguments');
const { absolute } = require('../operations/entries');
const { stat } = require('../operations/metadata').metadata;
const { runSync } = require('../plan');
const { followFile, followFolder, followTree } = require('./follow');
const { Source } = require('./source');

/** @import { ErrnoError } from '../../../core/errors/system' */

/**
 * @param {unknown} rule A pattern, a regular expression or a function.
 * @param {string} name
 * @returns {(path: string) => unknown}
 */
function toRule(rule, name) {
  if (typeof rule === 'function') return /** @type {(path: string) => unknown} */ (rule);
  if (require('../../../core/types').isRegExp(rule)) return (path) => path.search(rule) >= 0;
  if (typeof rule !== 'string')
    throw ERR_INVALID_ARG_TYPE(name, ['string', 'RegExp', 'function'], rule);
  if (rule === '') throw ERR_INVALID_ARG_VALUE(name, rule, 'must be a non-empty string');
  const { compile, matches } = require('../../path/glob/match');
  const steps = compile(rule);
  return (path) => matches(steps, rule.includes('/') ? path : basename(path));
}

/**
 * @param {unknown} ignore One rule or a list.
 * @returns {(name: Buffer) => boolean}
 */
function toFilter(ignore) {
  const rules = Array.isArray(ignore)
    ? ignore.map((rule, i) => toRule(rule, `options.ignore[${i}]`))
    : [toRule(ignore, 'options.ignore')];
  return (name) => rules.some((rule) => rule(name.toString()));
}

class FSWatcher extends EventEmitter {
  /** @type {Source | null} */
  _handle = new Source(this);

  close() {
    if (this._handle === null) return;
    this._handle.close();
    this._handle = null;
    nextTick(() => this.emit('close'));
  }

  ref() {
    this._handle?.setRef(true);
    return this;
  }

  unref() {
    this._handle?.setRef(false);
    return this;
  }
}

/**
 * Words a failure as one of watching the path that the program gave.
 * @param {ErrnoError} error
 * @param {import('../arguments').Path} path
 */
function watchError(error, path) {
  if (error.syscall === undefined) return error;
  const worded = Object.assign(fileError(error.errno, 'watch', path), { filename: `${path}` });
  if (error.code === 'ENOSPC') {
    worded.message = `ENOSPC: System limit for number of file watchers reached, watch '${path}'`;
  }
  return worded;
}

/**
 * @param {FSWatcher} watcher
 * @param {import('../arguments').Path} path
 * @param {{ encoding?: string, recursive: unknown, isIgnored: (name: Buffer) => boolean }} how
 */
function start(watcher, path, { encoding, recursive, isIgnored }) {
  const source = /** @type {Source} */ (watcher._handle);
  /** @type {[string, Buffer | null][]} */
  const changes = [];
  /** @type {import('./follow').Report} */
  const report = (type, name) => void changes.push([type, name]);
  if (!(/** @type {import('../stats').EitherStats} */ (runSync(stat(path))).isDirectory()))
    followFile(source, absolute(path), report);
  else if (recursive) followTree(source, absolute(path), report, isIgnored);
  else followFolder(source, path, report);

  const follow = source.listener;
  source.listener = (watch, mask, bytes) => {
    try {
      follow(watch, mask, bytes);
    } catch (error) {
      watcher.emit('error', watchError(/** @type {ErrnoError} */ (error), path));
    }
    for (const [type, name] of changes.splice(0)) {
      if (watcher._handle === null || (name !== null && isIgnored(name))) continue;
      watcher.emit(
        'change',
        type,
        encoding === 'buffer' ? name : (name?.toString(encoding || 'utf8') ?? null),
      );
    }
  };
}

/**
 * @param {unknown} filename
 * @param {unknown} options
 * @param {Function} [listener]
 */
function watch(filename, options, listener = typeof options === 'function' ? options : undefined) {
  const {
    encoding,
    ignore,
    persistent = true,
    recursive,
    signal,
    throwIfNoEntry = true,
  } = toOptions(options);
  const path = toPath(filename, 'filename');
  checkBoolean(recursive ?? false, 'options.recursive');
  const isIgnored = toFilter(ignore ?? []);
  const watcher = new FSWatcher();
  try {
    if (listener) watcher.on('change', listener);
    start(watcher, path, { encoding, recursive, isIgnored });
    if (persistent) watcher.ref();
  } catch (thrown) {
    const error = /** @type {ErrnoError} */ (thrown);
    if (!throwIfNoEntry && error.code === 'ENOENT') return watcher;
    watcher.close();
    throw watchError(error, path);
  }
  if (signal?.aborted) {
    nextTick(() => watcher.close());
  } else if (signal) {
    const subscription = require('../../../core/events/abort-listener').addAbortListener(
      signal,
      () => watcher.close(),
    );
    watcher.once('close', () => subscription[Symbol.dispose]());
  }
  return watcher;
}

module.exports = { watch };
