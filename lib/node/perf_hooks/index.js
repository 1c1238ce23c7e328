'use strict';

// `node:perf_hooks`. Only `performance` loads at once, since most programs call just `now`.
// `timeline.js` keeps marks, measures and resource entries, and tells the observers of `observer.js`.
// Other modules report through `core/probes/performance.js`, for one read while nobody observes.

const { defineLazy } = require('native:util');
const { fixedConstants } = require('../../core/fixed-constants');
const { notBuilt } = require('../../core/errors');
const { Performance, eventLoopUtilization, performance, timerify } = require('./performance');

/** The kinds and flags of a garbage collection, as V8 numbers them. */
const GC = {
  NODE_PERFORMANCE_GC_MAJOR: 4,
  NODE_PERFORMANCE_GC_MINOR: 1,
  NODE_PERFORMANCE_GC_MINOR_MARK_SWEEP: 2,
  NODE_PERFORMANCE_GC_INCREMENTAL: 8,
  NODE_PERFORMANCE_GC_WEAKCB: 16,
  NODE_PERFORMANCE_GC_FLAGS_NO: 0,
  NODE_PERFORMANCE_GC_FLAGS_CONSTRUCT_RETAINED: 2,
  NODE_PERFORMANCE_GC_FLAGS_FORCED: 4,
  NODE_PERFORMANCE_GC_FLAGS_SYNCHRONOUS_PHANTOM_PROCESSING: 8,
  NODE_PERFORMANCE_GC_FLAGS_ALL_AVAILABLE_GARBAGE: 16,
  NODE_PERFORMANCE_GC_FLAGS_ALL_EXTERNAL_MEMORY: 32,
  NODE_PERFORMANCE_GC_FLAGS_SCHEDULE_IDLE: 64,
};

/**
 * @param {string} prefix
 * @param {string} names
 */
const numbered = (prefix, names) =>
  Object.fromEntries(names.split(' ').map((name, index) => [prefix + name, index]));

const constants = fixedConstants(GC, {
  ...numbered('NODE_PERFORMANCE_ENTRY_TYPE_', 'GC HTTP HTTP2 NET DNS QUIC'),
  ...numbered(
    'NODE_PERFORMANCE_MILESTONE_',
    'TIME_ORIGIN_TIMESTAMP TIME_ORIGIN ENVIRONMENT NODE_START V8_START LOOP_START LOOP_EXIT BOOTSTRAP_COMPLETE',
  ),
});

module.exports = {
  Performance,
  eventLoopUtilization,
  timerify,
  createHistogram: (options = {}) => require('./histogram').createHistogram(options),
  monitorEventLoopDelay: (options = {}) => require('./histogram').monitorEventLoopDelay(options),
  createSlidingWindowHistogram: (/** @type {unknown} */ options) =>
    require('./sliding-window').createSlidingWindowHistogram(options),
  importHistogram(/** @type {unknown} */ _data) {
    throw notBuilt('perf_hooks.importHistogram');
  },
  performance,
  constants,
};
Object.defineProperty(module.exports, 'constants', { writable: false, configurable: false });

for (const [name, load] of Object.entries({
  PerformanceEntry: () => require('./entry'),
  PerformanceMark: () => require('./user-timing'),
  PerformanceMeasure: () => require('./user-timing'),
  PerformanceObserver: () => require('./observer'),
  PerformanceObserverEntryList: () => require('./observer'),
  PerformanceResourceTiming: () => require('./resource-timing'),
})) {
  defineLazy(module.exports, name, () => Reflect.get(load(), name));
}
