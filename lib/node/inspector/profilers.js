'use strict';

// V8's two sampling profilers. Starting one returns the function that stops it and gives its JSON.

const { checkBoolean, checkInteger, checkNumber, checkObject } = require('../../core/errors/check');
const { ERR_HEAP_PROFILE_HAVE_BEEN_STARTED } = require('./errors');
const { Probe } = require('./probe');

const { stringify } = JSON;

const LARGEST_INT32 = 2 ** 31 - 1;

/** @type {Probe | undefined} An isolate has one heap sampler, whichever session drives it. */
let heapSampler;

/**
 * @param {Probe} probe
 * @param {'Profiler.stop' | 'HeapProfiler.stopSampling'} method
 */
function finish(probe, method) {
  try {
    return stringify(probe.ask(method).profile);
  } finally {
    probe.close();
  }
}

const PROFILERS = {
  cpu: {
    /**
     * The protocol's parameters for the options of the API.
     * @param {unknown} [options]
     */
    configure(options = {}) {
      checkObject(options, 'options');
      const { sampleInterval = 0 } = options;
      checkNumber(sampleInterval, 'options.sampleInterval', 0, LARGEST_INT32 / 1000);
      return { interval: Math.ceil((sampleInterval || 1) * 1000) };
    },

    /** @param {object} params */
    start(params) {
      const probe = new Probe();
      probe.ask('Profiler.enable');
      probe.ask('Profiler.setSamplingInterval', params);
      probe.ask('Profiler.start');
      return () => finish(probe, 'Profiler.stop');
    },
  },

  heap: {
    /** @param {unknown} [options] */
    configure(options = {}) {
      checkObject(options, 'options');
      const { sampleInterval = 512 * 1024, stackDepth = 16 } = options;
      const { includeObjectsCollectedByMajorGC = false } = options;
      const { includeObjectsCollectedByMinorGC = false } = options;
      const flags = { includeObjectsCollectedByMajorGC, includeObjectsCollectedByMinorGC };
      checkInteger(sampleInterval, 'options.sampleInterval', 1);
      checkInteger(stackDepth, 'options.stackDepth', 0, LARGEST_INT32);
      for (const [name, flag] of Object.entries(flags)) checkBoolean(flag, `options.${name}`);
      return { samplingInterval: sampleInterval, stackDepth: stackDepth || 1, ...flags };
    },

    /** @param {object} params */
    start(params) {
      if (heapSampler !== undefined) throw ERR_HEAP_PROFILE_HAVE_BEEN_STARTED();
      const probe = new Probe();
      probe.ask('HeapProfiler.startSampling', params);
      heapSampler = probe;
      return () => {
        heapSampler = undefined;
        return finish(probe, 'HeapProfiler.stopSampling');
      };
    },
  },
};

/** The JSON of the heap profile that is running, if one is. */
function heapProfileSoFar() {
  return heapSampler && stringify(heapSampler.ask('HeapProfiler.getSamplingProfile').profile);
}

/** @typedef {keyof typeof PROFILERS} Kind */

/**
 * `v8.startCpuProfile()` and `v8.startHeapProfile()`
 * @param {Kind} kind
 * @param {unknown} options
 */
function startProfile(kind, options) {
  /** @type {(() => string) | undefined} */
  let running = PROFILERS[kind].start(PROFILERS[kind].configure(options));
  const stop = () => {
    const stopNow = running;
    running = undefined;
    return stopNow?.();
  };
  return {
    stop,
    [Symbol.dispose]() {
      stop();
    },
  };
}

/**
 * `worker.startCpuProfile()` and `worker.startHeapProfile()`, on the parent's side.
 * @param {Kind} kind
 * @param {unknown} options
 * @param {import('../worker_threads/types').Ask} ask
 */
function startWorkerProfile(kind, options, ask) {
  return ask('startProfile', kind, PROFILERS[kind].configure(options)).then((id) => {
    if (id === undefined) throw ERR_HEAP_PROFILE_HAVE_BEEN_STARTED();
    /** @type {Promise<string> | undefined} */
    let profile;
    const stop = () => (profile ??= ask('stopProfile', id));
    return {
      stop,
      async [Symbol.asyncDispose]() {
        await stop();
      },
    };
  });
}

/** @type {Map<number, () => string>} The profiles that this worker's parent has started. */
const forParent = new Map();
let lastId = 0;

/**
 * Returns the profile's id, or undefined if the profiler is taken.
 * @param {Kind} kind
 * @param {object} params
 */
function startForParent(kind, params) {
  if (kind === 'heap' && heapSampler !== undefined) return undefined;
  forParent.set(++lastId, PROFILERS[kind].start(params));
  return lastId;
}

/** @param {number} id */
function stopForParent(id) {
  const stop = /** @type {() => string} */ (forParent.get(id));
  forParent.delete(id);
  return stop();
}

module.exports = {
  PROFILERS,
  heapProfileSoFar,
  startForParent,
  startProfile,
  startWorkerProfile,
  stopForParent,
};
