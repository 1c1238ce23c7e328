'use strict';

// `--trace-loop` and `SIGURG`: tells the timeline of async resources and their callbacks.

const native = require('native:tracing');
const { AsyncHook } = require('../../node/async_hooks/hooks');
const path = require('../../node/path');
const process = require('../../core/process');
const { executionAsyncResource, nextAsyncId } = require('../../core/callback-scope');
const { Timeout } = require('../../core/timers/timeout');
const { option } = require('../../core/options');
const { thread } = require('../../core/thread');
const { describeCallers } = require('./places');
const { currentRequest, onRequest } = require('./requests');

const LONGEST_NAME = 100;
/** The async id of the main script. */
const MAIN_SCRIPT = 1;

/** @param {string | true} given The option's value. */
function fileOf(given) {
  if (given === true) return path.resolve(`gyre-loop-${process.pid}.html`);
  // A forked child and a test file get their parent's options, and must not take its page.
  const isChild = process.env.NODE_CHANNEL_FD || process.env.NODE_TEST_CONTEXT;
  const needsPid = isChild && !given.includes('${pid}');
  const pattern = needsPid ? given.replace(/(\.html?)?$/i, '-${pid}$1') : given;
  return path.resolve(pattern.replaceAll('${pid}', `${process.pid}`));
}

/**
 * The name of the function that the program gave to a timer or a tick.
 * @param {string} type
 * @param {{ _onTimeout?: unknown, _onImmediate?: unknown, callback?: unknown }} resource
 */
function callbackName(type, resource) {
  if (type !== 'Timeout' && type !== 'Immediate' && type !== 'TickObject') return '';
  const callback = resource._onTimeout ?? resource._onImmediate ?? resource.callback;
  const name = Object.getOwnPropertyDescriptor(Object(callback), 'name')?.value;
  return typeof name === 'string' ? native.printable(name, LONGEST_NAME) : '';
}

const title = () => `${path.basename(process.argv[1] ?? 'gyre')} · pid ${process.pid}`;

/** @type {(id: number, type: string, trigger: number, resource: object) => void} */
function init(id, type, trigger, resource) {
  const [kind, name] = [native.printable(type, LONGEST_NAME), callbackName(type, resource)];
  native.noteResource(id, trigger, kind, name, describeCallers(), currentRequest() ?? '');
}

/** @param {number} id */
const before = (id) => native.beginCallback(id, currentRequest() ?? '');
/** @param {number} id */
const after = (id) => native.endCallback(id);

/** @param {string | true} given The option's value. */
function recordTimeline(given) {
  native.recordTimeline(thread.id, fileOf(given), title());
  native.noteResource(MAIN_SCRIPT, 0, 'main script', '', '', '');
  native.beginCallback(MAIN_SCRIPT, '');
  new AsyncHook({ init, before, after }).enable();
}

/** The async ids up to this one are older than the record. */
let lastEarlierId = 0;
/** @type {Set<number>} */
const knownTimers = new Set();

/**
 * An interval may be older than the record, and can still be named.
 * @param {number} id
 */
function noteEarlierTimer(id) {
  const resource = executionAsyncResource();
  if (id > lastEarlierId || knownTimers.has(id) || !(resource instanceof Timeout)) return;
  knownTimers.add(id);
  native.noteResource(id, 0, 'Timeout', callbackName('Timeout', resource), '', '');
}

/** Disables itself once the page has been written, which another thread does. */
const passingHook = new AsyncHook({
  /** @type {typeof init} */
  init(id, type, trigger, resource) {
    if (native.isRecording()) init(id, type, trigger, resource);
    else passingHook.disable();
  },
  /** @param {number} id */
  before(id) {
    if (!native.isRecording()) return void passingHook.disable();
    before(id);
    noteEarlierTimer(id);
  },
  after,
});

/**
 * Records a program that is running. Returns false if that is under way already.
 * @param {number} milliseconds
 */
function recordFor(milliseconds) {
  if (native.isRecording()) return false;
  const name = `gyre-loop-${process.pid}-${Date.now()}.html`;
  native.recordFor(milliseconds, path.resolve(option('--diagnostic-dir') ?? '', name), title());
  // The call that the signal has come into stands in the main script's place.
  native.noteResource(MAIN_SCRIPT, 0, 'call under way', '', describeCallers(), '');
  native.beginCallback(MAIN_SCRIPT, currentRequest() ?? '');
  lastEarlierId = nextAsyncId();
  knownTimers.clear();
  passingHook.enable();
  return true;
}

onRequest(native.labelCallback);

module.exports = { recordFor, recordTimeline };
