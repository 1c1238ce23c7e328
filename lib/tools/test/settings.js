'use strict';

const { ERR_INVALID_ARG_VALUE } = require('../../core/errors');
const { resolve } = require('../../node/path');
const { option } = require('../../core/options');
const { readTimeout } = require('./definition');
const { readPatterns } = require('./name-filter');
const { readSeed } = require('./random-order');
const { readTagFilters } = require('./tags');

/**
 * @typedef {object} Settings How the tests of one process run.
 * @property {RegExp[]} namePatterns
 * @property {RegExp[]} skipPatterns
 * @property {ReturnType<typeof readTagFilters>} tagFilters
 * @property {number} [randomSeed] Present if the order is random.
 * @property {string} [rerunFile]
 * @property {boolean} only
 * @property {boolean} forbidOnly
 * @property {number} timeout
 * @property {boolean} forceExit
 * @property {boolean} updateSnapshots
 * @property {string} [globalSetupPath]
 */

/** @returns {Settings} */
function settingsOfCommandLine() {
  const [seed, rerunFile] = [option('--test-random-seed'), option('--test-rerun-failures')];
  const tagFilter = '--experimental-test-tag-filter';
  return {
    tagFilters: readTagFilters(option(tagFilter), tagFilter),
    randomSeed: readSeed(option('--test-randomize'), seed && Number(seed), '--test-random-seed'),
    rerunFile: rerunFile && resolve(rerunFile),
    namePatterns: readPatterns(option('--test-name-pattern'), '--test-name-pattern'),
    skipPatterns: readPatterns(option('--test-skip-pattern'), '--test-skip-pattern'),
    only: option('--test-only') === true,
    forbidOnly: option('--test-forbid-only') === true,
    timeout: readTimeout(Number(option('--test-timeout') ?? 0)) || Infinity,
    forceExit: option('--test-force-exit') === true,
    updateSnapshots: option('--test-update-snapshots') === true,
    globalSetupPath: option('--test-global-setup'),
  };
}

/**
 * The options that hand the settings down to a test file's process, which has no global set-up.
 * @param {Settings} settings
 * @returns {string[]}
 */
function commandLineOf(settings) {
  return /** @type {string[]} */ (
    [
      ...settings.namePatterns.map((pattern) => `--test-name-pattern=${pattern}`),
      ...settings.skipPatterns.map((pattern) => `--test-skip-pattern=${pattern}`),
      ...settings.tagFilters.map(({ text }) => `--experimental-test-tag-filter=${text}`),
      settings.randomSeed !== undefined && `--test-random-seed=${settings.randomSeed}`,
      settings.rerunFile && `--test-rerun-failures=${settings.rerunFile}`,
      settings.only && '--test-only',
      settings.forbidOnly && '--test-forbid-only',
      settings.timeout !== Infinity && `--test-timeout=${settings.timeout}`,
      settings.forceExit && '--test-force-exit',
      settings.updateSnapshots && '--test-update-snapshots',
    ].filter(Boolean)
  );
}

/** @type {(settings: Settings, isWatching?: boolean) => void} */
function checkRandomOrder({ randomSeed, rerunFile }, isWatching) {
  const mode = isWatching ? 'watch' : rerunFile && 'rerun failures';
  if (randomSeed === undefined || !mode) return;
  throw ERR_INVALID_ARG_VALUE('options.randomize', true, `is not supported with ${mode} mode`);
}

module.exports = { checkRandomOrder, commandLineOf, settingsOfCommandLine };
