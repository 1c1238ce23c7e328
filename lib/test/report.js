'use strict';

// Turns the tree into reporter events, in the order of declaration whatever the order of ending.

const { notBuilt } = require('../errors');
const process = require('../process');
const { now } = require('../process/clock');
const { option } = require('../process/options');
const { isCancellation } = require('./failure');

/**
 * @typedef {import('./test').Test} Test
 * @typedef {{ type: string, data: any }} TestEvent
 * @typedef {{ format(event: TestEvent): string, end(): string }} Formatter
 * @typedef {{ test: Test, next: number, shown: number, announced: boolean }} Level
 */

/** @returns {Formatter} */
function chooseFormatter() {
  const names = [option('--test-reporter') ?? 'spec'].flat().join(', ');
  if (names === 'tap') return new (require('./reporters/tap').TapFormatter)();
  if (names !== 'spec') throw notBuilt(`--test-reporter=${names}`);
  return new (require('./reporters/spec').SpecFormatter)(process.stdout.hasColors?.() === true);
}

class Report {
  #formatter = chooseFormatter();
  // Bound now, since tests replace it.
  #write = process.stdout.write.bind(process.stdout);
  #counts = { tests: 0, suites: 0, pass: 0, fail: 0, cancelled: 0, skipped: 0, todo: 0 };
  #failed = false;
  #startedAt = now();
  /**
   * The way from the root to the first test that has not been reported.
   * @type {Level[]}
   */
  #path = [];

  /**
   * Reports all that has ended and has nothing unfinished before it.
   * @param {Test} root
   */
  advance(root) {
    const path = this.#path;
    if (path.length === 0) path.push({ test: root, next: 0, shown: 0, announced: true });
    for (;;) {
      const level = path.at(-1);
      const child = level.test.children[level.next];
      if (level.test.state === 'queued') return;
      if (level.test.state === 'omitted') {
        path.pop();
      } else if (child) {
        level.next++;
        path.push({ test: child, next: 0, shown: 0, announced: false });
      } else if (level.test.isOver) {
        this.#announce();
        path.pop();
        this.#conclude(level, ++path.at(-1).shown, path.length - 1);
      } else return;
    }
  }

  /** @param {string} message */
  remark(message, nesting = 0) {
    this.#emit('test:diagnostic', { nesting, message, level: 'info' });
  }

  /**
   * Writes the summary, and tells whether anything failed.
   * @param {Test} root
   */
  finish(root) {
    this.advance(root);
    const top = this.#path[0];
    // The root shows only when one of its own hooks failed.
    if (root.failure) this.#conclude({ ...top, shown: 0 }, ++top.shown, 0);
    this.#emit('test:plan', { nesting: 0, count: top.shown });
    for (const message of root.diagnostics) this.remark(message);
    for (const [name, count] of Object.entries(this.#counts)) this.remark(`${name} ${count}`);
    this.remark(`duration_ms ${+(now() - this.#startedAt).toFixed(6)}`);
    this.#write(this.#formatter.end());
    return this.#failed;
  }

  #announce() {
    this.#path.forEach((level, depth) => {
      if (level.announced) return;
      level.announced = true;
      const { name, place } = level.test.definition;
      this.#emit('test:start', { name, nesting: depth - 1, ...place });
    });
  }

  /** @type {(level: Level, testNumber: number, nesting: number) => void} */
  #conclude({ test, shown }, testNumber, nesting) {
    const { name, kind, place } = test.definition;
    if (shown > 0) this.#emit('test:plan', { nesting: nesting + 1, count: shown });
    this.#emit(test.failure ? 'test:fail' : 'test:pass', {
      name,
      nesting,
      testNumber,
      details: { duration_ms: test.milliseconds, type: kind, error: test.failure },
      skip: test.skip,
      todo: test.todo,
      expectFailure: test.expectFailure && (test.expectFailure.label || true),
      ...place,
    });
    for (const message of test.diagnostics.splice(0)) this.remark(message, nesting);
    this.#failed ||= test.isFault;
    if (test.isSuite) this.#counts.suites++;
    else {
      this.#counts.tests++;
      this.#counts[verdict(test)]++;
    }
  }

  /** @type {(type: string, data: object) => void} */
  #emit(type, data) {
    const text = this.#formatter.format({ type, data });
    if (text) this.#write(text);
  }
}

/** @param {Test} test */
function verdict(test) {
  if (test.todo) return 'todo';
  if (test.failure) return isCancellation(test.failure) ? 'cancelled' : 'fail';
  return test.skip ? 'skipped' : 'pass';
}

module.exports = { Report };
