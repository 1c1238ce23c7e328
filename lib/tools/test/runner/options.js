'use strict';

// Checks the options of `run()`. The command line is turned into them too.

const { ERR_INVALID_ARG_VALUE } = require('../../../core/errors');
const check = require('../../../core/errors/check');
const { resolve } = require('../../../node/path');
const { option } = require('../../../core/options');
const { readConcurrency, readTimeout } = require('../definition');
const { readPatterns } = require('../name-filter');
const { readSeed } = require('../random-order');
const { readTagFilters } = require('../tags');

/**
 * @typedef {object} RunOptions
 * @property {import('../settings').Settings} settings
 * @property {string} cwd
 * @property {string[]} [files]
 * @property {string[]} [globPatterns]
 * @property {{ index: number, total: number }} [shard]
 * @property {'process' | 'none'} isolation
 * @property {boolean} isLocal Whether the test files run in this very process.
 * @property {number} concurrency
 * @property {string[]} execArgv
 * @property {string[]} argv
 * @property {Record<string, string | undefined>} [env]
 * @property {number | (() => number)} [inspectPort]
 * @property {import('../coverage').CoverageSettings} [coverage]
 * @property {boolean} [watch]
 * @property {import('../../../core/events/abort').AbortSignal} [signal]
 */
/**
 * @typedef {Partial<Omit<RunOptions, 'concurrency' | 'coverage' | 'isolation'>> & {
 *   coverage?: boolean,
 *   coverageIncludeGlobs?: string | string[],
 *   coverageExcludeGlobs?: string | string[],
 *   globalSetupPath?: string,
 *   isolation?: string,
 *   randomize?: boolean,
 *   rerunFailuresFilePath?: string,
 *   setup?: (stream: object) => unknown,
 *   [other: string]: unknown,
 * }} GivenOptions What a program passes to `run()`.
 */

/** @type {(value: unknown, name: string) => void} */
function checkStrings(value, name) {
  check.checkArray(value, name);
  for (const [index, item] of value.entries()) check.checkString(item, `${name}[${index}]`);
}

/** @type {(value: unknown, name: string) => void} */
function checkShard(value, name) {
  check.checkObject(value, name);
  check.checkInteger(value.total, `${name}.total`, 1);
  check.checkInteger(value.index, `${name}.index`, 1, value.total);
}

/** @type {Record<string, (value: unknown, name: string) => void>} */
const CHECKS = {
  argv: checkStrings,
  coverage: check.checkBoolean,
  coverageIncludeAll: check.checkBoolean,
  cwd: check.checkString,
  env: check.checkObject,
  execArgv: checkStrings,
  files: checkStrings,
  forbidOnly: check.checkBoolean,
  forceExit: check.checkBoolean,
  globalSetupPath: check.checkString,
  globPatterns: checkStrings,
  only: check.checkBoolean,
  randomize: check.checkBoolean,
  rerunFailuresFilePath: check.checkString,
  setup: check.checkFunction,
  shard: checkShard,
  signal: check.checkAbortSignal,
  watch: check.checkBoolean,
};

/** Pairs of options that exclude each other, and how to say so. */
const CONFLICTS = [
  ['forceExit', 'watch', 'is not supported with watch mode'],
  ['shard', 'watch', 'shards not supported with watch mode'],
  ['globPatterns', 'files', "is not supported when specifying 'options.files'"],
];

/**
 * @param {GivenOptions} given
 * @returns {RunOptions}
 */
function readRunOptions(given) {
  check.checkObject(given, 'options');
  for (const [name, checkValue] of Object.entries(CHECKS)) {
    if (given[name] != null) checkValue(given[name], `options.${name}`);
  }
  for (const [name, other, reason] of CONFLICTS) {
    if (given[name] && given[other]) {
      throw ERR_INVALID_ARG_VALUE(`options.${name}`, given[name], reason);
    }
  }
  const { isolation = 'process', globalSetupPath, env } = given;
  check.checkOneOf(isolation, 'options.isolation', /** @type {const} */ (['process', 'none']));
  if (env && isolation === 'none') {
    throw ERR_INVALID_ARG_VALUE('options.env', env, "is not supported with isolation='none'");
  }

  const cwd = resolve(given.cwd ?? '.');
  const concurrency = readConcurrency(given.concurrency) ?? 1;
  const spareCores = Math.max(require('../../../node/os').availableParallelism() - 1, 1);
  return {
    ...given,
    cwd,
    isolation,
    isLocal: isolation === 'none' && !given.watch,
    concurrency: concurrency === Infinity ? spareCores : concurrency,
    coverage: given.coverage ? require('../coverage').coverageOfOptions(given) : undefined,
    execArgv: given.execArgv ?? [],
    argv: given.argv ?? [],
    settings: {
      namePatterns: readPatterns(given.testNamePatterns, 'options.testNamePatterns'),
      skipPatterns: readPatterns(given.testSkipPatterns, 'options.testSkipPatterns'),
      tagFilters: readTagFilters(given.testTagFilters, 'options.testTagFilters'),
      randomSeed: readSeed(given.randomize, given.randomSeed, 'options.randomSeed'),
      rerunFile: given.rerunFailuresFilePath && resolve(cwd, given.rerunFailuresFilePath),
      only: Boolean(given.only),
      forbidOnly: Boolean(given.forbidOnly),
      timeout: readTimeout(given.timeout) ?? Infinity,
      forceExit: Boolean(given.forceExit),
      updateSnapshots: option('--test-update-snapshots') === true,
      globalSetupPath: globalSetupPath && resolve(cwd, globalSetupPath),
    },
  };
}

module.exports = { readRunOptions };
