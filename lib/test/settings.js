'use strict';

const { option } = require('../process/options');
const { readTimeout } = require('./definition');
const { readPatterns } = require('./name-filter');

/**
 * @typedef {object} Settings How the tests of one process run.
 * @property {RegExp[]} namePatterns
 * @property {RegExp[]} skipPatterns
 * @property {boolean} only
 * @property {number} timeout
 * @property {boolean} forceExit
 * @property {boolean} updateSnapshots
 * @property {string} [globalSetupPath]
 */

/** @returns {Settings} */
function settingsOfCommandLine() {
  return {
    namePatterns: readPatterns(option('--test-name-pattern'), '--test-name-pattern'),
    skipPatterns: readPatterns(option('--test-skip-pattern'), '--test-skip-pattern'),
    only: option('--test-only') === true,
    timeout: readTimeout(Number(option('--test-timeout') ?? 0)) || Infinity,
    forceExit: option('--test-force-exit') === true,
    updateSnapshots: option('--test-update-snapshots') === true,
    globalSetupPath: option('--test-global-setup'),
  };
}

/**
 * The options that hand the settings down to a test file's process, which has no global set-up.
 * @param {Settings} settings
 */
function commandLineOf(settings) {
  return [
    ...settings.namePatterns.map((pattern) => `--test-name-pattern=${pattern}`),
    ...settings.skipPatterns.map((pattern) => `--test-skip-pattern=${pattern}`),
    settings.only && '--test-only',
    settings.timeout !== Infinity && `--test-timeout=${settings.timeout}`,
    settings.forceExit && '--test-force-exit',
    settings.updateSnapshots && '--test-update-snapshots',
  ].filter(Boolean);
}

module.exports = { commandLineOf, settingsOfCommandLine };
