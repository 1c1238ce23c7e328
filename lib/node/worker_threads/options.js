'use strict';

// The arguments of `new Worker`.

const { defaultHeapLimits } = require('native:worker');
const { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } = require('../../core/errors');
const { checkArray, checkString } = require('../../core/errors/check');
const { isAbsolute, resolve } = require('../path');
const { ERR_WORKER_PATH } = require('./errors');
const { HOOKS_ENTRY, SHARE_ENV } = require('../../core/thread');

/** In the order that the binding takes them. Zero leaves the limit to V8. */
const DEFAULT_LIMITS = {
  maxYoungGenerationSizeMb: 0,
  maxOldGenerationSizeMb: 0,
  codeRangeSizeMb: 0,
  stackSizeMb: 4,
};

/** Below these, V8 cannot even start, and would take the process with it. */
const SMALLEST_LIMITS = {
  maxYoungGenerationSizeMb: 1,
  maxOldGenerationSizeMb: 4,
  codeRangeSizeMb: 4,
  stackSizeMb: 0.25,
};
/** An old generation of up to this many megabytes, 0 included, is full before a program starts. */
const HOPELESS_HEAP = 2;
const LARGEST_LIMITS = { codeRangeSizeMb: 128, stackSizeMb: 1024 };

/** @typedef {{ code: string } | { url: string } | { path: string }} Entry */

/**
 * @param {unknown} source
 * @param {boolean | undefined} isCode
 * @returns {Entry}
 */
function entryOf(source, isCode) {
  if (source === HOOKS_ENTRY) return { code: '' };
  if (isCode) {
    if (typeof source === 'string') return { code: source };
    throw ERR_INVALID_ARG_VALUE(
      'options.eval',
      isCode,
      "must be false when 'filename' is not a string",
    );
  }
  if (typeof source === 'string') {
    if (!isAbsolute(source) && !/^\.\.?[\\/]/.test(source)) throw ERR_WORKER_PATH(source);
    return { path: resolve(source) };
  }
  if (!require('../url/url').isURL(source))
    throw ERR_INVALID_ARG_TYPE('filename', ['string', 'URL'], source);
  if (source.protocol === 'data:') return { url: source.href };
  return { path: require('../url/file').fileURLToPath(source) };
}

/**
 * Names and values in turn, or undefined for those of this thread.
 * @param {unknown} env
 */
function variablesOf(env) {
  if (env === undefined || env === null || env === SHARE_ENV) return undefined;
  if (typeof env !== 'object') {
    throw ERR_INVALID_ARG_TYPE(
      'options.env',
      ['object', 'undefined', 'null', 'worker_threads.SHARE_ENV'],
      env,
    );
  }
  return Object.entries(env).flatMap(([name, value]) => [name, `${value}`]);
}

/**
 * The limits to ask for, and those that hold as a result.
 * @param {Record<string, unknown> | undefined} wanted
 */
function limitsOf(wanted) {
  /** @type {Record<string, number>} */
  const limits = { ...DEFAULT_LIMITS };
  for (const [name, smallest] of Object.entries(SMALLEST_LIMITS)) {
    const size = wanted?.[name];
    if (typeof size !== 'number' || !(size > 0)) continue;
    limits[name] = Math.min(Math.max(size, smallest), Reflect.get(LARGEST_LIMITS, name) ?? 2 ** 20);
  }
  const megabytes = new Float64Array(Object.values(limits));
  const [young, old] = defaultHeapLimits();
  limits.maxYoungGenerationSizeMb ||= young;
  limits.maxOldGenerationSizeMb ||= old;
  const heap = wanted?.maxOldGenerationSizeMb;
  const isStarved = typeof heap === 'number' && heap <= HOPELESS_HEAP;
  if (isStarved) limits.maxOldGenerationSizeMb = HOPELESS_HEAP;
  return { megabytes, resourceLimits: limits, isStarved };
}

/**
 * @param {unknown} source
 * @param {import('./types').WorkerOptions} options
 */
function readOptions(source, options) {
  const { argv, execArgv, env, name = '' } = options;
  if (execArgv) checkArray(execArgv, 'options.execArgv');
  if (argv) checkArray(argv, 'options.argv');
  checkString(name, 'options.name');
  return {
    entry: entryOf(source, options.eval),
    isInternal: source === HOOKS_ENTRY,
    argv: argv?.map(String) ?? [],
    execArgv: execArgv?.map(String),
    variables: variablesOf(env),
    sharesEnvironment: env === SHARE_ENV,
    name: name.trim(),
    ...limitsOf(options.resourceLimits),
  };
}

module.exports = { readOptions };
