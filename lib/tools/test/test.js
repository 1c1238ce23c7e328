'use strict';

// A test or a suite: a node of the tree, with a queue of children and a life of steps.

const { AsyncLocalStorage } = require('../../node/async_hooks');
const { now } = require('../../core/clock');
const process = require('../../core/process');
const { setImmediate } = require('../../core/timers/internal');
const { SuiteContext, TestContext } = require('./context');
const { failure } = require('./failure');
const { enforce, invoke } = require('./invoke');
const { Plan } = require('./plan');
const { drawInto } = require('./random-order');

/**
 * @typedef {import('./definition').Definition} Definition
 * @typedef {import('./definition').Hook} Hook
 * @typedef {import('./failure').Failure} Failure
 * @typedef {import('./invoke').Settle} Settle
 * @typedef {import('./definition').HookKind} HookKind
 *
 * @typedef {object} Tree What all tests under one root share.
 * @property {import('./settings').Settings} settings
 * @property {import('./name-filter').NameFilter} [filter]
 * @property {boolean} obeysOnly
 * @property {string} [entryFile] The test file that is being loaded.
 * @property {import('./rerun').History} [history]
 * @property {number} size
 * @property {(change: 'enqueue' | 'dequeue' | 'complete', test: Test) => void} onChange
 */

/** @type {AsyncLocalStorage<{ test: Test, hook?: Hook } | undefined>} Whose code, or whose code's callback, is running. */
const running = new AsyncLocalStorage();

const ONLY_IS_IGNORED = "'only' and 'runOnly' require the --test-only command-line option.";

function outlivedParent() {
  return failure('cancelledByParent', 'test did not finish before its parent and was cancelled');
}

class Test {
  /** @type {'queued' | 'running' | 'ended' | 'omitted'} */
  state = 'queued';
  /** @type {Test[]} */
  children = [];
  /** @type {string[]} */
  diagnostics = [];
  /** @type {Failure | undefined} */
  failure;
  /** Whether children without an `only` in or below them are left out. */
  selective = false;
  milliseconds = 0;
  /** @type {import('./mock').MockTracker | undefined} */
  mocks;

  /** @type {Record<HookKind, Hook[]>} */
  #hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** Children start only once this has settled: the suite's body and the `before` hooks. */
  #prepared = Promise.resolve();
  #pendingBeforeHooks = 0;
  /** Whether the suite's body may declare more children. */
  #isOpenEnded = false;
  #acceptsChildren = true;
  #startsChildren = false;
  #hasReturned = false;
  /** Whether there has been a moment at which all children so far had run. */
  #hasCaughtUp = false;
  /** @type {Test[]} The children, of which those before `#nextChild` are in the order they ran. */
  #queue = [];
  #nextChild = 0;
  #activeChildren = 0;
  /** @type {Set<Settle>} */
  #steps = new Set();
  /** @type {PromiseWithResolvers<void>} */
  #ending = Promise.withResolvers();
  /** @type {import('../../core/events/abort').AbortController | undefined} */
  #aborter;
  #startedAt = 0;

  /**
   * @param {Definition} definition
   * @param {Test | undefined} parent
   * @param {Tree} tree
   */
  constructor(definition, parent, tree) {
    this.definition = definition;
    this.parent = parent;
    this.tree = tree;
    this.id = tree.size++;
    /** @type {string | undefined} */
    this.filePath = parent?.parent ? parent.filePath : tree.entryFile;
    /** @type {number} Its place among its siblings, from 1. */
    this.number = (parent?.children.length ?? 0) + 1;
    /** @type {readonly string[]} */
    this.tags = Object.freeze([...new Set([...(parent?.tags ?? []), ...(definition.tags ?? [])])]);
    /** @type {{ key: string, passedOn?: number } | undefined} In the earlier attempts. */
    this.past = parent && tree.history?.recall(this);
    this.skip = definition.skip;
    /** @type {boolean | string | undefined} */
    this.todo = definition.todo ?? (parent?.todo ? true : undefined);
    /** @type {import('./definition').ExpectedFailure | undefined} */
    this.expectFailure = definition.expectFailure ?? parent?.expectFailure;
    /** @type {number} */
    this.concurrency = definition.concurrency ?? parent?.concurrency ?? 1;
    /** @type {number | undefined} */
    this.timeout = definition.timeout ?? parent?.timeout;
    this.plan = definition.plan === undefined ? undefined : new Plan(definition.plan);
    /** @type {TestContext | SuiteContext} */
    this.context = this.isSuite ? new SuiteContext(this) : new TestContext(this);
  }

