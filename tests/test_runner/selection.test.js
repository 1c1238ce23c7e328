'use strict';

const assert = require('node:assert');
const { test } = require('node:test');
const { project } = require('../module/project');

const HEAD = `const { describe, it, test } = require('node:test');
  const ran = (t) => console.log('ran:' + t.name);\n`;

/** Gives a function that runs this test file, and tells which tests ran. */
function runnerOf(t, source) {
  const { run } = project(t, { 'a.test.js': HEAD + source });
  return (...options) => {
    const env = { NODE_TEST_CONTEXT: undefined, GYRE_TEST_MARKER: undefined };
    const outcome = run(['--test', '--test-reporter=tap', ...options], { env });
    return { ...outcome, ran: outcome.stdout.match(/(?<=ran:)\w+/g)?.join('') ?? '' };
  };
}

test('tags are inherited, and selected by an expression', (t) => {
  const run = runnerOf(
    t,
    `describe('suite', { tags: ['DB'] }, () => { it('a', { tags: ['slow'] }, ran); it('b', ran); });
    test('c', { tags: ['slowest'] }, ran);
    test('d', ran);`,
  );
  const select = (...filters) =>
    run(...filters.map((it) => `--experimental-test-tag-filter=${it}`));
  assert.strictEqual(select('db and not slow').ran, 'b');
  assert.strictEqual(select('!(db || slow*)').ran, 'd');
  assert.strictEqual(select('slow*', 'not db').ran, 'c');
  assert.match(select('db slow').stderr, /unexpected token at position 3/);
});

test('a seed brings a random order back', (t) => {
  const letters = 'abcdefghijklmnop';
  const run = runnerOf(t, `for (const name of '${letters}') test(name, ran);`);
  const { ran, stdout } = run('--test-randomize');
  assert.strictEqual([...ran].sort().join(''), letters);
  assert.strictEqual(run(`--test-random-seed=${/order seed: (\d+)/.exec(stdout)[1]}`).ran, ran);
  assert.notStrictEqual(run('--test-random-seed=1').ran, run('--test-random-seed=2').ran);
});

test('only what has not passed is run again', (t) => {
  const run = runnerOf(
    t,
    `const check = (t, name, due) => t.test(name, (sub) => {
      ran(sub);
      if (sub.attempt < due) throw new Error('not yet');
    });
    test('first', (t) => check(t, 'a', 0));
    test('second', async (t) => { await check(t, 'b', 1); await check(t, 'c', 0); });`,
  );
  const attempts = [0, 1, 2].map(() => run('--test-rerun-failures=state.json'));
  assert.deepStrictEqual(
    attempts.map(({ ran, status, stdout }) => `${ran} ${status} ${/tests (\d+)/.exec(stdout)[1]}`),
    ['abc 1 5', 'b 0 5', ' 0 5'],
  );
});

test('a stray only hides nothing, unless it is asked for or the files share a process', (t) => {
  const run = runnerOf(
    t,
    `test('a', ran);
    test.only('b', async (t) => { ran(t); t.runOnly(true); await t.test('c', ran); });
    describe('suite', () => { it('d', ran); it.only('e', ran); });`,
  );
  const { ran, stdout } = run();
  assert.strictEqual(ran, 'abcde');
  assert.strictEqual(stdout.match(/require the --test-only/g).length, 3);
  assert.strictEqual(run('--test-only').ran, 'be');
  assert.strictEqual(run('--test-isolation=none').ran, 'be');
});
