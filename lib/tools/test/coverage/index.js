'use strict';

// Coverage of a run: every process writes V8's counts to a folder of ours, which is read at the end.

const { checkInteger } = require('../../../core/errors/check');
const fs = require('../../../node/fs');
const { basename, join, matchesGlob, relative } = require('../../../node/path');
const process = require('../../../core/process');
const { option } = require('../../../core/options');
const { fileURLToPath } = require('../../../node/url/file');
const { defaultPatterns, extensions } = require('../runner/discovery');
const { measure, totalsOf } = require('./measure');

/**
 * @typedef {object} CoverageSettings
 * @property {string[]} [include]
 * @property {string[]} [exclude]
 * @property {boolean} includesAll Whether files that were never loaded count.
 * @property {Record<string, number>} thresholds Percentages of `line`, `branch` and `function`.
 */

class Coverage {
  #settings;
  #cwd;
  #folder = fs.mkdtempSync(join(require('../../../node/os').tmpdir(), 'gyre-coverage-'));
  /** The user's own folder for V8's counts, which gets copies. */
  #wanted = process.env.NODE_V8_COVERAGE;
  #recordsHere = false;

  /**
   * @param {CoverageSettings} settings
   * @param {string} cwd
   */
  constructor(settings, cwd) {
    this.#settings = settings;
    this.#cwd = cwd;
  }

  /** What the environment of a process that is to be counted needs. */
  get variables() {
    return { NODE_V8_COVERAGE: this.#folder };
  }

  /** Counts this process and its children, in the code that is loaded from now on. */
  recordHere() {
    const { recordCoverage, stopCoverage } = require('../../../node/inspector/recordings');
    stopCoverage();
    recordCoverage(this.#folder);
    Object.assign(process.env, this.variables);
    this.#recordsHere = true;
  }

  /**
   * Ends the counting.
   * @param {import('../types').Emit} emit
   * @returns {boolean} Whether the coverage is known and reaches the thresholds.
   */
  report(emit) {
    /** @type {string[]} */
    let problems;
    try {
      const files = this.#measureFiles();
      const { thresholds } = this.#settings;
      const totals = totalsOf(files);
      const summary = { workingDirectory: this.#cwd, files, totals, thresholds };
      emit('test:coverage', { nesting: 0, summary });
      problems = Object.entries(thresholds).flatMap(([kind, least]) => {
        const percent =
          totals[
            /** @type {keyof typeof totals} */ (
              `covered${kind[0].toUpperCase()}${kind.slice(1)}Percent`
            )
          ];
        const text = `${percent.toFixed(2)}% ${kind} coverage does not meet threshold of ${least}%.`;
        return percent < least ? [`Error: ${text}`] : [];
      });
    } catch (error) {
      problems = [`Warning: Could not report code coverage. ${error}`];
    } finally {
      this.discard();
    }
    for (const message of problems)
      emit('test:diagnostic', { nesting: 0, message, level: 'error' });
    return problems.length === 0;
  }

  #measureFiles() {
    if (this.#recordsHere) require('../../../node/inspector/recordings').takeCoverage();
    /** @type {Map<string, import('./measure').Counts[]>} */
    const scripts = new Map();
    for (const name of fs.readdirSync(this.#folder)) {
      const { result } = JSON.parse(fs.readFileSync(join(this.#folder, name), 'utf8'));
      for (const { url, functions } of result) {
        if (!url.startsWith('file:') || url.includes('/node_modules/')) continue;
        const path = fileURLToPath(url);
        if (!scripts.has(path)) scripts.set(path, []);
        /** @type {import('./measure').Counts[]} */ (scripts.get(path)).push(functions);
      }
    }
    for (const path of this.#settings.includesAll ? this.#sourceFiles() : []) {
      if (!scripts.has(path)) scripts.set(path, []);
    }
    // Code from `eval` or a loader has no file, and a test may have removed what it generated.
    const present = [...scripts].filter(([path]) => fs.existsSync(path));
    return measure(present, (path) => this.#isWanted(path));
  }

  #sourceFiles() {
    const exclude = (/** @type {string} */ path) => basename(path) === 'node_modules';
    const found = /** @type {string[]} */ (
      fs.globSync(`**/*.${extensions()}`, { cwd: this.#cwd, exclude })
    );
    const paths = found.map((name) => join(this.#cwd, name));
    return paths.filter((path) => !/\.d\.[cm]?ts$/.test(path) && fs.statSync(path).isFile());
  }

  /** @param {string} file */
  #isWanted(file) {
    const { include, exclude = defaultPatterns() } = this.#settings;
    /** @param {string} glob */
    const isMatch = (glob) =>
      matchesGlob(relative(this.#cwd, file), glob) || matchesGlob(file, glob);
    return (
      !file.includes('/node_modules/') && !exclude.some(isMatch) && (include?.some(isMatch) ?? true)
    );
  }

  discard() {
    if (this.#recordsHere) {
      require('../../../node/inspector/recordings').stopCoverage();
      if (this.#wanted === undefined) delete process.env.NODE_V8_COVERAGE;
      else process.env.NODE_V8_COVERAGE = this.#wanted;
    }
    if (this.#wanted) fs.cpSync(this.#folder, this.#wanted, { recursive: true });
    fs.rmSync(this.#folder, { recursive: true, force: true });
  }
}

/** @type {(value: unknown, name: string) => number} */
function readThreshold(value, name) {
  checkInteger(value, name, 0, 100);
  return value;
}

/** @returns {CoverageSettings} */
function coverageOfCommandLine() {
  /** @param {keyof CommandLineOptions} name */
  const threshold = (name) => readThreshold(Number(option(name) ?? 0), name);
  return {
    include: option('--test-coverage-include'),
    exclude: option('--test-coverage-exclude'),
    includesAll: option('--test-coverage-include-all') === true,
    thresholds: {
      line: threshold('--test-coverage-lines'),
      branch: threshold('--test-coverage-branches'),
      function: threshold('--test-coverage-functions'),
    },
  };
}

/** @type {(given: import('../runner/options').GivenOptions) => CoverageSettings} From the options of `run()`. */
function coverageOfOptions(given) {
  const threshold = (/** @type {`${'line' | 'branch' | 'function'}Coverage`} */ name) =>
    readThreshold(given[name] ?? 0, `options.${name}`);
  const list = (/** @type {string | string[] | undefined} */ globs) =>
    globs == null ? undefined : [globs].flat();
  return {
    include: list(given.coverageIncludeGlobs),
    exclude: list(given.coverageExcludeGlobs),
    includesAll: given.coverageIncludeAll === true,
    thresholds: {
      line: threshold('lineCoverage'),
      branch: threshold('branchCoverage'),
      function: threshold('functionCoverage'),
    },
  };
}

module.exports = { Coverage, coverageOfCommandLine, coverageOfOptions };