  get isSuite() {
    return this.definition.kind === 'suite';
  }

  get isOver() {
    return this.state === 'ended' || this.state === 'omitted';
  }

  /** Whether this counts against its parent and the exit code. */
  get isFault() {
    return this.failure !== undefined && !this.todo;
  }

  /**
   * The root, and so on down to this.
   * @returns {Test[]}
   */
  get lineage() {
    return [...(this.parent?.lineage ?? []), this];
  }

  /** The names of the tests from the top level down to this. */
  get names() {
    return this.lineage.slice(1).map((test) => test.definition.name);
  }

  /** Settles when the `before` hooks that have been added so far have run. */
  get prepared() {
    return this.#prepared;
  }

  get signal() {
    this.#aborter ??= new (require('../../core/events/abort').AbortController)();
    if (this.isOver) this.#aborter.abort();
    return this.#aborter.signal;
  }

  /**
   * @param {Definition} definition
   * @returns {Promise<void>} Resolves when the child has ended, or at once inside a suite.
   */
  add(definition) {
    if (definition.only) this.checkOnly('The only option');
    const parent = this.#acceptsChildren ? this : this.lineage[0];
    const child = new Test(definition, parent, this.tree);
    parent.children.push(child);
    if (parent !== this) {
      const text = 'test could not be started because its parent finished';
      child.abandon(failure('parentAlreadyFinished', text));
      return Promise.resolve();
    }
    this.#queue.push(child);
    if (!this.tree.obeysOnly) {
      if (definition.only || this.selective) child.diagnostics.push(ONLY_IS_IGNORED);
    } else if (definition.only) child.#select();
    if (child.isSuite || child.#isWanted()) this.tree.onChange('enqueue', child);
    if (child.isSuite && !child.skip && definition.fn) child.#collect();
    if (this.#startsChildren) this.#startChildren();
    return this.isSuite ? Promise.resolve() : child.#ending.promise;
  }

  /**
   * Fails the run under `--test-forbid-only`, even from a test that is allowed to fail.
   * @param {string} what
   */
  checkOnly(what) {
    if (!this.tree.settings.forbidOnly) return;
    process.exitCode = 1;
    throw failure('testCodeFailure', `${what} is not allowed when forbidOnly is enabled`);
  }

  /** @param {Hook} hook */
  addHook(hook) {
    if (hook.kind !== 'before' || this.state !== 'running') {
      this.#hooks[hook.kind].push(hook);
      return;
    }
    const step = async () => {
      await this.#runHook(hook);
      this.#pendingBeforeHooks--;
    };
    this.#prepared = this.#pendingBeforeHooks++ === 0 ? step() : this.#prepared.then(step);
  }

  /** The root has no body. From now on, its `before` hooks run as they are added. */
  openAsRoot() {
    this.state = 'running';
    for (const hook of this.#hooks.before.splice(0)) this.addHook(hook);
  }

  /** Lets the children start, also those that are declared later. */
  release() {
    this.#startsChildren = true;
    this.#startChildren();
  }

  /** Runs the `after` hooks that have not run yet. */
  async runAfterHooks() {
    for (const hook of this.#hooks.after.splice(0)) await this.#runHook(hook);
  }

  /**
   * Fails the test and stops waiting for what it is doing. Its `after` hooks still run.
   * @param {Failure} error
   */
  interrupt(error) {
    this.failure ??= error;
    for (const settle of this.#steps) settle();
  }

  /** @param {Failure} error */
  cancelChildren(error) {
    for (const child of this.children) {
      if (child.state === 'queued') child.abandon(error);
      else if (child.state === 'running') child.#cancel(error);
    }
  }

  /**
   * Ends the test and all below it now, without hooks.
   * @param {Failure} error
   */
  abandon(error) {
    if (this.isOver) return;
    for (const child of this.children) child.abandon(error);
    if (!this.skip) this.failure ??= error;
    this.#end('ended');
  }

  /** @param {Failure} error */
  #cancel(error) {
    this.cancelChildren(error);
    this.interrupt(error);
  }

  /** An `only` narrows the suites around it and the root. Inside a test, `runOnly` decides. */
  #select() {
    const parent = /** @type {Test} */ (this.parent);
    if (parent.isSuite) parent.#select();
    if (parent.isSuite || parent.parent === undefined) parent.selective = true;
  }

  /** A suite's body runs at once, to declare its children. */
  #collect() {
    const body = () => {
      const result = Reflect.apply(/** @type {Function} */ (this.definition.fn), this.context, [
        this.context,
      ]);
      this.#isOpenEnded = result instanceof Promise;
      return result;
    };
    this.#prepared = this.#step((settle) => invoke(body, this.context, 'testCodeFailure', settle));
  }

  /** Waits until the bodies of this suite and of those below it have declared all their tests. */
  async #declared() {
    await this.#prepared;
    this.#isOpenEnded = false;
    for (const child of this.children) if (child.isSuite) await child.#declared();
  }

  /**
   * Whether the name patterns let this run. A suite runs for the sake of its children too.
   * @returns {boolean}
   */
  #isWanted() {
    const { filter } = this.tree;
    if (filter === undefined || this.failure) return true;
    if (filter.excludes(this.names)) return false;
    if (filter.includes(this.names, this.tags)) return true;
    return this.#isOpenEnded || this.children.some((child) => child.#isWanted());
  }

