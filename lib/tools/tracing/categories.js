'use strict';

// Which categories of trace events are on.

const { inWorker } = require('native:host');
const native = require('native:tracing');
const path = require('../../node/path');
const process = require('../../core/process');
const { option } = require('../../core/options');
const { thread } = require('../../core/thread');

const DEFAULT_CATEGORIES = 'v8,node,node.async_hooks';

/** @type {Map<object, string[]>} What the command line and each enabled `Tracing` ask for. */
const requested = new Map();
let hasJoined = false;

function filePattern() {
  const pattern = option('--trace-event-file-pattern') ?? 'node_trace.${rotation}.log';
  return path.resolve(pattern.replaceAll('${pid}', `${process.pid}`));
}

function join() {
  hasJoined = true;
  native.joinEventLog(filePattern());
  const { logEvent } = require('./sources');
  /** @type {(name: string, args: object) => void} */
  const describe = (name, args) => logEvent('M', '__metadata', name, undefined, args);
  if (inWorker()) {
    return describe('thread_name', {
      name: `[worker ${thread.id}] ${thread.name || 'WorkerThread'}`,
    });
  }
  const { arch, platform, release, versions } = process;
  describe('thread_name', { name: 'JavaScriptMainThread' });
  describe('version', { node: versions.node });
  describe('node', { process: { versions, arch, platform, release } });
  const describeTitle = () => describe('process_name', { name: process.title });
  describeTitle();
  require('./sources').atExit(describeTitle);
}

function enabledCategories() {
  return [...new Set([...requested.values()].flat())].sort();
}

/**
 * @param {object} owner
 * @param {string[]} [categories] Without them, the owner's request ends.
 */
function requestCategories(owner, categories) {
  if (categories === undefined) requested.delete(owner);
  else requested.set(owner, categories);
  if (!hasJoined) join();
  const enabled = enabledCategories();
  if (!inWorker()) native.setCategories(enabled);
  require('./sources').followCategories('file', enabled);
}

/** Returns whether the command line asks for trace events. */
function startFromOptions() {
  const given =
    option('--trace-event-categories') ?? (option('--trace-events-enabled') && DEFAULT_CATEGORIES);
  if (given) requestCategories(process, given.split(','));
  return Boolean(given);
}

module.exports = { enabledCategories, filePattern, startFromOptions, requestCategories };
