'use strict';

// Ties the tree of tests to the process: stray errors, the end of the loop and the exit code.

const process = require('../process');
const { option } = require('../process/options');
const { setImmediate } = require('../timers');
const { failure } = require('./failure');
const { Report } = require('./report');
const { Test, running } = require('./test');

class Session {
  #report = new Report();
  /** How many of the root's children are known to be over. */
  #over = 0;
  #strayError = false;
  root = new Test({ kind: 'test', name: '<root>', place: {} }, undefined, () => this.#onChange());

  constructor() {
    this.root.selective = option('--test-only') === true;
    this.root.openAsRoot();
    for (const event of ['uncaughtException', 'unhandledRejection']) {
      process.on(event, (/** @type {unknown} */ thrown) => this.#onStrayError(event, thrown));
    }
    process.on('beforeExit', () => this.#onLoopEmpty());
    process.on('exit', () => this.#onExit());
  }

  #isIdle() {
    while (this.root.children[this.#over]?.isOver) this.#over++;
    return this.#over === this.root.children.length;
  }

  #onChange() {
    this.#report.advance(this.root);
    // The root's `after` hooks may close what keeps the loop alive, so they cannot wait for its end.
    if (this.#isIdle()) setImmediate(() => this.#isIdle() && this.root.runAfterHooks());
  }

  /** @type {(event: string, thrown: any) => void} */
  #onStrayError(event, thrown) {
    const owner = currentTest();
    if (owner?.parent && !owner.isOver) {
      owner.interrupt(thrown?.code === 'ERR_TEST_FAILURE' ? thrown : failure(event, thrown));
      return;
    }
    const shown = require('../util/inspect').inspect(thrown);
    const source = owner?.parent
      ? `Test "${owner.definition.name}" generated asynchronous activity after the test ended.`
      : 'A resource generated asynchronous activity outside of any test.';
    this.#report.remark(`Error: ${source} It triggered an ${event} event: ${shown}`);
    this.#strayError = true;
  }

  #onLoopEmpty() {
    if (this.#isIdle()) this.root.runAfterHooks();
    else this.root.cancelChildren(neverSettled());
  }

  #onExit() {
    for (const test of this.root.children) test.abandon(neverSettled());
    const failed = this.#report.finish(this.root);
    if (failed || this.#strayError) process.exitCode = 1;
  }
}

function neverSettled() {
  const text = 'Promise resolution is still pending but the event loop has already resolved';
  return failure('cancelledByParent', text);
}

/** @type {Session | undefined} */
let session;

/** @returns {Test | undefined} */
function currentTest() {
  return running.getStore();
}

/** The test that a declaration made now belongs to. */
function enclosingTest() {
  return currentTest() ?? (session ??= new Session()).root;
}

module.exports = { currentTest, enclosingTest };