  async #startChildren() {
    // A `before` hook may be added while this waits.
    do await this.#prepared;
    while (this.#pendingBeforeHooks > 0);
    while (this.#activeChildren < this.concurrency && this.#nextChild < this.#queue.length) {
      const { randomSeed } = this.tree.settings;
      if (randomSeed !== undefined) {
        drawInto(this.#queue, this.#nextChild, `${randomSeed} ${this.names}`);
      }
      const child = this.#queue[this.#nextChild++];
      if (child.state !== 'queued') continue;
      const isPassedOver =
        this.tree.obeysOnly && this.selective && !child.definition.only && !child.selective;
      if (isPassedOver || !child.#isWanted()) child.#end('omitted');
      else if (this.failure) child.abandon(outlivedParent());
      else child.#run();
    }
  }

  async #run() {
    /** @type {Test} */ (this.parent).#activeChildren++;
    if (this.isSuite && this.tree.filter?.includes(this.names, this.tags) === false) {
      await this.#declared();
      if (this.isOver || !this.#isWanted()) return this.#makeRoom('omitted');
    }
    this.state = 'running';
    this.#startedAt = now();
    this.tree.onChange('dequeue', this);
    // A suite's body has run already, and may have declared new tests.
    if (this.past?.passedOn !== undefined && !(this.isSuite && this.definition.fn)) {
      await this.#replay();
    } else if (!this.skip) {
      await this.#perform();
      this.#acceptsChildren = false;
      this.cancelChildren(outlivedParent());
      await this.#childrenEnded();
      this.#judge();
      for (const hook of this.#inheritedHooks('afterEach')) await this.#runHook(hook);
      await this.runAfterHooks();
      await this.#step((settle) => {
        this.mocks?.reset();
        settle();
      });
    }
    this.#makeRoom('ended');
  }

  /**
   * Ends the test, and lets the next one start.
   * @param {'ended' | 'omitted'} state
   */
  #makeRoom(state) {
    const parent = /** @type {Test} */ (this.parent);
    parent.#activeChildren--;
    parent.#hasCaughtUp ||=
      parent.#activeChildren === 0 && parent.#nextChild === parent.#queue.length;
    this.#end(state);
    parent.#startChildren();
  }

