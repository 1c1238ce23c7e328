'use strict';

// The harness ties a tree of tests to the process: stray errors, the end of the loop and the exit.

const { relative } = require('../../node/path');
const process = require('../../core/process');
const { option } = require('../../core/options');
const { setImmediate } = require('../../core/timers/internal');
const { failure } = require('./failure');
const { NameFilter } = require('./name-filter');
const { crash, openOutput, reportsToRunner } = require('./output');
const { Report } = require('./report');
const { checkRandomOrder, settingsOfCommandLine } = require('./settings');
const { Test, running } = require('./test');

/** @type {Harness | undefined} The one that top-level tests join. */
let harness;
/** @type {import('./coverage').Coverage | undefined} Waits for the first harness. */
let earlyCoverage;

class Harness {
  /** Whether the run ends with its last test, rather than with the event loop. */
  endsWhenIdle;
  /** @type {(() => unknown) | undefined} Runs after the root's hooks. */
  tearDown;
  /** @type {import('./coverage').Coverage | undefined} */
  coverage;
  /** @type {PromiseWithResolvers<void>} Settles when the last event is out. */
  ending = Promise.withResolvers();

  #emit;
  #report;
  /** How many of the root's children are known to be over. */
  #over = 0;
  #isReleased = false;
  #isComplete = false;
  #isEnding = false;
  #afterHooks = Promise.resolve();
  /** @type {Record<string, (thrown: unknown) => void>} */
  #listeners = {
    uncaughtException: (thrown) => this.#onStrayError('uncaughtException', thrown),
    unhandledRejection: (thrown) => this.#onStrayError('unhandledRejection', thrown),
    beforeExit: () => this.#onLoopEmpty(),
    exit: () => this.#finish(),
  };

  /**
   * Takes the top-level tests from now on. They wait for `release()`.
   * @param {import('./settings').Settings} settings
   * @param {import('./types').Emit} emit
   */
  constructor(settings, emit) {
    this.#emit = emit;
    this.#report = new Report(emit);
    this.endsWhenIdle = settings.forceExit;
    const { namePatterns, skipPatterns, tagFilters, rerunFile, timeout } = settings;
    const isFiltered = namePatterns.length + skipPatterns.length + tagFilters.length > 0;
    this.root = new Test({ kind: 'test', name: '<root>', place: {}, timeout }, undefined, {
      settings,
      filter: isFiltered ? new NameFilter(settings) : undefined,
      history: rerunFile ? new (require('./rerun').History)(rerunFile) : undefined,
      obeysOnly: settings.only || !hasProcessToItself(),
      entryFile: process.argv[1],
      size: 0,
      onChange: (change, test) => this.#onChange(change, test),
    });
    this.root.selective = settings.only;
    for (const [event, listener] of Object.entries(this.#listeners)) process.on(event, listener);
    harness = this;
  }

  /** @param {boolean} isComplete Whether all test files have been loaded. */
  release(isComplete) {
    this.#isReleased = true;
    this.#isComplete = isComplete;
    this.root.release();
    if (isComplete) this.#onMaybeIdle();
  }

  /** Leaves the process alone from now on. */
  detach() {
    for (const [event, listener] of Object.entries(this.#listeners)) process.off(event, listener);
  }

  #isIdle() {
    while (this.root.children[this.#over]?.isOver) this.#over++;
    return this.#isReleased && this.#over === this.root.children.length;
  }

  /** @type {import('./test').Tree['onChange']} */
  #onChange(change, test) {
    this.#report.announce(change, test);
    if (change !== 'complete') return;
    this.#report.advance(this.root);
    if (this.#isComplete) this.#onMaybeIdle();
    // A program that awaits a test may be about to declare the next.
    if (this.#isIdle()) setImmediate(() => this.#onMaybeIdle());
  }

  #onMaybeIdle() {
    if (!this.#isIdle()) return;
    // The root's `after` hooks may close what keeps the loop alive, so they cannot wait for its end.
    if (this.endsWhenIdle) this.#end();
    else this.#runAfterHooks();
  }

  #runAfterHooks() {
    return (this.#afterHooks = this.#afterHooks.then(() => this.root.runAfterHooks()));
  }

  /** @type {(event: string, thrown: unknown) => void} */
  #onStrayError(event, thrown) {
    const { test, hook } = running.getStore() ?? {};
    if (test?.parent && !test.isOver) {
      const error = /** @type {import('./failure').Failure | undefined} */ (thrown);
      test.interrupt(error?.code === 'ERR_TEST_FAILURE' ? error : failure(event, thrown));
      return;
    }
    let source = 'A resource';
    if (hook) source = `Test hook "${hook.kind}"${at(hook.place)}`;
    else if (test) source = `Test "${test.definition.name}"${at(test.definition.place)}`;
    const shown = require('../../core/inspect').inspect(thrown);
    this.#report.remark(
      `Error: ${source} generated asynchronous activity after the test ended. ` +
        `It triggered an ${event} event: ${shown}`,
    );
    this.#report.tally.success = false;
  }

  #onLoopEmpty() {
    if (this.#isIdle()) this.#end();
    else this.root.cancelChildren(neverSettled());
  }

  async #end() {
    await this.#runAfterHooks();
    if (this.#isEnding || !this.#isIdle()) return;
    this.#isEnding = true;
    try {
      await this.tearDown?.();
    } catch (thrown) {
      this.root.failure ??= failure('hookFailed', thrown);
    }
    this.#finish();
  }

  #finish() {
    this.detach();
    if (harness === this) harness = undefined;
    for (const test of this.root.children) test.abandon(neverSettled());
    this.#report.finish(this.root);
    if (!reportsToRunner) this.#report.tally.list(this.#emit, this.root.tree.settings);
    this.#report.tally.summarize(this.#emit, this.coverage);
    this.ending.resolve();
  }
}

/** Under a runner, a forgotten `only` must not hide the other tests of its file. */
function hasProcessToItself() {
  return Boolean(process.env.NODE_TEST_CONTEXT) && option('--test-isolation') !== 'none';
}

/** @param {import('./definition').Place} place */
function at({ file, line, column }) {
  return file ? ` at ${relative('.', file)}:${line}:${column}` : '';
}

function neverSettled() {
  const text = 'Promise resolution is still pending but the event loop has already resolved';
  return failure('cancelledByParent', text);
}

/**
 * The process that sees the whole run keeps the file of `--test-rerun-failures`.
 * @param {import('./settings').Settings} settings
 * @param {import('./types').Emit} emit
 */
function recording({ rerunFile }, emit) {
  return rerunFile && !reportsToRunner
    ? require('./rerun').recordingAttempt(rerunFile, emit)
    : emit;
}

/** The harness of a program that declares tests and was not started by `--test` or `run()`. */
function startByCommandLine() {
  const settings = settingsOfCommandLine();
  checkRandomOrder(settings);
  const output = openOutput();
  const started = new Harness(settings, recording(settings, output.emit));
  [started.coverage, earlyCoverage] = [earlyCoverage, undefined];
  const open = () => {
    started.root.openAsRoot();
    started.release(false);
  };
  if (settings.globalSetupPath === undefined || reportsToRunner) open();
  else {
    const setUp = require('./load').setUpGlobally(settings.globalSetupPath);
    setUp.then((tearDown) => (started.tearDown = tearDown)).then(open, crash);
  }
  started.ending.promise.then(() => output.close(settings.forceExit));
  return started;
}

/** Coverage has to start before the program is compiled, and so before its first test. */
function startWithCoverage() {
  // The runner has asked for the counts already.
  if (reportsToRunner) return;
  const { Coverage, coverageOfCommandLine } = require('./coverage');
  const coverage = new Coverage(coverageOfCommandLine(), process.cwd());
  coverage.recordHere();
  earlyCoverage = coverage;
  process.once('exit', () => earlyCoverage?.discard());
}

/** @returns {Test | undefined} */
function currentTest() {
  return running.getStore()?.test;
}

/** The test that a declaration made now belongs to. */
function enclosingTest() {
  return currentTest() ?? (harness ?? startByCommandLine()).root;
}

module.exports = { Harness, currentTest, enclosingTest, recording, startWithCoverage };
