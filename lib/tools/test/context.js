'use strict';

// The objects that tests, suites and hooks are called with.

const { checkFunction, checkNumber, checkObject } = require('../../core/errors/check');
const process = require('../../core/process');
const { setTimeout, clearTimeout } = require('../../core/timers/internal');
const { bindAssertions } = require('./assertions');
const { describeHook, describeTest, readMark } = require('./definition');
const { failure } = require('./failure');
const { MockTracker } = require('./mock');
const { Plan } = require('./plan');

/** @import { HookOptions } from './definition' */
/** @typedef {import('./test').Test} Test */

class Context {
  #test;

  /** @param {Test} test */
  constructor(test) {
    this.#test = test;
  }

  get signal() {
    return this.#test.signal;
  }

  get name() {
    return this.#test.definition.name;
  }

  get filePath() {
    return this.#test.filePath;
  }

  get fullName() {
    return this.#test.names.join(' > ') || this.name;
  }

  get passed() {
    return this.#test.failure === undefined;
  }

  get attempt() {
    return this.#test.tree.history?.attempt ?? 0;
  }

  get tags() {
    return this.#test.tags;
  }

  /** @param {unknown} message */
  diagnostic(message) {
    this.#test.diagnostics.push(String(message));
  }
}

class SuiteContext extends Context {}

class TestContext extends Context {
  #test;
  /** @type {Record<string, Function> | undefined} */
  #assert;

  /** @param {Test} test */
  constructor(test) {
    super(test);
    this.#test = test;
  }

  get error() {
    return this.#test.failure ?? null;
  }

  get workerId() {
    return Number(process.env.NODE_TEST_WORKER_ID) || undefined;
  }

  get assert() {
    return (this.#assert ??= bindAssertions(this.#test));
  }

  get mock() {
    return (this.#test.mocks ??= new MockTracker());
  }

  /** @type {(count: unknown, options?: unknown) => void} */
  plan(count, options) {
    if (this.#test.plan) throw failure('testCodeFailure', 'cannot set plan more than once');
    this.#test.plan = new Plan(count, options);
  }

  /** @param {unknown} selective */
  runOnly(selective) {
    if (selective) this.#test.checkOnly('runOnly');
    this.#test.selective = Boolean(selective);
  }

  /** @param {unknown} [reason] */
  skip(reason) {
    this.#test.skip = readMark(reason || true);
  }

  /** @param {unknown} [reason] */
  todo(reason) {
    this.#test.todo = readMark(reason || true);
  }

  /** @type {(...args: unknown[]) => Promise<void>} */
  test(...args) {
    this.#test.plan?.count();
    return this.#test.add(describeTest('test', args, TestContext.prototype.test));
  }

  /** @type {(fn: unknown, options?: HookOptions) => void} */
  before(fn, options) {
    this.#test.addHook(describeHook('before', fn, options, TestContext.prototype.before));
  }

  /** @type {(fn: unknown, options?: HookOptions) => void} */
  after(fn, options) {
    this.#test.addHook(describeHook('after', fn, options, TestContext.prototype.after));
  }

  /** @type {(fn: unknown, options?: HookOptions) => void} */
  beforeEach(fn, options) {
    this.#test.addHook(describeHook('beforeEach', fn, options, TestContext.prototype.beforeEach));
  }

  /** @type {(fn: unknown, options?: HookOptions) => void} */
  afterEach(fn, options) {
    this.#test.addHook(describeHook('afterEach', fn, options, TestContext.prototype.afterEach));
  }

  /** @type {(condition: unknown, options?: unknown) => Promise<unknown>} */
  waitFor(condition, options = {}) {
    checkFunction(condition, 'condition');
    checkObject(options, 'options');
    const { interval = 50, timeout = 1000 } = options;
    checkNumber(interval, 'options.interval', 0, 2 ** 31 - 1);
    checkNumber(timeout, 'options.timeout', 0, 2 ** 31 - 1);
    return poll(condition, interval, timeout);
  }
}

/**
 * Calls `condition` until it no longer throws.
 * @type {(condition: Function, interval: number, timeout: number) => Promise<unknown>}
 */
function poll(condition, interval, timeout) {
  return new Promise((resolve, reject) => {
    /** @type {ErrorOptions} */
    const lastTry = {};
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let retry;
    let expired = false;
    const deadline = setTimeout(() => {
      expired = true;
      clearTimeout(retry);
      reject(new Error('waitFor() timed out', lastTry));
    }, timeout);
    const attempt = async () => {
      try {
        resolve(await condition());
        clearTimeout(deadline);
      } catch (error) {
        lastTry.cause = error;
        if (!expired) retry = setTimeout(attempt, interval);
      }
    };
    attempt();
  });
}

module.exports = { SuiteContext, TestContext };