  /** Reports the subtests of a test that has passed in an earlier attempt, and runs nothing. */
  #replay() {
    const history = /** @type {import('./rerun').History} */ (this.tree.history);
    const { key } = /** @type {{ key: string }} */ (this.past);
    for (const definition of history.subtestsOf(key)) this.add(definition);
    this.release();
    return this.#childrenEnded();
  }

  /** Runs the steps up to the clean-up, until one fails. */
  async #perform() {
    if (this.isSuite) await this.#prepared;
    const setUp = this.isSuite ? this.#hooks.before.slice() : this.#inheritedHooks('beforeEach');
    for (const hook of setUp) if (!this.failure) await this.#runHook(hook);

    const limits = { timeout: this.timeout, signal: this.definition.signal };
    const release = enforce(limits, (error) => this.interrupt(error));
    for (const step of this.isSuite ? this.#suiteSteps() : this.#testSteps()) {
      if (this.failure) break;
      await this.#step(step);
    }
    release();
  }

  /** @returns {((settle: Settle) => void)[]} */
  #suiteSteps() {
    this.release();
    return [(settle) => this.#childrenEnded().then(() => settle())];
  }

  /** @returns {Generator<(settle: Settle) => void>} */
  *#testSteps() {
    this.#startsChildren = true;
    const { fn } = this.definition;
    if (fn) yield (settle) => invoke(fn, this.context, 'testCodeFailure', settle);
    this.#hasReturned = true;
    // As in Node, a test waits once for subtests that nobody awaits.
    if (!this.#hasCaughtUp && this.children.length > 0)
      yield (settle) => this.#childrenEnded().then(() => settle());
    // Later ones get a turn of the loop, and may finish if they return in it.
    while (this.children.some((child) => !child.isOver)) {
      yield (settle) => setImmediate(settle);
      const finishing = this.children.find((child) => child.#hasReturned && !child.isOver);
      if (!finishing) break;
      yield (settle) => finishing.#ending.promise.then(() => settle());
    }
    if (this.plan) yield (settle) => /** @type {Plan} */ (this.plan).verify().then(settle);
  }

  async #childrenEnded() {
    for (const child of this.children) await child.#ending.promise;
  }

  /** Settles the verdict from the test's own failure, what was expected, and its children. */
  #judge() {
    if (this.expectFailure && !this.isSuite && (this.failure || this.children.length === 0)) {
      this.failure = unlessExpected(this.failure, this.expectFailure);
    }
    const faults = this.children.filter((child) => child.isFault).length;
    if (faults === 0) return;
    this.failure ??= failure('subtestsFailed', `${faults} subtest${faults > 1 ? 's' : ''} failed`);
  }

  /** @param {'beforeEach' | 'afterEach'} kind */
  #inheritedHooks(kind) {
    if (this.isSuite) return [];
    const above = /** @type {Test} */ (this.parent).lineage;
    return (kind === 'afterEach' ? above.reverse() : above).flatMap((test) => test.#hooks[kind]);
  }

  /** @param {Hook} hook */
  async #runHook(hook) {
    let release = () => {};
    await this.#step((settle) => {
      release = enforce(hook, settle);
      invoke(hook.fn, this.context, 'hookFailed', settle);
    }, hook);
    release();
  }

  /**
   * Resolves when `work` settles or the test is interrupted, and records the first failure.
   * @param {(settle: Settle) => void} work
   * @param {Hook} [hook] The hook that it runs, if it does.
   * @returns {Promise<void>}
   */
  #step(work, hook) {
    return new Promise((resolve) => {
      /** @type {Settle} */
      const settle = (error) => {
        if (!this.#steps.delete(settle)) return;
        this.failure ??= error;
        resolve();
      };
      this.#steps.add(settle);
      try {
        running.run({ test: this, hook }, work, settle);
      } catch (thrown) {
        settle(failure('testCodeFailure', thrown));
      }
    });
  }

  /** @param {'ended' | 'omitted'} state */
  #end(state) {
    if (this.isOver) return;
    if (this.state === 'running') this.milliseconds = +(now() - this.#startedAt).toFixed(6);
    this.state = state;
    this.#acceptsChildren = false;
    this.#aborter?.abort();
    this.#ending.resolve();
    this.tree.onChange('complete', this);
  }
}

/**
 * The failure of a test that was expected to fail, if it did not fail as expected.
 * @param {Failure | undefined} error
 * @param {import('./definition').ExpectedFailure} expected
 */
function unlessExpected(error, { match }) {
  if (!error) return failure('expectedFailure', 'test was expected to fail but passed');
  try {
    const rethrow = () => {
      throw error.cause;
    };
    if (match !== undefined) require('../../node/assert').throws(rethrow, match);
    return undefined;
  } catch (mismatch) {
    return failure('testCodeFailure', mismatch);
  }
}

module.exports = { Test, running };
